package store

import (
	"context"
	"errors"
	"io"
	"net"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// Unavailable tells a fault that will pass, such as a stopped database or a full disk, from a bug.
// Its reason is fit to show to users. err must come from the store.
func Unavailable(err error) (reason string, ok bool) {
	for _, mismatch := range []error{errNewerRules, errOlderRules} {
		if errors.Is(err, mismatch) {
			return mismatch.Error(), true
		}
	}
	if locked, ok := errors.AsType[lockedError](err); ok {
		return locked.Error(), true
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		// The codes are those of "PostgreSQL Error Codes" in its manual.
		switch code := refusal.Code; {
		case code == "53100":
			return "the database's disk is full", true
		case code == lockNotAvailable:
			return "another transaction has locked one of the database's tables", true
		case code == "25006":
			return "the database is read-only", true
		case code == "40001":
			return "the read replica cancelled the query to catch up", true
		case strings.HasPrefix(code, "53"), strings.HasPrefix(code, "58"):
			return "the database is out of resources", true
		case strings.HasPrefix(code, "08"), strings.HasPrefix(code, "57P"):
			return "the database is restarting or unreachable", true
		}
	}
	_, refused := errors.AsType[*pgconn.ConnectError](err)
	_, dropped := errors.AsType[*net.OpError](err)
	if errors.Is(err, context.DeadlineExceeded) {
		return "the database doesn't answer", true
	}
	if refused || dropped || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed) {
		return "the database is unreachable", true
	}
	return "", false
}
