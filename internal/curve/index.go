package curve

import (
	"math"

	"paretoboard/internal/model"
)

// Index finds, among many results of one point, those that may report the same measurement as another.
// It keeps that search from being quadratic in the number of repeats. The zero value is empty.
type Index struct {
	// Most points have one result, which needs no map.
	first        *model.Result
	byThroughput map[uint64][]*model.Result
}

// Add puts a result in the index.
func (x *Index) Add(r *model.Result) {
	if x.first == nil {
		x.first = r
		return
	}
	if x.byThroughput == nil {
		x.byThroughput = map[uint64][]*model.Result{}
	}
	x.byThroughput[bucket(r)] = append(x.byThroughput[bucket(r)], r)
}

// Find returns a result of about the same throughput as r that matches, or nil.
func (x *Index) Find(r *model.Result, matches func(*model.Result) bool) *model.Result {
	own := bucket(r)
	for _, key := range [...]uint64{own, own - 1, own + 1} {
		if x.first != nil && bucket(x.first) == key && matches(x.first) {
			return x.first
		}
		for _, other := range x.byThroughput[key] {
			if matches(other) {
				return other
			}
		}
	}
	return nil
}

// bucket keeps about ten digits of the throughput, so values that differ by rounding fall in the same bucket or the next.
func bucket(r *model.Result) uint64 {
	const droppedBits = 20
	throughput, ok := r.Metrics.Get(model.TotalThroughput)
	if !ok {
		throughput, _ = r.Metrics.Get(model.OutputThroughput)
	}
	return math.Float64bits(throughput) >> droppedBits
}
