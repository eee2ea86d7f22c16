package reader

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"paretoboard/internal/model"
	"paretoboard/internal/reader/record"
)

// aiperfLatencies gives the family of each block. AIPerf's inter-token latency is per request, which is our TPOT.
var aiperfLatencies = map[string]map[model.Stat]*model.Metric{
	"time_to_first_token": model.TTFT, "ttft": model.TTFT, "inter_token_latency": model.TPOT,
	"inter_chunk_latency": model.ITL, "request_latency": model.E2E,
}

// aiperfTotals are the other blocks that become metrics.
var aiperfTotals = []string{
	"request_count", "error_request_count", "benchmark_duration", "total_isl", "total_osl",
	"total_token_throughput", "output_token_throughput", "input_sequence_length", "output_sequence_length",
}

var timeUnits = map[string]float64{
	"s": asIs, "sec": asIs, "seconds": asIs, "ms": milliseconds, "milliseconds": milliseconds,
	"us": microseconds, "µs": microseconds, "microseconds": microseconds, "ns": nanoseconds, "nanoseconds": nanoseconds,
}

func isAIPerf(r *record.Record) bool {
	return r.HasObject("input_config") && (r.Has("was_cancelled") || r.Has("benchmark_duration.avg"))
}

// readAIPerf reads a profile_export_aiperf.json file.
func readAIPerf(r *row) {
	phases, warmUp := r.aiperfPhases()
	if warmUp {
		r.warn("not_a_result", "warm-up", "this is a warm-up phase, so it was not stored")
		return
	}
	prefix := ""
	if r.record.HasObject("records") {
		prefix = "records."
	}
	average := func(block string) record.Field { return r.record.Get(prefix + block + ".avg") }
	r.readAIPerfBlocks(prefix)

	// A block is left out where its count would be 0.
	r.measure(model.RequestsSuccessful, average("request_count"), asIs)
	r.measure(model.RequestsFailed, average("error_request_count"), asIs)
	for _, count := range []*model.Metric{model.RequestsSuccessful, model.RequestsFailed} {
		if !r.metrics.Has(count) {
			r.metrics.Set(count, 0)
		}
	}
	r.measureTime(model.Duration, average("benchmark_duration"), r.record.Get(prefix+"benchmark_duration.unit"))
	r.measure(model.InputTokensMean, average("input_sequence_length"), asIs)
	r.measure(model.OutputTokensMean, average("output_sequence_length"), asIs)
	r.countedTokens(average("total_isl"), average("total_osl"))
	r.reportedThroughput(average("total_token_throughput"), average("output_token_throughput"))

	r.state(fieldDate, r.record.Get("start_time"))
	r.requestedModel(r.record.Get("input_config.endpoint.model_names.0", "input_config.models.items.0.name", "input_config.models.0"))
	r.readAIPerfLoad(phases)
	r.readAIPerfWorkload()
	if cancelled, _, _ := r.record.Get("was_cancelled").Bool(); cancelled {
		r.warn("cancelled", "", "the benchmark was cancelled, so its metrics cover only a part of it")
	}
	r.addResult()
}

// readAIPerfBlocks reads the latencies, and keeps the average of each other block under its name and unit.
func (r *row) readAIPerfBlocks(prefix string) {
	units := map[string]record.Field{}
	for _, f := range r.record.Fields {
		if block, isUnit := strings.CutSuffix(f.Key, ".unit"); isUnit {
			units[block] = f
		}
	}
	for _, f := range r.record.Fields {
		key, inside := strings.CutPrefix(f.Key, prefix)
		block, statName, _ := strings.Cut(key, ".")
		family, isLatency := aiperfLatencies[block]
		stat, isStat := statNames[statName]
		switch unit := units[prefix+block]; {
		case !inside || !isStat:
		case isLatency:
			r.measureTime(family[stat], f, unit)
		case statName == "avg" && !slices.Contains(aiperfTotals, block):
			f.Key = block + "_avg"
			if _, isTime := timeUnits[unit.Raw]; isTime {
				f.Key += "_" + unit.Raw
			}
			r.extra(f)
		}
	}
}

func (r *row) measureTime(metric *model.Metric, f, unit record.Field) {
	if divisor, known := timeUnits[strings.ToLower(unit.String())]; known {
		r.measure(metric, f, divisor)
	} else if f.Present() {
		r.problem(f.Name, "has the unit %s, which is no unit of time: write ms or sec", unit.Quoted())
	}
}

// aiperfPhases returns the paths of the phases that a file's metrics cover, and reports whether those are only a
// warm-up. Every file lists all the phases, so only its folder tells one that covers a single phase.
func (r *row) aiperfPhases() (phases []string, warmUp bool) {
	const maxPhases = 64
	for i := range min(r.record.Get("input_config.phases").Items, maxPhases) {
		phase := "input_config.phases." + strconv.Itoa(i) + "."
		excluded, _, _ := r.record.Get(phase + "exclude_from_results").Bool()
		excluded = excluded || r.record.Get(phase+"kind", phase+"name").Raw == "warmup"
		if strings.HasSuffix("/"+path.Dir(r.place.file), "/phases/"+r.record.Get(phase+"name").Raw) {
			return []string{phase}, excluded
		}
		if !excluded {
			phases = append(phases, phase)
		}
	}
	return phases, false
}

func (r *row) readAIPerfLoad(phases []string) {
	concurrency := func(phase string) record.Field { return r.record.Get(phase+"concurrency", phase+"users") }
	rate := func(phase string) record.Field {
		return r.record.Get(phase+"rate", phase+"request_rate", phase+"user_centric_rate")
	}
	load := "input_config.loadgen."
	if len(phases) > 0 {
		load = phases[0]
	}
	if slices.ContainsFunc(phases, func(phase string) bool {
		return concurrency(phase).Raw != concurrency(load).Raw || rate(phase).Raw != rate(load).Raw
	}) {
		r.loadHint = "the file sums up phases of different loads, so upload those under its folder phases in its place"
		return
	}
	r.state(fieldConcurrency, concurrency(load))
	r.state(fieldRequestRate, rate(load))
	if sent, _, _ := r.record.Get(load+"request_count", load+"requests").Number(); sent == r.requestsSent() {
		r.capConcurrency(sent) // a benchmark that is limited by time doesn't count the requests that it cut off
	}
	// A replay of timestamps has a load that the file doesn't tell, and so has a phase with no setting to go by.
	replay, _, _ := r.record.Get("input_config.input.fixed_schedule").Bool()
	if !replay && !r.record.Has("input_config.phases") {
		r.inferConcurrency(r.requestsSent())
	}
}

func (r *row) readAIPerfWorkload() {
	const input, dataset = "input_config.input.", "input_config.datasets.0."
	if public := r.record.Get(input+"public_dataset", dataset+"dataset"); public.Present() {
		r.infer(fieldWorkload, public)
		return
	}
	isl := r.record.Get(input+"prompt.input_tokens.mean", dataset+"prompts.isl.mean", dataset+"prompts.isl.value", dataset+"prompts.isl")
	osl := r.record.Get(input+"prompt.output_tokens.mean", dataset+"prompts.osl.mean", dataset+"prompts.osl.value", dataset+"prompts.osl")
	if isl.Present() && osl.Present() && !r.record.Get(input+"file", dataset+"path").Present() {
		r.state(fieldISL, isl)
		r.state(fieldOSL, osl)
	}
}
