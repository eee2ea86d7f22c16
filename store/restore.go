package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/pressly/goose/v3"

	"paretoboard/internal/model"
)

// seededTables have rows once a server has started, though nobody has stored anything. What people change in them is
// recorded in events.
var seededTables = []string{"revision", "catalog", "aliases", "price_books", "tokens", "sign_ins"}

// Restore fills a database that has no data from a backup, wholly or not at all. The rows go into the schema that they
// came from, which is then upgraded as any database is.
func Restore(ctx context.Context, url string, in io.Reader) (summary *BackupSummary, err error) {
	backup, err := openBackup(in)
	if err != nil {
		return nil, err
	}
	if err := checkSchema("backup", backup.Schema); err != nil {
		return nil, err
	}
	pool, err := connect(ctx, url)
	if err != nil {
		return nil, err
	}
	defer pool.Close()

	err = withMigrations(ctx, pool.Config().ConnConfig, func(provider *goose.Provider) error {
		if err := refuseData(ctx, pool); err != nil {
			return err
		}
		err := migrateTo(ctx, provider, backup.Schema)
		if err == nil {
			summary, err = loadBackup(ctx, pool, backup)
		}
		// After a failure too, since a server that is running on the empty database needs its schema back.
		if _, upErr := provider.Up(context.WithoutCancel(ctx)); upErr != nil {
			return errors.Join(err, fmt.Errorf("migrate: %w", upErr))
		}
		return errors.Join(err, newStore(pool).rebuildIfOutdated(context.WithoutCancel(ctx), slog.Default()))
	})
	return summary, err
}

func migrateTo(ctx context.Context, provider *goose.Provider, version int64) error {
	_, err := provider.UpTo(ctx, version)
	if err == nil {
		_, err = provider.DownTo(ctx, version)
	}
	if err != nil {
		return fmt.Errorf("migrate to the backup's schema, version %d: %w", version, err)
	}
	return nil
}

// refuseData fails if a database holds more than a server's first start leaves in it.
func refuseData(ctx context.Context, db querier) error {
	tables, err := ownTables(ctx, db)
	if err != nil {
		return err
	}
	for _, t := range tables {
		rows, args := quoted(t.Name), []any{}
		if slices.Contains(seededTables, t.Name) {
			continue
		} else if t.Name == "events" {
			rows, args = `events WHERE (token, action, subject) <> ($1, $2, $3)`, []any{serverActor.Name, model.TokenCreated, firstAdminName}
		}
		found, err := collect(ctx, db, "the table "+t.Name, pgx.RowTo[bool], `SELECT true FROM `+rows+` LIMIT 1`, args...)
		if err != nil {
			return err
		}
		if len(found) > 0 {
			return model.Errorf(model.Conflict, "the database has data already (in the table %s), so nothing was restored: "+
				"restore into a new database, or a new --data-dir", t.Name)
		}
	}
	return nil
}

// loadBackup replaces the rows of every table in one transaction.
func loadBackup(ctx context.Context, pool *pgxpool.Pool, backup *backupReader) (*BackupSummary, error) {
	summary := &BackupSummary{Taken: backup.Taken, Rows: map[string]int64{}}
	return summary, pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		tables, err := ownTables(ctx, tx)
		if err != nil {
			return err
		}
		if !slices.EqualFunc(tables, backup.Tables, sameColumns) {
			return cmp.Or(backup.verify(), model.Errorf(model.Invalid,
				"the backup's tables are not those of schema version %d, so nothing was restored: use the release that wrote it", backup.Schema))
		}
		// The revision comes first, as it does in every write. One may have been made since the first look.
		if _, err := tx.Exec(ctx, portableSettings+`; LOCK revision, `+tableList(tables)); err != nil {
			return fmt.Errorf("lock the tables: %w", err)
		}
		if err := refuseData(ctx, tx); err != nil {
			return err
		}
		return withoutForeignKeys(ctx, tx, tables, func() error { return fillTables(ctx, tx, backup, summary) })
	})
}

// sameColumns ignores the order of columns, since undoing a migration puts a dropped one back at the end.
func sameColumns(a, b table) bool {
	return a.Name == b.Name && slices.Equal(slices.Sorted(slices.Values(a.Columns)), slices.Sorted(slices.Values(b.Columns)))
}

// withoutForeignKeys lets fill take the tables in any order. Checking the keys afterwards is faster than by the row, too.
func withoutForeignKeys(ctx context.Context, tx pgx.Tx, tables []table, fill func() error) error {
	var drop, add string
	err := tx.QueryRow(ctx, `
		SELECT coalesce(string_agg(format('ALTER TABLE %s DROP CONSTRAINT %I;', conrelid::regclass, conname), ''), ''),
			coalesce(string_agg(format('ALTER TABLE %s ADD CONSTRAINT %I %s;', conrelid::regclass, conname, pg_get_constraintdef(oid)), ''), '')
		FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY($1::text[]::regclass[])`,
		column(tables, func(t table) string { return t.Name })).Scan(&drop, &add)
	if err != nil {
		return fmt.Errorf("list the foreign keys: %w", err)
	}
	if _, err := tx.Exec(ctx, drop); err != nil {
		return fmt.Errorf("set the foreign keys aside: %w", err)
	}
	if err := fill(); err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, add); err != nil {
		return fmt.Errorf("check the foreign keys: %w", err)
	}
	return nil
}

func fillTables(ctx context.Context, tx pgx.Tx, backup *backupReader, summary *BackupSummary) error {
	if _, err := tx.Exec(ctx, `TRUNCATE `+tableList(backup.Tables)+` RESTART IDENTITY`); err != nil {
		return fmt.Errorf("remove the seeded rows: %w", err)
	}
	for _, t := range backup.Tables {
		backup.nextTable()
		tag, err := tx.Conn().PgConn().CopyFrom(ctx, backup, `COPY `+t.copyTarget()+` FROM STDIN`)
		if err != nil {
			// Postgres may trip over a damaged row long before the checksum shows why.
			return cmp.Or(backup.verify(), fmt.Errorf("restore the table %s: %w", t.Name, err))
		}
		summary.Rows[t.Name] = tag.RowsAffected()
		for name, last := range t.Sequences {
			if _, err := tx.Exec(ctx, `SELECT setval(pg_get_serial_sequence($1, $2), $3)`, t.Name, name, last); err != nil {
				return fmt.Errorf("restore the ids of the table %s: %w", t.Name, err)
			}
		}
	}
	if err := backup.verify(); err != nil {
		return err
	}
	// What was pending has most likely been sent since, by the server that the backup came from.
	if summary.Rows["webhook_deliveries"] > 0 {
		if _, err := tx.Exec(ctx, `UPDATE webhook_deliveries SET state = 'cancelled', next_attempt_at = NULL WHERE state = 'pending'`); err != nil {
			return fmt.Errorf("cancel the pending deliveries: %w", err)
		}
	}
	if _, err := tx.Exec(ctx, `ANALYZE `+tableList(backup.Tables)); err != nil {
		return fmt.Errorf("analyse the tables: %w", err)
	}
	return nil
}
