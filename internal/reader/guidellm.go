package reader

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"paretoboard/internal/model"
	"paretoboard/internal/reader/record"
)

var guideLLMColumns = func() columns {
	table := columns{
		"start_time": fieldColumn(fieldDate), "duration": metricColumn(model.Duration, asIs),
		"metrics.prompt_token_count.successful.mean": metricColumn(model.InputTokensMean, asIs),
		"metrics.output_token_count.successful.mean": metricColumn(model.OutputTokensMean, asIs),
	}
	for _, prefix := range []string{"", "metrics."} {
		table[prefix+"request_totals.successful"] = metricColumn(model.RequestsSuccessful, asIs)
		table[prefix+"request_totals.errored"] = metricColumn(model.RequestsFailed, asIs)
	}
	for _, stat := range []string{".successful.STAT", ".successful.percentiles.STAT"} {
		table.addFamily("metrics.time_to_first_token_ms"+stat, model.TTFT, milliseconds)
		// GuideLLM's own time_per_output_token_ms includes the first token.
		table.addFamily("metrics.inter_token_latency_ms"+stat, model.TPOT, milliseconds)
		table.addFamily("metrics.request_latency"+stat, model.E2E, asIs)
	}
	// The median is there under its own name too.
	maps.DeleteFunc(table, func(key string, _ *column) bool { return strings.HasSuffix(key, ".p50") })
	return table
}()

// guideLLMExtras are kept as extras, under these names.
var guideLLMExtras = map[string]string{
	"metrics.requests_per_second.successful.mean": "request_throughput",
	"metrics.request_concurrency.successful.mean": "concurrency_mean",
	"request_totals.incomplete":                   "requests_incomplete",
	"metrics.request_totals.incomplete":           "requests_incomplete",
}

func isGuideLLM(r *record.Record) bool {
	return r.Has("request_totals.successful") || r.Has("metrics.request_totals.successful") || r.Has("metrics.output_tokens_per_second.successful.mean")
}

// readGuideLLM reads one of the benchmarks of a benchmarks.json file.
func readGuideLLM(r *row) {
	r.readColumns(guideLLMColumns, guideLLMExtras)
	// The total is worked out, as tokens_per_second is wrong in older files.
	output, measured := r.number(r.record.Get("metrics.output_tokens_per_second.successful.mean"))
	// The successful requests leave out the tokens of those that a time limit cut off. With none of those, the rate
	// of all differs only by a wait at the end.
	all, _ := r.number(r.record.Get("metrics.output_tokens_per_second.total.mean"))
	r.throughputFromOutput(max(output, all), measured)

	r.requestedModel(r.guideLLMModel())
	r.readGuideLLMLoad()
	if !r.readGuideLLMLengths(r.record) && r.record.Envelope != nil {
		r.readGuideLLMLengths(r.record.Envelope)
	}
	r.addResult()
}

// modelArgument finds the model in the arguments of a request, which are JSON or Python's spelling of it.
var modelArgument = regexp.MustCompile(`['"]model['"]\s*:\s*['"]([^'"]+)`)

// guideLLMModel returns the model that was set, or else the one that GuideLLM found on the server and asked for.
func (r *row) guideLLMModel() record.Field {
	name := r.record.Get("worker.backend_model", "config.backend.model", "benchmarker.backend.model")
	if match := modelArgument.FindStringSubmatch(r.record.Get("requests.successful.0.request_args").Raw); match != nil && !name.Present() {
		return record.NewField("model", match[1])
	}
	return name
}

func (r *row) readGuideLLMLoad() {
	strategy := func(name string) record.Field {
		return r.record.Get("config.strategy."+name, "args.strategy."+name, "scheduler.strategy."+name, "strategy."+name)
	}
	incomplete, _ := r.number(r.record.Get("request_totals.incomplete", "metrics.request_totals.incomplete"))
	sent := r.requestsSent() + incomplete
	switch kind := strategy("type_").String(); {
	case kind == "synchronous":
		r.set(fieldConcurrency, countValue(1), stated)
	case strategy("streams").Present():
		r.state(fieldConcurrency, strategy("streams"))
	case strategy("rate").Present():
		r.state(fieldRequestRate, strategy("rate")) // its max_concurrency is only a cap
	case kind == "throughput":
		// It sends all that it may, so here the cap is the load.
		r.state(fieldConcurrency, strategy("max_concurrency"))
		r.inferConcurrency(sent)
	}
	r.capConcurrency(sent)
}

// syntheticLength finds a length in the data setting, which is key=value pairs, JSON, or Python's spelling of either.
var syntheticLength = regexp.MustCompile(`\b(prompt|output|prefix)_tokens\\?['"]?\s*[=:]\s*(\d+)`)

// readGuideLLMLengths reads the lengths of synthetic data, and reports whether there are any.
func (r *row) readGuideLLMLengths(settings *record.Record) bool {
	lengths := map[string][]record.Field{}
	for _, f := range settings.Fields {
		if !strings.HasSuffix(f.Key, ".data") && !strings.Contains(f.Key, ".data.") || !f.Present() {
			continue
		}
		text := f.Key[strings.LastIndex(f.Key, ".")+1:] + "=" + f.Raw
		for _, match := range syntheticLength.FindAllStringSubmatch(text, 16) {
			lengths[match[1]] = append(lengths[match[1]], record.NewField(f.Name, match[2]))
		}
	}
	// A mix of several sources has no one pair of lengths.
	same := func(a, b record.Field) bool { return a.Raw == b.Raw }
	isl, osl := slices.CompactFunc(lengths["prompt"], same), slices.CompactFunc(lengths["output"], same)
	prefix := slices.CompactFunc(lengths["prefix"], same)
	if len(isl) != 1 || len(osl) != 1 || len(prefix) > 1 {
		return false
	}
	if len(prefix) == 1 { // it is sent before the prompt
		shared, _, _ := prefix[0].Count()
		if own, ok, _ := isl[0].Count(); ok {
			isl[0].Raw = strconv.Itoa(shared + own)
		}
	}
	r.state(fieldISL, isl[0])
	r.state(fieldOSL, osl[0])
	return true
}
