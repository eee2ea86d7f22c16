package reader

import (
	"strings"
	"testing"

	"paretoboard/internal/reader/record"
)

// These print the benchmark of vllmRow and sglangRow, which are made up.
const (
	vllmArguments = "Namespace(seed=0, num_prompts=40, dataset_name='random', random_input_len=1024, random_output_len=1024, " +
		"limits={'a': 1, 'b': 2}, max_concurrency=8, model='example/Badger', served_model_name='other', request_rate=inf, ramp_up_strategy=None)\n"
	vllmStart = "Traffic request rate: inf\nMaximum request concurrency: 8\n  0%|  | 0/40\r100%|##| 40/40\n"
	vllmTable = `============ Serving Benchmark Result ============
Successful requests:                     40
Benchmark duration (s):                  51.20
Total input tokens:                      40960
Total generated tokens:                  40960
Output token throughput (tok/s):         800.00
Peak output token throughput (tok/s):    900.00
Total Token throughput (tok/s):          1600.00
-----Time per Output Token (excl. 1st token)------
Median TPOT (ms):                        10.00
P50 TPOT (ms):                           10.00
P99.9 E2EL (ms):                         11000.00
==================================================
`
	vllmLog = vllmArguments + vllmStart + vllmTable

	sglangLog = `benchmark_args=Namespace(dataset_name='random', model=None, num_prompts=41, random_input_len=1024, random_output_len=1024)
Namespace(dataset_name='random', model='example/Badger', num_prompts=41, random_input_len=1024, random_output_len=1024)

============ Serving Benchmark Result ============
Backend:                                 sglang
Traffic request rate:                    inf
Max request concurrency:                 8
Successful requests:                     40
Benchmark duration (s):                  51.20
Total input tokens:                      40960
Total generated tokens:                  40960
Total generated tokens (retokenized):    40950
Total token throughput (tok/s):          1600.10
Concurrency:                             7.90
Median E2E Latency (ms):                 10240.00
Median TPOT (ms):                        10.00
==================================================
`
	trtllmLog = `[TRT-LLM] [I] Benchmark done. Reporting results...
===========================================================
= PYTORCH BACKEND
===========================================================
Model:			example/Badger
Model Path:		None
Quantization:		NVFP4
= REQUEST DETAILS
Number of requests:             40
Number of concurrent requests:  7.9000
Average Input Length (tokens):  3072.0000
Average Output Length (tokens): 1024.0000
= WORLD + RUNTIME INFORMATION
TP Size:                2
PP Size:                2
EP Size:                None
= PERFORMANCE OVERVIEW
Total Output Throughput (tokens/sec):             800.0000
Total Token Throughput (tokens/sec):              3200.0000
Total Latency (ms):                               51200.0000
Per GPU Output Throughput (tps/gpu):              200.0000
[TPOT] P50    : 10.0000
[Latency] P99    : 11000.0000
`
)

func prefixed(prefix, log string) string {
	return prefix + strings.ReplaceAll(strings.TrimSuffix(log, "\n"), "\n", "\n"+prefix) + "\n"
}

func TestPrintedResults(t *testing.T) {
	query := setup + "tp=4"
	want := object{
		"model": "example/Badger", "workload": "1k1k", "concurrency": 8, "request_rate": nil,
		"total_tok_s_per_gpu": 400, "output_tok_s_per_gpu": 200, "tpot_median_s": 0.01, "e2e_p999_s": 11,
	}
	counted := edit(vllmTable, "Benchmark d", "Failed requests: 0\nBenchmark d")
	runReadCases(t, []readCase{
		{name: "vLLM", body: vllmLog, query: query, want: want},
		{name: "far into a log", body: strings.Repeat("INFO loading, shard 1, of 2\n", 20_000) + vllmLog, query: query, want: want},
		{name: "a rank in front", body: prefixed("[0] ", vllmLog), query: query, want: want},
		{name: "a level in front", body: prefixed("12:00:01 INFO ", vllmLog), query: query, want: want},
		{name: "colours", body: prefixed("\x1b[36m(pid=7)\x1b[0m ", edit(vllmLog, "10.00\n", "\x1b[1m10.00\x1b[0m\r\n")), query: query, want: want},
		{name: "after a line of JSON", body: "{\"level\": \"info\"}\n" + vllmLog, query: query, want: want},
		{name: "time stamps", body: prefixed("2026-06-02T14:30:00.1234567Z ", vllmLog), query: query, want: want.with("date", "2026-06-02T14:30:00Z")},
		{name: "a label with a word before it", body: edit(vllmLog, "P50", "Steady Median TPOT (ms): 3.00\nP50"), query: query, want: want},
		{name: "no last rule", body: strings.TrimRight(vllmLog, "=\n"), query: query, want: want},
		{name: "no arguments", body: vllmStart + vllmTable, query: query + "&model=example/Badger", want: want},
		{name: "all at once", body: counted, query: query + "&model=m", want: object{"concurrency": 40}},
		{
			name: "a rate with more places", query: query + "&model=m", want: object{"request_rate": 0.125, "concurrency": nil},
			body: "Traffic request rate: 0.125\n" + edit(counted, "Benchmark d", "Request rate configured (RPS): 0.12\nBenchmark d"),
		},
		{name: "uneven lengths near the arguments", body: edit(vllmLog, "input tokens:                      40960", "input tokens: 40001"), query: query, want: object{"workload": "1k1k"}},
		{
			name: "SGLang", body: sglangLog, query: query, warnings: "failed_requests",
			want: object{"model": "example/Badger", "workload": "1k1k", "concurrency": 8, "concurrency_mean": 7.9, "total_tok_s_per_gpu": 400.025, "e2e_median_s": 10.24, "requests_failed": 1},
		},
		{
			name: "SGLang, abridged", body: edit(sglangLog, "Total generated tokens (retokenized):    40950\n", "", "=41", "=40"), query: query,
			want: object{"concurrency": 8, "concurrency_mean": 7.9, "total_tok_s_per_gpu": 400.025},
		},
		{
			name: "SGLang with no cap", body: edit(sglangLog, "concurrency:                 8", "concurrency: not set", "=41", "=40", "10240.00", "51000.00"), query: query,
			want: object{"concurrency": 40},
		},
	})
	runRefusalCases(t, []refusalCase{
		{name: "no model", body: vllmStart + vllmTable, query: query, want: "model is missing"},
		{name: "an old table alone", body: vllmTable, query: query + "&model=m", want: "concurrency is missing"},
		{name: "cut in a number", body: strings.TrimRight(vllmLog, "=\n.0"), query: query, want: "cut short after P99.9 E2EL (ms)"},
		{name: "two clients at once", body: edit(vllmLog, "P50", "Median TPOT (ms): 3.00\nP50"), query: query, want: "two benchmarks is mixed"},
		{name: "two columns", body: edit(vllmLog, "800.00", "800.00 | 900.00"), query: query, want: "is not a number"},
		{name: "another tool's table", body: edit(vllmTable, "Successful", "Good"), query: query, want: "no known format"},
	})
}

func TestEachResultOfALogHasItsOwnArguments(t *testing.T) {
	second := edit(vllmLog, "Badger", "Otter", "max_concurrency=8", "max_concurrency=4", "concurrency: 8", "concurrency: 4")
	results := mustRead(t, vllmLog+"restarting\n"+second, setup+"tp=4").Upload.Results
	if len(results) != 2 || results[0].Concurrency != 8 || results[1].Concurrency != 4 || results[1].Series.Model != "example/Otter" {
		t.Errorf("got %+v", results)
	}
	if got := mustRefuse(t, vllmLog+vllmTable, setup+"tp=4").Problems[0].String(); !strings.Contains(got, "row 2") || !strings.Contains(got, "line 18") {
		t.Errorf("got %q", got)
	}
}

func TestALogBesideResultFiles(t *testing.T) {
	saved := vllmRow.with("duration", 51.2031, "median_tpot_ms", 10.004, "p50_tpot_ms", nil).String()
	other := edit(vllmLog, "51.20", "51.90")
	for _, c := range []struct {
		name, log, warnings string
		results             int
	}{
		{"a.log", vllmLog, "", 1},
		{"a.log", vllmTable, "", 1},
		{"a.log", vllmLog + other, "", 2},
		{"a.log", edit(vllmTable, "51.20", "51.90"), "log_not_stored", 1},
		{"README.md", other, "log_not_stored", 1},
	} {
		reading := mustRead(t, zipped(c.name, c.log, "b.json", saved), setup+"tp=4")
		if got := len(reading.Upload.Results); got != c.results || warningCodes(reading) != c.warnings || len(reading.Upload.Runs) != 1 || reading.Skipped > 0 {
			t.Errorf("%s with %.60q: got %d results in %d runs and %v, want %d in one", c.name, c.log, got, len(reading.Upload.Runs), reading.Warnings, c.results)
		}
	}
}

var trtllmReport = object{
	"engine":       object{"model": "example/Badger", "model_path": "None", "quantization": "FP8"},
	"world_info":   object{"tp_size": 4, "pp_size": 1, "world_size": 4},
	"request_info": object{"num_requests": 40, "avg_num_concurrent_requests": 7.9, "avg_input_length": 3072, "avg_output_length": 1024},
	"performance": object{
		"total_latency_ms": 51200.00004, "system_output_throughput_tok_s": 800, "system_total_throughput_tok_s": 3200,
		"request_latency_percentiles_ms": object{"p99": 11000, "minimum": 1},
	},
	"streaming_metrics": object{"tpot_percentiles": object{"p50": 10}}, "decoding_stats": object{"mode": "MTP"},
}

func TestTRTLLM(t *testing.T) {
	want := object{
		"model": "example/Badger", "framework": "trt", "workload": "3k1k", "gpus": 4, "concurrency": 8,
		"total_tok_s_per_gpu": 800, "output_tok_s_per_gpu": 200, "tpot_median_s": 0.01, "e2e_p99_s": 11,
	}
	const query = "hardware=b200"
	old := edit(trtllmLog, "Total Output Throughput", "Token Throughput", "Total Token Throughput (tokens/sec):              3200.0000\n", "")
	runReadCases(t, []readCase{
		{name: "a log", body: trtllmLog, query: query + "&concurrency=8", want: want.with("precision", "fp4", "layout", "TP2 PP2")},
		{name: "a report", body: trtllmReport, query: query, want: want.with("precision", "fp8", "spec", "MTP"), warnings: "concurrency_measured"},
		{name: "with its command", body: "trtllm-bench throughput --concurrency 10\n" + trtllmLog, query: query, want: object{"concurrency": 10}},
		{name: "token throughput is output", body: old, query: query + "&concurrency=8", want: want},
		{name: "all at once", body: edit(trtllmLog, "7.9000", "38.5000", "10.0000", "50.0000"), query: query, want: object{"concurrency": 40}},
		{name: "a model named later", body: trtllmLog + "Model: next\n= DECODING STATISTICS (MTP)\n", query: query + "&concurrency=8", want: want.with("spec", "MTP")},
	})
	runRefusalCases(t, []refusalCase{{name: "cut in a number", body: strings.TrimSuffix(trtllmLog, "00.0000\n"), query: query, want: "cut short"}})
	if got := len(mustRead(t, trtllmLog+edit(trtllmLog, "800.", "810."), query).Upload.Results); got != 2 {
		t.Errorf("two reports gave %d results", got)
	}
	if got := len(mustRead(t, zipped("a.log", trtllmLog, "a.json", trtllmReport.String()), query).Upload.Results); got != 1 {
		t.Errorf("a log and its report gave %d results", got)
	}
}

func FuzzLogs(f *testing.F) {
	fuzzBodies(f, setup+"gpus=4", vllmLog, prefixed("2026-06-02 14:30:00 INFO ", sglangLog), trtllmLog, zipped("a.log", vllmLog, "a.json", vllmRow.String()))
}

func TestArgumentsAreNoHeader(t *testing.T) {
	for line, want := range map[string]bool{
		"Namespace(seed=0, max_concurrency=8, percentile_metrics='ttft,tpot', request_rate=inf)": true,
		"concurrency,tok/s (TP=2),tpot_ms": false,
	} {
		var header record.Record
		for cell := range strings.SplitSeq(line, ",") {
			header.Fields = append(header.Fields, record.NewField(cell, ""))
		}
		if got := listsArguments(&header); got != want {
			t.Errorf("%s: got %v", line, got)
		}
	}
}
