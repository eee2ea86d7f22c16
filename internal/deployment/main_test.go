//go:build linux

// Package deployment holds the tests of Paretoboard as it is deployed: the real binary on real Postgres, with a pooler,
// a replica, and faults. Everything in them runs on loopback and stops by itself.
package deployment

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/postgres"
)

const adminToken = "deployment-admin-token-0123456789"

var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "paretoboard-binary-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "paretoboard")
	if output, err := exec.Command("go", "build", "-o", binary, "paretoboard/cmd/paretoboard").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("build the server: %v\n%s", err, output))
	}
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually waits for something that must happen by itself.
func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// database is a Postgres of the test's own, with fsync on. It comes back by itself when it is killed.
type database struct {
	*postgres.Cluster
	dir, url string
}

func startDatabase(t *testing.T, dir string) *database {
	cluster, err := postgres.Start(t.Context(), postgres.Options{
		DataDir: dir, BinDir: os.Getenv("PARETOBOARD_POSTGRES_BIN"), Logger: slog.New(slog.DiscardHandler),
	})
	must(t, err)
	t.Cleanup(func() { _ = cluster.Stop() })
	must(t, cluster.EnsureDatabase(t.Context(), "results"))
	return &database{cluster, dir, cluster.URL("results")}
}

func (d *database) connect(t *testing.T) (conn *pgx.Conn) {
	eventually(t, "Postgres accepts connections", func() bool {
		conn, _ = pgx.Connect(t.Context(), d.url)
		return conn != nil
	})
	t.Cleanup(func() { conn.Close(t.Context()) })
	return conn
}

// server is a paretoboard process. It can be killed and started again while others make requests.
type server struct {
	t       *testing.T
	command []string
	process *exec.Cmd
	url     atomic.Value
	client  *http.Client
}

// serveCommand is the command line of a server with these flags.
func serveCommand(flags ...string) []string {
	return append([]string{binary, "serve", "--listen", "127.0.0.1:0"}, flags...)
}

func startServer(t *testing.T, command []string) *server {
	s := &server{t: t, command: command, client: &http.Client{Timeout: 2 * time.Minute}}
	s.start()
	t.Cleanup(s.kill)
	return s
}

// start starts the process, as often as it takes while its database is away.
func (s *server) start() {
	var log bytes.Buffer
	defer func() {
		if s.process == nil {
			s.t.Log(log.String())
		}
	}()
	eventually(s.t, "the server starts", func() bool {
		process := exec.Command(s.command[0], s.command[1:]...)
		process.Env = append(os.Environ(), "PARETOBOARD_ADMIN_TOKEN="+adminToken, "PARETOBOARD_DATABASE_URL=")
		log.Reset()
		process.Stderr, process.WaitDelay = &log, time.Second
		output, err := process.StdoutPipe()
		must(s.t, err)
		must(s.t, process.Start())
		line, _ := bufio.NewReader(output).ReadString('\n')
		url := regexp.MustCompile(`http://\S+`).FindString(line)
		if url == "" {
			_ = process.Wait()
			return false
		}
		s.process = process
		s.url.Store(url)
		return true
	})
}

func (s *server) kill() {
	if s.process != nil {
		s.url.Store("http://127.0.0.1:0") // where nothing can listen: its port may be another test's before it starts again
		_ = s.process.Process.Kill()
		_ = s.process.Wait()
		s.process = nil
	}
}

// do makes a request. A status of 0 means that no whole reply came.
func (s *server) do(method, path, body string) (status int, reply string) {
	request, _ := http.NewRequestWithContext(s.t.Context(), method, s.url.Load().(string)+path, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+adminToken)
	response, err := s.client.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		return 0, err.Error()
	}
	if response.StatusCode == http.StatusServiceUnavailable && response.Header.Get("Retry-After") == "" {
		s.t.Errorf("%s %s: a 503 has no Retry-After", method, path)
	}
	return response.StatusCode, string(data)
}

func (s *server) get(path string) (int, string) { return s.do(http.MethodGet, path, "") }

func (s *server) upload(file string) (int, string) {
	return s.do(http.MethodPost, "/api/v1/results", file)
}

// ok fails the test unless a reply is a 200, and returns its body.
func (s *server) ok(status int, reply string) string {
	s.t.Helper()
	if status != http.StatusOK {
		s.t.Fatalf("status %d: %.500s", status, reply)
	}
	return reply
}

const shardSize = 96

// shard makes up the nth file of a seeded series of uploads. Eight shards make a run, runs come in no order of date,
// and each row names its shard.
func shard(seed uint64, n int) string {
	run := n / 8
	ofRun, ofShard := rand.New(rand.NewPCG(seed, uint64(run))), rand.New(rand.NewPCG(^seed, uint64(n)))
	date := time.Date(2026, 1, 1+ofRun.IntN(300), 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
	mode := []string{"replace", "replace", "append"}[ofRun.IntN(3)]

	var file strings.Builder
	file.WriteString("run,date,mode,attempt,model,workload,hardware,framework,precision,tp,concurrency,total_tok_s_per_gpu,tpot_median_s,shard\n")
	for i := range shardSize {
		hardware, concurrency := []string{"h200", "b200", "mi355x"}[i%3], 1<<ofShard.IntN(9)
		fmt.Fprintf(&file, "%d,%s,%s,%d,synthetic,1k1k,%s,vllm,fp8,%d,%d,%v,%v,%d\n", run, date, mode, 1+ofShard.IntN(2), hardware,
			2<<ofShard.IntN(2), concurrency, float64(concurrency)*(20+ofShard.Float64()), 0.01+0.0001*float64(concurrency), n)
	}
	return file.String()
}
