// Package architecture holds the test that keeps imports running one way.
package architecture

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "paretoboard/"

// layers lists the project's packages from the top down. A package may import
// its own layer and those below. Here and in the other tables, a name covers
// the packages under it.
var layers = [][]string{
	{"cmd"},
	{"server"},
	{"web"},
	{"internal/report"},
	{"store"},
	{"internal/reader", "internal/export", "internal/demo", "internal/present", "internal/webhook"},
	{"internal/ingest"},
	{"internal/analysis", "internal/coverage", "internal/quality"},
	{"internal/plan", "internal/tuning", "internal/trend"},
	{"internal/judge"},
	{"internal/curve", "internal/catalog", "internal/recipe", "internal/number"},
	leaves,
}

// leaves import nothing of the project's.
var leaves = []string{
	"internal/frontier", "internal/model", "internal/spreadsheet", "migrations", "internal/postgres", "internal/prerequisite",
	"internal/markdown", "internal/parallel", "internal/charset",
}

// importers names the only packages that may import each of these. Those with
// none are for tests.
var importers = map[string][]string{
	"github.com/labstack/echo":                {"server"},
	"github.com/jackc/pgx":                    {"store", "migrations", "internal/postgres", "cmd/benchmark"},
	"github.com/pressly/goose":                {"store", "migrations", "internal/postgres"},
	module + "store":                          {"cmd", "server", "internal/report", "store"},
	module + "web":                            {"cmd", "server", "web"},
	module + "migrations":                     {"store"},
	module + "internal/postgres":              {"cmd", "internal/postgres"},
	module + "internal/postgres/postgrestest": nil,
	module + "internal/prerequisite":          nil,
}

// within reports whether pkg is one of the roots or lies under one.
func within(pkg string, roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return strings.HasPrefix(pkg+"/", root+"/") })
}

// layerOf returns an index into layers, or -1.
func layerOf(pkg string) int {
	return slices.IndexFunc(layers, func(layer []string) bool { return within(pkg, layer...) })
}

// objection returns why the package in dir must not import a path, or "" if it may.
func objection(dir, imported string) string {
	// Packages such as postgrestest exist to serve tests, and have their freedom.
	if strings.HasSuffix(dir, "test") {
		return ""
	}
	if layerOf(dir) < 0 {
		return "its package is in no layer: add it to layers"
	}
	for guarded, allowed := range importers {
		if within(imported, guarded) && !within(dir, allowed...) {
			return "that is only for " + strings.Join(append(slices.Clone(allowed), "tests"), ", ")
		}
	}
	target, ours := strings.CutPrefix(imported, module)
	switch {
	case !ours:
		return ""
	case within(dir, leaves...):
		return "it must import nothing of the project's"
	case layerOf(target) < layerOf(dir):
		return "that is in a higher layer, or in none"
	}
	return ""
}

// The test reads the source rather than asking the go command, so that it sees
// the files of every platform. Tests may import what they like.
func TestImportsRunOneWay(t *testing.T) {
	tree := os.DirFS("../..")
	files := 0
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		files++
		for _, imported := range importsOf(t, tree, name) {
			if why := objection(path.Dir(name), imported); why != "" {
				t.Errorf("%s imports %s, but %s", name, imported, why)
				break
			}
		}
		return nil
	})
	if err != nil || files == 0 {
		t.Fatalf("read %d files: %v", files, err)
	}
}

func importsOf(t *testing.T, tree fs.FS, name string) []string {
	t.Helper()
	source, err := fs.ReadFile(tree, name)
	if err != nil {
		t.Fatal(err)
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
	if err != nil {
		t.Fatal(err)
	}
	var paths []string
	for _, spec := range file.Imports {
		imported, err := strconv.Unquote(spec.Path.Value)
		if err != nil {
			t.Fatal(err)
		}
		paths = append(paths, imported)
	}
	return paths
}

func TestTheRules(t *testing.T) {
	for _, test := range []struct {
		dir, imported string
		allowed       bool
	}{
		{"cmd/paretoboard", module + "server", true},
		{"server/api", "github.com/labstack/echo/v4", true},
		{"store", module + "migrations", true},
		{"internal/reader/vllm", module + "internal/reader", true},
		{"web", module + "internal/report", true},
		{"internal/report", module + "store", true},
		{"internal/report", module + "web", false},
		{"store", module + "internal/report", false},
		{"internal/analysis", module + "internal/present", false},
		{"web/chart", module + "store", false},
		{"web", "github.com/labstack/echo/v4", false},
		{"server", "github.com/jackc/pgx/v5/pgconn", false},
		{"server", module + "internal/prerequisite", false},
		{"cmd/paretoboard", module + "internal/postgres/postgrestest", false},
		{"internal/curve", module + "internal/analysis", false},
		{"internal/frontier", module + "internal/model", false},
		{"internal/unheard", "fmt", false},
	} {
		if why := objection(test.dir, test.imported); (why == "") != test.allowed {
			t.Errorf("%s importing %s: objection %q, want allowed = %t", test.dir, test.imported, why, test.allowed)
		}
	}
}
