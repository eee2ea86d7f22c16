package reader

import (
	"testing"

	"paretoboard/internal/model"
)

var (
	ciRow = object{
		"hw": "h200-nv", "model": "example/Badger-FP8", "infmax_model_prefix": "badger", "framework": "vllm", "precision": "fp8",
		"disagg": false, "isl": 1024, "osl": 1024, "tp": 4, "ep": 1, "dp_attention": "false", "conc": 8, "tput_per_gpu": 400, "median_tpot": 0.01,
	}
	ciRow2025 = ciRow.with("infmax_model_prefix", nil, "disagg", nil, "isl", nil, "osl", nil, "ep", nil, "dp_attention", nil)
	// multiNodeRow makes 800 tokens/s of output and as much of input, on 1 prefill and 3 decode GPUs.
	multiNodeRow = ciRow.with("tp", nil, "ep", nil, "dp_attention", nil, "disagg", true, "is_multinode", true,
		"prefill_tp", 1, "prefill_ep", 1, "prefill_num_workers", 1, "num_prefill_gpu", 1,
		"decode_tp", 1, "decode_ep", 1, "decode_num_workers", 3, "num_decode_gpu", 3,
		"input_tput_per_gpu", 800, "output_tput_per_gpu", 800.0/3)
	apiRow = object{
		"hardware": "h200", "model": "badger", "framework": "vllm", "precision": "fp8", "spec_method": "mtp", "disagg": false,
		"prefill_tp": 4, "prefill_ep": 4, "prefill_dp_attention": true, "prefill_num_workers": 0, "num_prefill_gpu": 16,
		"decode_tp": 4, "decode_ep": 4, "decode_dp_attention": true, "decode_num_workers": 0, "num_decode_gpu": 16,
		"isl": 1024, "osl": 1024, "conc": 8, "metrics": object{"tput_per_gpu": 400, "median_tpot": 0.01, "avg_util_pct": 90},
		"date": "2026-06-02", "run_url": "https://ci.example/actions/runs/77/attempts/2", "workers": []any{object{"num_gpus": 9}},
	}
	agenticRow = ciRow.with("isl", nil, "osl", nil, "median_tpot", nil, "scenario_type", "agentic-coding", "num_requests_successful", 10, "num_requests_total", 10)
	nestedRow  = agenticRow.with("tput_per_gpu", nil, "kv_offloading", "DRAM", "kv_offload_backend", "lmcache",
		"request_accounting", object{"records_total": 40, "records_warmup_dropped": 30, "records_error_dropped": 25},
		"request_metrics", object{
			"latency":    object{"tpot": object{"p50": 0.01, "p90": 0.02}},
			"throughput": object{"per_gpu": object{"total_tput_tps": 400, "output_tput_tps": 4}},
		})
)

func TestInferenceXCIRows(t *testing.T) {
	runReadCases(t, []readCase{
		{
			name: "single node",
			body: ciRow.with("ep", 4, "pp", 1, "dcp_size", 2, "recipe_fingerprint", "abc", "p99.9_e2el", 12, "std_intvty", 9, "joules_per_total_token", 2, "joules_per_input_token", 3),
			want: object{
				"model": "badger", "checkpoint": "example/Badger-FP8", "hardware": "h200-nv", "layout": "TP4 EP4 DCP2", "gpus": 4, "fingerprint": "abc",
				"e2e_p999_s": 12, "std_intvty": nil, "measured_joules_per_total_token": 2, "joules_per_input_token": 3,
			},
		},
		{
			name: "invalid power", body: ciRow.with("avg_power_w", 5, "total_gpu_energy_j", 9, "power_valid", 0),
			want: object{"measured_power_w": nil, "total_gpu_energy_j": nil}, warnings: "power_invalid",
		},
		{name: "most requests failed", body: ciRow.with("benchmark_outcome", object{"completed": 3, "failed": 7}), want: object{"failed": true}, warnings: "failed_result"},
		{name: "fields of ours", body: ciRow.with("variant", "x", "ttft_p99_s", 2, "mode", "eager"), want: object{"variant": "x", "ttft_p99_s": 2}, warnings: "field_not_stored"},
		{name: "an extra under a derived name", body: ciRow.with("repeats", 3), want: object{"extra_repeats": 3}},
		{name: "2025", body: ciRow2025, query: "filename=8k1k/agg_badger_1k1k.json", want: object{"model": "example/Badger-FP8", "workload": "1k1k", "disagg": false}},
		{name: "2025, with a workload given", body: ciRow2025, query: "filename=agg_8k1k.json&workload=1k1k", want: object{"workload": "1k1k"}},
		{
			name: "2025, disaggregated", body: ciRow2025.with("framework", "dynamo-trtllm", "mtp", "on", "output_tput_per_gpu", 198), query: "workload=1k1k",
			want: object{"disagg": true, "spec": "mtp", "layout": "4 GPUs", "output_tok_s_per_gpu": 198, "output_tok_s_per_decode_gpu": nil},
		},
		{
			name: "rates per pool", body: multiNodeRow,
			want: object{"layout": "1P×TP1 + 3D×TP1", "output_tok_s_per_gpu": 200, "input_tok_s_per_gpu": 200, "input_tok_s_per_prefill_gpu": 800},
		},
		{name: "one rate per pool", body: multiNodeRow.with("input_tput_per_gpu", nil), want: object{"output_tok_s_per_gpu": 200, "input_tok_s_per_gpu": 200}},
		{
			name: "rates over all GPUs", body: multiNodeRow.with("input_tput_per_gpu", 200, "output_tput_per_gpu", 200),
			want: object{"output_tok_s_per_gpu": 200, "input_tok_s_per_prefill_gpu": 800},
		},
		{
			name: "rates that fit neither", body: multiNodeRow.with("output_tput_per_gpu", 77), warnings: "throughput_split_unknown",
			want: object{"total_tok_s_per_gpu": 400, "output_tok_s_per_gpu": nil, "input_tok_s_per_gpu": nil, "output_tok_s_per_decode_gpu": 77},
		},
		{
			name: "aggregated over nodes",
			body: multiNodeRow.with("disagg", false, "prefill_tp", 2, "prefill_num_workers", 2, "num_prefill_gpu", 4, "decode_tp", 0, "decode_ep", 0,
				"decode_num_workers", 0, "num_decode_gpu", 0, "input_tput_per_gpu", 200, "output_tput_per_gpu", 200),
			want: object{"layout": "TP2 DP2", "disagg": false, "output_tok_s_per_gpu": 200},
		},
		{name: "pools against the flag", body: multiNodeRow.with("disagg", false), want: object{"disagg": true}, warnings: "disagg_corrected"},
		{
			name: "one pool against the flag", body: multiNodeRow.with("num_prefill_gpu", 4, "num_decode_gpu", 0, "input_tput_per_gpu", 200, "output_tput_per_gpu", 200),
			want: object{"disagg": false, "gpus": 4}, warnings: "disagg_corrected",
		},
		{name: "two kinds of GPU", body: multiNodeRow.with("prefill_hw", "b200", "decode_hw", "h200"), want: object{"variant": "prefill b200, decode h200"}, warnings: "mixed_hardware"},
		{name: "one kind of GPU", body: multiNodeRow.with("prefill_hw", "h200", "decode_hw", "h200"), want: object{"variant": ""}},
	})
	runRefusalCases(t, []refusalCase{
		{name: "2025, with no file name", body: ciRow2025, want: "workload is missing"},
		{name: "no throughput", body: ciRow.with("tput_per_gpu", nil), want: "tput_per_gpu: is missing"},
		{name: "no concurrency", body: ciRow.with("conc", nil), want: "conc: concurrency is missing"},
	})
}

func TestInferenceXAgenticRows(t *testing.T) {
	runReadCases(t, []readCase{
		{
			name: "nested, with errors only in the warm-up", body: nestedRow,
			want: object{"workload": "agentic", "kv_offload": "dram-lmcache", "interactivity_p90": 50, "tpot_median_s": 0.01, "input_tok_s_per_gpu": 396, "requests_failed": 0},
		},
		{name: "mostly in error", body: nestedRow.with("request_accounting", object{"records_total": 40, "records_warmup_dropped": 2}), want: object{"failed": true}, warnings: "failed_result"},
		{name: "no offloading", body: nestedRow.with("kv_offloading", "none"), want: object{"kv_offload": nil}},
		{name: "a backend with details", body: nestedRow.with("kv_offload_backend", object{"name": "native"}), want: object{"kv_offload": "dram-native"}},
		{name: "flat", body: agenticRow.with("offloading", "cpu", "p90_tpot", 0.02, "p90_intvty", 130), want: object{"kv_offload": "cpu", "interactivity_p90": 50}},
		{name: "flat, with only the fast tail", body: agenticRow.with("p90_intvty", 130), want: object{"interactivity_p90": nil}, warnings: "no_tpot"},
		{
			name: "sessions that mostly pause", want: object{"total_tok_s_per_gpu": 400},
			body: agenticRow.with("p90_tpot", 0.02, "mean_e2el", 2, "mean_input_tokens", 9000, "mean_output_tokens_actual", 100),
		},
		{name: "none succeeded", body: agenticRow.with("tput_per_gpu", nil, "num_requests_successful", 0), want: object{"failed": true}, warnings: "failed_result"},
	})
}

func TestInferenceXAPIRows(t *testing.T) {
	runReadCases(t, []readCase{
		{
			name: "aggregated", body: apiRow,
			want: object{"layout": "TP4 EP4 DPA", "gpus": 4, "spec": "mtp", "run": "77", "attempt": 2, "run_url": "https://ci.example/actions/runs/77", "avg_util_pct": 90},
		},
		{
			name: "degrees among the metrics", body: apiRow.with("metrics", object{"tput_per_gpu": 200, "median_tpot": 0.01, "pp": 2, "dcp_size": 4}),
			want: object{"layout": "TP4 PP2 EP4 DCP4 DPA", "gpus": 8},
		},
		{name: "a later, true count", body: apiRow.with("num_prefill_gpu", 8, "num_decode_gpu", 8), want: object{"gpus": 8}},
		{name: "the start of the run", body: apiRow.with("run_started_at", "2026-06-02 03:04:05+00"), want: object{"date": "2026-06-02T03:04:05Z"}},
		{name: "a start on another day", body: apiRow.with("run_started_at", "2026-06-01 23:00:00+00"), want: object{"date": "2026-06-02T00:00:00Z"}},
		{name: "the id of a curve", body: apiRow.with("curve_workflow_run_id", "12"), want: object{"curve_workflow_run_id": nil}},
		{name: "no address", body: apiRow.with("run_url", nil), want: object{"run": "2026-06-02", "attempt": 1}},
		{name: "2025, disaggregated", body: apiRow.with("disagg", true), want: object{"layout": "4 GPUs", "disagg": true}},
		{
			name: "disaggregated",
			body: apiRow.with("disagg", true, "prefill_num_workers", 1, "decode_num_workers", 1, "num_prefill_gpu", 4, "num_decode_gpu", 12,
				"metrics", object{"tput_per_gpu": 100, "input_tput_per_gpu": 220, "output_tput_per_gpu": 60, "median_tpot": 0.01}),
			want: object{"gpus": 16, "output_tok_s_per_gpu": 45, "input_tok_s_per_gpu": 55, "output_tok_s_per_decode_gpu": 60},
		},
		{
			name: "agentic", body: apiRow.with("benchmark_type", "agentic_traces", "isl", 0, "osl", 0, "offload_mode", "off", "metrics", object{"tput_per_gpu": 9, "p90_tpot": 0.02}),
			want: object{"workload": "agentic", "kv_offload": nil},
		},
	})
}

func TestAPointIsTheSameFromTheCIAndFromTheAPI(t *testing.T) {
	pools := []any{"prefill_tp", 2, "prefill_num_workers", 1, "num_prefill_gpu", 4, "decode_tp", 4, "decode_num_workers", 1, "num_decode_gpu", 4}
	rates := []any{"tput_per_gpu", 200, "input_tput_per_gpu", 200, "output_tput_per_gpu", 200, "median_tpot", 0.01, "prefill_pp", 2, "decode_dcp_size", 2}
	fromCI := multiNodeRow.with(pools...).with(rates...).with("hw", "h200", "spec_decoding", "mtp")
	fromAPI := apiRow.with(pools...).with("disagg", true, "metrics", object{}.with(rates...),
		"prefill_ep", 1, "decode_ep", 1, "prefill_dp_attention", false, "decode_dp_attention", false)
	results := mustRead(t, array(fromCI, fromAPI), "").Upload.Results
	if a, b := results[0], results[1]; a.Series != b.Series || a.Point != b.Point || !a.Agrees(b) {
		t.Errorf("got %v, %v from the CI, and %v, %v from the API", a.Series, a.Layout, b.Series, b.Layout)
	}
}

func TestTheLaterRunsOfAnInferenceXCurveAppend(t *testing.T) {
	row := func(run, hardware, curve string) object {
		return apiRow.with("run_url", "https://ci.example/runs/"+run, "hardware", hardware, "curve_workflow_run_id", curve)
	}
	// Curve 30 has two series, which start with runs 1 and 2. Run 4 starts a curve anew.
	body := array(row("3", "h200", "30"), row("1", "h200", "30"), row("2", "b200", "30"), row("3", "b200", "30"), row("4", "h200", "40"))
	want := map[string]model.Mode{"3": model.Append}
	for _, run := range mustRead(t, body, "").Upload.Runs {
		if run.Mode != want[run.ID] {
			t.Errorf("run %s has mode %q, want %q", run.ID, run.Mode, want[run.ID])
		}
	}
}

func TestAnEvalThatNeverRanDoesNotRefuseTheRest(t *testing.T) {
	eval := ciRow.with("task", "gsm8k", "tput_per_gpu", nil, "median_tpot", nil)
	reading := mustRead(t, array(eval.with("score", 0.9, "score_se", 0.01), eval.with("infrastructure_success", false)), "")
	if evals, codes := len(reading.Upload.Evals), warningCodes(reading); evals != 1 || codes != "not_a_result" {
		t.Errorf("got %d evals and warnings %q, want 1 and not_a_result", evals, codes)
	}
}

func TestEvalRowsAreNeverResults(t *testing.T) {
	for _, row := range []object{
		apiRow.with("task", "gsm8k", "metrics", object{"em_strict": 0.9, "em_strict_se": 0.01}),
		ciRow.with("task", "gsm8k", "score", 0.9, "score_se", 0.01, "tput_per_gpu", nil, "median_tpot", nil),
	} {
		if reading, err := read(t, row.String(), ""); err == nil && len(reading.Upload.Results) > 0 {
			t.Errorf("%s was read as a result", row)
		}
	}
}

const dashboardTable = `# A licence, with a comma
Model,ISL,OSL,Hardware,Hardware Key,Framework,Precision,TP,Concurrency,Date,Throughput/GPU (tok/s),Output Throughput/GPU (tok/s),Input Throughput/GPU (tok/s),Median TTFT (ms),Median TPOT (ms),Median Interactivity (tok/s/user),Disaggregated,Num Prefill GPUs,Num Decode GPUs,Spec Decoding,EP,DP Attention,Is Multinode
Badger 60B,1024,1024,h200,h200_vllm,vllm,fp8,4,8,2026-06-02,400,200,200,0.25,0.01,100,false,,,none,4,false,false
`

func TestInferenceXDashboardCSV(t *testing.T) {
	runReadCases(t, []readCase{
		{name: "seconds", body: dashboardTable, want: object{"model": "Badger 60B", "run": "2026-06-02", "layout": "TP4 EP4", "ttft_median_s": 0.25}},
		{name: "true milliseconds", body: edit(dashboardTable, "0.25,0.01", "250,10"), want: object{"ttft_median_s": 0.25, "tpot_median_s": 0.01}},
		{
			name: "chips in pools", body: edit(dashboardTable, "GPU", "Chip", "200,200", "400,400", "false,,", "true,2,2"),
			want: object{"layout": "2 prefill + 2 decode GPUs", "output_tok_s_per_gpu": 200, "output_tok_s_per_decode_gpu": 400},
		},
		{
			name: "a column for the count", body: edit(dashboardTable, "Is Multinode", "Physical Chips", "4,false,false", "4,false,8"),
			want: object{"layout": "TP4 EP4 (8 GPUs)"},
		},
		{
			name: "agentic", body: edit(dashboardTable, "1024,1024", ",", "(ms)", "(s)", "Median Interactivity", "P90 Interactivity"),
			want: object{"workload": "agentic", "interactivity_p90": 100, "ttft_median_s": 0.25},
		},
		{name: "pools of 2025", body: edit(dashboardTable, "false,,", "true,4,4"), want: object{"layout": "4 GPUs"}},
	})
	runRefusalCases(t, []refusalCase{{name: "neither unit", body: edit(dashboardTable, "0.01", "0.3"), want: "Median TPOT (ms): times the interactivity is 30"}})
}

func TestADashboardSeriesOfSeveralRunsIsDoubted(t *testing.T) {
	ofRun := func(id string) string {
		return edit(dashboardTable, "Is Multinode", "Run URL", "4,false,false", "4,false,https://ci.example/runs/"+id)
	}
	for query, want := range map[string]string{"": "several_runs", "mode=append": ""} {
		if got := warningCodes(mustRead(t, ofRun("1")+ofRun("2"), query)); got != want {
			t.Errorf("with %q, got the warnings %q, want %q", query, got, want)
		}
	}
}
