package server

import (
	"context"

	"paretoboard/internal/export"
	"paretoboard/internal/model"
	"paretoboard/internal/quality"
	"paretoboard/store"
)

func (s *Server) jobCounts(ctx context.Context, q *query, snapshot *store.Snapshot, filter model.Filter) (export.List[model.JobCount], error) {
	list := export.List[model.JobCount]{Name: "job_counts", Table: export.JobCounts(s.config.Synthetic)}
	err := checkJobFilter(q)
	if err == nil {
		list.Rows, err = snapshot.JobCounts(ctx, filter)
	}
	return list, err
}

func (s *Server) jobSuccess(ctx context.Context, q *query, snapshot *store.Snapshot, filter model.Filter) (export.List[quality.Success], error) {
	list := export.List[quality.Success]{Name: "job_success", Table: export.JobSuccess(s.config.Synthetic)}
	period := q.period()
	if err := checkJobFilter(q); err != nil {
		return list, err
	}
	counts, err := snapshot.JobCounts(ctx, filter)
	list.Rows = quality.JobSuccess(counts, period)
	return list, err
}

func (q *query) period() quality.Period {
	return quality.Period(q.choice("period", string(quality.Week), string(quality.Day), string(quality.Month)))
}

// checkJobFilter ends a query, and refuses the parts of the filter that would seem to apply to job counts.
func checkJobFilter(q *query) error {
	for _, name := range []string{"model", "workload", "framework", "precision", "spec", "disagg", "variant"} {
		if q.values.Get(name) != "" {
			q.fail(name, "doesn't apply, as jobs are counted by hardware alone: leave it out")
		}
	}
	return q.err()
}
