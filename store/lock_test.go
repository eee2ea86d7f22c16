package store_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"paretoboard/store"
	"paretoboard/store/storetest"
)

func TestStuckLockHolderIsNamed(t *testing.T) {
	t.Parallel()
	ctx, options := t.Context(), store.Options{URL: storetest.URL(t), LockTimeout: 50 * time.Millisecond}
	f := fixture{storetest.Open(t, options), t}
	_, err := f.EnsureAdminToken(ctx)
	f.must(err)
	stuck, err := pgx.Connect(ctx, options.URL)
	f.must(err)
	defer stuck.Close(ctx)
	_, err = stuck.Exec(ctx, `BEGIN; SELECT FROM revision FOR UPDATE`)
	f.must(err)

	_, err = f.Upload(ctx, storetest.Admin, uploadOf(runOn("1", "2026-06-01"), measured(4, 100)), false)
	if reason, _ := store.Unavailable(err); !strings.Contains(reason, fmt.Sprintf("pg_terminate_backend(%d)", stuck.PgConn().PID())) {
		t.Errorf("the upload gave %v, which doesn't name the holder", err)
	}

	// Another server starts, and reads, meanwhile.
	other := fixture{storetest.Open(t, options), t}
	_, err = other.EnsureAdminToken(ctx)
	f.must(err)
	other.wantChart()

	_, err = stuck.Exec(ctx, `ROLLBACK`)
	f.must(err)
	f.upload(runOn("1", "2026-06-01"), measured(4, 100))
	f.wantChart("vllm 4:100")
}
