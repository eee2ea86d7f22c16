package reader

import (
	"maps"
	"slices"
	"strings"

	"paretoboard/internal/model"
	"paretoboard/internal/reader/record"
)

// The paths of the metrics in llm-d's benchmark report, in its versions 0.2 and 0.1.
const (
	llmdMetrics    = "results.request_performance.aggregate."
	llmdOldMetrics = "metrics."
)

// llmdStats gives the statistics under the report's names.
var llmdStats = map[string]model.Stat{
	"mean": model.Mean, "stddev": model.Std, "p50": model.Median, "p75": model.P75, "p90": model.P90, "p95": model.P95, "p99": model.P99, "p99p9": model.P999,
}

func isLLMD(r *record.Record) bool {
	return r.Has("version") && r.HasObject("scenario") && (r.HasObject(llmdMetrics+"requests") || r.HasObject(llmdOldMetrics+"requests"))
}

// readLLMD reads llm-d's benchmark report, into which its harness converts the output of several clients.
func readLLMD(r *row) {
	metrics := llmdMetrics
	if !r.record.HasObject(llmdMetrics + "requests") {
		metrics = llmdOldMetrics
	}
	get := func(name string) record.Field { return r.record.Get(metrics + name) }
	client := r.record.Get("scenario.load.standardized.tool", "scenario.load.name").String()
	r.readLLMDLatencies(metrics+"latency.", client)
	r.measure(model.InputTokensMean, get("requests.input_length.mean"), asIs)
	r.measure(model.OutputTokensMean, get("requests.output_length.mean"), asIs)
	r.measure(model.RequestsFailed, get("requests.failures"), asIs)
	if sent, ok := r.number(get("requests.total")); ok {
		failed, _ := r.metrics.Get(model.RequestsFailed)
		incomplete, _ := r.number(get("requests.incomplete"))
		r.metrics.Set(model.RequestsSuccessful, max(sent-failed-incomplete, 0))
	}
	if client == "inference-perf" {
		r.correctChunkedTPOT()
	}

	rate := func(name, oldName, unit string) record.Field {
		if given := get("throughput." + name + ".units"); given.Present() && given.String() != unit {
			r.problem(given.Name, "is %s: write %s", given.Quoted(), unit)
		}
		return r.record.Get(metrics+"throughput."+name+".mean", metrics+"throughput."+oldName)
	}
	total, output := rate("total_token_rate", "total_tokens_per_sec", "tokens/s"), rate("output_token_rate", "output_tokens_per_sec", "tokens/s")
	if total.Present() && client != "guidellm" { // whose own total is wrong in older versions
		r.reportedThroughput(total, output)
	} else {
		r.outputThroughput(output)
	}
	// The report's own duration is that of all the stages of its harness.
	r.durationFromRate(rate("request_rate", "requests_per_sec", "queries/s"), 1)

	r.state(fieldDate, r.record.Get("run.time.start", "run.time.end", "metrics.time.start"))
	r.readLLMDLoad(client)
	r.readLLMDStack()
	r.addResult()
}

func (r *row) readLLMDLatencies(prefix, client string) {
	families := map[string]map[model.Stat]*model.Metric{
		"time_to_first_token": model.TTFT, "time_per_output_token": model.TPOT, "inter_token_latency": model.ITL, "request_latency": model.E2E,
	}
	if client == "guidellm" || client == "aiperf" {
		// Their inter-token latency is per request, which is our TPOT.
		families["inter_token_latency"] = model.TPOT
		delete(families, "time_per_output_token")
	}
	for _, block := range slices.Sorted(maps.Keys(families)) {
		unit := r.record.Get(prefix + block + ".units")
		unit.Raw = strings.TrimSuffix(unit.Raw, "/token")
		for _, name := range slices.Sorted(maps.Keys(llmdStats)) {
			r.measureTime(families[block][llmdStats[name]], r.record.Get(prefix+block+"."+name), unit)
		}
	}
}

func (r *row) readLLMDLoad(client string) {
	const load, old = "scenario.load.standardized.", "scenario.load.args."
	stage := old + "load.stages." + r.record.Get("scenario.load.metadata.stage").String() + "."
	concurrency := r.record.Get(load+"concurrency", old+"max_concurrency", old+"strategy.streams", stage+"concurrency_level")
	r.state(fieldConcurrency, concurrency)
	if client != "inference-perf" || concurrency.IsBlank() { // the rate of its concurrent stages only fills the queue
		r.state(fieldRequestRate, r.record.Get(load+"rate_qps", old+"request_rate", old+"strategy.rate", stage+"rate"))
	}
	if client == "vllm-benchmark" {
		r.inferConcurrency(r.requestsSent())
	}
	if clients, _, _ := r.record.Get(load + "parallelism").Count(); clients > 1 {
		r.problem(load+"parallelism", "is %d, so this report has only one client's share of the server's throughput: "+
			"add up the reports in a table, and upload that", clients)
	}

	// Where the harness doesn't know a length, it writes a measured mean, and says so by the distribution.
	isl, _, _ := r.record.Get(load + "input_seq_len.value").Count()
	osl, _, _ := r.record.Get(load + "output_seq_len.value").Count()
	measured := r.record.Get(load+"input_seq_len.distribution").Raw == "other" || r.record.Get(load+"output_seq_len.distribution").Raw == "other"
	if 0 < min(isl, osl) && max(isl, osl) < 1e9 && !measured {
		r.set(fieldWorkload, textValue(model.Workload(isl, osl)), inferred)
	}
}
