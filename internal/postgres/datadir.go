package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
)

// DefaultDataDir returns the platform's place for a user's application data.
// Root gets /var/lib/paretoboard instead, because Postgres runs as another
// user then, who can't enter root's home.
func DefaultDataDir() string {
	if isRoot() {
		return "/var/lib/paretoboard"
	}
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "paretoboard")
	}
	home, err := os.UserHomeDir()
	switch {
	case err != nil:
		return "paretoboard-data"
	case runtime.GOOS == "darwin":
		return filepath.Join(home, "Library", "Application Support", "paretoboard")
	default:
		return filepath.Join(home, ".local", "share", "paretoboard")
	}
}

// HasCluster reports whether a data directory has been used. One that can't be read counts as used.
func HasCluster(path string) bool {
	_, err := os.Stat(dataDir(path).cluster())
	return !errors.Is(err, fs.ErrNotExist)
}

func isRoot() bool { return os.Geteuid() == 0 }

// A dataDir is the absolute path of a data directory.
type dataDir string

func newDataDir(path string) (dataDir, error) {
	if path == "" {
		return "", errors.New("the private Postgres needs a data directory: give --data-dir")
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return "", fmt.Errorf("resolve the data directory: %w", err)
	}
	return dataDir(path), nil
}

func (d dataDir) lock() string    { return filepath.Join(string(d), "lock") }
func (d dataDir) cluster() string { return filepath.Join(string(d), "postgres") }
func (d dataDir) log() string     { return filepath.Join(string(d), "postgres.log") }

// create makes the directory if need be, and checks that Postgres can reach it.
func (d dataDir) create(ctx context.Context, as account) error {
	path := string(d)
	if err := os.MkdirAll(path, 0o755); err != nil {
		return fmt.Errorf("create the data directory (--data-dir chooses another): %w", err)
	}
	if !isRoot() {
		return nil
	}
	// An empty directory, such as one from mktemp -d, hides nothing yet.
	if entries, err := os.ReadDir(path); err == nil && len(entries) == 0 {
		if err := letOthersEnter(path); err != nil {
			return err
		}
	}
	if barrier := firstClosedDir(ctx, as, path); barrier != "" {
		return cmp.Or(ctx.Err(), fmt.Errorf("the private Postgres can't run as root, so it runs as %[1]s, who may not enter %[2]s: "+
			"choose a --data-dir outside it, such as %[3]s, or run chmod o+x %[2]s", as.name, barrier, DefaultDataDir()))
	}
	return nil
}

// firstClosedDir returns the outermost directory on the way to path that the
// account can't enter, or "" if there is none. It asks the kernel, since
// permission bits don't tell of access lists.
func firstClosedDir(ctx context.Context, as account, path string) string {
	barrier := ""
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if as.command(ctx, "/bin/sh", "-c", `test -x "$0"`, path).Run() == nil {
			break
		}
		barrier = path
	}
	return barrier
}

func letOthersEnter(dir string) error {
	info, err := os.Stat(dir)
	if err != nil {
		return err
	}
	return os.Chmod(dir, info.Mode()|0o011)
}

// anyMajor stands for the major version of a cluster that doesn't exist yet.
const anyMajor = 0

// major returns the major version of Postgres that made the cluster.
func (d dataDir) major() (int, error) {
	if _, err := os.Stat(d.cluster()); errors.Is(err, fs.ErrNotExist) {
		return anyMajor, nil
	}
	text, err := os.ReadFile(filepath.Join(d.cluster(), "PG_VERSION"))
	if err != nil {
		return 0, fmt.Errorf("%s is not a Postgres cluster that this user can read; "+
			"run as its owner, or choose another --data-dir: %w", d.cluster(), err)
	}
	major, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil || major <= 0 {
		return 0, fmt.Errorf("%s has a PG_VERSION of %q, which is no supported version: choose another --data-dir", d.cluster(), text)
	}
	return major, nil
}
