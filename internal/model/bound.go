package model

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// ErrorRate is the share of a benchmark's requests that failed. It can be bounded, but is no column of an export.
var ErrorRate = &Metric{
	Name: "error_rate", Label: "Error rate", Group: "Benchmark", Better: Lower, Axis: NoAxis, slot: noSlot,
	derive: func(m *Metrics, _ Costs) (float64, bool) {
		failed, hasFailed := m.Get(RequestsFailed)
		successful, hasSuccessful := m.Get(RequestsSuccessful)
		return failed / (failed + successful), hasFailed && hasSuccessful
	},
}

// The prefixes of a bound's name.
const (
	MaxPrefix = "max."
	MinPrefix = "min."
)

// Bound is a limit on a metric, which a point must keep to count.
type Bound struct {
	Metric *Metric
	// Min is true where Limit is the least that is allowed, and false where it is the most.
	Min   bool
	Limit float64
}

// IsBound reports whether a parameter's name is that of a bound.
func IsBound(name string) bool {
	return strings.HasPrefix(name, MaxPrefix) || strings.HasPrefix(name, MinPrefix)
}

// NewBound makes a bound from its name, such as "max.tpot_p99_s".
func NewBound(name string, limit float64) (Bound, error) {
	_, metricName, _ := strings.Cut(name, ".")
	metric, known := LookupMetric(metricName)
	if metricName == ErrorRate.Name {
		metric, known = ErrorRate, true
	}
	switch {
	case !known || !IsBound(name):
		return Bound{}, fmt.Errorf("is no bound: write max. or min. before error_rate or a metric of /api/v1/metrics, as in %stpot_p99_s", MaxPrefix)
	case !isFinite(limit) || limit < 0:
		return Bound{}, fmt.Errorf("must be a number that is not negative, in %s", cmp.Or(metric.Unit, "parts of 1"))
	case metric == ErrorRate && limit > 1:
		return Bound{}, fmt.Errorf("is a share from 0 to 1: write %v for %v%%", limit/100, limit)
	}
	return Bound{Metric: metric, Min: strings.HasPrefix(name, MinPrefix), Limit: limit}, nil
}

// Name is the bound's parameter.
func (b Bound) Name() string {
	if b.Min {
		return MinPrefix + b.Metric.Name
	}
	return MaxPrefix + b.Metric.Name
}

// allows forgives the rounding of a value that was converted, such as milliseconds to seconds.
func (b Bound) allows(value float64) bool {
	return value > b.Limit == b.Min || math.Abs(value-b.Limit) <= roundingTolerance*b.Limit
}

// Bounds are in the order of their names, and each name is there once.
type Bounds []Bound

// With returns the bounds with some more, which replace any of the same name.
func (b Bounds) With(more ...Bound) Bounds {
	all := slices.Concat(more, b)
	slices.SortStableFunc(all, func(a, b Bound) int { return strings.Compare(a.Name(), b.Name()) })
	return slices.CompactFunc(all, func(a, b Bound) bool { return a.Name() == b.Name() })
}

// Limits gives the limit of each bound by its name.
func (b Bounds) Limits() map[string]float64 {
	limits := make(map[string]float64, len(b))
	for _, bound := range b {
		limits[bound.Name()] = bound.Limit
	}
	return limits
}

// Violation says why a result isn't within some bounds.
type Violation struct {
	Bound Bound
	// Unknown is true where the result lacks the bound's metric, and false where it misses the limit.
	Unknown bool
}

// Check gives the first bound that some metrics miss, or else the first whose metric they lack, or else nil.
func (b Bounds) Check(metrics *Metrics, costs Costs) (violation *Violation) {
	for _, bound := range b {
		switch value, known := bound.Metric.Of(metrics, costs); {
		case known && !bound.allows(value):
			return &Violation{Bound: bound}
		case !known && violation == nil:
			violation = &Violation{Bound: bound, Unknown: true}
		}
	}
	return violation
}
