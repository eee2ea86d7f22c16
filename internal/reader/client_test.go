package reader

import (
	"strings"
	"testing"
)

// Each of these is 40 requests of 1,024 tokens in and out, 8 at a time, in 51.2 seconds: 1,600 tokens/s.
var (
	vllmRow = object{
		"date": "20260602-143000", "backend": "openai", "model_id": "example/Badger", "num_prompts": 40, "request_rate": "inf", "max_concurrency": 8,
		"duration": 51.2, "completed": 40, "total_input_tokens": 40960, "total_output_tokens": 40960,
		"output_throughput": 800, "total_token_throughput": 1600, "median_tpot_ms": 10, "p50_tpot_ms": 10, "p99.9_e2el_ms": 11000,
	}
	sglangRow = object{
		"backend": "sglang", "dataset_name": "random", "random_input_len": 1024, "random_output_len": 1024, "random_range_ratio": 1,
		"max_concurrency": 8, "concurrency": 7.9, "duration": 51.2, "completed": 40, "total_input_tokens": 40960, "total_output_tokens": 40960,
		"total_output_tokens_retokenized": 40950, "median_tpot_ms": 10, "median_e2e_latency_ms": 10240,
		"server_info": object{"model_path": "example/Badger", "tp_size": 4, "dp_size": 1, "api_key": "123456", "port": 80},
	}
	aiperfBlocks = object{
		"request_count": block("requests", 40), "benchmark_duration": block("sec", 51.2), "total_isl": block("tokens", 40960), "total_osl": block("tokens", 40960),
		"inter_token_latency": block("ms", 10), "inter_chunk_latency": block("us", 20000), "request_latency": block("sec", 10.24), "time_to_second_token": block("ms", 9),
	}
	aiperfRow = aiperfBlocks.with("was_cancelled", false, "start_time", "2026-06-02T14:30:00.5", "warmup_metrics", object{"error_request_count": block("requests", 99)},
		"input_config", object{
			"endpoint": object{"model_names": []string{"example/Badger"}}, "loadgen": object{"concurrency": 8},
			"input": object{"prompt": object{"input_tokens": object{"mean": 1024}, "output_tokens": object{"mean": 1024}}},
		})
	guideLLMMetrics = object{
		"output_tokens_per_second": distribution(800), "tokens_per_second": distribution(5), "prompt_token_count": distribution(1024), "output_token_count": distribution(1024),
		"inter_token_latency_ms": distribution(10), "time_per_output_token_ms": distribution(11), "request_latency": distribution(10.24),
	}
	guideLLMRow = object{
		"args": object{"strategy": object{"type_": "concurrent", "streams": 8}}, "worker": object{"backend_model": "example/Badger"},
		"request_loader": object{"data": "prompt_tokens=1000,prompt_tokens_stdev=5,output_tokens=1000"}, "start_time": 1780410600.0,
		"request_totals": object{"successful": 40, "errored": 0, "incomplete": 50}, "metrics": guideLLMMetrics,
		"requests": object{"successful": []any{object{"prompt": "private"}}},
	}
)

func block(unit string, value float64) object {
	return object{"unit": unit, "avg": value, "p50": value}
}

func distribution(value float64) object {
	return object{"successful": object{"mean": value, "median": value, "percentiles": object{"p999": 2 * value}}, "total": object{"mean": 1}}
}

func report(benchmarks ...object) object { return object{"benchmarks": benchmarks} }

// appended adds members at the end of a row, where order matters.
func appended(row object, members string) string {
	return strings.TrimSuffix(row.String(), "}") + "," + members + "}"
}

func TestVLLM(t *testing.T) {
	query := setup + "tp=4"
	runReadCases(t, []readCase{
		{
			name: "a result", body: vllmRow, query: query,
			want: object{
				"model": "example/Badger", "workload": "1k1k", "framework": "vllm", "date": "2026-06-02T14:30:00Z", "concurrency": 8, "request_rate": nil,
				"total_tok_s_per_gpu": 400, "output_tok_s_per_gpu": 200, "tpot_median_s": 0.01, "e2e_p999_s": 11,
			},
		},
		{name: "pools", body: vllmRow, query: setup + "prefill_gpus=1&decode_gpus=4", want: object{"disagg": true, "total_tok_s_per_gpu": 320, "output_tok_s_per_decode_gpu": 200}},
		{name: "no total", body: vllmRow.with("total_token_throughput", nil), query: query, want: object{"total_tok_s_per_gpu": 400}},
		{name: "by rate", body: vllmRow.with("max_concurrency", nil, "request_rate", 0.8), query: query, want: object{"concurrency": nil, "request_rate": 0.8}},
		{name: "all at once", body: vllmRow.with("max_concurrency", nil), query: query, want: object{"concurrency": 40}},
		{name: "a cap above the requests", body: vllmRow.with("max_concurrency", 100), query: query, want: object{"concurrency": 40}},
		{name: "and beside a rate", body: vllmRow.with("max_concurrency", 100, "request_rate", 0.8), query: query, want: object{"concurrency": nil, "request_rate": 0.8}},
		{name: "a token short", body: vllmRow.with("total_input_tokens", 40*1023, "total_output_tokens", 40958), query: query, want: object{"workload": "1k1k"}},
		{name: "a slow server", body: vllmRow.with("median_tpot_ms", 2500, "p50_tpot_ms", nil, "request_rate", 1), query: query, want: object{"tpot_median_s": 2.5}},
		{
			name: "swept PCP", body: appended(vllmRow, `"run_number": 0, "tensor_parallel_size": 2, "prefill_context_parallel_size": 2`), query: setup,
			want: object{"layout": "TP2 PCP2", "total_tok_s_per_gpu": 400},
		},
		{name: "DP in metadata", body: vllmRow.with("tensor_parallel_size", "2", "data_parallel_size", "2"), query: setup, want: object{"gpus": 4}},
		{name: "some failed", body: vllmRow.with("num_prompts", 41), query: query, want: object{"requests_failed": 1, "failed": false}, warnings: "failed_requests"},
		{name: "one failed", body: vllmRow.with("failed", 1), query: query, want: object{"requests_failed": 1, "failed": false}, warnings: "failed_requests"},
		{
			name: "all failed", body: vllmRow.with("completed", 0, "total_token_throughput", 0, "output_throughput", 0), query: query + "&workload=1k1k",
			want: object{"failed": true, "total_tok_s_per_gpu": nil}, warnings: "failed_result",
		},
		{
			name: "metadata", body: vllmRow.with("hardware", "b200", "framework", "vllm", "precision", "fp4", "tp", "4", "model", "otter"), query: "model=badger",
			want: object{"hardware": "b200", "gpus": 4, "model": "otter"}, warnings: "parameter_overruled",
		},
		{name: "a layout in metadata", body: vllmRow.with("tensor_parallel_size", "2", "num_gpus", "4"), query: setup, want: object{"layout": "TP2 (4 GPUs)"}},
		{name: "swept speculation", body: appended(vllmRow, `"run_number": 0, "speculative_config": {"method": "ngram"}`), query: query, want: object{"spec": "ngram"}},
		{name: "the same in a text", body: appended(vllmRow, `"run_number": 0, "speculative-config": "{'method': 'ngram'}"`), query: query, want: object{"spec": "ngram"}},
		{name: "detailed", body: vllmRow.with("itls", [][]float64{{1, 2}}, "ttfts", []float64{1}, "generated_texts", []string{"7"}), query: query, want: object{"ttfts.0": nil}},
		{
			name: "a sweep", query: setup + "flags=--seed+1",
			body: appended(vllmRow, `"run_number": 0, "max-num-seqs": 64, "tensor_parallel_size": 4, "async_scheduling": false, "sizes": [1, 2], "random-input-len": 1024, "num-prompts": 40`),
			want: object{"flags": "--seed 1 --max-num-seqs 64 --tensor-parallel-size 4 --no-async-scheduling --sizes 1 2", "gpus": 4, "run_number": 0},
		},
		{name: "a result's key after the settings", body: appended(vllmRow, `"run_number": 0, "request_throughput": 0.8`), query: query, want: object{"flags": nil}},
		{name: "a sweep with sorted keys", body: vllmRow.with("run_number", 1, "max-num-seqs", 64), query: query, want: object{"flags": "--max-num-seqs 64", "tpot_median_s": 0.01}},
	})
	runRefusalCases(t, []refusalCase{
		{name: "a rising rate", body: vllmRow.with("max_concurrency", nil, "ramp_up_strategy", "linear"), query: query, want: "ramps up"},
		{name: "uneven lengths", body: vllmRow.with("total_input_tokens", 37068), query: query, want: "the mean lengths are 926.7 tokens in and 1024.0 out"},
	})
}

func TestASweepsRunIsTheSameInEachOfItsFiles(t *testing.T) {
	run := func(seqs string) string {
		return appended(vllmRow, `"run_number": 0, "max_num_seqs": `+seqs+`, "enforce_eager": true, "compilation_config": {"sizes": [1, 2], "on": true, "mode": "it's", "x": null}`)
	}
	const table = ",date,model_id,num_prompts,request_rate,max_concurrency,duration,completed,total_input_tokens,total_output_tokens," +
		"output_throughput,total_token_throughput,median_tpot_ms,p99.9_e2el_ms,run_number,max_num_seqs,enforce_eager,compilation_config\n" +
		"0,20260602-143000,example/Badger,40,inf,8,51.2,40,40960,40960,800.0,1600.0,10.0,11000.0,0,64.0,True," + `"{'sizes': [1, 2], 'on': True, 'mode': ""it's"", 'x': None}"`
	results := mustRead(t, zipped("run=0.json", run("64"), "summary.json", "["+run("64")+"]", "summary.csv", table, "b/run=0.json", run("32")), setup+"tp=4").Upload.Results
	for i, same := range []bool{true, true, true, false} {
		if got := results[i].Point == results[0].Point && results[i].CompareValues(results[0]) == 0; got != same {
			t.Errorf("result %d equals the first: %t, want %t", i, got, same)
		}
	}
}

func TestSGLang(t *testing.T) {
	server := object{"model_path": "example/Badger", "tp_size": 1}
	eagle := server.with("tp_size", 4, "speculative_algorithm", "EAGLE")
	oneOfMany := sglangRow.with("server_info", server.with("disaggregation_mode", "prefill"))
	runRefusalCases(t, []refusalCase{{name: "one server of a pool", body: oneOfMany, query: setup, want: "gpus is missing"}})
	runReadCases(t, []readCase{
		{
			name: "a result", body: sglangRow, query: setup,
			want: object{"model": "example/Badger", "workload": "1k1k", "concurrency": 8, "concurrency_mean": 7.9, "total_tok_s_per_gpu": 400, "e2e_median_s": 10.24, "server_info.port": nil},
		},
		{name: "upper bounds", body: sglangRow.with("random_input_len", 2048), query: setup, want: object{"workload": "upto-2k1k"}},
		{name: "a cap above the requests", body: sglangRow.with("max_concurrency", 100), query: setup, want: object{"concurrency": 40}},
		{
			name: "input not counted", body: sglangRow.with("total_input_tokens", 0), query: setup,
			want: object{"workload": "1k1k", "total_tok_s_per_gpu": nil, "output_tok_s_per_gpu": 200, "input_tokens_mean": nil}, warnings: "no_total_throughput",
		},
		{name: "far less text", body: sglangRow.with("total_output_tokens_retokenized", 9000, "median_itl_ms", 45), query: setup, warnings: "tpot_contradicted"},
		{name: "hidden text", body: sglangRow.with("total_output_tokens_retokenized", 9000, "median_itl_ms", 10), query: setup},
		{name: "MTP as EAGLE", body: sglangRow.with("server_info", eagle.with("speculative_draft_model_path", "example/Badger")), query: setup, want: object{"spec": "mtp"}},
		{name: "a draft model", body: sglangRow.with("server_info", eagle.with("speculative_draft_model_path", "example/Cub")), query: setup, want: object{"spec": "EAGLE"}},
		{name: "within 20%", body: sglangRow.with("random_input_len", 1280), query: setup, want: object{"workload": "1280x1024"}},
		{name: "a dataset", body: sglangRow.with("dataset_name", "sharegpt"), query: setup, want: object{"workload": "sharegpt"}},
		{
			name: "failed", body: sglangRow.with("completed", 0, "total_input_tokens", 0, "total_output_tokens", 0, "random_range_ratio", 0), query: setup,
			want: object{"failed": true, "workload": "upto-1k1k"}, warnings: "failed_result",
		},
		{name: "2024", body: sglangRow.with("server_info", nil, "median_tpot_ms", nil), query: setup + "model=m&gpus=4", want: object{"interactivity_median": nil}, warnings: "no_tpot"},
		{name: "with details", body: sglangRow.with("errors", make([]string, 42)), query: setup, want: object{"requests_failed": 2}, warnings: "failed_requests"},
		{name: "one failed", body: sglangRow.with("failed", 1), query: setup, want: object{"requests_failed": 1, "failed": false}, warnings: "failed_requests"},
		{name: "one server of a pool, and a count", body: oneOfMany, query: setup + "gpus=4", want: object{"disagg": true, "total_tok_s_per_gpu": 400}},
		{
			name: "its dp taken for replicas", body: sglangRow.with("server_info", nil), query: setup + "model=m&tp=4&dp=4&dp_attention=true",
			want: object{"gpus": 16}, warnings: "gpus_assumed",
		},
		{name: "replicas", body: sglangRow.with("server_info", server.with("tp_size", 2, "dp_size", 2)), query: setup, want: object{"layout": "TP2 DP2"}},
		{
			name: "DP attention", body: sglangRow.with("server_info", server.with("tp_size", 4, "dp_size", 4, "enable_dp_attention", true, "speculative_algorithm", "NEXTN")), query: setup,
			want: object{"layout": "TP4 DPA", "spec": "mtp"},
		},
		{
			name: "behind a router", body: sglangRow.with("server_info", object{"prefill": []any{server}, "decode": []any{server, server, server}}), query: setup,
			want: object{"layout": "1P×TP1 + 3D×TP1", "disagg": true, "model": "example/Badger"},
		},
	})
}

func TestAIPerf(t *testing.T) {
	query := setup + "gpus=4"
	config := object{
		"models": object{"items": []any{object{"name": "example/Otter"}}},
		"phases": []any{object{"name": "warmup", "concurrency": 1}, object{"name": "profiling", "concurrency": 8, "rate": 2}},
	}
	runReadCases(t, []readCase{
		{
			name: "a result", body: aiperfRow, query: query,
			want: object{
				"model": "example/Badger", "workload": "1k1k", "concurrency": 8, "total_tok_s_per_gpu": 400, "date": "2026-06-02T14:30:00.5Z",
				"tpot_median_s": 0.01, "itl_mean_s": 0.02, "e2e_median_s": 10.24, "requests_failed": 0, "time_to_second_token_avg_ms": 9,
			},
		},
		{name: "a reported total", body: aiperfRow.with("total_token_throughput", block("tokens/sec", 1500)), query: query, want: object{"total_tok_s_per_gpu": 375}},
		{
			name: "under records", query: query, want: object{"ttft_median_s": 0.1, "total_tok_s_per_gpu": 400},
			body: object{"records": aiperfBlocks.with("ttft", block("ms", 100)), "input_config": aiperfRow["input_config"], "was_cancelled": false},
		},
		{
			name: "schema 1.3", query: query, want: object{"model": "example/Otter", "concurrency": 8, "request_rate": 2, "workload": "1000x1000"},
			body: aiperfRow.with("input_config", config.with("datasets", []any{object{"prompts": object{"isl": object{"mean": 1000}, "osl": 1000}}})),
		},
		{name: "a public dataset", body: aiperfRow.with("input_config", config.with("input", object{"public_dataset": "sharegpt"})), query: query, want: object{"workload": "sharegpt"}},
		{
			name: "a cap above the requests", query: query, want: object{"concurrency": 40},
			body: aiperfRow.with("input_config", object{"loadgen": object{"concurrency": 64, "request_count": 40}, "models": []string{"m"}}),
		},
		{name: "cancelled", body: aiperfRow.with("was_cancelled", true), query: query, warnings: "cancelled"},
		{name: "failed", body: object{"input_config": aiperfRow["input_config"], "was_cancelled": false}, query: query, want: object{"failed": true}, warnings: "failed_result"},
	})
	runRefusalCases(t, []refusalCase{{name: "no unit of time", body: aiperfRow.with("request_latency", block("ticks", 1)), query: query, want: `has the unit "ticks"`}})
}

func TestAIPerfPhases(t *testing.T) {
	query := setup + "gpus=4&model=m&workload=1k1k"
	warmUp := object{"name": "prime", "kind": "warmup", "concurrency": 1}
	low, high := object{"name": "profiling", "kind": "profiling", "concurrency": 8}, object{"name": "peak", "kind": "profiling", "concurrency": 16}
	file := func(phases ...object) string {
		return aiperfRow.with("input_config", object{"phases": phases}).String()
	}
	all := file(warmUp, low, high)
	runReadCases(t, []readCase{
		{name: "under a name of its own", body: file(warmUp, high), query: query, want: object{"concurrency": 16}},
		{
			name: "a file a phase", body: zipped("phases/prime/profile_export_aiperf.json", all, "a/phases/peak/profile_export_aiperf.json", all), query: query,
			want: object{"concurrency": 16}, warnings: "not_a_result",
		},
	})
	runRefusalCases(t, []refusalCase{{name: "several loads in one file", body: all, query: query, want: "phases of different loads"}})
}

func TestGuideLLM(t *testing.T) {
	query := setup + "gpus=4"
	later := func(strategy object) object {
		return object{
			"config":  object{"strategy": strategy, "backend": object{"model": "example/Otter", "api_key": "1"}},
			"metrics": guideLLMMetrics.with("request_totals", object{"successful": 40, "errored": 0}),
		}
	}
	runReadCases(t, []readCase{
		{
			name: "0.3", body: report(guideLLMRow), query: query,
			want: object{
				"model": "example/Badger", "workload": "1000x1000", "concurrency": 8, "date": "2026-06-02T14:30:00Z",
				"total_tok_s_per_gpu": 400, "output_tok_s_per_gpu": 200, "tpot_median_s": 0.01, "tpot_p999_s": 0.02, "e2e_mean_s": 10.24, "failed": false,
			},
		},
		{
			name: "by rate", body: report(later(object{"type_": "poisson", "rate": 0.8, "max_concurrency": 512})), query: query,
			want: object{"model": "example/Otter", "request_rate": 0.8, "concurrency": nil, "workload": "1k1k"},
		},
		{name: "throughput", body: report(later(object{"type_": "throughput", "max_concurrency": 8})), query: query, want: object{"concurrency": 8}},
		{name: "a cap above the requests", body: report(later(object{"type_": "throughput", "max_concurrency": 512})), query: query, want: object{"concurrency": 40}},
		{
			name: "requests cut off", query: query, want: object{"output_tok_s_per_gpu": 250, "total_tok_s_per_gpu": 500},
			body: report(guideLLMRow.with("metrics", guideLLMMetrics.with("output_tokens_per_second", distribution(800).with("total", object{"mean": 1000})))),
		},
		{
			name: "a prefix, and a model that only requests name", query: query, want: object{"workload": "1000x1000", "model": "example/Vole"},
			body: report(guideLLMRow.with("worker", nil, "request_loader", object{"data": "prefix_tokens=400,prompt_tokens=600,output_tokens=1000"},
				"requests", object{"successful": []any{object{"output": "x", "request_args": `{"body": {"model": "example/Vole"}}`}}})),
		},
		{name: "throughput with no cap", body: report(later(object{"type_": "throughput"})), query: query, want: object{"concurrency": 40}},
		{
			name: "data in the report's settings", query: query, want: object{"workload": "1000x900"},
			body: report(later(object{"streams": 8})).with("args", object{"data": []any{object{"prompt_tokens": 1000, "output_tokens": 900}}}),
		},
		{name: "failed", body: report(guideLLMRow.with("request_totals", object{"successful": 0})), query: query, want: object{"failed": true}, warnings: "failed_result"},
	})
	synchronous := guideLLMRow.with("args", object{"strategy": object{"type_": "synchronous"}})
	if results := mustRead(t, report(synchronous, guideLLMRow).String(), query).Upload.Results; len(results) != 2 || results[0].Concurrency != 1 {
		t.Errorf("got %v, want a result for each benchmark, the first at concurrency 1", results)
	}
}

func TestAMessageAboutManyFilesIsShortAndTrue(t *testing.T) {
	uneven := vllmRow.with("total_input_tokens", 37068).String()
	runRefusalCases(t, []refusalCase{
		{name: "lacks that differ", body: zipped("a.json", vllmRow.String(), "b.json", uneven), query: setup, want: "from some or all of 2 rows"},
		{name: "another file's means", body: zipped("a.json", vllmRow.String(), "b.json", uneven), query: setup, want: "in b.json row 1, the mean lengths are 926.7"},
	})
	lossy := vllmRow.with("failed", 1).String()
	reading := mustRead(t, zipped("a", lossy, "b", lossy, "c", lossy, "d", lossy, "e", lossy), setup+"tp=4")
	if got, want := reading.Warnings[0].Message, "(likewise b row 1, c row 1 and 2 more)"; !strings.HasSuffix(got, want) {
		t.Errorf("got %q, want it to end in %q", got, want)
	}
}
