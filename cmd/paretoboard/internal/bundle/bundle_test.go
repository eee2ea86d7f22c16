package bundle

import (
	"archive/zip"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

var roomy = Limits{Files: 100, Bytes: 1 << 20}

// inTree moves the test to a folder with these files, each of which holds its own name.
func inTree(t *testing.T, names ...string) {
	t.Helper()
	tree := fstest.MapFS{}
	for _, name := range names {
		tree[name] = &fstest.MapFile{Data: []byte(name)}
	}
	t.Chdir(t.TempDir())
	if err := os.CopyFS(".", tree); err != nil {
		t.Fatal(err)
	}
}

func pack(t *testing.T, paths ...string) *Bundle {
	t.Helper()
	b, err := Pack(t.Context(), paths, strings.NewReader("piped"), roomy)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.Close)
	return b
}

func readAll(t *testing.T, r io.Reader, err error) string {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestOneFileIsGzipped(t *testing.T) {
	inTree(t, "out/agg_8k1k.json")
	for path, want := range map[string][2]string{"./out/agg_8k1k.json": {"out/agg_8k1k.json", "out/agg_8k1k.json"}, Stdin: {"stdin", "piped"}} {
		b := pack(t, path, path)
		plain, err := gzip.NewReader(b.Body)
		if got := [2]string{b.Name, readAll(t, plain, err)}; got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}

func TestManyFilesKeepTheirPaths(t *testing.T) {
	inTree(t, "out/a/r.json", "out/b/r.json", "out/.env", "out/.git/config", "far/r.json", ".named.json")
	for link, target := range map[string]string{"out/linked": "../far", "out/loop": ".", "out/latest.json": "a/r.json"} {
		if err := os.Symlink(target, link); err != nil {
			t.Fatal(err)
		}
	}
	b := pack(t, "out/", "out/a/r.json", ".named.json", Stdin)
	archive, err := zip.NewReader(b.Body, b.Body.Size())
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, member := range archive.File {
		r, err := member.Open()
		got[member.Name] += readAll(t, r, err)
	}
	want := map[string]string{
		"out/a/r.json": "out/a/r.json", "out/b/r.json": "out/b/r.json", "out/linked/r.json": "far/r.json", ".named.json": ".named.json", "stdin": "piped",
	}
	if diff := cmp.Diff(want, got) + cmp.Diff([]string{"out/.env", "out/.git"}, b.Hidden); diff != "" {
		t.Error(diff)
	}
}

func TestAZipIsNamedByWhatItsFilesShare(t *testing.T) {
	for files, want := range map[string]string{
		"out/a/r.json":               "1 file in out/a",
		"out/a/r.json out/ab/r.json": "2 files in out",
		"8k1k/r.json -":              "2 files",
		"/8k1k/r.json /1k1k/r.json":  "2 files",
		"../out/r.json r.json":       "2 files",
	} {
		if got := describe(strings.Fields(files)); got != want {
			t.Errorf("%s: got %q, want %q", files, got, want)
		}
	}
}

func TestWhatCannotBePackedLeavesNothingBehind(t *testing.T) {
	inTree(t, "out/a.json", "out/b.json", "bare/.keep")
	spool := t.TempDir()
	t.Setenv("TMPDIR", spool)
	for _, test := range []struct {
		paths  []string
		limits Limits
		want   string
	}{
		{[]string{"out", "typo.json"}, roomy, "can't read typo.json"},
		{[]string{"bare"}, roomy, "no files in bare"},
		{[]string{"out"}, Limits{Files: 1, Bytes: 100}, "more than 1 files"},
		{[]string{"out"}, Limits{Files: 2, Bytes: 19}, "with out/b.json the files pass"},
	} {
		if _, err := Pack(t.Context(), test.paths, nil, test.limits); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%v: got %v, want %q", test.paths, err, test.want)
		}
	}
	b, err := Pack(t.Context(), []string{"out"}, nil, Limits{Files: 2, Bytes: 20})
	if err != nil {
		t.Fatalf("at the limits: %v", err)
	}
	b.Close()
	if left, _ := filepath.Glob(filepath.Join(spool, "*")); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestWaitingForInputCanBeInterrupted(t *testing.T) {
	silent, feed := io.Pipe()
	defer feed.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Pack(ctx, []string{Stdin}, silent, roomy); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
