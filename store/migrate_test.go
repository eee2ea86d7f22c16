package store_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"golang.org/x/sync/errgroup"

	"paretoboard/internal/postgres/postgrestest"
	"paretoboard/migrations"
	"paretoboard/store"
	"paretoboard/store/storetest"
)

func connect(t *testing.T, url string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close(t.Context()) })
	return conn
}

func TestServersThatStartAtOnceMigrateOnce(t *testing.T) {
	t.Parallel()
	url := postgrestest.Database(t, nil)
	var servers errgroup.Group
	for range 4 {
		servers.Go(func() error {
			s, err := store.Open(t.Context(), store.Options{URL: url})
			if err == nil {
				s.Close()
			}
			return err
		})
	}
	if err := servers.Wait(); err != nil {
		t.Fatal(err)
	}
	var applied, distinct int
	err := connect(t, url).QueryRow(t.Context(), `SELECT count(*), count(DISTINCT version_id) FROM paretoboard_migrations`).Scan(&applied, &distinct)
	if err != nil || applied != distinct || applied < 2 {
		t.Errorf("%d migrations ran for %d versions (%v)", applied, distinct, err)
	}
}

func TestANewerSchemaIsRefused(t *testing.T) {
	t.Parallel()
	url := storetest.URL(t)
	if _, err := connect(t, url).Exec(t.Context(), `INSERT INTO paretoboard_migrations (version_id, is_applied) VALUES (9999, true)`); err != nil {
		t.Fatal(err)
	}
	if _, err := store.Open(t.Context(), store.Options{URL: url}); err == nil || !strings.Contains(err.Error(), "run the newer release") {
		t.Errorf("got the error %v", err)
	}
}

func TestAnotherProgramsDatabaseIsLeftAlone(t *testing.T) {
	t.Parallel()
	url := postgrestest.Database(t, nil)
	db := connect(t, url)
	_, err := db.Exec(t.Context(), `
		CREATE TABLE goose_db_version AS SELECT 1 AS id, 2::bigint AS version_id, true AS is_applied, now() AS tstamp;
		CREATE TABLE tokens ()`)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := store.Open(t.Context(), store.Options{URL: url}); err == nil || !strings.Contains(err.Error(), "(tokens): give it a database of its own") {
		t.Errorf("got the error %v", err)
	}
	if tables := queryTexts(t, url, `SELECT tablename::text FROM pg_tables WHERE schemaname = 'public'`); len(tables) != 2 {
		t.Errorf("the database now has the tables %v", tables)
	}

	// With no name in common, both programs can live there.
	if _, err := db.Exec(t.Context(), `DROP TABLE tokens`); err != nil {
		t.Fatal(err)
	}
	openOn(t, url)
	if versions := queryTexts(t, url, `SELECT version_id::text FROM goose_db_version`); len(versions) != 1 {
		t.Errorf("the other program now has the versions %v", versions)
	}
}

// migrator migrates a database step by step.
func migrator(t *testing.T, url string) *goose.Provider {
	t.Helper()
	db := stdlib.OpenDB(*connect(t, url).Config())
	t.Cleanup(func() { db.Close() })
	provider, err := goose.NewProvider(goose.DialectPostgres, db, migrations.FS, goose.WithTableName("paretoboard_migrations"))
	if err != nil {
		t.Fatal(err)
	}
	return provider
}

func TestTheListOfTablesIsThatOfTheSchema(t *testing.T) {
	t.Parallel()
	url := postgrestest.Database(t, nil)
	provider, db := migrator(t, url), connect(t, url)
	var tables []string
	for range provider.ListSources() {
		if _, err := provider.UpByOne(t.Context()); err != nil {
			t.Fatal(err)
		}
		rows, _ := db.Query(t.Context(), `SELECT tablename::text FROM pg_tables WHERE schemaname = 'public' AND tablename <> 'paretoboard_migrations'`)
		var err error
		if tables, err = pgx.AppendRows(tables, rows, pgx.RowTo[string]); err != nil {
			t.Fatal(err)
		}
	}
	slices.Sort(tables)
	if tables = slices.Compact(tables); !slices.Equal(tables, migrations.Tables()) {
		t.Errorf("the migrations make the tables %v, and a backup would carry %v", tables, migrations.Tables())
	}
	if _, err := provider.DownTo(t.Context(), 0); err != nil {
		t.Error(err)
	}
}
