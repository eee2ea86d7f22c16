package analysis

import (
	"cmp"
	"math"

	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
)

// DefaultTarget is the interactivity, in tokens/s per user, at which curves are read where a request names none.
const DefaultTarget = 50

// Reason says why an estimate lacks its throughput or its cost. It is empty where it has both.
type Reason string

// The reasons. All but NoPrice go with the basis unreachable.
const (
	// TooSlow is a curve whose fastest point is below the target.
	TooSlow Reason = "too_slow"
	// OverTTFTCap is a curve whose points, or those of them that meet the target, are over the cap.
	OverTTFTCap Reason = "over_ttft_cap"
	// NoTTFT is the same for points that have no p99 TTFT, and so aren't known to be within the cap.
	NoTTFT Reason = "no_ttft"
	// NoMetrics is a curve with no point that has both an interactivity and a total throughput.
	NoMetrics Reason = "no_metrics"
	// NoPrice is hardware that the price book doesn't list.
	NoPrice Reason = "no_price"
)

// Estimate is a curve read at a target interactivity. Rankings, histories and the overview are all made of these.
type Estimate struct {
	Series model.Series
	// Run made the curve.
	Run    *model.Run
	Costs  model.Costs
	Basis  frontier.Basis
	Reason Reason
	// Throughput is in total tokens/s per GPU, and is 0 where the target is unreachable.
	Throughput float64
	// Top is the interactivity of the fastest point that counts, or 0 where none does.
	Top float64
	// Narrowed is true where the run narrowed the curve before it, and MixedImages where the curve has several images.
	Narrowed, MixedImages bool

	// measured is the highest throughput of a point that meets the target.
	measured float64
}

func estimateOf(outline curve.Outline, target float64, pricing model.Pricing) Estimate {
	reading := outline.Frontier.At(target)
	e := Estimate{
		Series: outline.Series, Run: outline.Run, Costs: pricing.For(outline.Series.Hardware),
		Basis: reading.Basis, Throughput: reading.Y, Narrowed: outline.Narrowed, MixedImages: len(outline.Images) > 1,
	}
	if len(outline.Frontier) == 0 {
		e.Reason = NoMetrics
		return e
	}
	e.Top, e.measured = outline.Frontier[len(outline.Frontier)-1].X, outline.Frontier[reading.Best].Y
	if _, priced := e.Cost(); !e.Reaches() {
		e.Reason = TooSlow
	} else if !priced {
		e.Reason = NoPrice
	}
	return e
}

// Reaches reports whether the curve reaches the target, and so has a throughput.
func (e *Estimate) Reaches() bool { return e.Basis != frontier.Unreachable }

// Unproven reports whether the estimate bridges so wide a gap that it is over twice what any point gave at the target.
func (e *Estimate) Unproven() bool { return unproven(e.Throughput, e.measured) }

func unproven(estimated, measured float64) bool { return estimated > 2*measured }

// PerGPU is the total tokens/s per GPU.
func (e *Estimate) PerGPU() (float64, bool) { return e.Throughput, e.Reaches() }

// Cost is in $ per million total tokens.
func (e *Estimate) Cost() (float64, bool) { return finite(e.Costs.USDPerMillion(e.Throughput)) }

// PerMegawatt is the total tokens/s of an all-in megawatt.
func (e *Estimate) PerMegawatt() (float64, bool) { return finite(e.Costs.PerMegawatt(e.Throughput)) }

// Of gives the total throughput per GPU, or its cost or its rate per megawatt. An estimate has no other metric.
func (e *Estimate) Of(metric *model.Metric) (float64, bool) {
	switch metric {
	case model.TotalThroughput:
		return e.PerGPU()
	case model.CostTotal:
		return e.Cost()
	case model.TotalPerMW:
		return e.PerMegawatt()
	default:
		return 0, false
	}
}

// compare puts the cheapest first. Those with no price follow by throughput, and the unreachable by how near they come.
func (e *Estimate) compare(other *Estimate) int {
	return cmp.Or(
		cmp.Compare(e.costOrInfinity(), other.costOrInfinity()),
		cmp.Compare(other.Throughput, e.Throughput),
		cmp.Compare(other.Top, e.Top),
		e.Series.Compare(other.Series),
	)
}

func (e *Estimate) costOrInfinity() float64 {
	if cost, ok := e.Cost(); ok {
		return cost
	}
	return math.Inf(1)
}

// finite makes a number missing where an absurd measurement has overflowed it.
func finite(value float64, ok bool) (float64, bool) {
	if !ok || math.IsInf(value, 0) || math.IsNaN(value) {
		return 0, false
	}
	return value, true
}
