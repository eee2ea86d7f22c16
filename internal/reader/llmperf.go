package reader

import (
	"strings"

	"paretoboard/internal/model"
	"paretoboard/internal/reader/record"
)

var llmPerfColumns = func() columns {
	table := columns{
		"timestamp": fieldColumn(fieldDate), "num_concurrent_requests": fieldColumn(fieldConcurrency),
		"mean_input_tokens": fieldColumn(fieldISL), "mean_output_tokens": fieldColumn(fieldOSL),
		"results_num_completed_requests":    metricColumn(model.RequestsSuccessful, asIs),
		"results_number_errors":             metricColumn(model.RequestsFailed, asIs),
		"results_number_input_tokens_mean":  metricColumn(model.InputTokensMean, asIs),
		"results_number_output_tokens_mean": metricColumn(model.OutputTokensMean, asIs),
	}
	for name, family := range map[string]map[model.Stat]*model.Metric{"ttft": model.TTFT, "end_to_end_latency": model.E2E} {
		table.addFamily("results_"+name+"_s_STAT", family, asIs)
		table.addFamily("results_"+name+"_s_quantiles_STAT", family, asIs)
		table["results_"+name+"_s_stddev"] = metricColumn(family[model.Std], asIs)
	}
	table.addUnused("version", "name", "model")
	return table
}()

func isLLMPerf(r *record.Record) bool { return r.Has("results_ttft_s_mean") }

// readLLMPerf reads a *_summary.json file.
func readLLMPerf(r *row) {
	for _, f := range r.record.Fields {
		if !r.apply(llmPerfColumns[f.Key], f) && f.Present() && !strings.HasPrefix(f.Key, "results_") && !strings.HasPrefix(f.Key, "additional_sampling_params") {
			r.readAdded(f) // from --metadata
		}
	}
	r.requestedModel(r.record.Get("model"))
	r.outputThroughput(r.record.Get("results_mean_output_throughput_token_per_s"))
	r.durationFromRate(r.record.Get("results_num_completed_requests_per_min"), 60)

	// Its inter-token latency is a request's whole latency over its tokens, so it includes the TTFT.
	meanTokens, _ := r.metrics.Get(model.OutputTokensMean)
	medianTokens, _ := r.number(r.record.Get("results_number_output_tokens_quantiles_p50"))
	r.metrics.Set(model.TPOT[model.Mean], r.impliedTPOT(model.Mean, meanTokens))
	r.metrics.Set(model.TPOT[model.Median], r.impliedTPOT(model.Median, medianTokens))
	if r.metrics.Has(model.TPOT[model.Median]) {
		r.warn("tpot_estimated", "", "LLMPerf's inter-token latency includes the TTFT, so TPOT was estimated from the means, and from the medians, "+
			"of latency, TTFT and output length")
	}
	r.capConcurrency(r.requestsSent())
	r.addResult()
}
