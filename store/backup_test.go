package store_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/model"
	"paretoboard/internal/postgres/postgrestest"
	"paretoboard/store"
	"paretoboard/store/storetest"
)

// withTwoResults returns the URL of a database whose chart is twoResultsChart.
func withTwoResults(t *testing.T) string {
	t.Helper()
	url := storetest.URL(t)
	run := runOn("1", "2026-06-01")
	run.Note = "tab\t, backslash \\, and the line that ends a table:\n\\.\né"
	openOn(t, url).upload(run, measured(4, 0.1+1e-16), measured(8, 200))
	return url
}

const twoResultsChart = "vllm 4:0.1000000000000001 8:200"

func backUp(t *testing.T, url string) []byte {
	t.Helper()
	var backup bytes.Buffer
	if _, err := store.Backup(t.Context(), url, &backup); err != nil {
		t.Fatal(err)
	}
	return backup.Bytes()
}

func restore(t *testing.T, url string, backup []byte) error {
	t.Helper()
	_, err := store.Restore(t.Context(), url, bytes.NewReader(backup))
	return err
}

func backupText(t *testing.T, backup []byte) string {
	t.Helper()
	archive, err := gzip.NewReader(bytes.NewReader(backup))
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(archive)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func gzipped(text string) []byte {
	var out bytes.Buffer
	archive := gzip.NewWriter(&out)
	_, _ = io.WriteString(archive, text)
	_ = archive.Close()
	return out.Bytes()
}

func queryTexts(t *testing.T, url, query string) []string {
	t.Helper()
	rows, _ := connect(t, url).Query(t.Context(), query)
	texts, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		t.Fatal(err)
	}
	return texts
}

func TestABackupCarriesEveryTableAndSequenceButNoOtherProgramsTables(t *testing.T) {
	t.Parallel()
	source, target := withTwoResults(t), postgrestest.Database(t, nil)
	tables := queryTexts(t, source, `SELECT tablename::text FROM pg_tables WHERE schemaname = 'public' AND tablename <> 'paretoboard_migrations'`)
	queryTexts(t, source, `SELECT nextval(oid)::text FROM pg_class WHERE relkind = 'S' AND relname NOT LIKE 'paretoboard_migrations%'`)
	for _, url := range []string{source, target} {
		queryTexts(t, url, `CREATE TABLE unrelated AS SELECT current_database()::text AS name`)
		queryTexts(t, url, `ALTER DATABASE `+queryTexts(t, url, `SELECT name FROM unrelated`)[0]+` SET extra_float_digits = -3`)
	}

	backup := backUp(t, source)
	summary, err := store.Restore(t.Context(), target, bytes.NewReader(backup))
	if err != nil {
		t.Fatal(err)
	}
	if got := slices.Sorted(maps.Keys(summary.Rows)); !slices.Equal(got, slices.Sorted(slices.Values(tables))) {
		t.Errorf("restored the tables %v, want %v", got, tables)
	}
	rowsOf := func(backup []byte) string { return strings.SplitN(backupText(t, backup), "\n", 3)[2] }
	if rowsOf(backUp(t, target)) != rowsOf(backup) {
		t.Error("a backup of the restored database has other rows")
	}
	for _, query := range []string{
		`SELECT concat(sequencename, ' ', last_value) FROM pg_sequences ORDER BY 1`,
		`SELECT concat(conrelid::regclass, ' ', conname, ' ', pg_get_constraintdef(oid)) FROM pg_constraint WHERE contype = 'f' ORDER BY 1`,
	} {
		if got, want := queryTexts(t, target, query), queryTexts(t, source, query); !slices.Equal(got, want) {
			t.Errorf("restored %q, want %q", got, want)
		}
	}
	openOn(t, target).wantChart(twoResultsChart)
}

func TestABackupShowsOneInstant(t *testing.T) {
	t.Parallel()
	source, target := withTwoResults(t), storetest.URL(t)
	running := openOn(t, source)
	rest, out := io.Pipe()
	go func() {
		_, err := store.Backup(t.Context(), source, out)
		out.CloseWithError(err)
	}()
	// The first byte comes after the snapshot is taken, and the backup waits for the second to be read.
	first := make([]byte, 1)
	_, err := rest.Read(first)
	running.must(err)
	running.upload(runOn("2", "2026-06-02"), measured(4, 300))

	_, err = store.Restore(t.Context(), target, io.MultiReader(bytes.NewReader(first), rest))
	running.must(err)
	openOn(t, target).wantChart(twoResultsChart)
}

func TestABackupOfAnOlderSchemaIsMigrated(t *testing.T) {
	t.Parallel()
	source := withTwoResults(t)
	provider := migrator(t, source)
	if _, err := provider.DownTo(t.Context(), 3); err != nil {
		t.Fatal(err)
	}
	backup := backUp(t, source)
	if version, err := provider.GetDBVersion(t.Context()); version != 3 {
		t.Errorf("the backup left its source at version %d (%v)", version, err)
	}

	target := storetest.URL(t)
	running := openOn(t, target)
	running.must(restore(t, target, backup))
	running.upload(model.Run{ID: "2", Date: model.Day("2026-06-02").Start(), Mode: model.Append}, measured(16, 300))
	running.wantChart(twoResultsChart + " 16:300")
}

func TestRestoreRefusesADatabaseThatHasData(t *testing.T) {
	t.Parallel()
	backup := backUp(t, withTwoResults(t))
	for name, add := range map[string]func(fixture){
		"a result": func(f fixture) { f.upload(runOn("9", "2026-01-01"), measured(1, 1)) },
		"an alias": func(f fixture) {
			_, err := f.AddAlias(t.Context(), storetest.Admin, model.DimFramework, "vlm", "vllm")
			f.must(err)
		},
		"a token": func(f fixture) {
			_, _, err := f.CreateToken(t.Context(), storetest.Admin, "admin", model.ScopeAdmin)
			f.must(err)
		},
	} {
		target := storetest.URL(t)
		f := openOn(t, target)
		add(f)
		before, _ := f.Revision(t.Context())
		wantKind(t, restore(t, target, backup), model.Conflict, "has data already")
		if after, _ := f.Revision(t.Context()); after != before {
			t.Errorf("the database with %s was changed", name)
		}
	}
}

func TestARestoreThatFailsChangesNothing(t *testing.T) {
	t.Parallel()
	backup, target := backUp(t, withTwoResults(t)), storetest.URL(t)
	text, f := backupText(t, backup), openOn(t, target)
	firstAdmin, err := f.EnsureAdminToken(t.Context())
	f.must(err)
	flipped := func(at int) []byte { return slices.Concat(backup[:at], []byte{^backup[at]}, backup[at+1:]) }

	for name, test := range map[string]struct {
		file []byte
		want string
	}{
		"empty":                {nil, "not a file that"},
		"an export":            {gzipped("model,workload\n"), "not a file that"},
		"cut in its start":     {backup[:40], "cut short"},
		"cut in half":          {backup[:len(backup)/2], "cut short"},
		"cut in its checksum":  {backup[:len(backup)-3], "cut short"},
		"cut and packed again": {gzipped(strings.TrimSuffix(text, "\\.\n")), "cut short"},
		"a changed byte":       {flipped(len(backup) - 200), "damaged"},
		"a changed checksum":   {flipped(len(backup) - 6), "damaged"},
		"a newer schema":       {gzipped(strings.Replace(text, `"schema":`, `"schema":99`, 1)), "newer release"},
		"other tables":         {gzipped(strings.Replace(text, `"name":"runs"`, `"name":"walks"`, 1)), "not those of schema"},
	} {
		if err := restore(t, target, test.file); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want an error that says %q", name, err, test.want)
		}
		f.wantChart()
		_, err := f.Authenticate(t.Context(), firstAdmin)
		f.must(err)
	}

	f.must(restore(t, target, backup))
	f.wantChart(twoResultsChart)
}
