package reader

import (
	"paretoboard/internal/model"
	"paretoboard/internal/reader/record"
)

var inferencePerfColumns = func() columns {
	table := columns{
		"successes.count": metricColumn(model.RequestsSuccessful, asIs), "failures.count": metricColumn(model.RequestsFailed, asIs),
		"benchmark_time_seconds": metricColumn(model.Duration, asIs),
	}
	for name, family := range map[string]map[model.Stat]*model.Metric{
		"time_to_first_token": model.TTFT, "time_per_output_token": model.TPOT, "inter_token_latency": model.ITL, "request_latency": model.E2E,
	} {
		table.addFamily("successes.latency."+name+".STAT", family, asIs)
	}
	return table
}()

const inferencePerfRate = "successes.throughput.requests_per_sec"

// inferencePerfExtras are kept as extras, under these names.
var inferencePerfExtras = map[string]string{inferencePerfRate: "request_throughput", "load_summary.achieved_rate": "achieved_request_rate"}

func isInferencePerf(r *record.Record) bool {
	return r.Has("load_summary.count", "successes.count")
}

// isInferencePerfSummary recognises the report on all stages together, which has no load.
func isInferencePerfSummary(r *record.Record) bool {
	return isInferencePerf(r) && !r.Has("load_summary.requested_rate") && !r.Has("load_summary.concurrency")
}

// readInferencePerf reads a stage_N_lifecycle_metrics.json file.
func readInferencePerf(r *row) {
	r.readColumns(inferencePerfColumns, inferencePerfExtras)
	rate := func(name string) record.Field {
		return r.record.Get("successes.throughput." + name + "_tokens_per_sec")
	}
	r.reportedThroughput(rate("total"), rate("output"))
	r.durationFromRate(r.record.Get(inferencePerfRate), 1)

	// A file may have both the client's count of tokens and the server's. The rates tell which the metrics rest on.
	if requests, _, _ := r.record.Get(inferencePerfRate).Number(); requests > 0 {
		for name, mean := range map[string]*model.Metric{"input": model.InputTokensMean, "output": model.OutputTokensMean} {
			if tokens, ok, _ := rate(name).Number(); ok && tokens > 0 {
				r.metrics.Set(mean, tokens/requests)
			}
		}
	}
	r.correctChunkedTPOT()

	if concurrency := r.record.Get("load_summary.concurrency"); concurrency.Present() {
		r.state(fieldConcurrency, concurrency) // the rate of such a stage only fills the queue
	} else {
		r.state(fieldRequestRate, r.record.Get("load_summary.requested_rate"))
	}
	r.capConcurrency(r.requestsSent())
	r.addResult()
}

// correctChunkedTPOT compares TPOT with the latencies. Some versions of inference-perf divide by the chunks of a stream,
// and a server may send two for a token, or one for several.
func (r *row) correctChunkedTPOT() {
	// A mean of ratios is not the ratio of means, so the two differ somewhat where all is well.
	const tolerance = 1.5
	reported, _ := r.metrics.Get(model.TPOT[model.Mean])
	tokens, _ := r.metrics.Get(model.OutputTokensMean)
	implied := r.impliedTPOT(model.Mean, tokens)
	if reported == 0 || implied == 0 || implied < tolerance*reported && reported < tolerance*implied {
		return
	}
	if implied < reported {
		// Tokenising an answer again may count far too many tokens, so here the length is as likely to be wrong.
		r.warn("tpot_contradicted", "chunks", "the mean TPOT is given as %.3g ms, but latency, TTFT and length give %.3g ms: "+
			"either chunks of several tokens were counted as one, or the output was counted too long", reported*milliseconds, implied*milliseconds)
		return
	}
	for _, metric := range model.TPOT {
		if value, ok := r.metrics.Get(metric); ok {
			r.metrics.Set(metric, value*implied/reported)
		}
	}
	r.clearFamilies(model.ITL)
	r.warn("tpot_corrected", "", "the mean TPOT is given as %.3g ms, but latency, TTFT and length give %.3g ms, as where chunks were counted for tokens: "+
		"all of TPOT was scaled to that, and ITL left out", reported*milliseconds, implied*milliseconds)
}
