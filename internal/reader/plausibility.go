package reader

import (
	"math"
	"slices"

	"paretoboard/internal/model"
)

// checkPlausible warns about a valid result that is implausible or incomplete.
func (r *row) checkPlausible(result *model.Result) {
	m := &result.Metrics
	successful, _ := m.Get(model.RequestsSuccessful)
	errored, _ := m.Get(model.RequestsFailed)
	if result.Failed {
		r.warn("failed_result", "", "the benchmark failed, so its result is listed but never charted")
		return
	}
	if errored > 0 {
		r.warn("failed_requests", "", "%.0f of %.0f requests failed, and the metrics are those of the rest", errored, errored+successful)
	}
	if x, mean := model.DefaultX(result.Series.Workload), model.Interactivity[model.Mean]; !has(m, x) && has(m, mean) {
		r.warn("no_tpot", mean.Name, "there is no TPOT to give %s, the default axis: chart the result by %s", x.Name, mean.Name)
	} else if !has(m, x) {
		r.warn("no_tpot", x.Name, "there is no TPOT to give %s, so the result can't appear on that axis", x.Name)
	}
	if !m.Has(model.TotalThroughput) {
		r.warn("no_total_throughput", "", "there is no %s, so the result can't appear on that axis", model.TotalThroughput.Name)
	}
	if needed := result.Layout.NeededGPUs(); needed > result.Layout.GPUs {
		r.warn("too_few_gpus", "", "the layout %s needs at least %d GPUs, but has %d: if the count is wrong, so is every rate per GPU",
			result.Layout, needed, result.Layout.GPUs)
	}
	r.checkReplicas(result.Layout)
	r.checkTPInPath()
	r.checkSum(m)
	r.checkLengths(result)
	if !r.checkUnits(result) {
		r.checkThroughput(result)
	}
}

func has(m *model.Metrics, metric *model.Metric) bool {
	_, ok := metric.Of(m, model.Costs{})
	return ok
}

// meanOrMedian returns the mean of a family of metrics, or else its median, or else 0.
func meanOrMedian(m *model.Metrics, family map[model.Stat]*model.Metric) float64 {
	if mean, ok := m.Get(family[model.Mean]); ok {
		return mean
	}
	median, _ := m.Get(family[model.Median])
	return median
}

// checkReplicas warns where dp may be SGLang's --dp-size, which with DP attention parts the TP group and adds no GPUs.
func (r *row) checkReplicas(layout model.Layout) {
	if r.values[fieldGPUs].present() {
		return
	}
	assumed := func(pool model.Pool, gpus field) bool {
		return pool.DPAttention && pool.DP > 1 && !r.values[gpus].present()
	}
	if assumed(layout.Pool, fieldGPUs) || assumed(layout.Prefill, fieldPrefillGPUs) || assumed(layout.Decode, fieldDecodeGPUs) {
		r.warn("gpus_assumed", "", "dp counts replicas, so %s was taken for %d GPUs: if it only parts the TP group, as with SGLang's DP attention, "+
			"withdraw the upload and leave dp out", layout, layout.GPUs)
	}
}

func (r *row) checkSum(m *model.Metrics) {
	const tolerance = 0.02
	total, hasTotal := m.Get(model.TotalThroughput)
	output, hasOutput := m.Get(model.OutputThroughput)
	input, hasInput := m.Get(model.InputThroughput)
	if hasTotal && (hasOutput && hasInput && math.Abs(output+input-total) > tolerance*total || max(output, input) > (1+tolerance)*total) {
		r.warn("throughput_sum", "", "the output (%.6g) and input (%.6g) rates don't add up to the total (%.6g): all three should be over all GPUs",
			output, input, total)
	}
}

// meanLengths returns a result's mean lengths, or else those of its workload. They are 0 where unknown.
func (r *row) meanLengths(result *model.Result) (input, output float64) {
	input, hasInput := result.Metrics.Get(model.InputTokensMean)
	output, hasOutput := result.Metrics.Get(model.OutputTokensMean)
	if hasInput && hasOutput {
		return input, output
	}
	l := r.reader.lengthsOf(result.Series.Workload)
	return float64(l.input), float64(l.output)
}

func (r *row) checkLengths(result *model.Result) {
	if !result.Metrics.Has(model.InputTokensMean) || !result.Metrics.Has(model.OutputTokensMean) {
		return
	}
	// A chat template adds some tokens to every prompt, which matters only for short ones.
	const template = 32
	isFar := func(mean float64, length int) bool {
		return math.Abs(mean-float64(length)) > lengthTolerance*float64(length)+template
	}
	input, output := r.meanLengths(result)
	if l := r.reader.lengthsOf(result.Series.Workload); l.fixed() && (isFar(input, l.input) || isFar(output, l.output)) {
		r.warn("lengths_differ", "", "the mean lengths are %.0f tokens in and %.0f out, far from those of the workload %s: check that it belongs there",
			input, output, result.Series.Workload)
	}
}

// lengthTolerance is the part by which a mean length may miss that of its workload.
const lengthTolerance = 0.2

// The longest latencies, in seconds, that are more likely seconds than milliseconds.
const (
	longestTPOT = 2
	longestE2E  = 4 * 3600
)

// shortestTPOT, in seconds, is 10,000 tokens a second for one user.
const shortestTPOT = 1e-4

// checkUnits warns about latencies that look like they are in another unit, and reports whether there are any.
func (r *row) checkUnits(result *model.Result) bool {
	m := &result.Metrics
	ttft, tpot, itl, e2e := meanOrMedian(m, model.TTFT), meanOrMedian(m, model.TPOT), meanOrMedian(m, model.ITL), meanOrMedian(m, model.E2E)
	_, tokens := r.meanLengths(result)
	if slices.Contains(r.converted, "tpot") && tpot > 0 && tpot < shortestTPOT {
		r.warn("looks_like_seconds", "", "the TPOT of %.6g ms looks like seconds: if so, withdraw the upload and correct the unit in its name", tpot*milliseconds)
		return true
	}
	var family, name string
	var seconds float64
	ratio := r.expectedRatio(result)
	confirmed := lowestRatio <= ratio && ratio <= highestRatio && (e2e == 0 || tpot*tokens < 10*e2e) // by the throughput
	switch {
	case tpot > longestTPOT && !confirmed:
		family, name, seconds = "tpot", "TPOT", tpot
	case tpot > 0 && itl > 500*tpot: // a server that streams in chunks reaches some hundreds
		family, name, seconds = "itl", "ITL", itl
	case e2e > longestE2E && !confirmed, tpot > 0 && ttft > 0 && tokens > 0 && e2e > 100*(ttft+tpot*tokens):
		family, name, seconds = "e2e", "end-to-end latency", e2e
	case ttft > longestE2E && !confirmed, e2e > 0 && ttft > 2*e2e, e2e == 0 && ttft > 0 && ratio > 10:
		family, name, seconds = "ttft", "TTFT", ttft
	}
	// A field in milliseconds has been divided already, so its value is just long.
	if family == "" || slices.Contains(r.converted, family) {
		return false
	}
	r.warn("looks_like_milliseconds", name, "the %s of %.6g seconds looks like milliseconds: if so, withdraw the upload and divide by 1,000", name, seconds)
	return true
}

// expectedRatio is a result's throughput over what Little's law gives: each user gets a request's tokens in its
// latency. It is 0 where that is unknown, or where a rate keeps the users from being busy.
func (r *row) expectedRatio(result *model.Result) float64 {
	m := &result.Metrics
	input, output := r.meanLengths(result)
	total, _ := m.Get(model.TotalThroughput)
	latency := meanOrMedian(m, model.E2E)
	if tpot := meanOrMedian(m, model.TPOT); latency == 0 && tpot > 0 {
		latency = meanOrMedian(m, model.TTFT) + tpot*output
	}
	if result.Concurrency == 0 || result.RequestRate > 0 || input == 0 {
		return 0
	}
	return total * float64(result.Layout.GPUs) * latency / (float64(result.Concurrency) * (input + output))
}

// The range of [row.expectedRatio] that passes. It is wider below, as users idle while a benchmark starts and ends.
// The formats page of the docs gives the range of real results.
const (
	lowestRatio  = 0.15
	highestRatio = 2.5
)

func (r *row) checkThroughput(result *model.Result) {
	ratio := r.expectedRatio(result)
	// With only a TPOT the time in the queue is unknown, and it can explain any throughput that is too low.
	waitKnown := meanOrMedian(&result.Metrics, model.E2E) > 0 || meanOrMedian(&result.Metrics, model.TTFT) > 0
	// So can the pauses between the turns of a replayed session, which a workload of fixed lengths doesn't have.
	busy := r.reader.lengthsOf(result.Series.Workload).fixed()
	if ratio > highestRatio || waitKnown && busy && ratio > 0 && ratio < lowestRatio {
		total, _ := result.Metrics.Get(model.TotalThroughput)
		advice := "check the GPU count and the units"
		if perGPU := ratio / float64(result.Layout.GPUs); r.format.throughput == "" && r.server.total == 0 && ratio > 1 && 0.5 < perGPU && perGPU < 1.5 {
			advice = "if it is the whole server's, withdraw the upload and name it total_tok_s"
		}
		r.warn("implausible_throughput", "", "the throughput is %.4g tokens/s per GPU, but concurrency %d, the lengths and the latency give about %.4g "+
			"on %s: %s", total, result.Concurrency, total/ratio, result.Layout, advice)
	}
}
