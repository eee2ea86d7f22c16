package store

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"paretoboard/migrations"
)

// migrationLock is the advisory lock under which one server at a time migrates. It spells "pareto" in ASCII.
const migrationLock = 0x70617265746f

// versionTable records the migrations. Under goose's default name, another program's versions could pass for ours.
const versionTable = "paretoboard_migrations"

// migrate brings the schema up to date, and refuses one that is newer than this program.
func migrate(ctx context.Context, config *pgx.ConnConfig) error {
	return withMigrations(ctx, config, func(provider *goose.Provider) error {
		if _, err := provider.Up(ctx); err != nil {
			return fmt.Errorf("migrate: %w", err)
		}
		return nil
	})
}

// withMigrations calls use while no other program can change the schema, unless that is newer than this program.
func withMigrations(ctx context.Context, config *pgx.ConnConfig, use func(*goose.Provider) error) error {
	db := stdlib.OpenDB(*config)
	defer db.Close()

	// The lock belongs to a transaction of its own, as goose's session lock would be lost behind PgBouncer.
	lock, err := db.BeginTx(ctx, nil)
	if err != nil {
		return fmt.Errorf("begin migrating: %w", err)
	}
	defer lock.Rollback()
	if _, err := lock.ExecContext(ctx, `SELECT pg_advisory_xact_lock($1)`, migrationLock); err != nil {
		return fmt.Errorf("wait for other servers to migrate: %w", err)
	}

	if err := refuseForeignTables(ctx, lock); err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectPostgres, db, migrations.FS, goose.WithTableName(versionTable))
	if err != nil {
		return fmt.Errorf("load migrations: %w", err)
	}
	current, err := provider.GetDBVersion(ctx)
	if err != nil {
		return fmt.Errorf("read the schema's version: %w", err)
	}
	if err := checkSchema("database", current); err != nil {
		return err
	}
	return use(provider)
}

// refuseForeignTables leaves untouched a database in which another program has tables of our names, as DATABASE_URL
// may well have been set for that program.
func refuseForeignTables(ctx context.Context, tx *sql.Tx) error {
	var database, taken string
	err := tx.QueryRowContext(ctx, `
		WITH present AS (SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema())
		SELECT current_database(), coalesce(string_agg(tablename, ', ' ORDER BY tablename), '')
		FROM present WHERE tablename = ANY($1) AND $2 NOT IN (TABLE present)`, migrations.Tables(), versionTable).Scan(&database, &taken)
	if err != nil {
		return fmt.Errorf("list the tables: %w", err)
	}
	if taken != "" {
		return fmt.Errorf("the database %q has tables that Paretoboard didn't make, under names that it needs (%s): "+
			"give it a database of its own", database, taken)
	}
	return nil
}

// checkSchema refuses a database or a backup whose schema is newer than this program.
func checkSchema(what string, version int64) error {
	if known := migrations.Latest(); version > known {
		return fmt.Errorf("the %s has schema version %d, and this paretoboard knows only up to %d: "+
			"run the newer release that wrote it", what, version, known)
	}
	return nil
}
