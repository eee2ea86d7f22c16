package postgres

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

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
		// The provider makes its directories private, and Postgres runs as another user.
		for dir := build.Dir; strings.HasPrefix(dir, f.cacheDir); dir = filepath.Dir(dir) {
			if err := letOthersEnter(dir); err != nil {
				return "", err
			}
		}
	}
	return checkBinDir(ctx, as, filepath.Join(build.Dir, "bin"), major)
}
