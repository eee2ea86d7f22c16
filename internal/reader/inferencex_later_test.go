package reader

import "testing"

func TestInferenceXSinceAugust2026(t *testing.T) {
	copied := []any{
		"disagg", false, "is_multinode", true, "prefill_tp", 8, "decode_tp", 8, "prefill_ep", 1, "decode_ep", 1, "prefill_dp_attention", false, "decode_dp_attention", false,
		"prefill_num_workers", 2, "decode_num_workers", 2, "num_prefill_gpu", 16, "num_decode_gpu", 16,
	}
	rates := func(total, each int) object {
		return multiNodeRow.with(copied...).with("conc", 32, "tput_per_gpu", total, "output_tput_per_gpu", each, "input_tput_per_gpu", each)
	}
	full := object{"interactivity_p90": 50, "tpot_p90_s": 0.02, "tpot_median_s": nil, "p90_visible_tpot": 0.01, "p90_full_response_itl": 0.02}
	runReadCases(t, []readCase{
		{
			name: "a failed outcome", body: ciRow.with("benchmark_outcome", object{"status": "failed", "completed": 90, "failed": 10}),
			want: object{"failed": true}, warnings: "failed_result",
		},
		{name: "copied pools", body: rates(400, 200), want: object{"disagg": false, "layout": "TP8 DP2", "gpus": 16, "output_tok_s_per_gpu": 200}},
		{name: "equal pools that were both counted", body: rates(200, 200), want: object{"disagg": true, "gpus": 32, "output_tok_s_per_gpu": 100}, warnings: "disagg_corrected"},
		{name: "copied pools from the API", body: apiRow.with(copied...), want: object{"disagg": false, "layout": "TP8 DP2"}, warnings: "implausible_throughput"},
		{
			name: "the full response", want: full,
			body: nestedRow.with("request_metrics", object{
				"latency":    object{"tpot": object{"p50": 0.005, "p90": 0.01}, "intvty": object{"p50": 200}, "full_response_itl": object{"p90": 0.02}},
				"throughput": object{"per_gpu": object{"total_tput_tps": 400}},
			}),
		},
		{
			name: "the same from the API", want: full,
			body: apiRow.with("benchmark_type", "agentic_traces", "metrics", object{"tput_per_gpu": 400, "p90_tpot": 0.01, "p90_full_response_itl": 0.02}),
		},
	})
	eval := mustRead(t, apiRow.with(copied...).with("task", "gsm8k", "metrics", object{"em_strict": 0.5, "n_eff": 100}).String(), "").Upload.Evals[0]
	if eval.Series.Disagg || eval.Layout.String() != "TP8 DP2" {
		t.Errorf("an eval with copied pools has the series %s and the layout %s", eval.Series, eval.Layout)
	}
}
