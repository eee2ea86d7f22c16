package store

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
)

// ErrReadLimit is the error of a query that takes a snapshot past its [Snapshot.Limit].
var ErrReadLimit = errors.New("the read is over its limit")

// Limit makes the snapshot's queries fail once they have given so many bytes in all, which bounds the memory of whatever
// is computed from them.
func (s *Snapshot) Limit(bytes int) { s.tx = &limitedTx{s.tx, bytes} }

type limitedTx struct {
	pgx.Tx
	bytesLeft int
}

func (t *limitedTx) Query(ctx context.Context, query string, args ...any) (pgx.Rows, error) {
	rows, err := t.Tx.Query(ctx, query, args...)
	return &limitedRows{rows, t}, err
}

type limitedRows struct {
	pgx.Rows
	tx *limitedTx
}

func (r *limitedRows) Next() bool {
	const rowOverhead = 64 // so that many short rows count too
	if r.tx.bytesLeft < 0 || !r.Rows.Next() {
		r.Close()
		return false
	}
	r.tx.bytesLeft -= rowOverhead
	for _, value := range r.RawValues() {
		r.tx.bytesLeft -= len(value)
	}
	return true
}

func (r *limitedRows) Err() error {
	if r.tx.bytesLeft < 0 {
		return ErrReadLimit
	}
	return r.Rows.Err()
}
