package server_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/google/go-cmp/cmp"

	"paretoboard/internal/model"
	"paretoboard/server"
	"paretoboard/server/servertest"
	"paretoboard/store"
	"paretoboard/store/storetest"
)

// fieldsOf returns what a form would send untouched.
func fieldsOf(form *goquery.Selection) url.Values {
	fields := url.Values{}
	for _, input := range form.Find("input[name]").EachIter() {
		fields.Add(input.AttrOr("name", ""), input.AttrOr("value", ""))
	}
	return fields
}

func TestAPartialEditKeepsTheRest(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	for _, step := range [][2]string{
		{`"name": "Hopper"`, `"name":"Hopper","vendor":"NVIDIA","kw":1.37,"aliases":["h100-80gb"]`},
		{`"kw": 1.5, "vendor": null`, `"name":"Hopper","vendor":"NVIDIA","kw":1.5,`},
		{`"vendor": "", "kw": 0`, `"name":"Hopper","vendor":"","aliases"`},
		{`"name": "", "kw": 2`, `"name":"h100","vendor":"","kw":2,`},
	} {
		s.Post("/api/v1/catalog", `{"kind": "hardware", "key": "H100", `+step[0]+`}`).Want(http.StatusOK, step[1])
	}

	browser := s.SignIn(servertest.AdminToken)
	open := func(key string) url.Values {
		return fieldsOf(browser.Get("/catalog/entry?kind=hardware&key=" + key).Want(http.StatusOK).HTML().Find("form[action$='/entry']"))
	}
	save := func(form url.Values, field, value, want string) {
		t.Helper()
		form.Set(field, value)
		wantRedirect(t, browser.Submit("/catalog/entry", form), "/catalog?kind=hardware")
		s.Get("/api/v1/catalog").Want(http.StatusOK, `"key":"b200",`+want)
	}
	first, second, blank := open("b200"), open("b200"), open("")
	save(first, "kw", "1.8", `"name":"B200","vendor":"NVIDIA","kw":1.8,`)
	save(second, "name", "Ours", `"name":"Ours","vendor":"NVIDIA","kw":1.8,`)
	save(blank, "key", "b200", `"name":"Ours","vendor":"NVIDIA","kw":1.8,`)
	save(open("b200"), "kw", "", `"name":"Ours","vendor":"NVIDIA","aliases"`)

	watts := open("b200")
	watts.Set("kw", "700")
	watts.Set("_page", "/catalog/entry?kind=hardware&key=b200")
	wantAtField(t, browser.Submit("/catalog/entry", watts).Want(http.StatusBadRequest).HTML(), "kw", "700", "kilowatts")
}

func TestOnlyAnUnusedEntryIsRemoved(t *testing.T) {
	t.Parallel()
	database := storetest.URL(t)
	s := servertest.StartOn(t, storetest.Open(t, store.Options{URL: database}), server.Config{})
	s.Upload("run=1&status=candidate", smallSweep)
	s.Post("/api/v1/deprecations", `{"model": "glm5", "successor": "glm5.1"}`).Want(http.StatusOK)
	remove := func(query string) *servertest.Reply { return s.Do(http.MethodDelete, "/api/v1/catalog?"+query, nil) }
	remove("kind=hardware&key=b200").Want(http.StatusConflict, "has results")
	remove("kind=model&key=glm5.1").Want(http.StatusConflict, "has a deprecation")
	remove("kind=hardware&key=h100-80gb").Want(http.StatusConflict, "is an alias")
	remove("kind=hardware&key=h1000").Want(http.StatusNotFound)

	browser := s.SignIn(servertest.AdminToken)
	form := fieldsOf(browser.Get("/catalog/entry?kind=hardware&key=h100").HTML().Find("form[action$='/remove']"))
	wantRedirect(t, browser.Submit("/catalog/entry/remove", form), "/catalog?kind=hardware")
	restarted := servertest.StartOn(t, storetest.Open(t, store.Options{URL: database}), server.Config{})
	if body := string(restarted.Get("/api/v1/catalog").Want(http.StatusOK, `"h200"`).Body); strings.Contains(body, "h100") {
		t.Errorf("h100 or its alias is back after a start: %s", body)
	}
	restarted.Get("/api/v1/ranking?price.h100=2").Want(http.StatusOK)
}

func TestAnAliasIsPreviewed(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	upload := func(run, framework, precision string, rows string) {
		s.Upload("model=dsr1&workload=1k1k&hardware=b200&tp=8&run="+run+"&date=2026-01-0"+run+"&framework="+framework+"&precision="+precision,
			"concurrency,total_tok_s_per_gpu,tpot_median_s\n"+rows)
	}
	const wide, narrow = "4,200,0.01\n16,500,0.02\n64,1000,0.05\n", "16,500,0.02\n"
	upload("1", "vllm", "fp8", wide)
	upload("2", "vlm", "fp8", narrow) // replaces the wide curve
	upload("1", "vlm", "bf16", wide)
	upload("2", "vllm", "bf16", narrow) // is replaced by the narrow one
	upload("1", "vllm", "fp4", narrow)
	upload("2", "vlm", "fp4", wide)
	before := s.Get("/api/v1/results.csv").Body

	var preview model.AliasPreview
	s.Post("/api/v1/aliases/preview", `{"kind": "framework", "alias": "VLM", "key": "vLLM"}`).Want(http.StatusOK).Decode(&preview)
	var got []string
	for _, m := range preview.Moves {
		got = append(got, fmt.Sprintln(m.From.Framework, m.Into.Framework, m.From.Precision, m.Results, m.FromPoints, m.IntoPoints, m.Points, *m.Run, m.Narrowed))
	}
	want := []string{"vlm vllm bf16 3 3 1 1 2 true\n", "vlm vllm fp8 1 1 3 1 2 true\n", "vlm vllm fp4 3 3 1 3 2 false\n"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}

	browser := s.SignIn(servertest.AdminToken)
	form := fieldsOf(browser.Get("/catalog?kind=framework").HTML().Find("form[action$='/aliases']"))
	form.Set("alias", "vlm")
	form.Set("key", "vlllm")
	browser.Submit("/catalog/aliases", form).Want(http.StatusOK, "vlllm is new here")
	form.Set("key", "vllm")
	page := browser.Submit("/catalog/aliases", form).Want(http.StatusOK, "moves 7 results of 3 series", "narrows 2 curves",
		"top interactivity falls from 100 to 50").HTML()
	if !slices.Equal(before, s.Get("/api/v1/results.csv").Body) {
		t.Error("a preview changed the results")
	}
	wantRedirect(t, browser.Submit("/catalog/aliases", fieldsOf(page.Find("main form"))), "/catalog?kind=framework")
	if got := csvCells(s, "/api/v1/results.csv", "framework"); !slices.Equal(got, slices.Repeat([]string{"vllm"}, 1+1+3)) {
		t.Errorf("the charts have %q, which the preview didn't say", got)
	}
}

func TestANewDefaultPriceBookLeavesCopiedLinksAlone(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Upload("run=1", smallSweep)
	const old, chosen = "neocloud-2026-07", "rental-2026-07"
	links := map[string]string{}
	for _, page := range []string{"/?y=usd_per_m_total_tokens", "/ranking", "/history", "/models"} {
		links[page] = s.Get(page).Want(http.StatusOK).HTML().Find("a[data-copy]").AttrOr("href", "")
	}

	s.Post("/api/v1/price-books/default", `{"name": "none"}`).Want(http.StatusNotFound)
	wantRedirect(t, s.SignIn(servertest.AdminToken).Submit("/prices/default", url.Values{"name": {chosen}}), "/prices")
	s.Get("/api/v1/price-books").Want(http.StatusOK, `"default":"`+chosen+`"`)
	s.Get("/api/v1/ranking.csv").Want(http.StatusOK, chosen, ",2.6,")
	for page, link := range links {
		wantTexts(t, s.Get(page).Want(http.StatusOK).HTML(), "[name=prices] [selected]", chosen)
		wantTexts(t, s.Get(link).Want(http.StatusOK).HTML(), "[name=prices] [selected][value="+old+"]", old)
	}
	s.Post("/api/v1/price-books/default", `{"name": "Neocloud-2026-07"}`).Want(http.StatusNoContent)
	s.Get("/api/v1/ranking.csv").Want(http.StatusOK, old, ",2.07,")
}
