package store

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"
	"github.com/klauspost/compress/gzip"

	"paretoboard/migrations"
)

// A backup is gzipped text: a line that names the format, a line of JSON with the manifest, and then the rows of each
// table as COPY writes them, each table ended by a line of `\.`. Text is the same in every version of Postgres and needs
// no pg_dump, and gzip's checksum tells a file that is damaged or cut short.
const (
	backupSignature = "Paretoboard backup, format 1\n"
	endOfTable      = "\\.\n"
)

// portableSettings makes values read back exactly whatever a database's defaults are, and lifts its limits on time.
const portableSettings = `
	SET LOCAL client_encoding = 'UTF8';
	SET LOCAL DateStyle = 'ISO';
	SET LOCAL IntervalStyle = 'postgres';
	SET LOCAL extra_float_digits = 3;
	SET LOCAL statement_timeout = 0;
	SET LOCAL idle_in_transaction_session_timeout = 0;
	SET LOCAL row_security = off`

// BackupSummary describes a backup.
type BackupSummary struct {
	// Taken is the instant that the backup shows.
	Taken time.Time
	// Rows counts the rows of each table.
	Rows map[string]int64
}

type manifest struct {
	Taken  time.Time `json:"taken"`
	Schema int64     `json:"schema"`
	Tables []table   `json:"tables"`
}

type table struct {
	Name string `json:"name"`
	// Columns leaves out the generated ones.
	Columns []string `json:"columns"`
	// Sequences has the last value that each identity column gave out, if it has given one.
	Sequences map[string]int64 `json:"sequences"`
}

func quoted(name string) string { return pgx.Identifier{name}.Sanitize() }

// copyTarget names the table and its columns for COPY.
func (t table) copyTarget() string {
	return quoted(t.Name) + " (" + strings.Join(column(t.Columns, quoted), ", ") + ")"
}

func tableList(tables []table) string {
	return strings.Join(column(tables, func(t table) string { return quoted(t.Name) }), ", ")
}

// ownTables describes those tables of the migrations that the database has. It may hold other programs' tables too.
func ownTables(ctx context.Context, db querier) ([]table, error) {
	return collect(ctx, db, "the list of tables", pgx.RowToStructByPos[table], `
		SELECT name, array_agg(attname::text ORDER BY attnum),
			coalesce(jsonb_object_agg(attname, last_value) FILTER (WHERE last_value IS NOT NULL), '{}')
		FROM unnest($1::text[]) name
		JOIN pg_attribute ON attrelid = to_regclass(name) AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
		LEFT JOIN pg_sequences ON to_regclass(format('%I.%I', schemaname, sequencename))
			= to_regclass(pg_get_serial_sequence(attrelid::regclass::text, attname))
		GROUP BY name ORDER BY name COLLATE "C"`, migrations.Tables())
}

// Backup writes all of a database as of one instant, while servers go on using it. It changes nothing, not even an
// older schema, so it can be taken before an upgrade.
func Backup(ctx context.Context, url string, out io.Writer) (*BackupSummary, error) {
	pool, err := connect(ctx, url)
	if err != nil {
		return nil, err
	}
	defer pool.Close()
	tables, err := ownTables(ctx, pool)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(tables, func(t table) bool { return t.Name == "revision" }) {
		return nil, fmt.Errorf("the database %q holds no Paretoboard data: name the one that the server uses", pool.Config().ConnConfig.Database)
	}

	tx, err := pool.BeginTx(ctx, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly})
	if err != nil {
		return nil, fmt.Errorf("begin the backup: %w", err)
	}
	defer tx.Rollback(ctx)
	// Only migrations and restores wait for this lock. It comes before the first query, which takes the snapshot,
	// because a table that one of them rewrote after that would look empty.
	if _, err := tx.Exec(ctx, portableSettings+`; LOCK `+tableList(tables)+` IN ACCESS SHARE MODE`); err != nil {
		return nil, fmt.Errorf("begin the backup: %w", err)
	}
	m, err := readManifest(ctx, tx)
	if err != nil {
		return nil, err
	}
	return writeBackup(ctx, tx, m, out)
}

func readManifest(ctx context.Context, tx pgx.Tx) (m manifest, err error) {
	if err := tx.QueryRow(ctx, `SELECT now(), max(version_id) FROM `+versionTable).Scan(&m.Taken, &m.Schema); err != nil {
		return m, fmt.Errorf("read the schema's version: %w", err)
	}
	if err := checkSchema("database", m.Schema); err != nil {
		return m, err
	}
	m.Taken = m.Taken.UTC()
	m.Tables, err = ownTables(ctx, tx)
	return m, err
}

func writeBackup(ctx context.Context, tx pgx.Tx, m manifest, out io.Writer) (*BackupSummary, error) {
	// A write that fails makes every later one fail, and Close too.
	archive := gzip.NewWriter(out)
	_, _ = io.WriteString(archive, backupSignature)
	if err := json.MarshalWrite(archive, m, json.Deterministic(true)); err != nil {
		return nil, fmt.Errorf("write the backup: %w", err)
	}
	_, _ = io.WriteString(archive, "\n")
	summary := &BackupSummary{Taken: m.Taken, Rows: map[string]int64{}}
	for _, t := range m.Tables {
		tag, err := tx.Conn().PgConn().CopyTo(ctx, archive, `COPY `+t.copyTarget()+` TO STDOUT`)
		if err != nil {
			return nil, fmt.Errorf("back up the table %s: %w", t.Name, err)
		}
		summary.Rows[t.Name] = tag.RowsAffected()
		_, _ = io.WriteString(archive, endOfTable)
	}
	if err := archive.Close(); err != nil {
		return nil, fmt.Errorf("write the backup: %w", err)
	}
	return summary, nil
}
