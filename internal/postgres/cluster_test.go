//go:build unix

package postgres

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

// reachableDir is t.TempDir for Postgres, which under root can't enter that one.
func reachableDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("/tmp", "paretoboard-test-") //nolint:usetesting // see above
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	must(t, letOthersEnter(dir))
	return dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func testOptions(dataDir string) Options {
	return Options{
		DataDir:    dataDir,
		BinDir:     os.Getenv("PARETOBOARD_POSTGRES_BIN"),
		Disposable: true,
		Logger:     slog.New(slog.DiscardHandler),
	}
}

func mustStart(t *testing.T, options Options) *Cluster {
	t.Helper()
	cluster, err := Start(t.Context(), options)
	must(t, err)
	t.Cleanup(func() { must(t, cluster.Stop()) })
	return cluster
}

// query runs statements on a new connection and returns the last value that they yield.
func query(ctx context.Context, url, statements string) (string, error) {
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return "", err
	}
	defer conn.Close(ctx)
	results, err := conn.PgConn().Exec(ctx, statements).ReadAll()
	if err != nil {
		return "", err
	}
	if rows := results[len(results)-1].Rows; len(rows) > 0 {
		return string(rows[0][0]), nil
	}
	return "", nil
}

func wantAnswer(t *testing.T, url, statements, want string) {
	t.Helper()
	got, err := query(t.Context(), url, statements)
	must(t, err)
	if got != want {
		t.Errorf("%s gave %q, want %q", statements, got, want)
	}
}

func wantError(t *testing.T, err error, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got error %v, want one with %q", err, phrase)
		}
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func TestDataOutlivesAStop(t *testing.T) {
	t.Parallel()
	options := testOptions(filepath.Join(reachableDir(t), "not", "there yet"))
	options.Disposable = false
	first := mustStart(t, options)
	must(t, first.EnsureDatabase(t.Context(), "the results"))
	url := first.URL("the results")
	wantAnswer(t, url, "CREATE TABLE notes AS SELECT 'naïve 速' AS note", "")
	for setting, want := range map[string]string{
		"server_encoding": "UTF8", "fsync": "on", "jit": "off", "listen_addresses": "", "shared_buffers": "256MB",
	} {
		wantAnswer(t, url, "SHOW "+setting, want)
	}

	// An open session must not hold up the stop.
	session, err := pgx.Connect(t.Context(), url)
	must(t, err)
	defer session.Close(t.Context())
	must(t, first.Stop())
	if _, err := readPIDFile(first.dir); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("postmaster.pid after a clean stop: %v, want it gone", err)
	}

	second := mustStart(t, options)
	must(t, second.EnsureDatabase(t.Context(), "the results"))
	wantAnswer(t, second.URL("the results"), "SELECT note FROM notes", "naïve 速")
}

func TestAnotherProcessMayConnectButNotStart(t *testing.T) {
	t.Parallel()
	options := testOptions(reachableDir(t))
	wantNotRunning := func() {
		t.Helper()
		if _, err := RunningURL(t.Context(), options.DataDir, "postgres"); !errors.Is(err, ErrNotRunning) {
			t.Errorf("RunningURL: %v, want ErrNotRunning", err)
		}
	}
	wantNotRunning()
	cluster := mustStart(t, options)

	if _, err := Start(t.Context(), options); !errors.Is(err, ErrInUse) {
		t.Errorf("a second Start: %v, want ErrInUse", err)
	}
	url, err := RunningURL(t.Context(), options.DataDir, "postgres")
	must(t, err)
	wantAnswer(t, url, "SELECT 1", "1")

	pidPath := filepath.Join(cluster.dir.cluster(), "postmaster.pid")
	leftover, err := os.ReadFile(pidPath)
	must(t, err)
	must(t, cluster.Stop())
	wantNotRunning()
	must(t, os.WriteFile(pidPath, leftover, 0o600))
	wantNotRunning()
}

func TestAwkwardPaths(t *testing.T) {
	t.Parallel()
	for name, leaf := range map[string]string{
		"too long for a socket": strings.Repeat("long", 30),
		"a comma":               "a,b",
		"shell and URL syntax":  `a b+c&d=%2F'"$HOME`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			options := testOptions(filepath.Join(reachableDir(t), leaf))
			cluster := mustStart(t, options)
			url, err := RunningURL(t.Context(), options.DataDir, "postgres")
			must(t, err)
			wantAnswer(t, url, "SELECT 1", "1")
			if out, err := exec.Command(filepath.Join(cluster.binDir, "psql"), "-Xc", "SELECT 1", url).CombinedOutput(); err != nil {
				t.Errorf("psql %s: %v: %s", url, err, out)
			}

			info, err := os.Stat(cluster.socketDir)
			must(t, err)
			if info.Mode().Perm() != 0o700 {
				t.Errorf("the socket's directory has mode %v, want it private", info.Mode())
			}
			must(t, cluster.Stop())
			if _, err := os.Stat(cluster.socketDir); err == nil && cluster.socketDir != cluster.dir.cluster() {
				t.Errorf("%s was left behind", cluster.socketDir)
			}
		})
	}
}

// Root's Postgres runs as another user. Anyone else's runs as themselves.
func TestDataDirBelowAPrivateDirectory(t *testing.T) {
	t.Parallel()
	home := filepath.Join(reachableDir(t), "home")
	must(t, os.Mkdir(home, 0o700))
	options := testOptions(filepath.Join(home, "projects", "data"))
	if !isRoot() {
		wantAnswer(t, mustStart(t, options).URL("postgres"), "SELECT 1", "1")
		return
	}
	_, err := Start(t.Context(), options)
	wantError(t, err, "may not enter "+home+":", "--data-dir")
}

func TestAFailedStartQuotesPostgresAndFreesTheDirectory(t *testing.T) {
	t.Parallel()
	options := testOptions(reachableDir(t))
	cluster := mustStart(t, options)
	must(t, cluster.Stop())
	conf := filepath.Join(cluster.dir.cluster(), "postgresql.conf")

	must(t, appendFile(conf, "work_mem = plenty\n"))
	_, err := Start(t.Context(), options)
	wantError(t, err, `"work_mem": "plenty"`, cluster.dir.log())

	must(t, appendFile(conf, "work_mem = 8MB\n"))
	wantAnswer(t, mustStart(t, options).URL("postgres"), "SHOW work_mem", "8MB")
}

func TestAnInterruptedFirstStartLeavesNoCluster(t *testing.T) {
	t.Parallel()
	options := testOptions(reachableDir(t))
	drafts := func() []string {
		found, _ := filepath.Glob(filepath.Join(options.DataDir, "postgres.unfinished-*", "PG_VERSION"))
		return found
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() {
		for len(drafts()) == 0 && ctx.Err() == nil {
			time.Sleep(time.Millisecond)
		}
		cancel()
	}()
	if _, err := Start(ctx, options); !errors.Is(err, context.Canceled) {
		t.Fatalf("Start: %v, want it canceled", err)
	}

	// A kill, unlike a cancellation, can leave a draft behind.
	draft := filepath.Join(options.DataDir, "postgres.unfinished-1")
	must(t, os.Mkdir(draft, 0o700))
	must(t, os.WriteFile(filepath.Join(draft, "PG_VERSION"), []byte("15\n"), 0o600))
	wantAnswer(t, mustStart(t, options).URL("postgres"), "SELECT 1", "1")
	if left := drafts(); len(left) > 0 {
		t.Errorf("drafts remain: %v", left)
	}
}
