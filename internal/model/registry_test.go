package model_test

import (
	"math"
	"strings"
	"testing"

	"paretoboard/internal/model"
)

// The database stores metrics by position, so this list may only ever grow at its end.
const slotOrder = `total_tok_s_per_gpu output_tok_s_per_gpu input_tok_s_per_gpu output_tok_s_per_decode_gpu input_tok_s_per_prefill_gpu
	ttft_mean_s ttft_median_s ttft_std_s ttft_p75_s ttft_p90_s ttft_p95_s ttft_p99_s ttft_p999_s
	tpot_mean_s tpot_median_s tpot_std_s tpot_p75_s tpot_p90_s tpot_p95_s tpot_p99_s tpot_p999_s
	itl_mean_s itl_median_s itl_std_s itl_p75_s itl_p90_s itl_p95_s itl_p99_s itl_p999_s
	e2e_mean_s e2e_median_s e2e_std_s e2e_p75_s e2e_p90_s e2e_p95_s e2e_p99_s e2e_p999_s
	interactivity_mean interactivity_median interactivity_p75 interactivity_p90 interactivity_p95 interactivity_p99 interactivity_p999
	requests_successful requests_failed input_tokens_mean output_tokens_mean duration_s
	measured_power_w measured_joules_per_total_token measured_joules_per_output_token`

func TestSlotsNeverMove(t *testing.T) {
	names := strings.Fields(slotOrder)
	stored := 0
	for _, metric := range model.Registry {
		if metric.Stored() {
			stored++
		}
	}
	if len(names) != model.Slots || stored != model.Slots {
		t.Fatalf("%d slots are listed here and %d metrics are stored, want %d", len(names), stored, model.Slots)
	}
	for slot, name := range names {
		var metrics model.Metrics
		metrics.SetSlot(slot, 7)
		if metric, ok := model.LookupMetric(name); !ok || !metrics.Has(metric) {
			t.Errorf("slot %d no longer holds %s", slot, name)
		}
	}
}

func TestDerivedMetrics(t *testing.T) {
	r := model.Result{Point: model.Point{Layout: model.Layout{Pool: pool{GPUs: 12}, Prefill: pool{GPUs: 4}, Decode: pool{GPUs: 8}}}}
	r.Metrics.Set(model.TotalThroughput, 1000)
	r.Metrics.Set(model.OutputThroughput, 200)
	r.Metrics.Set(model.TPOT[model.Median], 0.02)
	r.Metrics.Set(model.Interactivity[model.Median], 999) // overruled by TPOT
	r.Metrics.Set(model.TPOT[model.P99], 0)               // missing
	r.Metrics.Set(model.Interactivity[model.P99], 30)
	r.Metrics.Set(model.TTFT[model.Mean], math.NaN())
	r.Metrics.Set(model.TTFT[model.Std], 0)
	r.Complete()

	const missing = -1
	costs := model.Costs{USDPerGPUHour: 3.6, KW: 2}
	for name, want := range map[string]float64{
		"input_tok_s_per_gpu": 800, "output_tok_s_per_decode_gpu": 300, "input_tok_s_per_prefill_gpu": 2400,
		"interactivity_median": 50, "interactivity_p99": 30, "interactivity_p90": missing, "tpot_p99_s": missing,
		"ttft_mean_s": missing, "ttft_std_s": 0,
		"usd_per_m_total_tokens": 1, "usd_per_m_output_tokens": 5, "usd_per_m_input_tokens": 1.25,
		"total_tok_s_per_mw": 500_000, "joules_per_total_token": 2, "joules_per_output_token": 10,
	} {
		metric, _ := model.LookupMetric(name)
		if got, ok := metric.Of(&r.Metrics, costs); ok != (want != missing) || ok && math.Abs(got-want) > 1e-9 {
			t.Errorf("%s = %v, %v; want %v", name, got, ok, want)
		}
	}
	for _, metric := range []*model.Metric{model.CostTotal, model.TotalPerMW, model.EnergyTotal} {
		if got, ok := metric.Of(&r.Metrics, model.Costs{}); ok {
			t.Errorf("%s = %v on hardware with no price or power", metric.Name, got)
		}
	}
}
