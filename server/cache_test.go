package server_test

import (
	"compress/gzip"
	"io"
	"net/http"
	"strings"
	"testing"

	"paretoboard/server"
	"paretoboard/server/servertest"
	"paretoboard/store"
	"paretoboard/store/storetest"
)

func TestAWriteIsVisibleToTheNextReadOnEveryServer(t *testing.T) {
	t.Parallel()
	options := store.Options{URL: storetest.URL(t)}
	writer := servertest.StartOn(t, storetest.Open(t, options), server.Config{})
	reader := servertest.StartOn(t, storetest.Open(t, options), server.Config{})
	for _, run := range []string{"1", "2", "3"} {
		writer.Upload("date=2026-01-01&run="+run, smallSweep)
		for range 2 { // the second comes from the cache
			reader.Get("/api/v1/frontiers").Want(http.StatusOK, `"run":"`+run+`"`)
		}
	}
	writer.Post("/api/v1/deprecations", `{"model": "dsr1", "date": "2026-02-01"}`).Want(http.StatusOK)
	reader.Get("/api/v1/frontiers").Want(http.StatusOK, `"deprecated_on":"2026-02-01"`)
}

func TestRepliesAreCompressedAndCarryETags(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	for i, path := range []string{"/", "/api/v1/frontiers", "/api/v1/results", "/api/v1/results.csv"} {
		s.Upload("date=2026-01-01&run=1"+strings.Repeat("0", 2*i), smallSweep)
		plain := s.With("Accept-Encoding", "gzip;q=0").Get(path).Want(http.StatusOK)
		compressed := s.With("Accept-Encoding", "gzip").Get(path).Want(http.StatusOK)
		unzipper, err := gzip.NewReader(strings.NewReader(string(compressed.Body)))
		if err != nil {
			t.Fatalf("%s is not compressed: %v", path, err)
		}
		if body, err := io.ReadAll(unzipper); err != nil || string(body) != string(plain.Body) {
			t.Errorf("%s differs when it is compressed (%v)", path, err)
		}

		holder := s.With("If-None-Match", compressed.Header.Get("ETag"))
		holder.Get(path).Want(http.StatusNotModified)
		s.Upload("date=2026-01-01&run=1"+strings.Repeat("0", 2*i+1), smallSweep)
		holder.Get(path).Want(http.StatusOK)
	}
}

func TestOtherOriginsMayReadButNotWrite(t *testing.T) {
	t.Parallel()
	other := servertest.Start(t, server.Config{}).As("").With("Origin", "https://example.com")
	if allowed := other.Get("/api/v1/frontiers").Want(http.StatusOK).Header.Get("Access-Control-Allow-Origin"); allowed != "*" {
		t.Errorf("the allowed origin is %q", allowed)
	}
	preflight := other.With("Access-Control-Request-Method", "POST").Do(http.MethodOptions, "/api/v1/results", nil).Want(http.StatusNoContent)
	if methods := preflight.Header.Get("Access-Control-Allow-Methods"); methods != "GET,HEAD" {
		t.Errorf("the allowed methods are %q", methods)
	}
}
