//go:build linux

package deployment

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"paretoboard/internal/postgres/postgrestest"
	"paretoboard/internal/prerequisite"
)

func TestTheServerOutlivesItsDatabase(t *testing.T) {
	t.Parallel()
	db := startDatabase(t, postgrestest.Dir(t))
	s := startServer(t, serveCommand("--database-url", db.url))
	s.ok(s.upload(shard(1, 0)))
	chart := s.ok(s.get("/api/v1/frontiers"))

	must(t, db.Stop())
	for _, path := range []string{"/healthz", "/", "/api/v1/frontiers", "/api/v1/results.csv"} {
		if status, reply := s.get(path); status != http.StatusServiceUnavailable || !strings.Contains(reply, "the database is") {
			t.Errorf("%s: status %d: %.300s", path, status, reply)
		}
	}
	if status, reply := s.upload(shard(1, 1)); status != http.StatusServiceUnavailable {
		t.Errorf("an upload: status %d: %s", status, reply)
	}

	startDatabase(t, db.dir)
	eventually(t, "the chart is back", func() bool { _, reply := s.get("/api/v1/frontiers"); return reply == chart })
	eventually(t, "uploads go through", func() bool { status, _ := s.upload(shard(1, 1)); return status == http.StatusOK })
}

func TestAFullDiskLosesNothing(t *testing.T) {
	t.Parallel()
	// The server and its private Postgres get a small disk, in a mount namespace that ends with them.
	dir := postgrestest.Dir(t)
	s := startServer(t, append([]string{prerequisite.Unshare(t), "--mount", "sh", "-c", `mount -t tmpfs -o size=160m tmpfs "$0" && exec "$@"`, dir},
		serveCommand("--data-dir", dir+"/data")...))
	s.ok(s.upload(shard(1, 0)))

	filler, err := os.Create(fmt.Sprintf("/proc/%d/root%s/filler", s.process.Process.Pid, dir))
	must(t, err)
	defer filler.Close()
	if _, err := io.Copy(filler, strings.NewReader(strings.Repeat("x", 160<<20))); err == nil {
		t.Fatal("the disk didn't fill")
	}
	refused := 1
	status, reply := s.upload(shard(1, refused))
	for ; status == http.StatusOK && refused < 100; status, reply = s.upload(shard(1, refused)) {
		refused++ // it fitted into pages that were there already
	}
	if status != http.StatusServiceUnavailable || !strings.Contains(reply, "disk is full") {
		t.Fatalf("with the disk full, an upload gets %d: %s", status, reply)
	}

	must(t, filler.Truncate(0))
	eventually(t, "uploads go through", func() bool { status, _ := s.upload(shard(1, refused)); return status == http.StatusOK })
	stored := storedShards(t, s)
	for n := range refused + 1 {
		if stored[n] != shardSize {
			t.Errorf("upload %d has %d of its %d results stored", n, stored[n], shardSize)
		}
	}
}

func TestAHungQueryIsFreed(t *testing.T) {
	t.Parallel()
	db := startDatabase(t, postgrestest.Dir(t))
	s := startServer(t, serveCommand("--database-url", db.url))
	s.ok(s.upload(shard(1, 0)))

	// A lock keeps the server's queries waiting for as long as the test likes.
	_, err := db.connect(t).Exec(t.Context(), `BEGIN; LOCK TABLE results`)
	must(t, err)
	observer := db.connect(t)
	waiting := func() (count int) {
		must(t, observer.QueryRow(t.Context(), `SELECT count(*) FROM pg_locks WHERE NOT granted`).Scan(&count))
		return count
	}
	for _, path := range []string{"/", "/api/v1/results.csv?scope=all"} {
		ctx, hangUp := context.WithCancel(t.Context())
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.url.Load().(string)+path, nil)
		must(t, err)
		go func() { _, _ = s.client.Do(request) }()
		eventually(t, "the query of "+path+" waits", func() bool { return waiting() == 1 })
		hangUp()
		eventually(t, "the query of "+path+" is gone", func() bool { return waiting() == 0 })
	}

	impatient := startServer(t, serveCommand("--database-url", db.url, "--stall-timeout", "500ms"))
	if status, reply := impatient.get("/api/v1/frontiers"); status != http.StatusServiceUnavailable || !strings.Contains(reply, "doesn't answer") {
		t.Errorf("a reader that waits gets %d: %s", status, reply)
	}
}
