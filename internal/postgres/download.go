package postgres

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	embedded "github.com/fergusstrange/embedded-postgres/v2"
)

// downloads are the builds whose SHA-256 digests are pinned, by major version.
var downloads = map[int]embedded.PostgresVersion{15: embedded.V15, 16: embedded.V16, 17: embedded.V17, 18: embedded.V18}

const newestDownload = 18

// downloadCacheDir returns where downloaded builds are kept. For a user with
// no home it returns "", and the provider reports that.
func downloadCacheDir() string {
	if isRoot() {
		return "/var/cache/paretoboard"
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "paretoboard")
}

// download returns the directory of a downloaded build's programs, fetching
// the build unless it is in the cache.
func (f finder) download(ctx context.Context, as account, major int) (string, error) {
	version, ok := downloads[cmp.Or(major, newestDownload)]
	if !ok {
		return "", fmt.Errorf("no build of version %d is known", major)
	}
	build, err := f.provider.Acquire(ctx, embedded.BinaryRequest{Version: version, GOOS: runtime.GOOS, GOARCH: runtime.GOARCH})
	if err != nil {
		return "", err
	}
	// The lease guards against pruning the cache, which nothing here does.
	if build.Release != nil {
		if err := build.Release(); err != nil {
			return "", err
		}
	}
	if isRoot() {
		if err := shareBuild(build.Dir, f.cacheDir); err != nil {
			return "", err
		}
	}
	return checkBinDir(ctx, as, filepath.Join(build.Dir, "bin"), major)
}

// shareBuild lets the user that Postgres runs as reach a build, read it and run it. The provider makes its own
// directories private, and a umask such as 077 does the same to what it unpacks.
func shareBuild(build, cacheDir string) error {
	for dir := build; strings.HasPrefix(dir, cacheDir); dir = filepath.Dir(dir) {
		if err := letOthersEnter(dir); err != nil {
			return err
		}
	}
	return filepath.WalkDir(build, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type() == fs.ModeSymlink {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		readAndRun := info.Mode() & 0o500
		if shared := info.Mode() | readAndRun>>3 | readAndRun>>6; shared != info.Mode() {
			return os.Chmod(path, shared)
		}
		return nil
	})
}

// downloadStallTimeout is how long a download may receive nothing.
const downloadStallTimeout = time.Minute

// downloadClient lets a download take as long as it keeps moving. The provider's own client allows two minutes in all.
func downloadClient(dial func(ctx context.Context, network, address string) (net.Conn, error)) *http.Client {
	return &http.Client{Transport: &http.Transport{
		Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true,
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := dial(ctx, network, address)
			if err != nil {
				return nil, err
			}
			return stallLimitedConn{conn}, nil
		},
	}}
}

type stallLimitedConn struct{ net.Conn }

func (c stallLimitedConn) Read(p []byte) (int, error) {
	if err := c.SetReadDeadline(time.Now().Add(downloadStallTimeout)); err != nil {
		return 0, err
	}
	return c.Conn.Read(p)
}
