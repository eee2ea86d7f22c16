//go:build unix

package postgres

import (
	"bufio"
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	embedded "github.com/fergusstrange/embedded-postgres/v2"
)

// writeScripts fills dir with a postgres and an initdb that run the given shell line.
func writeScripts(t *testing.T, dir, line string) {
	t.Helper()
	must(t, os.MkdirAll(dir, 0o755))
	for _, name := range []string{"postgres", "initdb"} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+line+"\n"), 0o755))
	}
}

// fakeInstall returns a directory whose programs can only tell their version.
// Tests that use it are serial: running a script fails while another
// goroutine's fork still holds it open for writing.
func fakeInstall(t *testing.T, version string) string {
	t.Helper()
	dir := reachableDir(t)
	writeScripts(t, dir, "echo 'postgres (PostgreSQL) "+version+"'")
	return dir
}

// mirrored returns a finder that sees nothing installed and downloads from handler.
func mirrored(t *testing.T, handler http.HandlerFunc) finder {
	t.Helper()
	mirror := httptest.NewServer(handler)
	t.Cleanup(mirror.Close)
	cacheDir := reachableDir(t)
	return finder{provider: embedded.DownloadProvider{BaseURL: mirror.URL, CacheDir: cacheDir}, cacheDir: cacheDir}
}

func TestChoiceAmongInstalledVersions(t *testing.T) {
	as, err := accountFor(filepath.Join(t.TempDir(), "postgres"))
	must(t, err)
	old, v15, v17 := fakeInstall(t, "12.4"), fakeInstall(t, "15.2 (Debian 15.2-1)"), fakeInstall(t, "17beta1")
	binaries := mirrored(t, http.NotFound)
	binaries.dirs = []string{"/no/such/place", old, v15, v17}
	quiet := slog.New(slog.DiscardHandler)

	for major, want := range map[int]string{anyMajor: v17, 15: v15} {
		if got, err := binaries.find(t.Context(), as, major, quiet); got != want || err != nil {
			t.Errorf("find(%d) = %q, %v, want %q", major, got, err, want)
		}
	}
	_, err = binaries.find(t.Context(), as, 16, quiet)
	wantError(t, err, "Postgres 16, which made the cluster", "or install it:")

	_, err = checkBinDir(t.Context(), as, old, anyMajor)
	wantError(t, err, "version 12", "install 15 or newer")
	_, err = checkBinDir(t.Context(), as, "/no/such/place", anyMajor)
	wantError(t, err, "/no/such/place must hold the programs postgres and initdb")
}

func TestAVersionMismatchTouchesNothing(t *testing.T) {
	options := testOptions(reachableDir(t))
	cluster := mustStart(t, options)
	wantAnswer(t, cluster.URL("postgres"), "CREATE TABLE kept AS SELECT 7 AS n", "")
	must(t, cluster.Stop())

	mismatched := options
	mismatched.BinDir = fakeInstall(t, "99.1")
	_, err := Start(t.Context(), mismatched)
	wantError(t, err, "version 99", "untouched")

	wantAnswer(t, mustStart(t, options).URL("postgres"), "SELECT n FROM kept", "7")
}

func TestWithNothingInstalledAFailedDownloadSaysWhatToDo(t *testing.T) {
	t.Parallel()
	for cause, handler := range map[string]http.HandlerFunc{
		"HTTP 404": http.NotFound,
		"SHA-256 mismatch": func(w http.ResponseWriter, r *http.Request) {
			if !strings.Contains(r.URL.Path, "/postgresql-18.") {
				t.Errorf("asked for %s, want the newest build", r.URL.Path)
			}
			fmt.Fprint(w, "not the pinned archive")
		},
	} {
		options := testOptions(reachableDir(t))
		options.BinDir = ""
		_, err := start(t.Context(), options, mirrored(t, handler))
		wantError(t, err, "is not installed", cause, "or install it:", "--database-url")
	}
}

// No archive made here can match a pinned digest, so a provider that unpacks
// the way the real one does under umask 077 stands in for it. Only a run as
// root, where Postgres has another user, depends on the modes.
func TestWithNothingInstalledADownloadedBuildRuns(t *testing.T) {
	installed := mustStart(t, testOptions(reachableDir(t))).binDir
	cacheDir := filepath.Join(reachableDir(t), "cache")
	unpack := func(context.Context, embedded.BinaryRequest) (*embedded.Installation, error) {
		dir := filepath.Join(cacheDir, "entry", "build")
		defer syscall.Umask(syscall.Umask(0o077))
		writeScripts(t, filepath.Join(dir, "bin"), `. "${0%/*}/../lib/library"`)
		must(t, os.Mkdir(filepath.Join(dir, "lib"), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, "lib", "library"), []byte(`exec "`+installed+`/${0##*/}" "$@"`), 0o644))
		return &embedded.Installation{Dir: dir}, nil
	}

	options := testOptions(reachableDir(t))
	options.BinDir = ""
	cluster, err := start(t.Context(), options, finder{provider: embedded.ProviderFunc(unpack), cacheDir: cacheDir})
	must(t, err)
	defer func() { must(t, cluster.Stop()) }()
	if !strings.HasPrefix(cluster.binDir, cacheDir) {
		t.Errorf("runs from %s, want the download", cluster.binDir)
	}
	wantAnswer(t, cluster.URL("postgres"), "SELECT 1", "1")
}

// The archive is not the pinned one, so a mismatch of its digest shows that all of it arrived.
func TestADownloadMayBeSlowButNotStall(t *testing.T) {
	t.Parallel()
	for pause, want := range map[time.Duration]string{50 * time.Second: "SHA-256 mismatch", 70 * time.Second: "timeout"} {
		synctest.Test(t, func(t *testing.T) {
			var mirror sync.WaitGroup
			defer mirror.Wait()
			dial := func(context.Context, string, string) (net.Conn, error) {
				client, server := net.Pipe()
				mirror.Go(func() {
					defer server.Close()
					_, _ = http.ReadRequest(bufio.NewReader(server))
					fmt.Fprint(server, "HTTP/1.1 200 OK\r\nContent-Length: 20\r\n\r\n")
					for range 20 {
						time.Sleep(pause)
						fmt.Fprint(server, "x")
					}
				})
				return client, nil
			}
			binaries := finder{provider: embedded.DownloadProvider{BaseURL: "http://127.0.0.1", CacheDir: t.TempDir(), Client: downloadClient(dial)}}
			_, err := binaries.download(t.Context(), account{}, anyMajor)
			wantError(t, err, want)
		})
	}
}

func TestInstallAdviceGivesAVersionThatIsNewEnough(t *testing.T) {
	t.Parallel()
	const (
		ubuntu = "ID=ubuntu\nID_LIKE=debian\nVERSION_ID=\"22.04\"\n"
		rhel   = "ID=\"rhel\"\nID_LIKE=\"fedora\"\nVERSION_ID=\"9.4\"\n"
		rocky  = "ID=\"rocky\"\nID_LIKE=\"rhel centos fedora\"\nVERSION_ID=\"8.10\"\n"
	)
	for _, c := range []struct {
		goos, release string
		major         int
		want          string
	}{
		{"linux", ubuntu, anyMajor, "apt.postgresql.org.sh && sudo apt install postgresql-18"},
		{"linux", ubuntu, 15, "apt install postgresql-15"},
		{"linux", rhel, anyMajor, "dnf module install postgresql:16/server"},
		{"linux", rocky, 15, "dnf module install postgresql:15/server"},
		{"linux", rhel, 17, "postgresql.org/download"},
		{"linux", "", anyMajor, "postgresql.org/download"},
		{"darwin", "", 17, "brew install postgresql@17"},
	} {
		if got := installAdvice(c.goos, c.release, c.major); !strings.Contains(got, c.want) {
			t.Errorf("version %d on %s %q: %q, want %q", c.major, c.goos, c.release, got, c.want)
		}
	}
}
