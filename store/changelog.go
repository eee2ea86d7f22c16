package store

import (
	"context"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
)

// Changelog returns the entries that were uploaded for some runs, and all those that name no run.
// Where an upload gave no date to the last pull request that it added, its entries have the day of that upload.
func (s *Snapshot) Changelog(ctx context.Context, runs ...string) ([]model.ChangelogEntry, error) {
	return collect(ctx, s.tx, "the changelog", func(row pgx.CollectableRow) (entry model.ChangelogEntry, err error) {
		var encoded []byte
		var uploaded time.Time
		var last bool
		if err := row.Scan(&entry.Run, &encoded, &uploaded, &last); err != nil {
			return entry, err
		}
		if err = json.Unmarshal(encoded, &entry); last && entry.Run == "" && entry.Date == "" {
			entry.Date = model.DayOf(uploaded)
		}
		return entry, err
	}, `
		SELECT run, entry, created_at, entry -> 'pr' = first_value(entry -> 'pr') OVER (PARTITION BY upload_id ORDER BY changelog.id DESC)
		FROM changelog JOIN uploads ON uploads.id = upload_id
		WHERE run = ANY($1) AND withdrawn_at IS NULL`, append([]string{""}, runs...))
}

func (s *Snapshot) queryChangelog(ctx context.Context, runs []string) ([]ingest.Row[model.ChangelogEntry], error) {
	return collect(ctx, s.tx, "the changelog", func(row pgx.CollectableRow) (r ingest.Row[model.ChangelogEntry], err error) {
		var encoded []byte
		if err := row.Scan(&r.ID, &r.Value.Run, &encoded); err != nil {
			return r, err
		}
		err = json.Unmarshal(encoded, &r.Value)
		return r, err
	}, `
		SELECT changelog.id, run, entry FROM changelog JOIN uploads ON uploads.id = upload_id
		WHERE run = ANY($1) AND withdrawn_at IS NULL`, append([]string{""}, runs...))
}

func (w *writer) insertChangelog(ctx context.Context, uploadID int64, entries []model.ChangelogEntry) error {
	encoded, _, err := encodeAll(entries)
	if err != nil {
		return err
	}
	return copyRows(ctx, w, "changelog", "upload_id run entry", entries, func(i int, e model.ChangelogEntry) []any {
		return []any{uploadID, e.Run, encoded[i]}
	})
}
