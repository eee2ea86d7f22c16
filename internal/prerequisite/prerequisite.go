// Package prerequisite finds what some tests need from outside the repository.
//
// A test that lacks one is skipped, with the reason, so that go test passes on
// a bare machine. CI sets PARETOBOARD_REQUIRE_ALL=1, under which it fails
// instead, so that nothing goes untested in silence.
package prerequisite

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Corpus returns the directory of real result files that PARETOBOARD_CORPUS names.
func Corpus(t testing.TB) string {
	t.Helper()
	return File(t, "PARETOBOARD_CORPUS")
}

// File returns the path of the file or directory that an environment variable
// names. A path that leads nowhere is a mistake, and always fails the test.
func File(t testing.TB, variable string) string {
	t.Helper()
	path := os.Getenv(variable)
	if path == "" {
		missing(t, variable+" is not set")
	} else if _, err := os.Stat(path); err != nil {
		t.Fatalf("%s must be the absolute path of something that exists: %v", variable, err)
	}
	return path
}

// Program returns the path of the first of the named programs that is installed.
func Program(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		// Debian keeps daemons in /usr/sbin, which only root has on the PATH.
		for _, candidate := range []string{name, "/usr/sbin/" + name} {
			if path, err := exec.LookPath(candidate); err == nil {
				return path
			}
		}
	}
	missing(t, strings.Join(names, " or ")+" is not installed")
	return ""
}

// Unshare returns the path of unshare, where it can give a program mounts of its own. That takes root.
func Unshare(t testing.TB) string {
	t.Helper()
	path := Program(t, "unshare")
	if err := exec.CommandContext(t.Context(), path, "--mount", "true").Run(); err != nil {
		missing(t, "this user may not make a mount namespace")
	}
	return path
}

func missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("PARETOBOARD_REQUIRE_ALL") == "1" {
		t.Fatalf("%s, and PARETOBOARD_REQUIRE_ALL forbids skipping", reason)
	}
	t.Skip(reason)
}
