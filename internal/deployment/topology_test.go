//go:build linux

package deployment

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/postgres/postgrestest"
	"paretoboard/internal/prerequisite"
)

// asOwner makes a command run as the user that Postgres runs as, and gives that user a directory.
func (d *database) asOwner(t *testing.T, command *exec.Cmd, dir string) *exec.Cmd {
	info, err := os.Stat(filepath.Join(d.dir, "postgres"))
	must(t, err)
	if owner := info.Sys().(*syscall.Stat_t); int(owner.Uid) != os.Getuid() {
		command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: owner.Uid, Gid: owner.Gid}}
		must(t, os.Chown(dir, int(owner.Uid), int(owner.Gid)))
	}
	command.Dir = dir
	return command
}

// startPgBouncer returns the URL of a pooler in transaction mode, with far fewer connections than its clients have.
// It listens only on a socket in its own directory, which the port merely names.
func (d *database) startPgBouncer(t *testing.T) string {
	program := prerequisite.Program(t, "pgbouncer")
	target, err := pgx.ParseConfig(d.url)
	must(t, err)

	dir := postgrestest.Dir(t)
	must(t, os.WriteFile(filepath.Join(dir, "pgbouncer.ini"), fmt.Appendf(nil, `[databases]
results = host=%s port=%d user=%s
[pgbouncer]
listen_port = 6432
unix_socket_dir = %s
auth_type = any
pool_mode = transaction
default_pool_size = 4
server_round_robin = 1
`, target.Host, target.Port, target.User, dir), 0o644))
	pooler := d.asOwner(t, exec.Command(program, "pgbouncer.ini"), dir)
	must(t, pooler.Start())
	t.Cleanup(func() {
		_ = pooler.Process.Kill()
		_ = pooler.Wait()
	})
	return fmt.Sprintf("postgres:///results?host=%s&port=6432&user=%s", dir, target.User)
}

func TestTwoServersBehindPgBouncer(t *testing.T) {
	t.Parallel()
	db := startDatabase(t, postgrestest.Dir(t))
	command := serveCommand("--database-url", db.startPgBouncer(t))
	servers := []*server{startServer(t, command), startServer(t, command)}
	must(t, db.EnsureDatabase(t.Context(), "direct"))
	direct := startServer(t, serveCommand("--database-url", db.URL("direct")))

	const uploads = 24
	var clients sync.WaitGroup
	for n := range uploads {
		direct.ok(direct.upload(shard(1, n)))
		clients.Go(func() {
			writer, reader := servers[n%2], servers[1-n%2]
			status, receipt := writer.upload(shard(1, n))
			_, listed := reader.get(fmt.Sprintf("/api/v1/results?limit=10000&run=%d", n/8))
			if seen := strings.Count(listed, fmt.Sprintf(`"shard":%d}`, n)); seen != shardSize {
				t.Errorf("the other server shows %d results of upload %d, which got %d: %s", seen, n, status, receipt)
			}
		})
	}
	clients.Wait()
	for _, s := range servers {
		if chartAsOf(s, 12) != chartAsOf(direct, 12) {
			t.Error("the chart differs from that of a server with a direct connection")
		}
		for _, page := range []string{"/", "/ranking", "/history", "/models", "/runs"} {
			s.ok(s.get(page))
		}
	}
}

func (d *database) startReplica(t *testing.T) *database {
	var binDir string
	must(t, d.connect(t).QueryRow(t.Context(), `SELECT setting FROM pg_config WHERE name = 'BINDIR'`).Scan(&binDir))
	dir := postgrestest.Dir(t)
	copying := exec.Command(filepath.Join(binDir, "pg_basebackup"), "--dbname", d.url, "--pgdata", filepath.Join(dir, "postgres"),
		"--write-recovery-conf", "--checkpoint=fast", "--no-sync")
	if output, err := d.asOwner(t, copying, dir).CombinedOutput(); err != nil {
		t.Fatalf("copy the primary: %v\n%s", err, output)
	}
	// The primary keeps its socket in its own directory, so the copy has the socket's lock.
	must(t, os.Remove(filepath.Join(dir, "postgres", ".s.PGSQL.5432.lock")))
	return startDatabase(t, dir)
}

func TestReadsFromAStreamingReplica(t *testing.T) {
	t.Parallel()
	primary := startDatabase(t, postgrestest.Dir(t))
	replica := primary.startReplica(t)
	s := startServer(t, serveCommand("--database-url", primary.url, "--read-database-url", replica.url))
	upToDate := startServer(t, serveCommand("--database-url", primary.url))
	caughtUp := func() bool {
		_, chart := s.get("/api/v1/frontiers")
		return chart == upToDate.ok(upToDate.get("/api/v1/frontiers"))
	}
	s.ok(s.upload(shard(1, 0)))
	eventually(t, "the replica has the first upload", caughtUp)

	// While the replica lags, writes go on, and reads show an earlier state whole.
	before, control := chartAsOf(s, 12), replica.connect(t)
	_, err := control.Exec(t.Context(), `SELECT pg_wal_replay_pause()`)
	must(t, err)
	eventually(t, "the replica pauses", func() (paused bool) {
		must(t, control.QueryRow(t.Context(), `SELECT pg_get_wal_replay_pause_state() = 'paused'`).Scan(&paused))
		return paused
	})
	s.ok(s.upload(shard(1, 1)))
	if chartAsOf(s, 12) != before || chartAsOf(upToDate, 12) == before {
		t.Error("reads don't come from the replica, or the write didn't reach the primary")
	}
	_, err = control.Exec(t.Context(), `SELECT pg_wal_replay_resume()`)
	must(t, err)
	eventually(t, "the replica catches up", caughtUp)

	var lags []time.Duration
	for n := 2; n < 23; n++ {
		s.ok(s.upload(shard(1, n)))
		acknowledged := time.Now()
		eventually(t, "the replica has the upload", func() bool {
			_, list := s.get("/api/v1/uploads?limit=1")
			return strings.Contains(list, fmt.Sprintf(`"id":"%d"`, n+1))
		})
		lags = append(lags, time.Since(acknowledged))
	}
	slices.Sort(lags)
	t.Logf("from a receipt to a read that shows it: median %v, longest %v", lags[len(lags)/2], lags[len(lags)-1])
}
