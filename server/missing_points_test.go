package server_test

import (
	"net/http"
	"testing"

	"github.com/google/go-cmp/cmp"

	"paretoboard/internal/model"
	"paretoboard/server"
	"paretoboard/server/servertest"
	"paretoboard/store"
)

func wantLacks(t *testing.T, s *servertest.Server, run string, want ...string) {
	t.Helper()
	var got []string
	err := s.Store.Read(t.Context(), func(snapshot *store.Snapshot) error {
		lacks, err := snapshot.MissingPoints(t.Context(), run)
		for _, lack := range lacks {
			got = append(got, lack.String())
		}
		return err
	})
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("run %s: %v\n%s", run, err, diff)
	}
}

func TestRunsNameThePlannedPointsThatTheyLack(t *testing.T) {
	t.Parallel()
	const series = "heron 8k1k b200 vllm fp8: "
	s := servertest.Start(t, server.Config{})
	s.Upload("run=old&date=2026-05-01T08:00:00Z", heronResults("2,4,60,700,false"))
	wantLacks(t, s, "old")
	s.Post("/api/v1/plans?name=main&date=2026-05-01T12:00:00Z", heronPlan("{tp: 2, conc-list: [4, 8]}")).Want(http.StatusOK)

	// The pull request's plan is merged after its run.
	s.Upload("run=pr&date=2026-06-01&status=candidate", heronResults("4,4,60,800,false", "4,8,,,true"))
	s.Post("/api/v1/plans?name=main&date=2026-06-03", heronPlan("{tp: 4, conc-start: 4, conc-end: 32}")).Want(http.StatusOK)
	wantLacks(t, s, "pr", series+"TP4 at concurrency 8, 16, 32")

	wantTexts(t, s.Get("/runs/pr").Want(http.StatusOK).HTML(), ".lacks dd", "TP4: no result at concurrency 16, 32; failed at concurrency 8")

	var change model.RunChange
	s.Post("/api/v1/runs/pr/publish", nil).Want(http.StatusOK, "the run lacks 3 planned points ("+series+"TP4 at concurrency 8, 16, 32)").Decode(&change)
	if len(change.Lacks) != 1 || !cmp.Equal(change.Lacks[0].Missing, []int{16, 32}) || !cmp.Equal(change.Lacks[0].Failed, []int{8}) {
		t.Errorf("the reply lacks %#v", change.Lacks)
	}
	wantLacks(t, s, "old", series+"TP2 at concurrency 8")

	// A run that appends lacks only what the curve before it lacks too.
	s.Upload("run=more&date=2026-06-05&status=candidate&mode=append", heronResults("4,8,50,1000,false"))
	wantLacks(t, s, "more", series+"TP4 at concurrency 16, 32")
	s.Upload("run=crash&date=2026-06-06", heronResults("4,4,,,true"))
	wantLacks(t, s, "crash", series+"TP4 at concurrency 4, 8, 16, 32")
}
