package store_test

import (
	"testing"

	"paretoboard/internal/model"
	"paretoboard/store"
)

func TestAJobReportedInTwoFormatsCountsOnce(t *testing.T) {
	t.Parallel()
	// Each job takes half an hour on 4 GPUs. The second is a repeat of the first, and the third failed.
	brief := []*model.Result{measured(8, 100), measured(8, 101), measured(16, 1)}
	brief[2].Failed = true
	var full []*model.Result
	for _, r := range brief {
		r.Metrics.Set(model.Duration, 1800)
		fuller := *r
		fuller.Metrics.Set(model.TTFT[model.Median], 0.2)
		full = append(full, &fuller)
	}
	f := open(t)
	for id, uploads := range map[string][][]*model.Result{"full first": {full, brief}, "brief first": {brief, full}} {
		for _, results := range uploads {
			f.upload(runOn(id, "2026-06-01"), results...)
		}
		f.read(func(s *store.Snapshot) error {
			hours, err := s.RunHours(t.Context(), id)
			f.must(err)
			pairs, err := s.RunPairs(t.Context(), id, "", model.Filter{})
			f.must(err)
			if hours.Value != 6 || len(pairs[0].Failed) != 1 {
				t.Errorf("%s: %v GPU-hours and %d failed jobs, want 6 and 1", id, hours.Value, len(pairs[0].Failed))
			}
			return nil
		})
	}
}
