package store

import (
	"cmp"
	"context"
	"maps"
	"slices"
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

// dateByEvals lists a run with nothing but evals at the date of its first. That lasts only until it has results, which
// then are dated just as if the evals had never come.
func (u *uploader) dateByEvals(ctx context.Context) error {
	undated := u.undatedClaims()
	if len(undated) == 0 {
		return nil
	}
	type firstEval struct {
		Run  int32
		Date time.Time
	}
	firsts, err := collect(ctx, u.tx, "the dates of evals", pgx.RowToStructByPos[firstEval], `
		SELECT run_id, coalesce(min(coalesce(date, created_at)) FILTER (WHERE withdrawn_at IS NULL), max(created_at))
		FROM evals JOIN uploads ON uploads.id = upload_id
		WHERE run_id = ANY($1) AND NOT EXISTS (SELECT FROM curves WHERE curves.run_id = evals.run_id)
		GROUP BY run_id`, slices.Collect(maps.Keys(undated)))
	if err != nil {
		return err
	}
	return u.saveRuns(ctx, column(firsts, func(first firstEval) *runRow {
		c := undated[first.Run]
		c.run.Date = u.now
		if c.onlyEvals {
			c.run.Date = first.Date.UTC()
		}
		return c.run
	}))
}

// dateAfresh gives the present time to each undated run whose earlier uploads are all withdrawn, as if they had never come.
func (u *uploader) dateAfresh(ctx context.Context) error {
	undated := u.undatedClaims()
	maps.DeleteFunc(undated, func(_ int32, c *claim) bool { return c.isNew })
	if len(undated) == 0 {
		return nil
	}
	emptied, err := collect(ctx, u.tx, "emptied runs", pgx.RowTo[int32], `
		SELECT run_id FROM upload_runs JOIN uploads ON uploads.id = upload_id
		WHERE run_id = ANY($1) AND withdrawn_at IS NULL
		GROUP BY run_id HAVING min(upload_id) = $2`, slices.Collect(maps.Keys(undated)), u.id)
	if err != nil {
		return err
	}
	return u.saveRuns(ctx, column(emptied, func(id int32) *runRow {
		c := undated[id]
		c.run.Date, c.moved = u.now, true
		return c.run
	}))
}

// undatedClaims returns, by their runs' ids in the store, the accepted claims whose runs have no date but a default.
func (u *uploader) undatedClaims() map[int32]*claim {
	undated := map[int32]*claim{}
	for _, c := range u.claims {
		if !c.run.dated && c.objection == nil {
			undated[c.run.id] = c
		}
	}
	return undated
}
