package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/model"
)

// Uploads lists uploads, newest first, starting below an id unless that is 0.
func (s *Snapshot) Uploads(ctx context.Context, below, limit int) ([]model.UploadRecord, error) {
	return s.queryUploads(ctx, `WHERE $1 = 0 OR id < $1 ORDER BY uploads.id DESC LIMIT $2`, below, limit)
}

func (s *Snapshot) queryUploads(ctx context.Context, clauses string, args ...any) ([]model.UploadRecord, error) {
	return collect(ctx, s.tx, "uploads", func(row pgx.CollectableRow) (model.UploadRecord, error) {
		var u model.UploadRecord
		err := row.Scan(&u.ID, &u.CreatedAt, &u.Token, &u.ActorType, &u.ActorID, &u.Filename, &u.Added, &u.Unchanged, &u.Withdrawn, &u.Runs, &u.OnlyCandidates)
		u.CreatedAt = u.CreatedAt.UTC()
		return u, err
	}, `
		SELECT id::text, created_at, token, actor_type, actor_id, filename, added, unchanged, withdrawn_at IS NOT NULL,
			ARRAY(SELECT name FROM upload_runs JOIN runs ON runs.id = run_id WHERE upload_id = uploads.id ORDER BY position),
			(SELECT coalesce(bool_and(status = 'candidate'), false) FROM upload_runs JOIN runs ON runs.id = run_id WHERE upload_id = uploads.id)
		FROM uploads `+clauses, args...)
}

// UploadsOf lists the latest uploads to a run, newest first.
func (s *Snapshot) UploadsOf(ctx context.Context, run string, limit int) ([]model.UploadRecord, error) {
	return s.queryUploads(ctx, `
		WHERE id IN (SELECT upload_id FROM upload_runs JOIN runs ON runs.id = run_id WHERE name = $1)
		ORDER BY uploads.id DESC LIMIT $2`, run, limit)
}
