package store

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"paretoboard/migrations"
)

// migrationLock is the advisory lock under which one server at a time migrates. It spells "pareto" in ASCII.
const migrationLock = 0x70617265746f

// migrate brings the schema up to date, and refuses one that is newer than this program.
func migrate(ctx context.Context, config *pgx.ConnConfig) error {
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

	provider, err := goose.NewProvider(goose.DialectPostgres, db, migrations.FS)
	if err != nil {
		return fmt.Errorf("load migrations: %w", err)
	}
	current, known, err := provider.GetVersions(ctx)
	if err != nil {
		return fmt.Errorf("read the schema's version: %w", err)
	}
	if current > known {
		return fmt.Errorf("the database has schema version %d, and this paretoboard knows only up to %d: "+
			"run the newer release that migrated it", current, known)
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("migrate: %w", err)
	}
	return nil
}
