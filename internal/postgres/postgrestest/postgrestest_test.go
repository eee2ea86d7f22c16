package postgrestest_test

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/postgres/postgrestest"
)

func TestMain(m *testing.M) { postgrestest.Main(m) }

var preparations atomic.Int64

func createTable(ctx context.Context, url string) error {
	preparations.Add(1)
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, "CREATE TABLE visits (id int PRIMARY KEY)")
	return err
}

func connect(t *testing.T, url string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close(context.Background()) })
	return conn
}

func TestEachTestGetsItsOwnCopyOfOneTemplate(t *testing.T) {
	t.Parallel()
	for i := range 4 {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			conn := connect(t, postgrestest.Database(t, createTable))
			// In a shared database, all but the first would break the key.
			if _, err := conn.Exec(t.Context(), "INSERT INTO visits VALUES (1)"); err != nil {
				t.Error(err)
			}
			if n := preparations.Load(); n != 1 {
				t.Errorf("the template was prepared %d times, want once", n)
			}
		})
	}
}

func TestNoPreparationGivesAnEmptyDatabase(t *testing.T) {
	t.Parallel()
	postgrestest.Database(t, createTable)
	conn := connect(t, postgrestest.Database(t, nil))
	var tables int
	if err := conn.QueryRow(t.Context(), "SELECT count(*) FROM pg_stat_user_tables").Scan(&tables); err != nil {
		t.Fatal(err)
	}
	if tables != 0 {
		t.Errorf("found %d tables, want none", tables)
	}
}
