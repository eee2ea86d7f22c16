package store

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/model"
)

// writer is a transaction that holds the revision's lock. Its queries see its own changes.
type writer struct {
	*Snapshot
	// by is who makes the change, and now its time.
	by  model.Actor
	now time.Time
	// notifiesOf reports whether the events that a run causes in this write go to webhooks. Nil means that none do.
	notifiesOf func(*model.Run) bool
	// keepsReference is set by a write that is sure to have changed nothing in a [Reference].
	keepsReference bool
	// discard is set by a write that must be rolled back, such as a dry run.
	discard bool
	// evalsChanged says which accuracies must be updated before the commit.
	evalsChanged evalsChanged
}

// write runs change in a transaction, after the writes before it, and commits unless it fails.
func (s *Store) write(ctx context.Context, by model.Actor, change func(*writer) error) error {
	return s.transact(ctx, by, func(w *writer) error {
		if err := w.checkRules(); err != nil {
			return err
		}
		return change(w)
	})
}

// transact is [Store.write] for a database of any version of the rules.
func (s *Store) transact(ctx context.Context, by model.Actor, change func(*writer) error) error {
	select {
	case s.writing <- struct{}{}:
		defer func() { <-s.writing }()
	case <-ctx.Done():
		return fmt.Errorf("wait for other writes: %w", ctx.Err())
	}

	tx, snapshot, err := s.beginWrite(ctx)
	if err != nil {
		return err
	}
	defer tx.Rollback(ctx)
	by.Type = cmp.Or(by.Type, model.ActorToken)
	w := &writer{Snapshot: snapshot, by: by, now: s.now().UTC().Truncate(time.Microsecond)}
	if err := change(w); err != nil || w.discard {
		return err
	}
	if err := w.updateAccuracies(ctx); err != nil {
		return err
	}
	err = w.exec(ctx, "raise the revision", `
		UPDATE revision SET data = gen_random_uuid(), reference = CASE WHEN $1 THEN reference ELSE gen_random_uuid() END`,
		w.keepsReference)
	if err != nil {
		return err
	}
	if err := tx.Commit(ctx); err != nil {
		return fmt.Errorf("commit: %w", err)
	}
	return nil
}

// exec runs a statement. what says what it does, for an error.
func (w *writer) exec(ctx context.Context, what, statement string, args ...any) error {
	if _, err := w.tx.Exec(ctx, statement, args...); err != nil {
		return fmt.Errorf("%s: %w", what, err)
	}
	return nil
}

// reloadReference lets the rest of the write see its changes to what a [Reference] holds.
func (w *writer) reloadReference(ctx context.Context) error {
	reference, err := loadReference(ctx, w.tx)
	if err != nil {
		return err
	}
	w.Reference, w.keepsReference = reference, false
	return nil
}

// column gathers one field of each row, to be bound as an array and unnested by a set-based statement.
func column[Row, Value any](rows []Row, field func(Row) Value) []Value {
	values := make([]Value, len(rows))
	for i, row := range rows {
		values[i] = field(row)
	}
	return values
}

// copyRows inserts rows with COPY. columns are separated by spaces, and values gives a row's in that order.
func copyRows[Row any](ctx context.Context, w *writer, table, columns string, rows []Row, values func(int, Row) []any) error {
	if len(rows) == 0 {
		return nil
	}
	source := pgx.CopyFromSlice(len(rows), func(i int) ([]any, error) { return values(i, rows[i]), nil })
	if _, err := w.tx.CopyFrom(ctx, pgx.Identifier{table}, strings.Fields(columns), source); err != nil {
		return fmt.Errorf("store %s: %w", table, err)
	}
	return nil
}
