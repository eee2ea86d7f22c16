package server_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"

	"paretoboard/internal/demo"
	"paretoboard/internal/model"
	"paretoboard/server"
	"paretoboard/store"
	"paretoboard/store/storetest"
)

// BenchmarkRoutes is for profiling. The published figures come from cmd/benchmark.
func BenchmarkRoutes(b *testing.B) {
	const (
		token, view = "benchmark-token-0123456789", "model=demo-bulk-60b&workload=1k1k"
		runs        = 116 // as many as a model has among a million results
		uploadSize  = 2000
	)
	st := storetest.Open(b, store.Options{URL: storetest.URL(b)})
	for upload := range demo.Bulk(8 * runs * demo.BulkRunSize) {
		if upload.Results[0].Series.Model != "demo-bulk-60b" {
			continue
		}
		if _, err := st.Upload(b.Context(), storetest.Admin, upload, false); err != nil {
			b.Fatal(err)
		}
	}
	handler := server.New(st, server.Config{AdminToken: token, Logger: slog.New(slog.DiscardHandler)})
	requests := 0
	repeat := func(method, path string, body []byte) func(*testing.B) {
		return func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				requests++
				request, reply := httptest.NewRequestWithContext(b.Context(), method, fmt.Sprint(path, requests), bytes.NewReader(body)), httptest.NewRecorder()
				request.Header = http.Header{"Authorization": {"Bearer " + token}, "Accept-Encoding": {"gzip"}}
				if handler.ServeHTTP(reply, request); reply.Code != http.StatusOK {
					b.Fatalf("%s: %d %s", path, reply.Code, reply.Body)
				}
			}
		}
	}
	b.Run("chart", repeat(http.MethodGet, "/?"+view+"&unrepeated=", nil))
	b.Run("history", repeat(http.MethodGet, "/history?"+view+"&interactivity=50&unrepeated=", nil))

	var results []*model.Result
	for upload := range demo.Bulk(uploadSize) {
		results = append(results, upload.Results...)
	}
	var file bytes.Buffer
	if err := demo.WriteCIRows(&file, results); err != nil {
		b.Fatal(err)
	}
	b.Run("upload", repeat(http.MethodPost, "/api/v1/results?date=2026-12-20&run=", file.Bytes()))
}
