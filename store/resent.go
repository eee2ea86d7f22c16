package store

import (
	"github.com/jackc/pgx/v5"

	"context"

	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
)

// insertResent records the stored rows that an upload sent again.
func (w *writer) insertResent(ctx context.Context, uploadID int64, resent []ingest.Resent) error {
	return copyRows(ctx, w, "resent_rows", "upload_id table_name attempt ids", resent, func(_ int, r ingest.Resent) []any {
		return []any{uploadID, r.Table, r.Attempt, r.IDs}
	})
}

// withdrawResults takes an upload away from the results that it sent. Each then belongs to the first of its other
// senders, at the highest of their attempts, or is withdrawn if it has none. It counts both kinds in the outcome, and
// returns the keys of the curves that changed.
func (w *writer) withdrawResults(ctx context.Context, uploadID int64, runKeys []int32, outcome *model.Withdrawal) ([]ingest.CurveKey, error) {
	return collect(ctx, w.tx, "withdrawn results", func(row pgx.CollectableRow) (key ingest.CurveKey, err error) {
		var owner int64
		var count int
		err = row.Scan(&key.Series, &key.Run, &owner, &count)
		if owner == uploadID {
			outcome.Withdrawn += count
		} else {
			outcome.Keep(count, owner)
		}
		return key, err
	}, `
		WITH sent AS (
			SELECT r.id, r.upload_id, coalesce(r.first_attempt, r.attempt) AS attempt
			FROM curves c JOIN results r USING (series_id, run_id) WHERE c.run_id = ANY($2) AND NOT r.withdrawn
			UNION ALL
			SELECT unnest(ids), upload_id, attempt FROM resent_rows
			WHERE table_name = 'results' AND upload_id IN (SELECT upload_id FROM upload_runs WHERE run_id = ANY($2))
		), others AS (
			SELECT id, min(upload_id) FILTER (WHERE upload_id <> $1) AS upload_id, max(attempt) FILTER (WHERE upload_id <> $1) AS attempt,
				(array_agg(attempt ORDER BY upload_id, attempt DESC) FILTER (WHERE upload_id <> $1))[1] AS first_attempt
			FROM sent GROUP BY id HAVING bool_or(upload_id = $1)
		), changed AS (
			UPDATE results r SET withdrawn = o.upload_id IS NULL, upload_id = coalesce(o.upload_id, r.upload_id),
				attempt = coalesce(o.attempt, r.attempt), first_attempt = nullif(o.first_attempt, o.attempt)
			FROM others o WHERE r.id = o.id
			RETURNING series_id, run_id, r.upload_id
		)
		SELECT series_id, run_id, upload_id, count(*) FROM changed GROUP BY 1, 2, 3 ORDER BY 3`, uploadID, runKeys)
}

// reassignResent gives each eval, job count and changelog entry of a withdrawn upload to the next upload that sent it too,
// and counts it as kept instead. It then forgets what the upload sent again, so it comes after [writer.withdrawResults].
func (w *writer) reassignResent(ctx context.Context, uploadID int64, outcome *model.Withdrawal) error {
	for _, table := range []ingest.Table{ingest.Evals, ingest.JobCounts, ingest.Changelog} {
		owners, err := collect(ctx, w.tx, "the "+string(table)+" that other uploads sent", pgx.RowTo[int64], `
			UPDATE `+string(table)+` t SET upload_id = next.upload_id
			FROM (
				SELECT id, min(upload_id) AS upload_id FROM resent_rows, unnest(ids) AS id WHERE table_name = $2 AND upload_id > $1 GROUP BY id
			) AS next
			WHERE t.id = next.id AND t.upload_id = $1 RETURNING t.upload_id`, uploadID, table)
		if err != nil {
			return err
		}
		for _, owner := range owners {
			outcome.Withdrawn--
			outcome.Keep(1, owner)
		}
	}
	return w.exec(ctx, "forget what the upload sent again", `DELETE FROM resent_rows WHERE upload_id = $1`, uploadID)
}
