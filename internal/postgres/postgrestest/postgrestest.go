// Package postgrestest gives each test a database of its own in a real Postgres.
//
// A test binary has one cluster, started when a test first asks for a database:
//
//	func TestMain(m *testing.M) { postgrestest.Main(m) }
//
//	func TestUpload(t *testing.T) {
//		t.Parallel()
//		url := postgrestest.Database(t, migrate)
//		...
//	}
//
// PARETOBOARD_POSTGRES_BIN names the directory of the Postgres to test with.
package postgrestest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/postgres"
)

var (
	inMain    bool
	databases atomic.Int64 // how many have been named

	mu        sync.Mutex // guards the rest
	dataDir   string
	cluster   *postgres.Cluster
	templates = map[uintptr]string{} // names, by the code of the function that filled them
)

// Main runs the tests, then any cleanups, removes the cluster and exits. Call it from TestMain.
func Main(m *testing.M, cleanups ...func()) {
	inMain = true
	code := m.Run()
	for _, cleanup := range cleanups {
		cleanup()
	}
	if err := removeCluster(); err != nil {
		fmt.Fprintln(os.Stderr, "postgrestest:", err)
		code = 1
	}
	os.Exit(code)
}

// Database returns the URL of a new database, which is dropped when the test
// ends. It is safe in parallel tests.
//
// The database is a copy of a template that prepare filled, or empty if
// prepare is nil. Each function runs once in a process, and must close its
// connections before it returns. Closures made by one function literal count
// as one function.
func Database(t testing.TB, prepare func(ctx context.Context, url string) error) string {
	t.Helper()
	if !inMain {
		t.Fatal("postgrestest: call postgrestest.Main from this package's TestMain")
	}
	ctx := context.WithoutCancel(t.Context()) // cleanups need it too
	template, err := templateFor(ctx, prepare)
	if err != nil {
		t.Fatalf("postgrestest: %v", err)
	}
	name, err := createDatabase(ctx, template)
	if err != nil {
		t.Fatalf("postgrestest: %v", err)
	}
	t.Cleanup(func() {
		if err := execute(ctx, "DROP DATABASE "+name+" WITH (FORCE)"); err != nil {
			t.Errorf("postgrestest: %v", err)
		}
	})
	return urlOf(name)
}

// urlOf gives a database's URL, with time enough to connect on a machine that is busy with other tests.
func urlOf(database string) string { return cluster.URL(database) + "&connect_timeout=60" }

// Dir returns a new directory for a Postgres of the test's own, which is removed when the test ends.
func Dir(t testing.TB) string {
	t.Helper()
	dir, err := makeDir()
	if err != nil {
		t.Fatalf("postgrestest: %v", err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// makeDir avoids TMPDIR and the test's own directory, which under root may be closed to the user that Postgres runs as.
func makeDir() (string, error) { return os.MkdirTemp("/tmp", "paretoboard-test-") }

const emptyTemplate = "template0"

// templateFor returns the name of the database that prepare filled, starting
// the cluster if need be.
func templateFor(ctx context.Context, prepare func(context.Context, string) error) (string, error) {
	mu.Lock()
	defer mu.Unlock()
	if cluster == nil {
		if err := startCluster(ctx); err != nil {
			return "", err
		}
	}
	if prepare == nil {
		return emptyTemplate, nil
	}
	key := reflect.ValueOf(prepare).Pointer()
	if name, ok := templates[key]; ok {
		return name, nil
	}
	name, err := createDatabase(ctx, emptyTemplate)
	if err != nil {
		return "", err
	}
	if err := prepare(ctx, urlOf(name)); err != nil {
		return "", fmt.Errorf("prepare the template: %w", err)
	}
	templates[key] = name
	return name, nil
}

func startCluster(ctx context.Context) error {
	dir, err := makeDir()
	if err != nil {
		return err
	}
	started, err := postgres.Start(ctx, postgres.Options{DataDir: dir, BinDir: os.Getenv("PARETOBOARD_POSTGRES_BIN"), Disposable: true})
	if err != nil {
		return errors.Join(err, os.RemoveAll(dir))
	}
	cluster, dataDir = started, dir
	return nil
}

func removeCluster() error {
	mu.Lock()
	defer mu.Unlock()
	if cluster == nil {
		return nil
	}
	return errors.Join(cluster.Stop(), os.RemoveAll(dataDir))
}

func createDatabase(ctx context.Context, template string) (string, error) {
	name := fmt.Sprintf("test_%d", databases.Add(1))
	return name, execute(ctx, "CREATE DATABASE "+name+" TEMPLATE "+template)
}

func execute(ctx context.Context, statement string) error {
	conn, err := pgx.Connect(ctx, cluster.URL("postgres"))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, statement); err != nil {
		return fmt.Errorf("%s: %w", statement, err)
	}
	return nil
}
