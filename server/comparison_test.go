package server_test

import (
	"encoding/xml"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"paretoboard/internal/analysis"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
	"paretoboard/internal/present"
	"paretoboard/server"
	"paretoboard/server/servertest"
)

func getComparison(s *servertest.Server, path string) (comparison analysis.Comparison) {
	s.Get("/api/v1" + path).Want(http.StatusOK).Decode(&comparison)
	return comparison
}

func TestAComparisonSaysWhy(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Upload("run=base&date=2026-04-01", runSweep(1, map[string]any{"flags": "--eager", "image": "v1"}))
	// The slowest point moves to another layout, the second is repeated, and a job fails.
	recipe := "run=head&date=2026-04-02&flags=--graph&image=v2"
	s.Upload(recipe, slices.Concat(runSweep(2, nil)[:3], runSweep(2, map[string]any{"ep": 4})[3:], runSweep(1.9, nil)[1:2], runSweep(2.2, nil)[1:2]))
	s.Upload(recipe, runSweep(1, map[string]any{"tp": 8, "failed": true})[:1])

	got := getComparison(s, "/runs/head/comparison?estimate=log").Series[0]
	if got.Verdict != frontier.Improved || math.Abs(*got.Change-1) > 1e-9 || *got.BaseRun != "base" || len(got.Recipe) != 3 {
		t.Errorf("got %s of %v against %s, with the differences %+v", got.Verdict, *got.Change, *got.BaseRun, got.Recipe)
	}
	var points []string
	for _, p := range got.Points {
		_, throughput := present.PointValues(p)
		points = append(points, fmt.Sprintf("%s @%s: %s %s", p.Layout, present.Load(p.Place), throughput, present.PointNote(p)))
	}
	want := []string{
		"TP4 @4: 200 → 400 ", "TP4 @16: 600 → 1,200 3 repeats in the head from 1,140 to 1,320", "TP4 @64: 1,500 → 3,000 ",
		"TP4 @256: 3,000 dropped, left the frontier", "TP4 EP4 @256: 6,000 added, entered the frontier",
	}
	if !slices.Equal(points, want) {
		t.Errorf("points: %q", points)
	}
	if at := got.Targets[2]; at.Interactivity != 80 || present.Reading(at.Base) != "600" || present.Reading(at.Head) != "1,200" || got.Unrecovered() != 1 {
		t.Errorf("the target %+v, and the failed jobs %+v", at, got.FailedJobs)
	}

	page := s.Get("/runs/head").Want(http.StatusOK).HTML()
	if page.Find(".compared .area.gain").Length() != 1 || page.Find(".differences ins").First().Text() != "v2" {
		t.Error("the page lacks the shaded gain or the new image")
	}
	image, _ := page.Find("[data-png]").Attr("data-png")
	if err := xml.Unmarshal(s.Get(image).Want(http.StatusOK, "100.0% higher").Body, new(any)); err != nil {
		t.Errorf("%s: %v", image, err)
	}
	s.Get(fmt.Sprint("/results/", got.Points[0].Head.ID)).Want(http.StatusOK, "vllm serve CHECKPOINT \\\n  --graph")
}

func TestTheBaseOfAComparison(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Upload("run=1&date=2026-04-01", slices.Concat(runSweep(1, nil), runSweep(1, map[string]any{"hardware": "h200"})))
	s.Upload("run=2&date=2026-04-10", runSweep(2, nil))
	s.Upload("run=3&date=2026-04-20", runSweep(3, nil))
	s.Upload("run=early&date=2026-04-05&status=candidate", runSweep(6, nil))
	s.Upload("run=more&date=2026-04-21&status=candidate&mode=append", runSweep(3, map[string]any{"concurrency": 512})[3:])

	for path, want := range map[string]string{
		"/runs/2/comparison":                        "1 +100%",
		"/runs/2/comparison?base=early":             "early -67% narrowed",
		"/runs/early/comparison":                    "3 +100% backdated",
		"/runs/3/comparison?as_of=2026-04-09":       "1 +200%",
		"/runs/more/comparison":                     "3 +0%",
		"/comparison?from=2026-04-01":               "1 +200%",
		"/comparison?from=2026-04-01&to=2026-04-10": "1 +100%",
	} {
		series := getComparison(s, path).Series
		got := fmt.Sprintf("%s %+.0f%%", *series[0].BaseRun, 100**series[0].Change)
		if series[0].Backdated {
			got += " backdated"
		}
		if series[0].Narrowed {
			got += " narrowed"
		}
		if got != want || len(series) != 1 {
			t.Errorf("%s: %d series, the first against %s, want one against %s", path, len(series), got, want)
		}
	}
	for _, query := range []string{"", "from=soon", "from=2026-04-10&to=2026-04-01", "from=2026-04-01&threshold=5"} {
		s.Get("/api/v1/comparison?" + query).Want(http.StatusBadRequest)
	}
	s.Get("/comparison").Want(http.StatusOK, "Changes since 2026-03-20")
}

func TestABaseThatLacksThingsIsNotTakenForAChange(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Upload("run=1&date=2026-04-01", runSweep(1, map[string]any{"tpot_median_s": nil}))
	s.Upload("run=2&date=2026-04-02&image=v1", runSweep(1, nil))

	s.Get("/api/v1/runs/2/comparison.md").Want(http.StatusOK, "1 incomparable", "No point of the base", "the image may not have changed")
	s.Get("/api/v1/runs/2").Want(http.StatusOK, `"incomparable":1`)
	s.Get("/api/v1/runs/1").Want(http.StatusOK, `"new":1`)
}

func TestTheMarkdownMarksAnEstimateAcrossAWideGap(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	sweep := runSweep(1, nil)
	s.Upload("run=ends&date=2026-04-01", slices.Concat(sweep[:1], sweep[3:]))
	// From 3,000 at 25 tokens/s per user to 200 at 120.
	s.Get("/api/v1/runs/ends/comparison.md?estimate=log").Want(http.StatusOK, "≈1,956 (over twice the best measured) |", "≈354 |")
}

func TestTheMarkdownFitsACommentAndKeepsTextAsText(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{Synthetic: true})
	var base, head []map[string]any
	for i := range 150 {
		variant := fmt.Sprintf("</summary> @all | `%d %s", i, strings.Repeat("é", 150))
		base = append(base, runSweep(1, map[string]any{"variant": variant})...)
		head = append(head, runSweep(1+float64(i)/100, map[string]any{"variant": variant})...)
	}
	s.Upload("run=1&date=2026-04-01", slices.Concat(base, runSweep(1, map[string]any{"hardware": "h200"})))
	s.Upload("run=2&date=2026-04-02&flags=--x="+strings.Repeat("y", 20_000), slices.Concat(head, failedSweep("h200")))

	text := string(s.Get("/api/v1/runs/2/comparison.md").Want(http.StatusOK, "Synthetic", "didn't fit", "&lt;/summary&gt; @all", "`` dsr1", `@all \| `).Body)
	if utf8.RuneCountInString(text) > 65_536 || strings.Count(text, "<details>") != strings.Count(text, "</details>") {
		t.Errorf("%d characters, or a fold is left open", utf8.RuneCountInString(text))
	}
	if _, rows, _ := strings.Cut(text, "--- |\n"); !strings.HasPrefix(rows, "| `dsr1 1k1k h200 vllm fp8` | **all jobs failed**") {
		t.Errorf("the table starts with %.100s", rows)
	}
}

func TestRunsChangeInTheBrowser(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Upload("run=main&date=2026-04-01", runSweep(1, nil))
	s.Upload("run=pr/7&date=2026-04-02&status=candidate", runSweep(1, nil)[:1])
	const page = "/runs/pr%2F7"
	if href, _ := s.Get("/runs").Want(http.StatusOK).HTML().Find("#runs a").Attr("href"); href != page {
		t.Errorf("the list links to %q", href)
	}
	if s.As("").Get(page).Want(http.StatusOK).HTML().Find("main form[method=post]").Length() > 0 {
		t.Error("a visitor is offered forms")
	}

	browser := s.SignIn(s.Token(model.ScopePublish))
	browser.Get(page).Want(http.StatusOK, page+"/publish", `name="force"`)
	browser.Submit(page+"/publish", nil).Want(http.StatusConflict, "would narrow")
	browser.Submit(page+"/publish", url.Values{"force": {"true"}}).Want(http.StatusOK, "This narrows")
	wantCurrentRun(t, s, "pr/7", 1)
	browser.Submit(page+"/mode", url.Values{"mode": {"append"}}).Want(http.StatusSeeOther)
	browser.Submit(page+"/retract", url.Values{"reason": {"<b>Wrong</b> image"}}).Want(http.StatusSeeOther)
	if got := browser.Get(page).HTML(); !strings.Contains(got.Find("#status").Text(), "<b>Wrong</b> image") || got.Find("#events tbody tr").Length() != 3 {
		t.Errorf("the page says %q", got.Find("#status, #events").Text())
	}
	browser.Submit(page+"/restore", nil).Want(http.StatusSeeOther)
	wantCurrentRun(t, s, "pr/7", 4)
}

func TestTheFeedHasPublishedChangesUnderTheFilter(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Upload("run=1&date=2026-04-01", runSweep(1, nil))
	s.Upload("run=2&date=2026-04-02&note=<i>%01", runSweep(1.5, nil))
	s.Upload("run=3&date=2026-04-03", runSweep(1, map[string]any{"hardware": "h200"}))
	s.Upload("run=4&date=2026-04-04&status=candidate", runSweep(2, nil))
	var feed struct {
		Entries []struct {
			ID      string `xml:"id"`
			Content string `xml:"content"`
		} `xml:"http://www.w3.org/2005/Atom entry"`
	}
	if err := xml.Unmarshal(s.Get("/runs.atom?hardware=B200").Want(http.StatusOK).Body, &feed); err != nil || len(feed.Entries) != 2 {
		t.Fatalf("%+v: %v", feed, err)
	}
	if got := feed.Entries[0]; got.ID != s.URL+"/runs/2" || !strings.Contains(got.Content, "&lt;i&gt;") || !strings.Contains(got.Content, "improved: throughput is 50.0% higher") {
		t.Errorf("the newest entry is %+v", got)
	}
}
