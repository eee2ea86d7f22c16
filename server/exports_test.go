package server_test

import (
	"bytes"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"

	"paretoboard/internal/model"
	"paretoboard/server"
	"paretoboard/server/servertest"
)

// awkwardResults has what a spreadsheet would mangle: a long id with a leading zero, microseconds, 17 digits, a variant
// that looks like a number, and texts that look like formulas or like defused ones.
const awkwardResults = `[
{"run": "012345678901234567890", "date": "2026-06-02T14:30:00.123458Z", "note": "=HYPERLINK(\"x\")\n<b>&_x000A_", "branch": "'=main",
 "model": "egret", "workload": "8k1k", "hardware": "b200", "framework": "vllm", "precision": "fp8", "variant": "1.10", "tp": 4,
 "concurrency": 4, "total_tok_s_per_gpu": 1234.5678901234567, "tpot_median_s": 0.010000000000000002, "flags": "--max-num-seqs 8",
 "cache_hits": 1e-9},
{"run": "7", "date": "2026-06-03", "status": "candidate", "model": "egret", "workload": "8k1k", "hardware": "h200", "framework": "vllm",
 "precision": "fp8", "tp": 8, "request_rate": 0.30000000000000004, "total_tok_s_per_gpu": 100, "tpot_median_s": 0.02}
]`

// storedResults is every field of every result, but for the ids that a server gives.
func storedResults(s *servertest.Server) []string {
	var rows []string
	for line := range strings.Lines(string(s.Get("/api/v1/results.jsonl?scope=all").Want(http.StatusOK).Body)) {
		_, afterIDs, _ := strings.Cut(line, `"run":`)
		rows = append(rows, afterIDs)
	}
	slices.Sort(rows)
	return rows
}

func TestXLSXUploadsAgainWithIdenticalResults(t *testing.T) {
	t.Parallel()
	first, second := startWithGPUSweeps(t, server.Config{}), servertest.Start(t, server.Config{})
	first.Upload("", awkwardResults)
	workbook := first.Get("/api/v1/results.xlsx?scope=all").Want(http.StatusOK).Body

	if receipt := second.Upload("", workbook); receipt.Added != 10 {
		t.Errorf("an empty server added %d results, want 10", receipt.Added)
	}
	if diff := cmp.Diff(storedResults(first), storedResults(second)); diff != "" {
		t.Errorf("the results (-exported +uploaded):\n%s", diff)
	}
	if receipt := first.Upload("", workbook); receipt.Added != 0 || receipt.Unchanged != 10 {
		t.Errorf("its own server added %d and had %d, want 0 and 10", receipt.Added, receipt.Unchanged)
	}
}

func TestParquetExport(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{Synthetic: true})
	s.Upload("", awkwardResults)
	reply := s.Get("/api/v1/results.parquet").Want(http.StatusOK)
	if name := reply.Header.Get("Content-Disposition"); !strings.Contains(name, "synthetic-results.parquet") {
		t.Errorf("the file is %s", name)
	}

	type row struct {
		Run        string   `parquet:"run,optional"`
		Branch     string   `parquet:"branch,optional"`
		Throughput float64  `parquet:"total_tok_s_per_gpu,optional"`
		TTFT       *float64 `parquet:"ttft_p99_s,optional"`
		Extra      float64  `parquet:"cache_hits,optional"`
		Synthetic  bool     `parquet:"synthetic,optional"`
	}
	got, err := parquet.Read[row](bytes.NewReader(reply.Body), int64(len(reply.Body)))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]row{{"012345678901234567890", "'=main", 1234.5678901234567, nil, 1e-9, true}}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestACandidateAddsNoColumnToAnExportOfTheCharts(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Upload("run=main&date=2026-01-01", runSweep(1, nil))
	s.As(s.Token(model.ScopeCandidate)).Upload("run=pr&date=2026-01-02", runSweep(1, map[string]any{"cache_hits": 7}))
	wantColumn := func(query string, want bool) {
		t.Helper()
		if _, got := s.Get("/api/v1/results.csv?" + query).Want(http.StatusOK).CSV()[0]["cache_hits"]; got != want {
			t.Errorf("results.csv?%s has the column: %t, want %t", query, got, want)
		}
	}
	wantColumn("", false)
	wantColumn("run=pr", true)
	wantColumn("scope=all", true)
	changeRun(s, "pr", "publish", nil)
	wantCells(t, s, "/api/v1/results.csv", "cache_hits", "7", "7", "7", "7")
}
