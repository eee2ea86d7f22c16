package postgres

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"

	embedded "github.com/fergusstrange/embedded-postgres/v2"
)

// oldestMajor is the oldest Postgres that the schema runs on.
const oldestMajor = 15

// installPatterns match the places where packages put Postgres off the PATH.
var installPatterns = []string{
	"/usr/lib/postgresql/*/bin",                          // Debian, Ubuntu
	"/usr/pgsql-*/bin",                                   // Red Hat, Fedora
	"/usr/libexec/postgresql*",                           // Alpine
	"/usr/lib/postgresql*/bin",                           // SUSE
	"/usr/local/pgsql/bin",                               // built from source
	"/opt/homebrew/opt/postgresql*/bin",                  // Homebrew on Arm
	"/usr/local/opt/postgresql*/bin",                     // Homebrew on Intel
	"/opt/local/lib/postgresql*/bin",                     // MacPorts
	"/Applications/Postgres.app/Contents/Versions/*/bin", // Postgres.app
}

// A finder knows where to look for the programs of Postgres.
type finder struct {
	dirs     []string // where they may be installed
	provider embedded.BinaryProvider
	cacheDir string // where the provider keeps its downloads
}

func systemFinder() finder {
	var dirs []string
	if program, err := exec.LookPath("postgres"); err == nil {
		// It may be a link, made without the programs that belong beside it.
		if program, err := filepath.EvalSymlinks(program); err == nil {
			dirs = append(dirs, filepath.Dir(program))
		}
	}
	for _, pattern := range installPatterns {
		matches, _ := filepath.Glob(pattern) // fails only on a malformed pattern
		dirs = append(dirs, matches...)
	}
	cacheDir := downloadCacheDir()
	client := downloadClient((&net.Dialer{Timeout: downloadStallTimeout}).DialContext)
	return finder{dirs: dirs, provider: embedded.DownloadProvider{CacheDir: cacheDir, Client: client}, cacheDir: cacheDir}
}

// find returns the directory of programs of the given major version, or for
// anyMajor of the newest one installed.
func (f finder) find(ctx context.Context, as account, major int, logger *slog.Logger) (string, error) {
	var newestDir string
	var newest int
	for _, dir := range f.dirs {
		found, err := majorOf(ctx, as, dir)
		if err == nil && checkMajor(found, major) == nil && found > newest {
			newestDir, newest = dir, found
		}
	}
	if newestDir != "" || ctx.Err() != nil {
		return newestDir, ctx.Err()
	}

	wanted := fmt.Sprintf("Postgres %d or newer", oldestMajor)
	if major != anyMajor {
		wanted = fmt.Sprintf("Postgres %d, which made the cluster in the data directory,", major)
	}
	logger.Info(wanted+" is not installed; using a downloaded build", "cache", f.cacheDir)
	dir, err := f.download(ctx, as, major)
	if err != nil {
		release, _ := os.ReadFile("/etc/os-release") // without it the advice is general
		return "", fmt.Errorf("%s is not installed, and a downloaded build, which needs glibc 2.36 or macOS 15, failed: %w\n"+
			"Name its bin directory in PARETOBOARD_POSTGRES_BIN, give --database-url, or install it:\n    %s",
			wanted, err, installAdvice(runtime.GOOS, string(release), major))
	}
	return dir, nil
}

// checkBinDir returns dir as an absolute path if its programs can run a
// cluster of the given major version.
func checkBinDir(ctx context.Context, as account, dir string, major int) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	found, err := majorOf(ctx, as, dir)
	if err != nil {
		return "", fmt.Errorf("%s must hold the programs postgres and initdb, and let %s run them: %w", dir, as.name, err)
	}
	if err := checkMajor(found, major); err != nil {
		return "", fmt.Errorf("%s holds %w", dir, err)
	}
	return dir, nil
}

func checkMajor(found, wanted int) error {
	switch {
	case wanted != anyMajor && found != wanted:
		return fmt.Errorf("version %d of Postgres, but version %d made the cluster in the data directory, which is untouched: "+
			"run it with %[2]d; to upgrade, back it up that way and restore into a new data directory", found, wanted)
	case found < oldestMajor:
		return fmt.Errorf("version %d of Postgres: install %d or newer", found, oldestMajor)
	}
	return nil
}

var versionLine = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)

// majorOf returns the major version of the programs in dir. Running one as the
// account also proves that it may, and that its libraries are there.
func majorOf(ctx context.Context, as account, dir string) (int, error) {
	if _, err := os.Stat(filepath.Join(dir, "initdb")); err != nil {
		return 0, err
	}
	output, err := as.command(ctx, filepath.Join(dir, "postgres"), "--version").CombinedOutput()
	text := strings.TrimSpace(string(output))
	if err != nil {
		return 0, fmt.Errorf("postgres --version: %w: %s", err, cmp.Or(text, "no output"))
	}
	match := versionLine.FindStringSubmatch(text)
	if match == nil {
		return 0, fmt.Errorf("postgres --version printed %q", text)
	}
	return strconv.Atoi(match[1])
}
