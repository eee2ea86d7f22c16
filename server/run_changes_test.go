package server_test

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"paretoboard/internal/analysis"
	"paretoboard/internal/model"
	"paretoboard/server"
	"paretoboard/server/servertest"
)

// runSweep is four points of one series, from 120 down to 25 tokens/s per user. fields overrides any of a row's.
func runSweep(scale float64, fields map[string]any) []map[string]any {
	var rows []map[string]any
	for _, p := range []struct{ concurrency, speed, throughput float64 }{{4, 120, 200}, {16, 80, 600}, {64, 50, 1500}, {256, 25, 3000}} {
		row := map[string]any{
			"model": "dsr1", "workload": "1k1k", "hardware": "b200", "framework": "vllm", "precision": "fp8", "tp": 4,
			"concurrency": p.concurrency, "tpot_median_s": 1 / p.speed, "total_tok_s_per_gpu": p.throughput * scale,
		}
		maps.Copy(row, fields)
		rows = append(rows, row)
	}
	return rows
}

// failedSweep is a sweep on some hardware in which no request succeeded.
func failedSweep(hardware string) []map[string]any {
	return runSweep(1, map[string]any{"hardware": hardware, "failed": true})
}

// wantCurrentRun checks which run's curve is current in the one series of runSweep, and how many points it has.
func wantCurrentRun(t *testing.T, s *servertest.Server, run string, points int) {
	t.Helper()
	var reply struct {
		Series []struct {
			Run    string
			Points []any
		}
	}
	s.Get("/api/v1/frontiers?hardware=b200").Want(http.StatusOK).Decode(&reply)
	if len(reply.Series) != 1 || reply.Series[0].Run != run || len(reply.Series[0].Points) != points {
		t.Fatalf("the chart has %+v, want %d points of run %s", reply.Series, points, run)
	}
}

func changeRun(s *servertest.Server, run, action string, body any) (change model.RunChange) {
	s.Post("/api/v1/runs/"+url.PathEscape(run)+"/"+action, body).Want(http.StatusOK).Decode(&change)
	return change
}

func TestARunGoesFromCandidateToRetractedAndBack(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	const id = "pr/7 #2?50%"
	path := "/api/v1/runs/" + url.PathEscape(id)
	pullRequest, publisher := s.As(s.Token(model.ScopeCandidate)), s.As(s.Token(model.ScopePublish))
	s.Upload("run=main&date=2026-04-17", runSweep(1, nil))
	pullRequest.Upload("date=2026-04-21&run="+url.QueryEscape(id), runSweep(1.2, nil))
	wantCurrentRun(t, s, "main", 4)
	for _, action := range []string{"publish", "retract", "restore"} {
		pullRequest.Post(path+"/"+action, nil).Want(http.StatusForbidden)
	}

	if change := changeRun(publisher, id, "publish", nil); !change.Changed || change.Series[0].Charted != 4 || len(change.Warnings) > 0 {
		t.Errorf("publishing gave %+v", change)
	}
	wantCurrentRun(t, s, id, 4)
	if changeRun(publisher, id, "publish", nil).Changed {
		t.Error("publishing again changed something")
	}

	publisher.Post(path+"/retract", `{"reason": " "}`).Want(http.StatusBadRequest, "reason")
	if change := changeRun(publisher, id, "retract", `{"reason": "wrong image"}`); *change.Series[0].CurrentRun != "main" {
		t.Errorf("retracting gave %+v", change)
	}
	wantCurrentRun(t, s, "main", 4)
	publisher.Post(path+"/publish", nil).Want(http.StatusConflict, "wrong image", "restore")
	changeRun(publisher, id, "restore", nil)
	wantCurrentRun(t, s, id, 4)

	var run struct {
		Events  []model.Event
		Uploads []model.UploadRecord
	}
	s.Get(path).Want(http.StatusOK).Decode(&run)
	var got []string
	for _, e := range run.Events {
		got = append(got, e.Token+" "+string(e.Action)+" "+e.Detail)
	}
	want := []string{"publish run.restore to published", "publish run.retract wrong image", "publish run.publish "}
	if !slices.Equal(got, want) || len(run.Uploads) != 1 {
		t.Errorf("events %q and %d uploads, want %q and 1", got, len(run.Uploads), want)
	}
	s.Get("/api/v1/events?noun=token&limit=1").Want(http.StatusOK, `"token.create"`, `"next":"2"`)
	publisher.Get("/api/v1/events").Want(http.StatusForbidden)
	s.Post("/api/v1/runs/nope/publish", nil).Want(http.StatusNotFound, "no run")
}

func TestPublishingGuardsAgainstNarrowing(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	pullRequest := s.As(s.Token(model.ScopeCandidate))
	s.Upload("run=main&date=2026-04-17", runSweep(1, nil))
	s.Upload("run=narrow&date=2026-04-21&status=candidate", runSweep(1, nil)[:1])

	s.Post("/api/v1/runs/narrow/publish", nil).Want(http.StatusConflict, "dsr1 1k1k b200 vllm fp8", "force")
	wantCurrentRun(t, s, "main", 4)

	changeRun(pullRequest, "narrow", "mode", `{"mode": "append"}`)
	changeRun(s, "narrow", "publish", nil)
	wantCurrentRun(t, s, "narrow", 4)

	pullRequest.Post("/api/v1/runs/narrow/mode", `{"mode": "replace"}`).Want(http.StatusForbidden)
	s.Post("/api/v1/runs/narrow/mode", `{"mode": "merge"}`).Want(http.StatusBadRequest, "replace, append")
	if change := changeRun(s, "narrow", "mode", `{"mode": "replace"}`); len(change.Warnings) != 1 || change.Warnings[0].Code != "narrowed" {
		t.Errorf("a mode that narrows warned of %+v", change.Warnings)
	}
	wantCurrentRun(t, s, "narrow", 1)
}

func TestPublishingAnOlderCandidateSaysWhatTheChartShows(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Upload("run=new&date=2026-04-20", runSweep(1, nil))
	s.Upload("run=old&date=2026-04-10&status=candidate", slices.Concat(runSweep(2, nil), failedSweep("h200")))

	change := changeRun(s, "old", "publish", nil)
	if len(change.Warnings) != 2 || change.Warnings[0].Code != "superseded" || change.Warnings[1].Code != "all_failed" {
		t.Errorf("warnings: %+v", change.Warnings)
	}
	if got := change.Series; len(got) != 1 || *got[0].CurrentRun != "new" || got[0].Charted != 0 {
		t.Errorf("series: %+v", got)
	}
	wantCurrentRun(t, s, "new", 4)
}

func TestRestoringACandidateDoesNotPublishIt(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Upload("run=main&date=2026-04-17", runSweep(1, nil))
	s.Upload("run=pr&date=2026-04-21&status=candidate", runSweep(2, nil))
	changeRun(s, "main", "retract", `{"reason": "a"}`)
	changeRun(s, "pr", "retract", `{"reason": "b"}`)

	copied := servertest.Start(t, server.Config{})
	copied.Upload("", s.Get("/api/v1/results.csv?scope=all").Want(http.StatusOK).Body)
	copied.Upload("run=unsaid&date=2026-04-22", runSweep(3, map[string]any{"status": "retracted"}))
	changeRun(copied, "unsaid", "restore", nil)
	for _, each := range []*servertest.Server{s, copied} {
		changeRun(each, "main", "restore", nil)
		if got := changeRun(each, "pr", "restore", nil).Run; got.Status != model.Candidate || got.Reason != "" {
			t.Errorf("the restored candidate is %+v", got)
		}
		wantCurrentRun(t, each, "main", 4)
	}
}

func TestRunsAreListedWithTheirVerdicts(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	h200 := map[string]any{"hardware": "h200"}
	s.Upload("run=1&date=2026-04-01", slices.Concat(runSweep(1, nil), runSweep(1, h200)))
	s.Upload("run=2&date=2026-04-02", slices.Concat(runSweep(2, nil), failedSweep("h200")))
	s.Upload("run=3&date=2026-04-03&mode=append", runSweep(2, map[string]any{"status": "retracted"})[:1])
	s.Upload("run=4&date=2026-04-04&status=candidate", runSweep(0.5, h200))

	type listed map[string]analysis.VerdictCounts
	for query, want := range map[string]listed{
		"": {"4": {Regressed: 1, Narrowed: 1}, "3": {Unchanged: 1}, "2": {Improved: 1, AllFailed: 1}, "1": {New: 2}},

		"hardware=H200&status=published": {"2": {AllFailed: 1}, "1": {New: 1}},
		"as_of=2026-04-01":               {"1": {New: 2}},
		"after=4&limit=1":                {"3": {Unchanged: 1}},
		"model=unknown":                  {},
	} {
		var reply struct{ Runs []analysis.RunSummary }
		s.Get("/api/v1/runs?" + query).Want(http.StatusOK).Decode(&reply)
		got := listed{}
		for _, run := range reply.Runs {
			got[run.ID] = run.Verdicts
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("runs?%s: %s", query, diff)
		}
	}
	s.Get("/api/v1/runs?limit=2").Want(http.StatusOK, `"next":"3"`)
	s.Get("/api/v1/runs?status=open").Want(http.StatusBadRequest, "status")
}
