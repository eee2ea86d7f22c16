package reader

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Each of these is made up: 40 requests of 3,072 tokens in and 1,024 out, 8 at a time, at 800 output tokens/s.
var (
	genAIPerfSettings = object{
		"model": []string{"example/Badger"}, "streaming": true, "concurrency": 8, "prompt_source": "synthetic",
		"synthetic_input_tokens_mean": 3072, "output_tokens_mean": 1024,
	}
	genAIPerfRow = object{
		"request_latency": block("ms", 10730), "time_to_first_token": block("ms", 500), "inter_token_latency": block("ns", 1e7),
		"output_token_throughput": block("tokens/sec", 800), "input_sequence_length": block("tokens", 3072), "output_sequence_length": block("tokens", 1024),
		"input_config": genAIPerfSettings,
	}
	inferencePerfRow = object{
		"load_summary": object{"count": 40, "requested_rate": 0.8}, "failures": object{"count": 0},
		"successes": inferencePerfSuccesses(0.01),
	}
	llmPerfRow = object{
		"version": "2023-08-31", "model": "example/Badger", "mean_input_tokens": 3072, "mean_output_tokens": 1024, "num_concurrent_requests": 8,
		"results_inter_token_latency_s_quantiles_p50": 0.0105, "results_ttft_s_mean": 1.5, "results_ttft_s_quantiles_p50": 0.5,
		"results_end_to_end_latency_s_mean": 11.73, "results_end_to_end_latency_s_quantiles_p50": 10.73,
		"results_number_input_tokens_mean": 3072, "results_number_output_tokens_mean": 1024, "results_number_output_tokens_quantiles_p50": 1024,
		"results_mean_output_throughput_token_per_s": 800, "results_num_completed_requests": 40, "results_num_completed_requests_per_min": 48, "timestamp": 1780410600,
	}
	commonFields = object{"workload": "3k1k", "total_tok_s_per_gpu": 800, "output_tok_s_per_gpu": 200, "tpot_median_s": 0.01, "ttft_median_s": 0.5}
)

func inferencePerfSuccesses(tpot float64) object {
	stats := func(seconds float64) object { return object{"mean": seconds, "median": seconds, "p99.9": 2 * seconds} }
	return object{
		"count":      40,
		"latency":    object{"request_latency": stats(10.73), "time_to_first_token": stats(0.5), "time_per_output_token": stats(tpot), "inter_token_latency": stats(tpot)},
		"throughput": object{"input_tokens_per_sec": 2400, "output_tokens_per_sec": 800, "total_tokens_per_sec": 3200, "requests_per_sec": 0.78125},
	}
}

func TestGenAIPerf(t *testing.T) {
	query, want := setup+"tp=4", commonFields.with("model", "example/Badger", "concurrency", 8)
	set := func(pairs ...any) object { return genAIPerfRow.with("input_config", genAIPerfSettings.with(pairs...)) }
	runReadCases(t, []readCase{
		{name: "flat settings", body: genAIPerfRow, query: query, want: want},
		{
			name: "nested settings", query: query, want: want,
			body: genAIPerfRow.with("input_config", object{
				"model_names": []string{"example/Badger"}, "endpoint": object{"streaming": true}, "perf_analyzer": object{"stimulus": object{"concurrency": 8}},
				"input": object{"synthetic_tokens": object{"mean": 2048}, "output_tokens": object{"mean": 1024}, "prefix_prompt": object{"num": 2, "length": 1024}},
			}),
		},
		{name: "no streaming", body: set("streaming", false), query: query, want: object{"ttft_median_s": nil, "tpot_median_s": nil, "e2e_median_s": 10.73}, warnings: "no_tpot"},
		{name: "no output length", body: set("output_tokens_mean", -1), query: query + "&workload=chat", want: object{"workload": "chat"}},
		{name: "prompts from a file", body: set("prompt_source", "file", "synthetic_input_tokens_mean", 550), query: query, want: want},
	})
}

func TestInferencePerf(t *testing.T) {
	query := setup + "tp=4&model=m"
	runReadCases(t, []readCase{
		{name: "a stage", body: inferencePerfRow, query: query, want: commonFields.with("request_rate", 0.8, "itl_median_s", 0.01, "duration_s", 51.2)},
		{
			name: "two chunks a token", body: inferencePerfRow.with("successes", inferencePerfSuccesses(0.005)), query: query, warnings: "tpot_corrected",
			want: object{"tpot_median_s": 0.01, "tpot_p999_s": 0.02, "itl_median_s": nil},
		},
		{
			name: "fewer chunks than tokens", body: inferencePerfRow.with("successes", inferencePerfSuccesses(0.02)), query: query,
			want: object{"tpot_median_s": 0.02}, warnings: "tpot_contradicted",
		},
		{
			name: "a concurrent stage", body: inferencePerfRow.with("load_summary", object{"count": 40, "requested_rate": 40, "concurrency": 8}), query: query,
			want: object{"concurrency": 8, "request_rate": nil},
		},
	})
	summary := inferencePerfRow.with("load_summary", object{"count": 40})
	runRefusalCases(t, []refusalCase{{name: "the summary", body: summary, query: query, want: "upload the stage_N"}})
	if reading := mustRead(t, zipped("stage_0.json", inferencePerfRow.String(), "summary.json", summary.String()), query); len(reading.Upload.Results) != 1 {
		t.Errorf("a stage and its summary gave %d results", len(reading.Upload.Results))
	}
}

func TestLLMPerf(t *testing.T) {
	runReadCases(t, []readCase{{
		name: "a summary", body: llmPerfRow.with("tp", "4"), query: setup, warnings: "tpot_estimated",
		want: commonFields.with("model", "example/Badger", "concurrency", 8, "tpot_mean_s", 0.01, "duration_s", 50, "date", "2026-06-02T14:30:00Z"),
	}})
}

const llmdReport = `version: '0.2'
run: {time: {start: 2026-06-02T14:30:00Z}}
results:
  request_performance:
    aggregate:
      requests: {total: 40, failures: 0, input_length: {mean: 3072}, output_length: {mean: 1024}}
      throughput:
        output_token_rate: {units: tokens/s, mean: 800}
        total_token_rate: {units: tokens/s, mean: 3200}
      latency:
        time_to_first_token: {units: s, p50: 0.5}
        time_per_output_token: {units: ms/token, p50: 10, p99p9: 20}
        inter_token_latency: {units: ms/token, p50: 9}
scenario:
  load:
    standardized: {tool: vllm-benchmark, rate_qps: .inf, concurrency: 8, input_seq_len: {value: 3072}, output_seq_len: {value: 1024}}
  stack:
  - standardized: {kind: generic, tool: router}
  - standardized: &engine
      kind: inference_engine
      tool: vllm
      tool_version: registry.example/server:1.10
      role: decode
      replicas: 2
      model: {name: example/Badger}
      accelerator: {model: NVIDIA-H200, count: 2, parallelism: {tp: 2, dp: 1, workers: 1}}
    native:
      args: {--block-size: 64, --enforce-eager: null}
      envars: {A: "1", HF_TOKEN: abcdefgh12345678, POD_IP: {fieldRef: {fieldPath: status.podIP}}}
`

const llmdPrefill = `  - standardized:
      {kind: inference_engine, role: prefill, replicas: 1, accelerator: {model: NVIDIA-H200, count: 2, parallelism: {tp: 1, dp: 4, workers: 2}}}
    native: {args: {--block-size: 128, --enforce-eager: null}}
`

const llmdOldReport = `version: '0.1'
metrics:
  requests: {total: 40, input_length: {mean: 3072}, output_length: {mean: 1024}}
  latency:
    time_to_first_token: {units: ms, p50: 500}
    time_per_output_token: {units: s/token, p50: 0.01}
  throughput:
    output_tokens_per_sec: 800
scenario:
  model: {name: example/Badger, quantization: fp8}
  host:
    type: [prefill, decode]
    accelerator: [&gpu {model: H200, count: 2, parallelism: {tp: 2}}, *gpu]
  platform: {engine: [{name: vllm}, {name: vllm}]}
  load: {name: inference-perf, metadata: {stage: 1}, args: {load: {stages: [{rate: 0.4}, {rate: 0.8}]}}}
`

func TestLLMD(t *testing.T) {
	const query = "precision=fp8"
	runReadCases(t, []readCase{
		{
			name: "replicas", body: llmdReport, query: query,
			want: commonFields.with("model", "example/Badger", "hardware", "NVIDIA-H200", "framework", "vllm", "layout", "TP2 DP2", "disagg", false,
				"concurrency", 8, "request_rate", nil, "tpot_p999_s", 0.02, "date", "2026-06-02T14:30:00Z", "image", "registry.example/server:1.10",
				"flags", "--block-size 64 --enforce-eager", "env", "A=1 HF_TOKEN=REDACTED"),
		},
		{
			name: "pools", body: llmdReport + llmdPrefill, query: query,
			want: object{"layout": "1P×TP1 DP4 + 2D×TP2", "total_tok_s_per_gpu": 400, "flags": "--block-size 64 --enforce-eager --prefill.block-size 128"},
		},
		{name: "from GuideLLM", body: edit(llmdReport, "vllm-benchmark", "guidellm"), query: query, want: object{"tpot_median_s": 0.009, "tpot_p999_s": nil}},
		{name: "an unknown stack", body: edit(llmdReport, "NVIDIA-H200", "''"), query: setup + "tp=8", want: object{"layout": "TP8"}},
		{name: "version 0.1", body: llmdOldReport, want: commonFields.with("layout", "1P×TP2 + 1D×TP2", "request_rate", 0.8, "precision", "fp8")},
		{
			name: "a model that only the client names", want: object{"model": "example/Heron", "checkpoint": "example/Heron"},
			body: edit(llmdOldReport, "example/Badger", "unknown", "args: {", "args: {server: {model_name: example/Heron}, "),
		},
		{name: "a model that both name", body: edit(llmdOldReport, "args: {", "args: {server: {model_name: served}, "), want: object{"model": "example/Badger"}},
	})
	runRefusalCases(t, []refusalCase{
		{name: "a model that nothing names", body: edit(llmdOldReport, "example/Badger", "unknown"), want: "model is missing"},
		{name: "one of several clients", body: edit(llmdReport, "concurrency: 8", "concurrency: 8, parallelism: 2"), query: query, want: "one client's share"},
		{name: "an unknown unit", body: edit(llmdReport, "units: s,", "units: min,"), query: query, want: "no unit of time"},
		{name: "broken", body: llmdReport + "\t- a\n", query: query, want: "is not valid YAML"},
		{name: "an alias of itself", body: llmdReport + "a: &a [*a]\n", query: query, want: "nested over the limit"},
	})
}

// guideLLMYAMLReport has the keys in Python's order, with the settings last.
func guideLLMYAMLReport(requests int) string {
	return `benchmarks:
- config:
    backend: {model: example/Badger}
    strategy: {streams: 8, type_: concurrent}
  metrics:
    inter_token_latency_ms:
      successful:
        median: 10.0
    output_token_count: {successful: {mean: 1024}}
    output_tokens_per_second: {successful: {mean: 8.0e+2}, total: {mean: 800}}
    prompt_token_count: {successful: {mean: 3070.5}}
    request_totals: {errored: 0, successful: 40}
  requests:
    successful:
` + strings.Repeat("    - output: 'a\n\n        "+strings.Repeat("b", 5000)+"'\n      tokens:\n      - 1\n", requests) + `    total: null
  start_time: 1780410600.0
  type_: generative_benchmark
config:
  data: prompt_tokens=3072,output_tokens=1024
`
}

func TestGuideLLMAsYAML(t *testing.T) {
	want := object{"model": "example/Badger", "workload": "3k1k", "concurrency": 8, "output_tok_s_per_gpu": 200, "tpot_median_s": 0.01, "date": "2026-06-02T14:30:00Z"}
	runReadCases(t, []readCase{
		{name: "a report", body: guideLLMYAMLReport(2), query: setup + "tp=4", want: want},
		{name: "with 5 MB of requests", body: guideLLMYAMLReport(1000), query: setup + "tp=4", want: want},
	})
}

var lmEvalResults = object{
	"lm_eval_version": "0.4.9", "date": 1780410600.5,
	"config":         object{"model": "local-completions", "model_args": "model=example/Badger,num_concurrent=8,api_key=secret"},
	"n-samples":      object{"gsm8k": object{"effective": 101}},
	"group_subtasks": object{"mmlu": []string{"mmlu_law"}, "gsm8k": []string{}},
	"results": object{
		"gsm8k": object{
			"alias": "gsm8k", "exact_match,strict-match": 0.5, "exact_match_stderr,strict-match": "N/A",
			"exact_match,flexible-extract": 0.75, "exact_match_stderr,flexible-extract": 0.04,
		},
		"mmlu":     object{"acc,none": 0.8, "acc_stderr,none": 0.01, "acc_norm,none": 0.9},
		"mmlu_law": object{"acc,none": 0.7},
		"aime_2.5": object{"exact_match,first": 0.25, "exact_match_stderr,first": 0.1, "exact_match,maj@8": 0.5, "exact_match_stderr,maj@8": 0.2},
		"wikitext": object{"word_perplexity,none": 9.5},
	},
}

func TestLMEval(t *testing.T) {
	reading := mustRead(t, lmEvalResults.String(), setup)
	var got []string
	for _, e := range reading.Upload.Evals {
		got = append(got, fmt.Sprintf("%s %s %s %d %v %v", e.Run.ID, e.Series.Model, e.Task, e.Concurrency, e.Score, e.Flexible))
	}
	const all = "2026-06-02 example/Badger "
	want := []string{all + "aime_2.5:first 8 {0.25 0.1} <nil>", all + "aime_2.5:maj@8 8 {0.5 0.2} <nil>", all + "gsm8k 8 {0.5 0.05} &{0.75 0.04}", all + "mmlu 8 {0.8 0.01} <nil>"}
	if diff := cmp.Diff(want, got); diff != "" || warningCodes(reading) != "not_a_result" {
		t.Errorf("got warnings %v, and evals (-want +got):\n%s", reading.Warnings, diff)
	}
	runRefusalCases(t, []refusalCase{{name: "no series", body: lmEvalResults, want: "hardware, framework and precision are missing"}})
}

func TestToolsThatAreNotReadAreNamed(t *testing.T) {
	runRefusalCases(t, []refusalCase{
		{name: "EvalScope", body: object{"Time taken for tests (s)": 5, "Number of concurrency": 8}, want: "EvalScope"},
		{name: "its log", body: "Benchmarking summary:\n| Time taken for tests (s) | 5 |\n| Total requests | 8 |\n", want: "EvalScope"},
		{name: "genai-bench", body: object{"aggregated_metrics": object{"num_concurrency": 8}}, want: "genai-bench"},
		{name: "llama-bench", body: "| model | size | backend | test | t/s |\n| --- | --- | --- | --- | --- |\n| a | 1 GiB | CUDA | tg128 | 5 ± 1 |\n", want: "llama-bench"},
		{name: "its JSON", body: array(object{"n_prompt": 512, "n_gen": 0, "avg_ts": 5}), want: "llama-bench"},
		{name: "MLPerf in a folder", body: zipped("mlperf_log_summary.txt", "====\nMLPerf Results Summary\n====\n", "notes.txt", "a"), want: "MLPerf's"},
	})
}

func FuzzMoreClients(f *testing.F) {
	fuzzBodies(f, setup+"gpus=4&model=m", genAIPerfRow.String(), inferencePerfRow.String(), llmPerfRow.String(), trtllmReport.String(), lmEvalResults.String())
}

func FuzzYAML(f *testing.F) {
	fuzzBodies(f, setup, llmdReport+llmdPrefill, llmdOldReport, strings.ReplaceAll(guideLLMYAMLReport(2), "bbbbb", ""))
}
