package server_test

import (
	"encoding/xml"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"paretoboard/internal/model"
	"paretoboard/internal/report"
	"paretoboard/server"
	"paretoboard/server/servertest"
)

// startInApril starts a server on 2026-04-10, so that the runs of the days before aren't stale.
func startInApril(t *testing.T) *servertest.Server {
	t.Helper()
	return servertest.Start(t, server.Config{Now: func() time.Time { return model.Day("2026-04-10").Start() }})
}

func night(day int) string {
	return fmt.Sprintf("run=%d&date=%s", day, model.DayOf(model.Day("2026-03-31").Start().AddDate(0, 0, day)))
}

func getChanges(s *servertest.Server, query string) (list report.ChangeList) {
	s.Get("/api/v1/changes?" + query).Want(http.StatusOK).Decode(&list)
	return list
}

func with(some rows, field string, value any) rows {
	some = scaled(some, 1)
	for _, row := range some {
		row[field] = value
	}
	return some
}

func TestAChangeIsShownWithItsCauses(t *testing.T) {
	t.Parallel()
	s := startInApril(t)
	both := slices.Concat(fourJobs(), with(fourJobs(), "workload", "8k1k"))
	const ci = "&run_url=https://github.example/team/recipes/actions/runs/1"
	for day, speed := range []float64{1, 1, 0.9, 1, 1} {
		s.Upload(night(day+1)+"&image=v1&commit=aaaaaaa"+ci, asFast(both, speed))
	}
	s.Upload(night(7)+"&image=v2&checkpoint=org/dsr1&commit=bbbbbbb"+ci, append(asFast(both, 0.95), scores(0.95, 0.85)...))
	s.Upload(night(8)+"&image=v2", append(asFast(both, 0.95), scores(0.95, 0.3)...))
	s.Upload("date=2026-04-06", "- config-keys: [dsr1-fp8-*-vllm]\n  description: [Old news]\n  pr-link: 6\n"+
		"- config-keys: [dsr1-fp8-b200-vllm]\n  description: [Take the <b>new</b> image]\n  pr-link: 7\n")

	wantCells(t, s, "/api/v1/changes.csv?state=all&workload=1k1k", "run base_run kind state causes", "8|7|accuracy|suspected|",
		"7|5|slower|confirmed|image v1 → v2; Take the <b>new</b> image (inferred); commits aaaaaaa to bbbbbbb", "3|2|slower|recovered|")
	wantCells(t, s, "/api/v1/changes.csv?as_of=2026-04-03&workload=1k1k", "run state", "3|suspected")

	page := s.As("").Get("/changes").Want(http.StatusOK, "https://github.example/team/recipes/compare/aaaaaaa...bbbbbbb").HTML()
	wantElements(t, page, map[string]int{".change-group": 2, ".step-plot": 3, ".step-plot circle": 16, "form.accept": 0})
	wantInPage(t, page, ".change-group", "5.0% slower", "2.5 times", "Take the <b>new</b> image", "inferred")
	wantTexts(t, page, ".masthead .count", "3")
	wantInPage(t, s.Get("/runs/7").HTML(), ".changelog-entry", "Take the", "inferred")
	wantElements(t, s.Get("/runs/8").HTML(), map[string]int{".changelog-entry": 0})
	wantInPage(t, s.Get("/models/dsr1").HTML(), "#changes", "5.0% slower", "mmlu")
	history := s.Get("/history?workload=1k1k").HTML()
	wantInPage(t, history, "#changes", "slower, recovered")
	wantInPage(t, history, ".plot-area", "5.0% slower")

	var feed struct {
		Titles []string `xml:"entry>title"`
	}
	if err := xml.Unmarshal(s.Get("/changes.atom").Want(http.StatusOK).Body, &feed); err != nil || len(feed.Titles) != 3 || !strings.HasPrefix(feed.Titles[1], "Confirmed by run 8") {
		t.Errorf("the feed has %q: %v", feed.Titles, err)
	}

	browser := s.SignIn(s.Token(model.ScopePublish))
	ids, _ := browser.Get("/changes").HTML().Find("form.accept [name=id]").Last().Attr("value")
	browser.Submit("/changes/accept", url.Values{"id": {ids}, "reason": {"Safer"}}).Want(http.StatusSeeOther)
	wantTexts(t, browser.Get("/changes").HTML(), ".masthead .count", "1")
	wantInPage(t, browser.Get("/changes/"+ids[:16]).Want(http.StatusOK).HTML(), ".acceptance", "by publish", "Safer")
	browser.Submit("/changes/reopen", url.Values{"id": {ids}}).Want(http.StatusSeeOther)
	wantCells(t, s, "/api/v1/changes.csv?kind=slower", "state", "confirmed", "confirmed")
}

func TestAnAcceptanceSurvivesBackdatingAndRetraction(t *testing.T) {
	t.Parallel()
	s := startInApril(t)
	for day, speed := range map[int]float64{1: 1, 5: 0.9, 6: 0.9, 7: 0.9, 8: 0.8} {
		s.Upload(night(day), asFast(fourJobs(), speed))
	}
	path := "/api/v1/changes/" + getChanges(s, "run=5").Changes[0].ID
	s.Post(path+"/accept", map[string]string{"reason": " "}).Want(http.StatusBadRequest, "reason")
	s.Post(path+"/accept", map[string]string{"reason": "Intended"}).Want(http.StatusOK, `"state":"accepted"`)
	s.Get(path).Want(http.StatusOK, `"history":[`)

	const list = "/api/v1/changes.csv?state=all"
	s.Upload(night(3), asFast(fourJobs(), 0.9))
	wantCells(t, s, list, "run state", "8|suspected", "3|accepted")
	for _, run := range []string{"3", "5"} {
		s.Post("/api/v1/runs/"+run+"/retract", map[string]string{"reason": "A bad node"}).Want(http.StatusOK)
	}
	wantCells(t, s, list, "run state", "8|suspected", "6|accepted")
}

func TestASeriesGoesStaleUnlessItIsDeprecated(t *testing.T) {
	t.Parallel()
	s := startInApril(t)
	for day := range 4 {
		s.Upload(night(day+1), fourJobs())
	}
	s.Upload("run=once&date=2026-01-01", with(fourJobs(), "hardware", "h200"))
	wantCells(t, s, "/api/v1/changes.csv", "hardware kind run", "b200|stale|4")
	wantInPage(t, s.Get("/changes").Want(http.StatusOK).HTML(), ".change", "No run since 2026-04-04")
	wantCells(t, s, "/api/v1/changes.csv?as_of=2026-04-07", "kind")
	s.Post("/api/v1/deprecations", map[string]string{"model": "dsr1", "date": "2026-04-05", "reason": "Old"}).Want(http.StatusOK)
	wantCells(t, s, "/api/v1/changes.csv", "kind")
}

// The history is longer than a state remembers, so that an early run's effect is carried through several batches.
func TestChangesDontDependOnTheOrderOfUploads(t *testing.T) {
	t.Parallel()
	s := startInApril(t)
	const nights = 30
	for seed := range uint64(2) {
		random := rand.New(rand.NewPCG(seed, 0))
		var runs []rows
		for level, score := 1.0, 0.9; len(runs) < nights; {
			if random.IntN(5) == 0 {
				level, score = 0.85+0.3*random.Float64(), 0.6+0.3*random.Float64()
			}
			runs = append(runs, append(asFast(fourJobs()[random.IntN(8)/7:], level*(1+0.015*random.NormFloat64())), scores(0.95, score)...))
		}
		outcome := func(variant string, order []int) []string {
			for _, n := range order {
				s.Upload(night(n+1), with(runs[n], "variant", variant))
			}
			return slices.Concat(
				csvCells(s, "/api/v1/changes.csv?state=all&kind=slower&kind=faster&kind=latency&variant="+variant, "run", "kind", "state", "paired_change", "limit", "recovered_by"),
				csvCells(s, "/api/v1/changes.csv?state=all&kind=accuracy&variant="+variant, "run", "base_run", "state", "score"))
		}
		shuffled := random.Perm(nights)
		want, got := outcome(fmt.Sprint("ordered", seed), slices.Sorted(slices.Values(shuffled))), outcome(fmt.Sprint("shuffled", seed), shuffled)
		if !slices.Equal(got, want) || len(want) < 3 {
			t.Errorf("seed %d:\n got %q\nwant %q", seed, got, want)
		}
	}
}
