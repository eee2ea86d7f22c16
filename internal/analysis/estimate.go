package analysis

import (
	"cmp"
	"math"
	"slices"

	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
)

// DefaultTarget is the interactivity, in tokens/s per user, at which curves are read where a request names none.
const DefaultTarget = 50

// ReadOptions say how to read a curve.
type ReadOptions struct {
	// Target is the interactivity wanted, in tokens/s per user, by the workload's [model.DefaultX].
	Target  float64
	Rule    frontier.Rule
	Pricing model.Pricing
}

// Reason says why an estimate lacks its throughput or its cost. It is empty where it has both.
type Reason string

// The reasons. All but NoPrice go with the basis unreachable.
const (
	// TooSlow is a curve whose fastest point is below the target.
	TooSlow Reason = "too_slow"
	// OutOfBounds is a curve whose points, or those of them that meet the target, miss a bound.
	OutOfBounds Reason = "out_of_bounds"
	// NoBoundedMetric is the same for points that lack a bounded metric, and so aren't known to be within the bounds.
	NoBoundedMetric Reason = "no_bounded_metric"
	// OverTTFTCap and NoTTFT take the place of those two where the bound is a cap on p99 TTFT.
	OverTTFTCap Reason = "over_ttft_cap"
	NoTTFT      Reason = "no_ttft"
	// NoMetrics is a curve with no point that has both an interactivity and a total throughput.
	NoMetrics Reason = "no_metrics"
	// NoPrice is hardware that the price book doesn't list.
	NoPrice Reason = "no_price"
)

// Reasons lists them all.
var Reasons = []Reason{TooSlow, OutOfBounds, NoBoundedMetric, OverTTFTCap, NoTTFT, NoMetrics, NoPrice}

// Estimate is a curve read at a target interactivity. Every report that has a target is made of these.
type Estimate struct {
	// Estimate is in total tokens/s per GPU. Its Y is 0 where the target is unreachable.
	frontier.Estimate
	Series model.Series
	// Run made the curve.
	Run    *model.Run
	Costs  model.Costs
	Reason Reason
	// Violation is what is to blame where the Reason is a bound, and otherwise nil.
	Violation *model.Violation
	// Measured is the point of the highest throughput that meets the target. It is zero where none does.
	Measured curve.Mark
	// AtLeast is true where every point is faster than the target, so that a heavier load might have given more.
	AtLeast bool
	// SpansViolation is true where a bound has taken a point off the frontier in the gap around the target. The load that
	// meets the target may then miss it too, so the interval reaches down to the measured point.
	SpansViolation bool
	// Top is the interactivity of the fastest point that counts, or 0 where none does.
	Top float64
	// Doubts are those of the points in the gap around the target, its ends included.
	Doubts model.Doubts
	// Points counts all the points of the curve, and LeftOut those that took no part.
	Points  int
	LeftOut LeftOut
	// Narrowed is true where the run narrowed the curve before it, and MixedImages where the curve has several images.
	Narrowed, MixedImages bool
}

// LeftOut counts the points of a curve that an estimate can't use, by the reason. The last two are among the two before.
type LeftOut struct{ NoMetrics, OutOfBounds, NoBoundedMetric, OverTTFTCap, NoTTFT int }

// Total counts all the points that are left out.
func (l LeftOut) Total() int { return l.NoMetrics + l.OutOfBounds + l.NoBoundedMetric }

func (o ReadOptions) estimateOf(outline curve.Outline) Estimate {
	estimator := outline.Marks.Estimator(o.Rule)
	e := Estimate{
		Estimate: estimator.At(o.Target), Series: outline.Series, Run: outline.Run, Costs: o.Pricing.For(outline.Series.Hardware),
		Narrowed: outline.Narrowed, MixedImages: len(outline.Images) > 1, Points: outline.Unlisted,
	}
	e.notePoints(outline.Marks, estimator.Frontier, o.Target)
	switch _, priced := e.Cost(); {
	case e.Top == 0:
		e.Reason = NoMetrics
	case !e.Reaches():
		e.Reason = TooSlow
	case !priced:
		e.Reason = NoPrice
	}
	for i := range outline.Excluded {
		e.noteExclusion(&outline.Excluded[i], o.Target)
	}
	if e.Basis == frontier.Interpolated {
		slow, fast := estimator.Frontier[e.Best-1], estimator.Frontier[e.Best]
		if slices.ContainsFunc(outline.Excluded, func(p curve.Exclusion) bool { return !p.Unknown && slow.X < p.X && p.X < fast.X && p.Y > fast.Y }) {
			e.SpansViolation, e.Low = true, fast.Y
		}
	}
	return e
}

// notePoints counts the points, and finds those that the estimate rests on.
func (e *Estimate) notePoints(marks curve.Summary, front frontier.Frontier, target float64) {
	var best frontier.Point
	from := target
	if e.AtLeast = e.Reaches(); e.Reaches() {
		best = front[e.Best]
	}
	if e.Basis == frontier.Interpolated {
		from = front[e.Best-1].X
	}
	for _, mark := range marks {
		if mark.Repeat {
			continue
		}
		if e.Points++; mark.X <= 0 || mark.Y <= 0 {
			e.LeftOut.NoMetrics++
			continue
		}
		e.Top, e.AtLeast = max(e.Top, mark.X), e.AtLeast && mark.X > target
		if mark.X == best.X && mark.Y == best.Y && e.Measured.Y == 0 {
			e.Measured = mark
		}
		if from <= mark.X && mark.X <= best.X {
			e.Doubts = e.Doubts.Or(mark.Doubts)
		}
	}
}

func (e *Estimate) noteExclusion(excluded *curve.Exclusion, target float64) {
	points := 1 + excluded.Unlisted
	if e.Points += points; excluded.X == 0 {
		e.LeftOut.NoMetrics += points
		return
	}
	reason, count, capReason, capCount := OutOfBounds, &e.LeftOut.OutOfBounds, OverTTFTCap, &e.LeftOut.OverTTFTCap
	if excluded.Unknown {
		reason, count, capReason, capCount = NoBoundedMetric, &e.LeftOut.NoBoundedMetric, NoTTFT, &e.LeftOut.NoTTFT
	}
	if *count += points; excluded.Bound.Metric == model.TTFT[model.P99] && !excluded.Bound.Min {
		reason = capReason
		*capCount += points
	}
	// The bounds are to blame where they took all the points, or one that meets the target.
	if !e.Reaches() && (e.Top == 0 || excluded.X >= target) && (e.Violation == nil || toldFirst(excluded.Violation, *e.Violation)) {
		e.Reason, e.Violation = reason, &excluded.Violation
	}
}

// toldFirst orders violations, so that the reason doesn't depend on the order of the points. A point that may yet be
// within the bounds is the more useful to hear of.
func toldFirst(a, b model.Violation) bool {
	if a.Unknown != b.Unknown {
		return a.Unknown
	}
	return a.Bound.Name() < b.Bound.Name()
}

// Reaches reports whether the curve reaches the target, and so has a throughput.
func (e *Estimate) Reaches() bool { return e.Basis != frontier.Unreachable }

// PerGPU is the total tokens/s per GPU.
func (e *Estimate) PerGPU() (float64, bool) { return e.Of(model.TotalThroughput) }

// Cost is in $ per million total tokens.
func (e *Estimate) Cost() (float64, bool) { return e.Of(model.CostTotal) }

// PerMegawatt is the total tokens/s of an all-in megawatt.
func (e *Estimate) PerMegawatt() (float64, bool) { return e.Of(model.TotalPerMW) }

// EstimateMetrics are those that follow from an estimate.
var EstimateMetrics = []*model.Metric{model.TotalThroughput, model.CostTotal, model.TotalPerMW}

// Of gives one of the [EstimateMetrics].
func (e *Estimate) Of(metric *model.Metric) (float64, bool) { return e.convert(e.Y, metric) }

// Interval gives the bounds that hold one of the [EstimateMetrics] 9 times in 10.
func (e *Estimate) Interval(metric *model.Metric) (low, high float64, ok bool) {
	low, hasLow := e.convert(e.Low, metric)
	high, hasHigh := e.convert(e.High, metric)
	return min(low, high), max(low, high), hasLow && hasHigh
}

func (e *Estimate) convert(throughput float64, metric *model.Metric) (float64, bool) {
	switch metric {
	case model.TotalThroughput:
		return throughput, e.Reaches()
	case model.CostTotal:
		return finite(e.Costs.USDPerMillion(throughput))
	case model.TotalPerMW:
		return finite(e.Costs.PerMegawatt(throughput))
	default:
		return 0, false
	}
}

// Ratio divides one of the [EstimateMetrics] by the same of another estimate, where both have it.
func (e *Estimate) Ratio(other *Estimate, metric *model.Metric) (frontier.Ratio, bool) {
	ours, hasOurs := e.Of(metric)
	theirs, hasTheirs := other.Of(metric)
	if !hasOurs || !hasTheirs {
		return frontier.Ratio{}, false
	}
	ratio := e.Over(other.Estimate)
	if metric.Better == model.Lower {
		ratio = ratio.Inverse()
	}
	ratio = ratio.Times(ours / theirs / ratio.Value)
	ratio.Value = ours / theirs
	_, ok := finite(ratio.High+1/ratio.Low, true)
	return ratio, ok
}

// tooClose reports whether two estimates cost so nearly the same that either may be the cheaper.
func (e *Estimate) tooClose(other *Estimate) bool {
	ratio, ok := e.Ratio(other, model.CostTotal)
	return ok && ratio.TooClose()
}

// compare puts the cheapest first. Those with no price follow by throughput, and the unreachable by how near they come.
func (e *Estimate) compare(other *Estimate) int {
	if order := cmp.Compare(e.costOrInfinity(), other.costOrInfinity()); order != 0 {
		return order
	}
	return e.compareThroughput(other)
}

// compareThroughput puts the highest throughput first, and the unreachable by how near they come.
func (e *Estimate) compareThroughput(other *Estimate) int {
	if order := cmp.Or(cmp.Compare(other.Y, e.Y), cmp.Compare(other.Top, e.Top)); order != 0 {
		return order
	}
	return e.Series.Compare(other.Series)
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
