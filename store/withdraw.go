package store

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
)

// Withdraw makes the results that an upload added stop counting, and takes back what it said of its runs.
// It returns the number of results, evals, job counts and changelog entries that it withdrew, which is 0 the second time.
func (s *Store) Withdraw(ctx context.Context, by model.Actor, uploadID int64) (withdrawn int, err error) {
	err = s.write(ctx, by, func(w *writer) error {
		w.keepsReference = true
		withdrawal, others, err := w.markWithdrawn(ctx, uploadID)
		if err != nil {
			return err
		}
		updates, err := withdrawal.Plan(w.by)
		if err != nil {
			return err
		}
		runKeys, movedRuns, err := w.saveRuns(ctx, updates...)
		if err != nil {
			return err
		}
		results, keys, err := w.withdrawResults(ctx, uploadID, slices.Collect(maps.Values(runKeys)))
		if err != nil {
			return err
		}
		if err := w.recomputeCurves(ctx, keys, movedRuns...); err != nil {
			return err
		}
		withdrawn = results + others
		return w.record(ctx, model.UploadWithdrawn, strconv.FormatInt(uploadID, 10), fmt.Sprintf("%d results", withdrawn))
	})
	return withdrawn, err
}

// markWithdrawn notes that an upload is withdrawn, and loads what its withdrawal is planned from. others counts the
// evals, job counts and changelog entries that counted until now.
func (w *writer) markWithdrawn(ctx context.Context, uploadID int64) (withdrawal ingest.Withdrawal, others int, err error) {
	withdrawal.Upload = uploadID
	var evals, entries int
	err = w.tx.QueryRow(ctx, `
		WITH live AS (UPDATE uploads SET withdrawn_at = $2 WHERE id = $1 AND withdrawn_at IS NULL RETURNING id AS upload_id)
		SELECT (SELECT count(*) FROM evals JOIN live USING (upload_id)), (SELECT count(*) FROM job_counts JOIN live USING (upload_id)), entries.*
		FROM uploads, (
			SELECT count(*) AS total, count(*) FILTER (WHERE status IS DISTINCT FROM 'candidate')
			FROM changelog JOIN live USING (upload_id) LEFT JOIN runs ON runs.name = run
		) AS entries
		WHERE uploads.id = $1`, uploadID, w.now).Scan(&evals, &withdrawal.JobCounts, &entries, &withdrawal.PublicEntries)
	if errors.Is(err, pgx.ErrNoRows) {
		return withdrawal, 0, model.Errorf(model.NotFound, "there is no upload %d: take the id from its receipt, or from the list of uploads", uploadID)
	}
	if err != nil {
		return withdrawal, 0, fmt.Errorf("withdraw the upload: %w", err)
	}
	runs, err := w.queryRuns(ctx, `JOIN upload_runs ON run_id = runs.id WHERE upload_id = $1`, uploadID)
	if err != nil {
		return withdrawal, 0, err
	}
	withdrawal.Runs = column(runs, func(r *ingest.Run) ingest.Run { return *r })
	withdrawal.Statements, err = w.statements(ctx, runs)
	return withdrawal, evals + withdrawal.JobCounts + entries, err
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
