package server_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"paretoboard/server"
	"paretoboard/server/servertest"
)

const refusalSweep = `model,workload,hardware,framework,precision,tp,concurrency,tpot_median_s,total_tok_s_per_gpu
dsr1,8k1k,b200,sglang,fp8,8,4,0.01,1000
dsr1,8k1k,b200,sglang,fp8,8,64,0.04,4000
`

// wantAtField checks that a field holds what was typed, and names its message.
func wantAtField(t *testing.T, page *goquery.Document, name, typed, message string) {
	t.Helper()
	field := page.Find(`[name="` + name + `"][aria-invalid]`)
	got := page.Find("#" + field.AttrOr("aria-describedby", "none")).Text()
	if value := field.AttrOr("value", ""); value != typed || !strings.Contains(got, message) {
		t.Errorf("%s has %q and the message %q, want %q and %q", name, value, got, typed, message)
	}
}

func TestRefusedValuesStayOnTheirPage(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{BaseURL: &url.URL{Scheme: "http", Host: "board.example", Path: "/under"}})
	s.Upload("run=a/1&date=2026-01-05", refusalSweep)
	admin := s.SignIn(servertest.AdminToken)
	from := func(page string) *servertest.Server { return admin.With("Referer", "http://board.example/under"+page) }
	address := func(page *goquery.Document) string { return page.Find("body").AttrOr("data-url", "") }

	page := from("/ranking?interactivity=80").Get("/ranking?interactivity=0&demand=0&hardware=b200").Want(http.StatusBadRequest).HTML()
	wantAtField(t, page, "interactivity", "0", `Not applied. "0" is not a number above 0`)
	wantAtField(t, page, "demand", "0", "above 0")
	if got := address(page); !strings.Contains(got, "interactivity=80") || !strings.Contains(got, "hardware=b200") || strings.Contains(got, "demand") {
		t.Errorf("the page shows %s, want the last target and the new hardware", got)
	}

	page = from("/comparison?from=2026-01-02").Get("/comparison?from=2026-01-02&to=2026-01-01").Want(http.StatusBadRequest).HTML()
	wantAtField(t, page, "from", "2026-01-02", "From is after")
	if to := page.Find("[name=to]").AttrOr("value", ""); to != "2026-01-01" {
		t.Errorf("To has %q", to)
	}

	page = admin.Get("/?zoom=<b>").Want(http.StatusBadRequest).HTML()
	if notice := page.Find("#refusal"); !strings.Contains(notice.Text(), "zoom: ") || notice.Children().Length() > 0 || page.Find(".plot").Length() == 0 {
		t.Errorf("a parameter with no field gives %q", notice.Text())
	}

	// With no Referer, the page is found from the form's route.
	page = admin.Submit("/runs/a%2F1/retract", url.Values{"reason": {" "}}).Want(http.StatusBadRequest).HTML()
	wantAtField(t, page, "reason", " ", "Reason is missing")

	const typed = `"><i>too old`
	page = admin.Submit("/models/dsr1/deprecate", url.Values{"successor": {"dsr1"}}).Want(http.StatusBadRequest).HTML()
	wantAtField(t, page, "successor", "dsr1", "the deprecated model itself")
	page = admin.Submit("/models/dsr1/deprecate", url.Values{"date": {"soon"}, "reason": {typed}, "precision": {"fp8"}}).Want(http.StatusBadRequest).HTML()
	wantAtField(t, page, "date", "soon", "is not a date")
	if page.Find("[name=reason]").AttrOr("value", "") != typed || page.Find("[name=precision] [selected]").AttrOr("value", "") != "fp8" {
		t.Error("the other fields of the deprecation are lost")
	}

	// A second try without script comes from the form's own route.
	alias := url.Values{"kind": {"hardware"}, "alias": {"b200"}, "key": {"b200"}}
	page = from("/catalog?kind=hardware").Submit("/catalog/aliases", alias).Want(http.StatusBadRequest).HTML()
	alias.Set("_page", page.Find("[name=_page]").AttrOr("value", ""))
	page = from("/catalog/aliases").Submit("/catalog/aliases", alias).Want(http.StatusBadRequest).HTML()
	wantAtField(t, page, "alias", "b200", "one name already")
	if got := address(page); got != "/under/catalog?kind=hardware" {
		t.Errorf("the page is %s", got)
	}

	// A form of another site must not fill in one of ours.
	page = admin.With("Sec-Fetch-Site", "cross-site").Submit("/catalog/aliases", alias).Want(http.StatusForbidden).HTML()
	if page.Find("main form").Length() > 0 {
		t.Error("a form of another site is shown filled in")
	}

	page = from("/runs/a%2F1?threshold=0.1").With("Cookie", "").Submit("/runs/a%2F1/retract", nil).Want(http.StatusUnauthorized).HTML()
	for _, link := range page.Find("a[href*=signin]").EachIter() {
		if got, want := link.AttrOr("href", ""), "/under/signin?next="+url.QueryEscape("/runs/a%2F1?threshold=0.1"); got != want {
			t.Errorf("signing in is at %s, want %s", got, want)
		}
	}
}

func TestALimitThatNothingCanMeetIsRefused(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Upload("date=2026-05-01", heronResults("2,4,60,700,false"))
	page := s.Get("/ranking?max.ttft_p99_s=0").Want(http.StatusBadRequest, "must be above 0").HTML()
	if typed := page.Find(`[name="max.ttft_p99_s"][aria-invalid]`).AttrOr("value", ""); typed != "0" {
		t.Errorf("the refused field holds %q, want 0", typed)
	}
	s.Get("/api/v1/ranking?max.error_rate=0&min.ttft_p99_s=0").Want(http.StatusOK)
}
