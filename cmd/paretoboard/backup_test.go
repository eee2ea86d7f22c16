package main

import (
	"bytes"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"paretoboard/internal/model"
	"paretoboard/internal/postgres/postgrestest"
	"paretoboard/server"
	"paretoboard/server/servertest"
	"paretoboard/store"
	"paretoboard/store/storetest"
)

// everyExport lists the API's reads that name no one thing, as the server describes them.
func everyExport(s *servertest.Server) []string {
	var described struct{ Paths map[string]map[string]any }
	s.Get("/api/v1/openapi.json").Want(http.StatusOK).Decode(&described)
	exports := []string{"/", "/chart.svg", "/api/v1/runs/4019", "/api/v1/results.csv?scope=all"}
	for path, methods := range described.Paths {
		if methods["get"] == nil || strings.Contains(path, "{") {
			continue
		}
		path = "/api/v1" + strings.TrimPrefix(path, "/api/v1")
		switch name, _, _ := strings.Cut(strings.TrimPrefix(path, "/api/v1/"), "."); name {
		case "results": // Every format writes the same rows, so one has them all and the others a run's.
			exports = append(exports, path+"?run=4019")
		case "ranking", "history":
			exports = append(exports, path+"?interactivity=50")
		case "versus":
			exports = append(exports, path+"?workload=8k1k&model=demo-walrus-640b&a.hardware=b200&b.hardware=h200")
		case "comparison":
			exports = append(exports, path+"?from=2026-08-01")
		default:
			exports = append(exports, path)
		}
	}
	return exports
}

func TestARestoredDatabaseGivesTheSameExports(t *testing.T) {
	isolate(t)
	base, _ := url.Parse("https://results.test")
	config := server.Config{BaseURL: base, Now: func() time.Time { return time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC) }}
	serve := func(database string) *servertest.Server {
		return servertest.StartOn(t, storetest.Open(t, store.Options{URL: database}), config)
	}
	source, target := demoURL(t), postgrestest.Database(t, nil)
	original := serve(source)
	secret := original.Token(model.ScopePublish)
	original.Post("/api/v1/uploads/"+original.Upload("run=typo", twoPoints).Upload+"/withdraw", nil).Want(http.StatusOK)
	original.Post("/api/v1/aliases", map[string]string{"kind": "framework", "alias": "vlm", "key": "vllm"}).Want(http.StatusOK)

	command(t, "backup all.gz --database-url", source).want(0, "Backed up")
	command(t, "backup all.gz --database-url", target).want(exitUsage, "all.gz exists")
	command(t, "backup all.gz --force --database-url", target).want(exitFailure, "holds no Paretoboard data")
	command(t, "restore all.gz --database-url", target).want(0, "Restored")
	command(t, "restore all.gz --database-url", target).want(exitConflict, "has data already")

	restored := serve(target)
	exports := everyExport(original)
	if len(exports) < 20 {
		t.Fatalf("found only the exports %v", exports)
	}
	for _, path := range exports {
		if want := original.Get(path).Want(http.StatusOK); !bytes.Equal(restored.Get(path).Body, want.Body) {
			t.Errorf("%s differs", path)
		}
	}
	if got, want := restored.As(secret).Upload("run=next", twoPoints), original.Upload("run=next", twoPoints); got.Upload != want.Upload {
		t.Errorf("the next upload has the id %s, want %s", got.Upload, want.Upload)
	}
}

func TestThePrivatePostgresIsBackedUpRunningOrNot(t *testing.T) {
	isolate(t)
	first, second := postgrestest.Dir(t), postgrestest.Dir(t)
	command(t, "backup - --data-dir", first).want(exitFailure, "there is no database in")

	running := startServing(t, "--data-dir", first)
	commandWithInput(t, twoPoints, "upload - --server", running.url).want(0)
	backup := command(t, "backup - --data-dir", first).want(0, "2 results in 1 run").stdout

	commandWithInput(t, backup, "restore - --data-dir", second).want(0, "2 results in 1 run")
	command(t, "backup again.gz --data-dir", second).want(0, "2 results in 1 run")
	if file, err := os.Stat("again.gz"); err != nil || file.Mode().Perm() != 0o600 {
		t.Errorf("the backup is %v (%v), want one that only its owner can read", file, err)
	}
}
