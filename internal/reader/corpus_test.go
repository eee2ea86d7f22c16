package reader

import (
	"io/fs"
	"math"
	"os"
	"path"
	"strings"
	"testing"

	"paretoboard/internal/model"
	"paretoboard/internal/prerequisite"
)

// corpusCases says, for the first pattern that a file matches, what it needs and what it gives.
var corpusCases = []struct {
	pattern, query string
	// results is per file, and 0 for any number but none. The warnings are their codes.
	results           int
	warnings, refusal string
	// other marks a file that holds no results, and that is read or refused by its own format.
	other bool
}{
	{pattern: "README.md", refusal: "no known format"},
	{pattern: "plans/*changelog*", other: true},
	{pattern: "plans/*/*changelog*", other: true},
	{pattern: "plans/*/*.yaml", refusal: "is a sweep plan"},
	{pattern: "plans/*/*/*.yaml", refusal: "is a sweep plan"},
	{pattern: "inferencex-api/availability.json", refusal: "list of the days"},
	{pattern: "inferencex-api/workflow-info.json", refusal: "list of CI runs"},
	{pattern: "inferencex-api/evaluations.json", other: true},
	{pattern: "inferencex-api/reliability.json", other: true},
	{pattern: "inferencex-2025/attempt-1/agg_70b_8k1k.json", other: true},
	{pattern: "inferencex-api/benchmarks.json", results: 435, warnings: "throughput_split_unknown implausible_throughput"},
	{pattern: "inferencex-api/benchmarks-history.json", results: 1462, warnings: "implausible_throughput"},
	{pattern: "inferencex-agentic/*_tp8_conc48_*", results: 1, warnings: "failed_requests"},
	{pattern: "inferencex-*/*"},
	{pattern: "inferencex-*/*/*"},
	{pattern: "vllm/all-requests-failed.json", query: setup + "tp=8&workload=1k1k", results: 1, warnings: "failed_result"},
	{pattern: "vllm/*_1k1k_*", query: setup + "tp=8&workload=1k1k", results: 1},
	{pattern: "vllm/*_8k1k_*", query: setup + "tp=8&workload=8k1k", results: 1},
	{pattern: "vllm/*/*", query: setup + "gpus=16", results: 1},
	{pattern: "sglang/2024-*", query: setup + "gpus=4&model=llama70b", results: 7, warnings: "no_tpot"},
	{pattern: "sglang/*", query: setup, results: 1},
	{pattern: "aiperf/records-layout.json", query: setup + "gpus=1&workload=550x250", results: 1, warnings: "failed_requests"},
	{pattern: "aiperf/*", query: setup + "gpus=4", results: 1},
	{pattern: "guidellm/*", query: setup + "gpus=1", results: 1},
}

func corpusFile(t *testing.T, name string) string {
	text, err := fs.ReadFile(os.DirFS(prerequisite.Corpus(t)), name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestEveryFileOfTheCorpusReadsOrGetsItsMessage(t *testing.T) {
	err := fs.WalkDir(os.DirFS(prerequisite.Corpus(t)), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			t.Run(name, func(t *testing.T) { checkCorpusFile(t, name) })
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func checkCorpusFile(t *testing.T, name string) {
	for _, c := range corpusCases {
		if matched, _ := path.Match(c.pattern, name); !matched {
			continue
		}
		reading, err := read(t, corpusFile(t, name), c.query+"&filename="+path.Base(name))
		switch {
		case c.other:
			if err == nil && len(reading.Upload.Results) > 0 {
				t.Errorf("got %d results, want none", len(reading.Upload.Results))
			}
		case c.refusal != "":
			if err == nil || !strings.Contains(err.Error(), c.refusal) {
				t.Errorf("got %v, want %q", err, c.refusal)
			}
		case err != nil:
			t.Error(err)
		default:
			if n := len(reading.Upload.Results); n == 0 || c.results != 0 && n != c.results || warningCodes(reading) != c.warnings {
				t.Errorf("got %d results and warnings %v, want %d and %q", n, reading.Warnings, c.results, c.warnings)
			}
			checkRoundTrip(t, reading.Upload)
		}
		return
	}
	t.Error("no case covers the file")
}

func TestOnlyTheBrokenRowOfTheCorpusIsImplausible(t *testing.T) {
	for _, name := range []string{"inferencex-api/benchmarks.json", "inferencex-api/benchmarks-history.json"} {
		reading := mustRead(t, corpusFile(t, name), "")
		message := reading.Warnings[len(reading.Warnings)-1].Message
		if !strings.Contains(message, "50.53 tokens/s per GPU, but concurrency 512") || strings.Contains(message, "likewise") {
			t.Errorf("%s: got %q, want the one broken row", name, message)
		}
	}
}

// InferenceX made its rows of these raw files, so the two readers check each other.
func TestRawFilesOfTheCorpusAgreeWithInferenceX(t *testing.T) {
	for _, c := range []struct {
		raw, query, made string
		metrics          []*model.Metric
		tolerance        float64
	}{
		{"vllm/kimik2.5_1k1k_conc4.json", "tp=8&workload=1k1k", "inferencex-2026/agg_kimik2.5_1k1k_conc4.json", model.Registry, 1e-12},
		{"vllm/kimik2.5_8k1k_conc64.json", "tp=8&workload=8k1k", "inferencex-2026/agg_kimik2.5_8k1k_conc64.json", model.Registry, 1e-12},
		{
			"aiperf/kimik2.7_tp4_conc16.json", "tp=4", "inferencex-agentic/kimik2.7_tp4_conc16_kvdram-lmcache.json",
			[]*model.Metric{model.TotalThroughput, model.TPOT[model.P90], model.TTFT[model.Median], model.E2E[model.Mean], model.RequestsFailed}, 0.005,
		},
	} {
		raw := mustRead(t, corpusFile(t, c.raw), setup+c.query).Upload.Results[0]
		made := mustRead(t, corpusFile(t, c.made), "").Upload.Results[0]
		for _, metric := range c.metrics {
			got, _ := raw.Metrics.Get(metric)
			if want, ok := made.Metrics.Get(metric); ok && math.Abs(got-want) > c.tolerance*want {
				t.Errorf("%s: %s is %v, want %v", c.raw, metric.Name, got, want)
			}
		}
	}
}
