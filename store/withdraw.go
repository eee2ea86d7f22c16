package store

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
)

// Withdraw makes the results that an upload added stop counting, and takes back the dates and attempts that it gave.
// It returns the number of results, evals, job counts and changelog entries that it withdrew, which is 0 the second time.
func (s *Store) Withdraw(ctx context.Context, by model.Actor, uploadID int64) (withdrawn int, err error) {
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
		results, keys, err := w.withdrawResults(ctx, uploadID, column(runs, func(r *runRow) int32 { return r.id }))
		if err != nil {
			return err
		}
		withdrawn = results + others + entries
		movedRuns, err := w.redate(ctx, runs)
		if err != nil {
			return err
		}
		if err := w.recomputeCurves(ctx, keys, movedRuns...); err != nil {
			return err
		}
		return w.record(ctx, model.UploadWithdrawn, strconv.FormatInt(uploadID, 10), fmt.Sprintf("%d results", withdrawn))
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

// withdrawResults marks the results that a withdrawn upload added to its runs, and lowers the attempts that it raised.
// It returns the number of the former, and the keys of all the curves that changed.
func (w *writer) withdrawResults(ctx context.Context, uploadID int64, runIDs []int32) (int, []ingest.CurveKey, error) {
	withdrawn, err := collect(ctx, w.tx, "withdrawn results", scanCurveKey, `
		UPDATE results r SET withdrawn = true
		FROM curves c
		WHERE c.run_id = ANY($2) AND r.series_id = c.series_id AND r.run_id = c.run_id AND r.upload_id = $1 AND NOT r.withdrawn
		RETURNING r.series_id, r.run_id`, uploadID, runIDs)
	if err != nil {
		return 0, nil, err
	}
	lowered, err := collect(ctx, w.tx, "results with a withdrawn attempt", scanCurveKey, `
		UPDATE results r SET attempt = least(r.attempt, (
			SELECT max(attempt) FROM upload_attempts JOIN uploads ON uploads.id = upload_id
			WHERE result_id = r.id AND withdrawn_at IS NULL AND upload_id >= r.upload_id))
		FROM curves c
		WHERE c.run_id = ANY($2) AND r.series_id = c.series_id AND r.run_id = c.run_id AND NOT r.withdrawn
		  AND EXISTS (SELECT FROM upload_attempts WHERE result_id = r.id AND upload_id = $1)
		RETURNING r.series_id, r.run_id`, uploadID, runIDs)
	if err != nil {
		return 0, nil, err
	}
	return len(withdrawn), slices.Concat(withdrawn, lowered), nil
}

// countEvalsAndJobCounts counts those that withdrawing an upload would take back, and checks that the token may.
func (w *writer) countEvalsAndJobCounts(ctx context.Context, uploadID int64) (int, error) {
	var evals, jobCounts int
	err := w.tx.QueryRow(ctx, `
		WITH live AS (SELECT id FROM uploads WHERE id = $1 AND withdrawn_at IS NULL)
		SELECT (SELECT count(*) FROM evals JOIN live ON live.id = upload_id), (SELECT count(*) FROM job_counts JOIN live ON live.id = upload_id)`,
		uploadID).Scan(&evals, &jobCounts)
	if err != nil {
		return 0, fmt.Errorf("count the upload's evals and job counts: %w", err)
	}
	if jobCounts > 0 && !w.by.Scope.Includes(model.ScopePublish) {
		return 0, model.Errorf(model.Forbidden, "upload %d has job counts, which are published: withdraw it with a token of scope publish", uploadID)
	}
	return evals + jobCounts, nil
}

// countChangelog counts the entries that withdrawing an upload would take back, and checks that the token may.
func (w *writer) countChangelog(ctx context.Context, uploadID int64) (int, error) {
	var entries, beyondCandidates int
	err := w.tx.QueryRow(ctx, `
		SELECT count(*), count(*) FILTER (WHERE status IS DISTINCT FROM 'candidate')
		FROM changelog JOIN uploads ON uploads.id = upload_id LEFT JOIN runs ON runs.name = run
		WHERE upload_id = $1 AND withdrawn_at IS NULL`, uploadID).Scan(&entries, &beyondCandidates)
	if err != nil {
		return 0, fmt.Errorf("count the upload's changelog entries: %w", err)
	}
	if beyondCandidates > 0 && !w.by.Scope.Includes(model.ScopePublish) {
		return 0, model.Errorf(model.Forbidden,
			"upload %d has changelog entries that aren't a candidate's: withdraw it with a token of scope publish", uploadID)
	}
	return entries, nil
}
