package demo

import (
	"fmt"
	"iter"
	"time"

	"paretoboard/internal/model"
)

const (
	bulkModels = 8
	// BulkRunSize is the number of results in a run of [Bulk]: 3 workloads × 30 series × 12 points.
	BulkRunSize = 3 * 30 * 12
	// bulkPeriod is the time from one run of a model to its next.
	bulkPeriod = 48 * time.Hour
)

// bulkEnd is when the last round of runs starts, however many come before it.
var bulkEnd = model.Day("2026-12-01").Start()

// Bulk yields exactly so many results, shaped like real use, for benchmarks. Each upload is a published run of one of
// eight models, made only when it is asked for. The models take turns, oldest run first, and images change monthly.
// Only the last run may have fewer than [BulkRunSize] results.
func Bulk(results int) iter.Seq[*model.Upload] {
	return func(yield func(*model.Upload) bool) {
		const roundSize = bulkModels * BulkRunSize
		rounds := (results + roundSize - 1) / roundSize
		first := bulkEnd.Add(-time.Duration(rounds-1) * bulkPeriod)

		for i, left := 0, results; left > 0; i, left = i+1, left-BulkRunSize {
			round, turn := i/bulkModels, i%bulkModels
			date := first.Add(time.Duration(round)*bulkPeriod + time.Duration(turn)*time.Hour)
			sweeps := bulkLineup(turn)
			a := newAttempt(newRun(100_000+i, date, "Sweep "+sweeps[0].llm.name+"."), 1, releaseOn(date, first))
			a.upload.Results = a.measure(sweeps...)[:min(left, BulkRunSize)]
			if !yield(a.upload) {
				return
			}
		}
	}
}

// bulkLineup gives the 30 sweeps of one of the models. All are small enough for four of any GPU.
func bulkLineup(index int) lineup {
	m := otter
	billions := 60 + 20*index
	m.name, m.total, m.active = fmt.Sprintf("Demo-Bulk-%dB", billions), float64(billions)*giga, float64(6+2*index)*giga

	var sweeps []sweep
	add := func(f framework, p precision, speculative bool, gpus ...gpu) {
		for _, g := range gpus {
			sweeps = append(sweeps, sweep{
				gpu: g, framework: f, precision: p, speculative: speculative, workloads: []workload{chat, summary, reasoning},
				space: []spaceEntry{expertParallel(8, 2, 64), tensorParallel(4, 8, 256)}, env: "DEMO_MOE_KERNEL=fused",
			})
		}
	}
	add(vllm, fp8, false, h100, h200, b200, b300, gb200, gb300, mi300x, mi325x, mi355x)
	add(sglang, fp8, false, h100, h200, b200, b300, mi300x, mi325x, mi355x)
	add(sglang, fp4, false, b200, b300, mi355x)
	add(sglang, fp4, true, b200, b300, mi355x)
	add(trt, fp4, false, b200, b300, gb200)
	add(trt, fp4, true, b200, b300, gb200)
	add(trt, fp8, false, h100, h200)
	return newLineup(m, sweeps...)
}
