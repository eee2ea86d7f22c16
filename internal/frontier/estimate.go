package frontier

import (
	"cmp"
	"math"
	"slices"
)

// Rule is a way to estimate the throughput between measured points.
type Rule string

// The rules.
const (
	// ByLayout takes the highest of each layout's own curve and the [Log] line.
	ByLayout Rule = "layout"
	// Log is a straight line in log(throughput) between frontier points.
	Log Rule = "log"
	// Cubic is Steffen's monotone cubic through the frontier's points, on linear axes.
	Cubic Rule = "cubic"
	// None estimates nothing: it takes the best measured point that meets the target.
	None Rule = "none"
)

// Rules lists the rules, the default first.
var Rules = []Rule{ByLayout, Log, Cubic, None}

// Sample is a measured point, with what tells the curves of a sweep apart.
type Sample struct {
	Point
	// Layout is any number that the samples of one layout share. With 0, Little's law isn't applied to the sample,
	// which is right where X is no interactivity or Y no throughput.
	Layout int
	// Concurrency is 0 where it is unknown.
	Concurrency int
}

// Estimate is a [Reading] with its interval.
type Estimate struct {
	Reading
	// Low and High bound the true throughput 9 times in 10. Both equal Y where it was measured.
	Low, High float64
}

// Rough reports whether the interval spans more than a factor of two, as it does in the middle of a wide gap.
func (e Estimate) Rough() bool { return e.High > 2*e.Low }

// Estimator reads a curve at any interactivity. The zero value reaches none.
type Estimator struct {
	// Frontier has each point once. [Reading.Best] is a position in it.
	Frontier Frontier

	rule Rule
	// all joins the frontier's points, and layouts those of each layout that has two or more.
	all     chain
	layouts []chain
}

// NewEstimator takes all the samples of a curve, dominated ones too. An empty rule is [ByLayout].
func NewEstimator(samples []Sample, rule Rule) Estimator {
	sorted := slices.Clone(samples)
	slices.SortFunc(sorted, func(a, b Sample) int {
		switch {
		case a.X != b.X:
			return cmp.Compare(b.X, a.X)
		case a.Y != b.Y:
			return cmp.Compare(b.Y, a.Y)
		default:
			return cmp.Or(cmp.Compare(a.Layout, b.Layout), cmp.Compare(a.Concurrency, b.Concurrency))
		}
	})
	e := Estimator{rule: cmp.Or(rule, ByLayout), all: chainOf(sorted)}
	e.Frontier = make(Frontier, len(e.all.samples))
	for i, sample := range e.all.samples {
		e.Frontier[i] = sample.Point
	}

	slices.SortStableFunc(sorted, func(a, b Sample) int { return cmp.Compare(a.Layout, b.Layout) })
	for len(sorted) > 0 {
		n := 1
		for n < len(sorted) && sorted[n].Layout == sorted[0].Layout {
			n++
		}
		if n > 1 && sorted[0].Layout != 0 {
			e.layouts = append(e.layouts, chainOf(sorted[:n]))
		}
		sorted = sorted[n:]
	}
	return e
}

// At reads the curve at a target interactivity. At a frontier point, or below the slowest, it gives that point.
func (e *Estimator) At(x float64) Estimate {
	i, exact := e.Frontier.search(x)
	switch {
	case i == len(e.Frontier):
		return Estimate{Reading: Reading{Basis: Unreachable}}
	case exact || i == 0 || e.rule == None:
		y := e.Frontier[i].Y
		return Estimate{Reading{Basis: Measured, Y: y, Best: i}, y, y}
	default:
		return e.between(i, x)
	}
}

// Line is [Estimator.At] for drawing. The two differ only at a frontier point that another layout's curve passes above:
// the line stays on that curve, instead of dipping for the one value of x.
func (e *Estimator) Line(x float64) Estimate {
	if i, exact := e.Frontier.search(x); exact && i > 0 && e.rule == ByLayout {
		return e.between(i, x)
	}
	return e.At(x)
}

// between estimates in the gap that ends at the frontier's point i.
func (e *Estimator) between(i int, x float64) Estimate {
	slow, fast := e.all.samples[i-1], e.all.samples[i]
	estimate := Estimate{Reading{Basis: Interpolated, Y: fast.Y, Best: i}, fast.Y, fast.Y}
	consider := func(y, k float64, slow, fast Point) {
		factor := math.Exp(width(k, slow, fast, x))
		estimate.Y, estimate.Low = max(estimate.Y, y), max(estimate.Low, y/factor)
		estimate.High = max(estimate.High, min(y*factor, mostAboveSlow*slow.Y))
	}
	k := acrossLayouts
	if slow.Layout == fast.Layout && slow.Layout != 0 {
		k = withinLayout
	}
	consider(e.all.limit(i, x, Between(slow.Point, fast.Point, x), Between), k, slow.Point, fast.Point)
	for _, layout := range e.layouts {
		if j, spans := layout.gapAt(x); spans {
			consider(layout.limit(j, x, layout.layoutCurve(j, x), byLoad), withinLayout, layout.samples[j-1].Point, layout.samples[j].Point)
		}
	}

	// The interval says where the truth is, whichever rule was asked for. It only grows to hold that rule's answer.
	switch e.rule {
	case Log:
		estimate.Y = Between(slow.Point, fast.Point, x)
	case Cubic:
		estimate.Y = clamp(cubicAt(e.Frontier, i, naturalEnd).at((x-slow.X)/(fast.X-slow.X)), fast.Y, slow.Y)
	case ByLayout, None:
	}
	estimate.Low, estimate.High = min(estimate.Low, estimate.Y), min(max(estimate.High, estimate.Y), math.MaxFloat64)
	return estimate
}

// The widths of intervals, for a gap in which throughput falls by a factor of e. They make 9 intervals in 10 hold the
// truth on InferenceX's sweeps: see TestEstimatesOnRealSweeps.
const (
	withinLayout  = 0.26
	acrossLayouts = 0.42
	// mostAboveSlow caps an interval, as what wasn't measured seldom beats a slower point by more.
	mostAboveSlow = 1.25
)

// width is half an interval, in log(throughput). It grows with the root of the gap's fall, as a random walk's would,
// and shrinks to nothing over the last fifth of the gap at each end.
func width(k float64, slow, fast Point, x float64) float64 {
	share := (x - slow.X) / (fast.X - slow.X)
	return clamp(k*math.Sqrt(math.Log(slow.Y/fast.Y)*min(1, 5*share, 5*(1-share))), 0, 100)
}

// clamp gives low for a NaN, which absurd measurements can make.
func clamp(value, low, high float64) float64 {
	if value > low {
		return min(value, high)
	}
	return low
}

// Noise is how far apart two measurements of one job may be, 9 times in 10, as a share of either.
const Noise = 0.02

// Ratio is one estimate over another, with the bounds that hold it 9 times in 10.
type Ratio struct{ Value, Low, High float64 }

// Over divides an estimate by another. Both must reach their target. Their errors and [Noise] are taken as independent.
func (e Estimate) Over(other Estimate) Ratio {
	spread := func(a, b float64) float64 { return math.Exp(math.Hypot(math.Hypot(math.Log(a), math.Log(b)), Noise)) }
	value := e.Y / other.Y
	return Ratio{Value: value, Low: value / spread(e.Y/e.Low, other.High/other.Y), High: value * spread(e.High/e.Y, other.Y/other.Low)}
}

// Times scales the ratio, as a ratio of prices does.
func (r Ratio) Times(factor float64) Ratio {
	return Ratio{Value: r.Value * factor, Low: r.Low * factor, High: r.High * factor}
}

// Inverse is the ratio the other way round.
func (r Ratio) Inverse() Ratio { return Ratio{Value: 1 / r.Value, Low: 1 / r.High, High: 1 / r.Low} }

// TooClose reports whether the bounds hold 1, so that either side may be ahead.
func (r Ratio) TooClose() bool { return r.Low <= 1 && 1 <= r.High }
