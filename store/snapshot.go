package store

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
)

// Snapshot is the database at one instant. It is not safe for concurrent use, and what it returns must not be changed.
type Snapshot struct {
	*Reference
	// Revision names the state of the database. Whatever is computed from the snapshot holds while it stays the same.
	Revision string
	// Seen marks this moment, for [Snapshot.Rewind] to come back to.
	Seen model.Seen
	// Deprecations are those in force today, or at the time given to [Snapshot.SetDate]. The Reference has those of all dates.
	Deprecations model.Deprecations

	tx    pgx.Tx
	today model.Day
	// seen is the moment that the snapshot is rewound to, or zero. past is nil until it is needed.
	seen model.Seen
	past *past
	// rules is the [ingest.RulesVersion] by which the derived tables were made.
	rules int
	// What has been read so far, by id.
	runs    map[int32]*ingest.Run
	layouts map[int32]model.Layout
	recipes map[int32]model.Recipe
}

// Read calls use with a snapshot, which is valid until use returns.
func (s *Store) Read(ctx context.Context, use func(*Snapshot) error) error {
	select {
	case s.reading <- struct{}{}:
		defer func() { <-s.reading }()
	case <-ctx.Done():
		return fmt.Errorf("wait for other reads: %w", ctx.Err())
	}
	tx, err := s.replica.BeginTx(ctx, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly})
	if err != nil {
		return fmt.Errorf("begin reading: %w", err)
	}
	defer tx.Rollback(ctx)

	var lastEvent model.Seen
	snapshot, err := s.snapshot(ctx, tx, `SELECT data::text, reference::text, rules, (SELECT coalesce(max(id), 0) FROM events) FROM revision`, &lastEvent)
	if err != nil {
		return err
	}
	snapshot.Seen = lastEvent + 1
	if err := snapshot.checkRules(); err != nil {
		return err
	}
	return use(snapshot)
}

// Revision returns the revision that a snapshot taken now would have.
func (s *Store) Revision(ctx context.Context) (string, error) {
	var revision string
	if err := s.replica.QueryRow(ctx, `SELECT data::text FROM revision`).Scan(&revision); err != nil {
		return "", fmt.Errorf("read the revision: %w", err)
	}
	return revision, nil
}

// snapshot starts from the row of a query of the table revision. more takes any columns after the first three.
func (s *Store) snapshot(ctx context.Context, tx pgx.Tx, revisionQuery string, more ...any) (*Snapshot, error) {
	snapshot := &Snapshot{tx: tx, Reference: s.reference.Load(), today: model.DayOf(s.now())}
	snapshot.clearCache()

	var referenceRevision string
	if err := tx.QueryRow(ctx, revisionQuery).Scan(append([]any{&snapshot.Revision, &referenceRevision, &snapshot.rules}, more...)...); err != nil {
		return nil, fmt.Errorf("read the revision: %w", err)
	}
	if snapshot.Reference == nil || snapshot.revision != referenceRevision {
		reference, err := loadReference(ctx, tx)
		if err != nil {
			return nil, err
		}
		reference.revision = referenceRevision
		snapshot.Reference = reference
		s.reference.Store(reference)
	}
	return snapshot, snapshot.SetDate(ctx, time.Time{})
}

// clearCache drops what the snapshot has read so far.
func (s *Snapshot) clearCache() {
	s.runs, s.layouts, s.recipes = map[int32]*ingest.Run{}, map[int32]model.Layout{}, map[int32]model.Recipe{}
}

// querier is a transaction or a pool.
type querier interface {
	Query(ctx context.Context, query string, args ...any) (pgx.Rows, error)
}

// collect runs a query and scans each row. what names the rows in an error.
func collect[T any](ctx context.Context, db querier, what string, scan pgx.RowToFunc[T], query string, args ...any) ([]T, error) {
	rows, _ := db.Query(ctx, query, args...) // the rows carry the error too
	values, err := pgx.CollectRows(rows, scan)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", what, err)
	}
	return values, nil
}
