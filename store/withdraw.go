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

// Withdraw is [Store.WithdrawUpload] for a caller that needs only the number of rows that stopped counting.
func (s *Store) Withdraw(ctx context.Context, by model.Actor, uploadID int64) (withdrawn int, err error) {
	outcome, err := s.WithdrawUpload(ctx, by, uploadID)
	return outcome.Withdrawn, err
}

// WithdrawUpload leaves all as if an upload had never been sent, but that the results which it alone sent stay on record.
func (s *Store) WithdrawUpload(ctx context.Context, by model.Actor, uploadID int64) (outcome model.Withdrawal, err error) {
	outcome.Upload = strconv.FormatInt(uploadID, 10)
	err = s.write(ctx, by, func(w *writer) error {
		w.keepsReference, w.notifiesOf = true, w.isRecent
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
		outcome.Withdrawn = others
		keys, err := w.withdrawResults(ctx, uploadID, slices.Collect(maps.Values(runKeys)), &outcome)
		if err != nil {
			return err
		}
		if err := w.recomputeCurves(ctx, keys, movedRuns...); err != nil {
			return err
		}
		if err := w.dropWithdrawnExtraNames(ctx, keys); err != nil {
			return err
		}
		if err := w.reassignResent(ctx, uploadID, &outcome); err != nil {
			return err
		}
		return w.record(ctx, model.UploadWithdrawn, outcome.Upload, fmt.Sprintf("%d results", outcome.Withdrawn))
	})
	return outcome, err
}

// markWithdrawn marks an upload as withdrawn, and loads what its withdrawal is planned from. others counts the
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
	if evals > 0 {
		w.evalsChanged.runs = append(w.evalsChanged.runs, column(runs, runKey)...)
	}
	withdrawal.Runs = column(runs, func(r *ingest.Run) ingest.Run { return *r })
	withdrawal.Statements, err = w.statements(ctx, runs)
	return withdrawal, evals + withdrawal.JobCounts + entries, err
}
