package store

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
)

// Changelog returns the entries that were uploaded for some runs, and all those that name no run.
func (s *Snapshot) Changelog(ctx context.Context, runs ...string) ([]model.ChangelogEntry, error) {
	rows, err := s.queryChangelog(ctx, runs)
	return valuesOf(rows), err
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
