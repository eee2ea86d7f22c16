//go:build unix

package postgres

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// serverVariable makes the test binary stand in for a server on the data directory that it names.
const serverVariable = "PARETOBOARD_TEST_SERVE_DIR"

func TestMain(m *testing.M) {
	dataDir := os.Getenv(serverVariable)
	if dataDir == "" {
		os.Exit(m.Run())
	}
	cluster, err := Start(context.Background(), testOptions(dataDir))
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Println(cluster.URL("postgres"))
	_, _ = io.Copy(io.Discard, os.Stdin) // until it is killed, or the tests end
}

// startServer returns the URL of a cluster that another process runs, and a
// function that sends that process SIGKILL.
func startServer(t *testing.T, dataDir string) (url string, kill func()) {
	t.Helper()
	server := exec.CommandContext(t.Context(), os.Args[0])
	server.Env = append(os.Environ(), serverVariable+"="+dataDir)
	server.Stderr = os.Stderr
	_, err := server.StdinPipe()
	must(t, err)
	stdout, err := server.StdoutPipe()
	must(t, err)
	must(t, server.Start())
	url, err = bufio.NewReader(stdout).ReadString('\n')
	must(t, err)
	return strings.TrimSpace(url), func() {
		must(t, server.Process.Kill())
		wantError(t, server.Wait(), "killed")
	}
}

func postmasterPID(t *testing.T, dir string) int {
	t.Helper()
	state, err := readPIDFile(dataDir(dir))
	if err != nil || state.pid <= 1 {
		t.Fatalf("postmaster.pid: %+v, %v", state, err)
	}
	return state.pid
}

func TestPostgresStopsWhenTheServerIsKilled(t *testing.T) {
	t.Parallel()
	dir := reachableDir(t)
	_, kill := startServer(t, dir)
	kill()
	eventually(t, "Postgres has shut down cleanly", func() bool {
		_, err := readPIDFile(dataDir(dir))
		return errors.Is(err, os.ErrNotExist)
	})
}

func TestStartRightAfterAKill(t *testing.T) {
	t.Parallel()
	dir := reachableDir(t)
	for round := range 5 {
		url, kill := startServer(t, dir)
		wantAnswer(t, url, "CREATE TABLE IF NOT EXISTS starts (); INSERT INTO starts DEFAULT VALUES; SELECT count(*) FROM starts", fmt.Sprint(round+1))
		kill()
	}
	wantAnswer(t, mustStart(t, testOptions(dir)).URL("postgres"), "SELECT count(*) FROM starts", "5")
}

func TestStartAfterBothAreKilled(t *testing.T) {
	t.Parallel()
	dir := reachableDir(t)
	url, kill := startServer(t, dir)
	wantAnswer(t, url, "CREATE TABLE kept AS SELECT 7 AS n", "")
	must(t, syscall.Kill(postmasterPID(t, dir), syscall.SIGKILL))
	kill()
	wantAnswer(t, mustStart(t, testOptions(dir)).URL("postgres"), "SELECT n FROM kept", "7")
}

func TestStartWaitsForASlowPredecessor(t *testing.T) {
	t.Parallel()
	dir := reachableDir(t)
	url, kill := startServer(t, dir)
	wantAnswer(t, url, "CREATE TABLE kept AS SELECT 7 AS n", "")

	// A postmaster can't finish its shutdown while its checkpointer is frozen.
	answer, err := query(t.Context(), url, "SELECT pid FROM pg_stat_activity WHERE backend_type = 'checkpointer'")
	must(t, err)
	var checkpointer int
	_, err = fmt.Sscan(answer, &checkpointer)
	must(t, err)
	must(t, syscall.Kill(checkpointer, syscall.SIGSTOP))
	kill()

	thawed := make(chan error, 1)
	go func() {
		for log := ""; !strings.Contains(log, "Is another postmaster") && sleep(t.Context(), retryInterval) == nil; {
			text, _ := os.ReadFile(dataDir(dir).log())
			log = string(text)
		}
		thawed <- syscall.Kill(checkpointer, syscall.SIGCONT)
	}()
	cluster := mustStart(t, testOptions(dir))
	must(t, <-thawed)
	wantAnswer(t, cluster.URL("postgres"), "SELECT n FROM kept", "7")
}

func TestPostgresIsRestartedWhenItDies(t *testing.T) {
	t.Parallel()
	dir := reachableDir(t)
	url := mustStart(t, testOptions(dir)).URL("postgres")
	wantAnswer(t, url, "CREATE TABLE kept AS SELECT 7 AS n", "")

	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGQUIT, syscall.SIGINT} {
		before := postmasterPID(t, dir)
		must(t, syscall.Kill(before, signal))
		eventually(t, "a new Postgres is ready after "+signal.String(), func() bool {
			state, err := readPIDFile(dataDir(dir))
			return err == nil && state.ready && state.pid != before
		})
		wantAnswer(t, url, "SELECT n FROM kept", "7")
	}
}
