package reader

import (
	"math"
	"slices"

	"paretoboard/internal/model"
)

var (
	prefillTP      = layoutField("prefill_tp")
	prefillEP      = layoutField("prefill_ep")
	decodeTP       = layoutField("decode_tp")
	prefillWorkers = layoutField("prefill_workers")
	decodeWorkers  = layoutField("decode_workers")
)

// hasEmptyDecodePool recognises a row of aggregated serving on several nodes, which writes all its GPUs as prefill ones.
func (r *row) hasEmptyDecodePool() bool {
	return r.values[fieldPrefillGPUs].present() && !r.values[fieldDecodeGPUs].present() && !r.record.Get("num_decode_gpu").IsBlank()
}

// hasCopiedPools recognises a row that says it is aggregated, and has the same servers in both pools.
func (r *row) hasCopiedPools() bool {
	v := &r.values
	return v[fieldDisagg].present() && !v[fieldDisagg].isTrue() && v[prefillTP].present() &&
		slices.EqualFunc(v[fieldPrefillGPUs:prefillWorkers+1], v[fieldDecodeGPUs:decodeWorkers+1], func(a, b value) bool { return a.number == b.number })
}

// countsBothPools reports whether a row with two equal pools has divided its total throughput by the GPUs of both.
func (r *row) countsBothPools() bool {
	if gpus := &r.values[fieldGPUs]; gpus.present() {
		return gpus.count() == 2*r.values[fieldPrefillGPUs].count()
	}
	// The rates per pool then add up to twice the total.
	total, _ := r.metrics.Get(model.TotalThroughput)
	output, _ := r.metrics.Get(model.OutputThroughput)
	input, _ := r.metrics.Get(model.InputThroughput)
	return input+output > 1.5*total
}

// correctDisagg trusts a row's pools over its flag, which is set by hand.
func (r *row) correctDisagg(disagg bool, because string) {
	if flag := &r.values[fieldDisagg]; flag.present() && flag.isTrue() != disagg {
		r.warn("disagg_corrected", because, "disagg is %t, but %s, so it was read as %t", !disagg, because, disagg)
		*flag = value{}
		r.set(fieldDisagg, switchValue(disagg), stated)
	}
}

// dropWholeLayout forgets what a row with pools says of the layout as a whole, where its tp is the sum of theirs.
func (r *row) dropWholeLayout() { clear(r.values[fieldGPUs+1 : fieldPrefillGPUs]) }

// keepOnlyCount makes the layout of a disaggregated row of 2025, whose tp is its whole GPU count.
func (r *row) keepOnlyCount(tp value) {
	clear(r.values[fieldGPUs+1:])
	if tp.present() {
		r.set(fieldGPUs, tp, stated)
	}
}

// aggregatePools makes one layout of a row that writes it as a prefill pool. Its workers are replicas.
func (r *row) aggregatePools(countIsRight bool) {
	v := &r.values
	pool, workers := v[fieldPrefillGPUs:prefillWorkers], v[prefillWorkers]
	if !v[prefillTP].present() && v[decodeTP].present() {
		pool, workers = v[fieldDecodeGPUs:decodeWorkers], v[decodeWorkers]
	}
	// A pool has the fields of the whole layout in the same order, and then its workers.
	for i, value := range pool {
		if value.present() && (i > 0 || countIsRight && !v[fieldGPUs].present()) {
			v[fieldGPUs+field(i)] = value
		}
	}
	if workers.present() {
		v[fieldDP] = workers
	}
	clear(v[fieldPrefillGPUs:])
	r.ratesPerPool = false
}

// convertPoolRates sorts out the output and input rates of a disaggregated row. InferenceX divides them by the decode
// and the prefill GPUs, but hasn't always, so they are compared with the total, which is always per all GPUs.
func (r *row) convertPoolRates(result *model.Result) {
	m, layout := &r.metrics, result.Layout
	total, hasTotal := m.Get(model.TotalThroughput)
	output, hasOutput := m.Get(model.OutputThroughput)
	input, hasInput := m.Get(model.InputThroughput)
	if !hasOutput && !hasInput {
		return
	}
	// These shares are 0 where the pools are unknown, and then the rates can't be converted.
	outputOfAll := output * float64(layout.Decode.GPUs) / float64(layout.GPUs)
	inputOfAll := input * float64(layout.Prefill.GPUs) / float64(layout.GPUs)

	// Both rates add up to the total. One alone makes the part of it that the lengths give, if less exactly.
	expected, tolerance := total, 0.005
	if l := r.reader.lengthsOf(result.Series.Workload); hasOutput != hasInput && l.fixed() {
		length := l.input
		if hasOutput {
			length = l.output
		}
		expected, tolerance = total*float64(length)/float64(l.input+l.output), 0.15
	}
	missAsIs, missConverted := math.Abs((output+input)/expected-1), math.Abs((outputOfAll+inputOfAll)/expected-1)
	if hasTotal && missAsIs <= tolerance && missAsIs <= missConverted {
		return
	}

	m.Set(model.DecodeThroughput, output)
	m.Set(model.PrefillThroughput, input)
	if !hasTotal || missConverted <= tolerance {
		m.Set(model.OutputThroughput, outputOfAll)
		m.Set(model.InputThroughput, inputOfAll)
		return
	}
	m.Clear(model.OutputThroughput)
	m.Clear(model.InputThroughput)
	r.warn("throughput_split_unknown", "", "the output and input rates fit the total of %.6g neither per GPU nor per pool, "+
		"so they are kept as rates per decode and per prefill GPU, and the rates over all GPUs are left empty", total)
}
