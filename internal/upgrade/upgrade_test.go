// Package upgrade tests that what each release stored opens with this code, in place and from a backup, and gives the
// replies that the release gave. testdata/record.sh makes the data of a release.
package upgrade

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"paretoboard/internal/postgres/postgrestest"
	"paretoboard/migrations"
	"paretoboard/server"
	"paretoboard/store"
	"paretoboard/store/storetest"
)

func TestMain(m *testing.M) { postgrestest.Main(m) }

const adminToken = "upgrade-admin-token-0123456789abcdef"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAReleasedDatabaseGivesTheSameReplies(t *testing.T) {
	for _, release := range []string{"testdata/schema6"} {
		backup, err := os.ReadFile(filepath.Join(release, "backup.gz"))
		must(t, err)
		replies, err := os.ReadFile(filepath.Join(release, "replies.gz"))
		must(t, err)
		headers, err := os.ReadFile(filepath.Join(release, "headers.txt"))
		must(t, err)

		t.Run(filepath.Base(release)+" in place", func(t *testing.T) {
			t.Parallel()
			url := postgrestest.Database(t, nil)
			recreate(t, url, gunzip(t, backup))
			check(t, url, gunzip(t, replies), string(headers))
		})
		t.Run(filepath.Base(release)+" from a backup, under a running server", func(t *testing.T) {
			t.Parallel()
			url := storetest.URL(t)
			running := storetest.Open(t, store.Options{URL: url})
			_, err := store.Restore(t.Context(), url, bytes.NewReader(backup))
			must(t, err)
			must(t, running.Read(t.Context(), func(*store.Snapshot) error { return nil }))
			check(t, url, gunzip(t, replies), string(headers))
		})
	}
}

func gunzip(t *testing.T, data []byte) string {
	archive, err := gzip.NewReader(bytes.NewReader(data))
	must(t, err)
	text, err := io.ReadAll(archive)
	must(t, err)
	return string(text)
}

// recreate makes the database that a backup was taken from, and leaves it at the backup's schema.
func recreate(t *testing.T, url, backup string) {
	parts := strings.SplitN(backup, "\n", 3)
	var manifest struct {
		Schema int64
		Tables []struct {
			Name      string
			Sequences map[string]int64
		}
	}
	must(t, json.Unmarshal([]byte(parts[1]), &manifest))
	conn, err := pgx.Connect(t.Context(), url)
	must(t, err)
	defer conn.Close(t.Context())
	db := stdlib.OpenDB(*conn.Config())
	defer db.Close()
	provider, err := goose.NewProvider(goose.DialectPostgres, db, migrations.FS, goose.WithTableName("paretoboard_migrations"))
	must(t, err)
	_, err = provider.UpTo(t.Context(), manifest.Schema)
	must(t, err)

	_, err = conn.Exec(t.Context(), `TRUNCATE revision, price_books; SET session_replication_role = replica`)
	must(t, err)
	for i, rows := range strings.Split(parts[2], "\\.\n")[:len(manifest.Tables)] {
		table := manifest.Tables[i]
		_, err = conn.PgConn().CopyFrom(t.Context(), strings.NewReader(rows), `COPY `+table.Name+` FROM STDIN`)
		must(t, err)
		for column, last := range table.Sequences {
			_, err = conn.Exec(t.Context(), `SELECT setval(pg_get_serial_sequence($1, $2), $3)`, table.Name, column, last)
			must(t, err)
		}
	}
}

func check(t *testing.T, url, replies, headers string) {
	st := storetest.Open(t, store.Options{URL: url})
	checkNames(t, st)
	handler := server.New(st, server.Config{AdminToken: adminToken, Logger: slog.New(slog.DiscardHandler)})
	send := func(method, path, body string) []byte {
		request, response := httptest.NewRequest(method, "/api/v1/"+path, strings.NewReader(body)), httptest.NewRecorder()
		request.Header.Set("Authorization", "Bearer "+adminToken)
		handler.ServeHTTP(response, request)
		return response.Body.Bytes()
	}
	wantReply := func(method, path, body, want string) {
		var gotValue, wantValue any
		must(t, json.Unmarshal(send(method, path, body), &gotValue))
		must(t, json.Unmarshal([]byte(want), &wantValue))
		wantAll(t, path, gotValue, wantValue)
	}
	for line := range strings.Lines(replies) {
		path, want, _ := strings.Cut(line, " ")
		wantReply(http.MethodGet, path, "", want)
	}
	for line := range strings.Lines(headers) {
		// The results' one extra number follows the fixed columns, however many those are.
		path, want, _ := strings.Cut(strings.TrimSuffix(strings.TrimSpace(line), ",cache_hits"), " ")
		if got, _, _ := strings.Cut(string(send(http.MethodGet, path, "")), "\n"); !strings.HasPrefix(got+",", want+",") {
			t.Errorf("%s has the header\n%s\nwant it to start with\n%s", path, got, want)
		}
	}

	// What the release stored of its runs outlasts further writes.
	const point = "results?model=synthetic-70b&hardware=b200&precision=fp8&framework=vllm&workload=1k1k&tp=4&"
	const row = "concurrency,total_tok_s_per_gpu,tpot_median_s\n64,4000,0.09"
	wantReply(http.MethodPost, point+"run=1&commit=other", row, `{"upload": "11", "added": 1}`)
	wantReply(http.MethodPost, "uploads/2/withdraw", "", `{"withdrawn": 0}`)
	wantReply(http.MethodGet, "runs/1", "", `{"date": "2026-01-01T00:00:00Z", "commit": "c0ffee", "note": "Synthetic"}`)
	wantReply(http.MethodGet, "results?run=1&limit=1", "", `{"results": [{"concurrency": 4, "attempt": 1, "withdrawn": false}]}`)
	wantReply(http.MethodPost, point+"run=pr-7&status=candidate", row, `{"added": 1}`)
	wantReply(http.MethodGet, "runs/pr-7", "", `{"mode": "append", "pr": "7"}`)
}

// wantAll checks that a JSON value has all that another has. Its objects may have more fields.
func wantAll(t *testing.T, where string, got, want any) {
	switch want := want.(type) {
	case map[string]any:
		object, _ := got.(map[string]any)
		for name, value := range want {
			if _, ok := object[name]; !ok {
				t.Fatalf("%s lacks %q: %v", where, name, got)
			}
			wantAll(t, where+"."+name, object[name], value)
		}
	case []any:
		list, _ := got.([]any)
		if len(list) != len(want) {
			t.Fatalf("%s has %d items, want %d", where, len(list), len(want))
		}
		for i := range want {
			wantAll(t, fmt.Sprintf("%s[%d]", where, i), list[i], want[i])
		}
	default:
		if got != want {
			t.Errorf("%s is %v, want %v", where, got, want)
		}
	}
}
