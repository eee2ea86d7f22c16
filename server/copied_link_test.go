package server_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/google/go-cmp/cmp"

	"paretoboard/internal/model"
	"paretoboard/server"
	"paretoboard/server/servertest"
)

// Each step copies a link and then changes something. At the end, every link must still give what it gave when copied.
func TestACopiedLinkShowsWhatItsSenderSaw(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	upload := func(query string, lines ...string) func() { return func() { s.Upload(query, heronResults(lines...)) } }
	edit := func(path, body string) func() {
		return func() { s.Post("/api/v1/runs/"+path, body).Want(http.StatusOK) }
	}
	answers := func(query string) (all []string) {
		for _, route := range []string{"/api/v1/frontiers?", "/api/v1/ranking.csv?", "/api/v1/history.csv?", "/api/v1/matrix.csv?"} {
			all = append(all, string(s.Get(route+query).Want(http.StatusOK).Body))
		}
		return all
	}
	copyLink := func() (link, seen string) {
		link = s.Get("/?model=heron").HTML().Find("a[data-copy]").AttrOr("href", "")
		address, _ := url.Parse(link)
		return link, "model=heron&seen=" + address.Query().Get("seen")
	}

	upload("date=2026-05-02", "2,4,60,700,false", "2,8,40,1000,false")()
	saw := map[string][]string{}
	for _, step := range []struct {
		name, notice string
		change       func()
	}{
		{"the same again", "", upload("date=2026-05-02", "2,4,60,700,false")},
		{"another model", "", func() {
			s.Upload("date=2026-05-02", strings.ReplaceAll(heronResults("2,4,60,700,false"), "heron,", "egret,"))
		}},
		{"more of the same day's run", "newer data", upload("date=2026-05-02", "4,8,55,2000,false")},
		{"repeats of a point", "newer data", upload("date=2026-05-02", "2,4,61,750,false", "2,4,62,760,false")},
		{"an earlier day, which is inherited", "newer data", upload("date=2026-05-01", "8,1,200,50,false")},
		{"a candidate", "", upload("run=pr&status=candidate&date=2026-05-03", "2,4,70,900,false", "2,8,45,1500,false")},
		{"publishing", "newer data", edit("pr/publish?force=true", "")},
		{"a later attempt", "newer data", upload("run=pr&attempt=2", "2,4,71,950,false")},
		{"a new mode", "newer data", edit("pr/mode", `{"mode": "append"}`)},
		{"the mode again", "newer data", edit("pr/mode", `{"mode": "replace"}`)},
		{"retracting", "Retracted since", edit("pr/retract", `{"reason": "Wrong image"}`)},
		{"restoring", "newer data", edit("pr/restore", "")},
		{"an earlier date for a run", "newer data", upload("run=pr&date=2026-04-01", "2,16,20,1800,false")},
	} {
		link, seen := copyLink()
		saw[seen] = answers("model=heron")
		step.change()
		notice := s.Get(link).Want(http.StatusOK).HTML().Find("#seen").Text()
		if !strings.Contains(notice, step.notice) || step.notice == "" && notice != "" {
			t.Errorf("after %s the link says %q, want %q", step.name, notice, step.notice)
		}
	}
	for seen, want := range saw {
		if diff := cmp.Diff(want, answers(seen)); diff != "" {
			t.Errorf("%s has changed (-sent +now):\n%s", seen, diff)
		}
	}

	before := answers("model=heron")
	mistake := s.Upload("date=2026-05-02", heronResults("1,4,60,9000,false"))
	link, seen := copyLink()
	s.Post("/api/v1/uploads/"+mistake.Upload+"/withdraw", nil).Want(http.StatusOK)
	page := s.Get(link).Want(http.StatusOK, "withdrawn since").HTML()
	if diff := cmp.Diff(before, answers(seen)); diff != "" {
		t.Errorf("a withdrawn result shows:\n%s", diff)
	}
	if sent := controls(page); !sent.Has("seen") || strings.Contains(page.Find("#seen a").AttrOr("href", "seen="), "seen=") {
		t.Errorf("the controls send %v, and must keep the mark that only Show the latest drops", sent)
	}
}

// controls is what the filter controls of a page send while they are left alone.
func controls(page *goquery.Document) url.Values {
	sent := url.Values{}
	for _, field := range page.Find(".filters").Find("input:not([type=checkbox]), input[checked], option[selected]").EachIter() {
		sent.Add(field.Closest("[name]").AttrOr("name", ""), field.AttrOr("value", ""))
	}
	return sent
}

func TestControlsChangeOnlyWhatTheyMust(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Upload("run=1&date=2026-05-01", heronResults("2,4,60,700,false"))
	s.Upload("run=1", strings.ReplaceAll(heronResults("2,4,60,700,false"), "heron,", "egret,"))
	const exact, zoom = "2026-05-02T09:30:00.000001Z", "1,100,1,1000"
	page := s.Get("/?model=heron&only=x&zoom=" + zoom + "&as_of=" + exact).Want(http.StatusOK).HTML()
	for _, c := range []struct{ name, value, asOf, zoom, only string }{
		{"prices", "rental-2026-07", exact, zoom, "x"},
		{"as_of", "2026-05-03", "2026-05-03", zoom, "x"},
		{"hardware", "b200", exact, zoom, ""},
		{"model", "egret", exact, "", ""},
	} {
		sent := controls(page)
		sent.Set(c.name, c.value)
		address, _ := url.Parse(s.Get("/?"+sent.Encode()).Want(http.StatusOK).HTML().Find("body").AttrOr("data-url", ""))
		if got := address.Query(); got.Get("as_of") != c.asOf || got.Get("zoom") != c.zoom || got.Get("only") != c.only || got.Has("exact.as_of") {
			t.Errorf("a new %s leads to %s", c.name, address)
		}
	}
}

func TestTheEmptyPagesCommandTakesAVLLMFile(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	_, query, _ := strings.Cut(s.Get("/").HTML().Find(".empty pre").Text(), "/api/v1/results?")
	const file = `{"date": "20260501-120000", "backend": "vllm", "model_id": "example/Heron", "num_prompts": 40, "request_rate": "inf",
		"max_concurrency": 4, "duration": 100, "completed": 40, "total_input_tokens": 294000, "total_output_tokens": 37000,
		"request_throughput": 0.4, "output_throughput": 370, "total_token_throughput": 3310, "median_ttft_ms": 80, "median_tpot_ms": 9.7}`
	if receipt := s.Upload(strings.TrimSuffix(query, "'"), file); receipt.Added != 1 {
		t.Errorf("the command added %d results", receipt.Added)
	}
}

func TestARunsPageSaysWhereItStands(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Upload("run=1&date=2026-05-01", heronResults("2,4,60,700,false"))
	s.Upload("run=2&date=2026-05-02&mode=append", heronResults("2,8,40,900,false"))
	wantTexts(t, s.Get("/runs/1").HTML(), "#superseded")
	s.Upload("run=3&date=2026-05-03", heronResults("2,4,60,710,false"))
	wantTexts(t, s.Get("/runs/1").HTML(), "#superseded a", "3")
	wantTexts(t, s.Get("/runs/3").HTML(), "#superseded")

	s.Upload("run=evals&date=2026-05-04", "model,hardware,framework,precision,tp,task,score\nheron,b200,vllm,fp8,2,gsm8k,0.875\n")
	if scores := s.Get("/runs/evals").Want(http.StatusOK).HTML().Find("#scores").Text(); !strings.Contains(scores, "87.5") {
		t.Errorf("a run of evals alone shows the scores %q", scores)
	}

	s.Upload("run=pr&status=candidate", heronResults("2,4,60,720,false"))
	list := s.SignIn(s.Token(model.ScopeCandidate)).Get("/upload").HTML()
	wantTexts(t, list, "#uploads tr:has(button) a", "pr")
}
