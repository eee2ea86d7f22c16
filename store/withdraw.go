package store

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"paretoboard/internal/model"
)

// Withdraw makes the results that an upload added stop counting, and takes back the dates that it gave its runs.
// It returns the number of results, evals, job counts and changelog entries that it withdrew, which is 0 the second time.
func (s *Store) Withdraw(ctx context.Context, by model.Token, uploadID int64) (withdrawn int, err error) {
	err = s.write(ctx, by, func(w *writer) error {
		w.keepsReference = true
		others, err := w.countEvalsAndJobCounts(ctx, uploadID)
		if err != nil {
			return err
		}
		entries, err := w.countChangelog(ctx, uploadID)
		if err != nil {
			return err
		}
		runs, err := w.markWithdrawn(ctx, uploadID)
		if err != nil {
			return err
		}
		keys, err := collect(ctx, w.tx, "withdrawn results", scanCurveKey, `
			UPDATE results r SET withdrawn = true
			FROM curves c
			WHERE c.run_id = ANY($2) AND r.series_id = c.series_id AND r.run_id = c.run_id AND r.upload_id = $1 AND NOT r.withdrawn
			RETURNING r.series_id, r.run_id`, uploadID, column(runs, func(r *runRow) int32 { return r.id }))
		if err != nil {
			return err
		}
		withdrawn = len(keys) + others + entries
		tallies, err := w.retally(ctx, keys)
		if err != nil {
			return err
		}
		movedRuns, err := w.redate(ctx, runs)
		if err != nil {
			return err
		}
		if _, err := w.settle(ctx, tallies, movedRuns...); err != nil {
			return err
		}
		return w.record(ctx, "upload.withdraw", strconv.FormatInt(uploadID, 10), fmt.Sprintf("%d results", withdrawn))
	})
	return withdrawn, err
}

// markWithdrawn checks that the upload may be withdrawn, notes that it is, and returns its runs.
func (w *writer) markWithdrawn(ctx context.Context, uploadID int64) ([]*runRow, error) {
	found, err := w.count(ctx, "withdraw the upload",
		`UPDATE uploads SET withdrawn_at = coalesce(withdrawn_at, $2) WHERE id = $1`, uploadID, w.now)
	if err != nil {
		return nil, err
	}
	if found == 0 {
		return nil, model.Errorf(model.NotFound, "there is no upload %d: take the id from its receipt, or from the list of uploads", uploadID)
	}
	runs, err := w.queryRuns(ctx, `JOIN upload_runs ON run_id = runs.id WHERE upload_id = $1`, uploadID)
	if err != nil {
		return nil, err
	}
	onlyCandidates := len(runs) > 0 && !slices.ContainsFunc(runs, func(r *runRow) bool { return r.Status != model.Candidate })
	if !onlyCandidates && !w.by.Scope.Includes(model.ScopePublish) {
		return nil, model.Errorf(model.Forbidden,
			"upload %d is not of candidate runs alone: withdraw it with a token of scope publish", uploadID)
	}
	return runs, nil
}
