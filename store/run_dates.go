package store

import (
	"cmp"
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// redate follows a withdrawal. It gives runs the earliest date of their uploads that still count, or if those gave none,
// the time of the first of them. A run with no upload left stays where it is. It returns the ids of the runs that moved.
func (w *writer) redate(ctx context.Context, runs []*runRow) (moved []int32, err error) {
	type earliest struct {
		Run             int32
		Given, Uploaded *time.Time
	}
	dates, err := collect(ctx, w.tx, "the dates of runs", pgx.RowToStructByPos[earliest], `
		SELECT run_id, min(date) FILTER (WHERE withdrawn_at IS NULL), min(created_at) FILTER (WHERE withdrawn_at IS NULL)
		FROM upload_runs JOIN uploads ON uploads.id = upload_id
		WHERE run_id = ANY($1) GROUP BY run_id`, column(runs, func(r *runRow) int32 { return r.id }))
	if err != nil {
		return nil, err
	}
	for _, d := range dates {
		run := w.runs[d.Run]
		if !run.dated {
			continue // there is no date to take back
		}
		run.dated = d.Given != nil
		if date := cmp.Or(d.Given, d.Uploaded); date != nil && !date.Equal(run.Date) {
			run.Date = date.UTC()
			moved = append(moved, run.id)
		}
	}
	return moved, w.saveRuns(ctx, runs)
}
