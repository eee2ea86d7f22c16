//go:build linux

package deployment

import (
	"context"
	"encoding/csv"
	"flag"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"paretoboard/internal/postgres/postgrestest"
)

var (
	faultCount = flag.Int("faults", 12, "how many faults TestFaults injects")
	faultSeed  = flag.Uint64("seed", 1, "the seed of TestFaults")
)

// TestFaults uploads from several clients, and delivers to a webhook, while the server, Postgres and the connections between them are killed.
func TestFaults(t *testing.T) {
	db := startDatabase(t, postgrestest.Dir(t))
	s := startServer(t, serveCommand("--database-url", db.url, "--webhook-allow-private"))
	var wires wires
	s.client.Transport = &http.Transport{DialContext: wires.dial}

	senders := &senders{server: s, acknowledged: map[int]bool{}}
	var running sync.WaitGroup
	for range 4 {
		running.Go(senders.send)
	}
	news := startNews(t, s)
	running.Go(func() { news.publish(&senders.stop) })
	defer running.Wait()
	defer senders.stop.Store(true)

	faults := []func(){
		func() { s.kill(); s.start() },
		func() { db.signal(t, syscall.SIGINT) },  // a fast shutdown
		func() { db.signal(t, syscall.SIGQUIT) }, // an immediate one, which needs crash recovery
		func() { db.signal(t, syscall.SIGKILL) },
		func() { db.dropConnections(t) },
		wires.cut,
	}
	random := rand.New(rand.NewPCG(*faultSeed, 0))
	for i := range *faultCount {
		if i%len(faults) == 0 {
			random.Shuffle(len(faults), func(a, b int) { faults[a], faults[b] = faults[b], faults[a] })
		}
		// Each fault meets uploads under way, at any point of theirs, which also shows that the last one was survived.
		before := senders.successes.Load()
		eventually(t, "uploads go through again", func() bool { return senders.successes.Load() > before+4 })
		time.Sleep(time.Duration(random.IntN(50)) * time.Millisecond)
		faults[i%len(faults)]()
	}
	senders.stop.Store(true)
	running.Wait()
	eventually(t, "the server is ready", func() bool { status, _ := s.get("/api/v1/results?limit=1"); return status == http.StatusOK })

	news.check(t, db)

	stored := storedShards(t, s)
	must(t, db.EnsureDatabase(t.Context(), "undisturbed"))
	undisturbed := startServer(t, serveCommand("--database-url", db.URL("undisturbed")))
	sent, absent := int(senders.next.Load()), 0
	for n := range sent {
		switch {
		case stored[n] == shardSize:
			undisturbed.ok(undisturbed.upload(shard(*faultSeed, n)))
		case stored[n] == 0 && !senders.acknowledged[n]:
			absent++
		default:
			t.Errorf("upload %d has %d of its %d results stored; acknowledged: %v", n, stored[n], shardSize, senders.acknowledged[n])
		}
	}
	for month := 1; month <= 12; month++ {
		if got, want := chartAsOf(s, month), chartAsOf(undisturbed, month); got != want {
			t.Errorf("the chart of month %d differs from that of an undisturbed server:\n%.2000s\n%.2000s", month, got, want)
		}
	}
	if senders.failures.Load() == 0 {
		t.Error("no fault disturbed any upload")
	}
	t.Logf("%d faults, %d failed requests; of %d uploads, %d were acknowledged and are whole, %d were given up and are whole, and %d were given up and are absent",
		*faultCount, senders.failures.Load(), sent, len(senders.acknowledged), sent-len(senders.acknowledged)-absent, absent)
}

// senders upload one shard after another until they are told to stop.
type senders struct {
	*server
	stop                      atomic.Bool
	next, successes, failures atomic.Int64

	mu           sync.Mutex
	acknowledged map[int]bool
}

func (s *senders) send() {
	for !s.stop.Load() {
		n := int(s.next.Add(1) - 1)
		// Every third upload is given up at its first failure, as by a CI job that doesn't retry.
		for !s.try(n) && n%3 != 0 && !s.stop.Load() {
			time.Sleep(20 * time.Millisecond)
		}
	}
}

func (s *senders) try(n int) bool {
	switch status, reply := s.upload(shard(*faultSeed, n)); status {
	case http.StatusOK:
		s.successes.Add(1)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.acknowledged[n] = true
		return true
	case 0, http.StatusServiceUnavailable:
	default:
		s.t.Errorf("upload %d: status %d: %s", n, status, reply)
	}
	s.failures.Add(1)
	return false
}

// storedShards counts the stored results of each shard.
func storedShards(t *testing.T, s *server) map[int]int {
	rows, err := csv.NewReader(strings.NewReader(s.ok(s.get("/api/v1/results.csv?scope=all&model=synthetic")))).ReadAll()
	must(t, err)
	counts, column := map[int]int{}, slices.Index(rows[0], "shard")
	for _, row := range rows[1:] {
		n, err := strconv.Atoi(row[column])
		must(t, err)
		counts[n]++
	}
	return counts
}

// chartAsOf returns every curve without the ids of its results, which depend on the order of uploads.
func chartAsOf(s *server, month int) string {
	return regexp.MustCompile(`"id":\d+`).ReplaceAllString(s.ok(s.get(fmt.Sprintf("/api/v1/frontiers?model=synthetic&as_of=2026-%02d-28", month))), "")
}

// signal sends a signal to Postgres's main process, and waits until that has ended.
func (d *database) signal(t *testing.T, signal syscall.Signal) {
	pidFile, err := os.ReadFile(filepath.Join(d.dir, "postgres", "postmaster.pid"))
	must(t, err)
	pid, err := strconv.Atoi(strings.Fields(string(pidFile))[0])
	must(t, err)
	must(t, syscall.Kill(pid, signal))
	eventually(t, "Postgres has ended", func() bool { return syscall.Kill(pid, 0) != nil })
}

func (d *database) dropConnections(t *testing.T) {
	conn := d.connect(t)
	defer conn.Close(t.Context())
	_, err := conn.Exec(t.Context(), `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()`)
	must(t, err)
}

// wires are the connections from the clients to the server.
type wires struct {
	mu   sync.Mutex
	open []net.Conn
}

func (w *wires) dial(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if err == nil {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.open = append(w.open, conn)
	}
	return conn, err
}

func (w *wires) cut() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, conn := range w.open {
		conn.Close()
	}
	w.open = nil
}
