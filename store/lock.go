package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

const (
	defaultLockTimeout = 20 * time.Second
	// lockRetryTimeout applies once a write has timed out, so that those queued behind it learn the reason too.
	lockRetryTimeout = 200 * time.Millisecond
	// idleWriteTimeout lets Postgres end the write of a server that has frozen, or lost its network, with the lock held.
	idleWriteTimeout = 5 * time.Minute
)

// lockNotAvailable is the code of the error that lock_timeout raises.
const lockNotAvailable = "55P03"

// lockedError says that a write gave up waiting for the revision's lock.
type lockedError struct{ holder string }

func (e lockedError) Error() string { return "writes are blocked by " + e.holder }

// beginWrite starts a transaction that holds the revision's lock. The caller holds s.writing.
func (s *Store) beginWrite(ctx context.Context) (pgx.Tx, *Snapshot, error) {
	timeout := s.lockTimeout
	if s.lockedOut {
		timeout = min(timeout, lockRetryTimeout)
	}
	// Under read committed, every statement after the lock sees the writes that held it before.
	tx, err := s.primary.BeginTx(ctx, pgx.TxOptions{BeginQuery: fmt.Sprintf(
		`BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = %d; SET LOCAL idle_in_transaction_session_timeout = %d`,
		timeout.Milliseconds(), idleWriteTimeout.Milliseconds())})
	if err != nil {
		return nil, nil, fmt.Errorf("begin writing: %w", err)
	}
	snapshot, err := s.snapshot(ctx, tx, `SELECT data::text, reference::text, rules FROM revision FOR UPDATE`)
	if s.lockedOut = isLockTimeout(err); err == nil {
		return tx, snapshot, nil
	}
	_ = tx.Rollback(ctx) // a connection that can't roll back is closed
	if s.lockedOut {
		err = lockedError{s.lockHolder(ctx)}
	}
	return nil, nil, err
}

func isLockTimeout(err error) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && refusal.Code == lockNotAvailable
}

// lockHolder describes the transaction that has the revision's lock.
func (s *Store) lockHolder(ctx context.Context) string {
	// A row's lock is kept in the row itself, as its xmax, and every transaction holds a lock on its own id.
	var pid int
	err := s.primary.QueryRow(ctx, `
		SELECT pid FROM pg_locks, revision WHERE transactionid = revision.xmax AND granted AND pid IS NOT NULL`).Scan(&pid)
	if err != nil {
		return "another transaction, which has locked the table revision"
	}
	return fmt.Sprintf("the transaction of Postgres process %d, which has locked the table revision; if it is stuck, "+
		"end it with SELECT pg_terminate_backend(%[1]d)", pid)
}
