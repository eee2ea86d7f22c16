package frontier

import (
	"math"
	"slices"
)

// DefaultThreshold is the change that counts. Reruns on one image differ by about 1% at the median and 5% at p90.
const DefaultThreshold = 0.05

// NarrowingFall is the fall in top interactivity or peak throughput beyond which a curve is narrowed.
const NarrowingFall = 0.1

// narrowingLimit is the share of its top interactivity or peak throughput that a curve must keep not to be narrowed.
const narrowingLimit = 1 - NarrowingFall

// Verdict sums up a comparison.
type Verdict string

// The verdicts.
const (
	Regressed Verdict = "regressed"
	// Mixed is both better and worse, in different parts of the range.
	Mixed Verdict = "mixed"
	// Incomparable is for frontiers with no range of interactivity in common.
	Incomparable Verdict = "incomparable"
	Improved     Verdict = "improved"
	// New is for a curve with no base.
	New       Verdict = "new"
	Unchanged Verdict = "unchanged"
)

// Verdicts lists the verdicts, from the one that most needs a reviewer's eye to the one that least does.
var Verdicts = []Verdict{Regressed, Mixed, Incomparable, Improved, New, Unchanged}

// Measurable reports whether a comparison with this verdict has a change and a range.
func (v Verdict) Measurable() bool { return v != New && v != Incomparable }

// Comparison says how a head curve differs from its base.
type Comparison struct {
	Verdict Verdict
	// Low and High bound the interactivity that both frontiers cover.
	Low, High float64
	// Change is the geometric mean of head/base throughput over that range, minus 1.
	Change float64
	// Thirds is the change in each third of the range, slowest first.
	Thirds [3]float64
	// Narrowed is true where top interactivity or peak throughput fell by over 10%, or fewer than half as many points remain.
	Narrowed bool
}

// Compare compares two curves, each given by all its points on the axes. They need no points in common.
// It never gives [New]: a base with no point on the axes is still a base, and only the caller knows if there is none.
func Compare(base, head []Point, threshold float64) Comparison {
	if len(base) == 0 || len(head) == 0 {
		return Comparison{Verdict: Incomparable, Narrowed: len(base) > 0}
	}
	before, after := Of(base), Of(head)
	topBefore, topAfter := before[len(before)-1].X, after[len(after)-1].X
	narrowed := topAfter < narrowingLimit*topBefore || after[0].Y < narrowingLimit*before[0].Y || 2*len(head) < len(base)

	low, high := max(before[0].X, after[0].X), min(topBefore, topAfter)
	if high <= low {
		return Comparison{Verdict: Incomparable, Narrowed: narrowed}
	}
	c := Comparison{Low: low, High: high, Change: change(before, after, low, high), Narrowed: narrowed}
	cuts := [...]float64{low, low + (high-low)/3, low + 2*(high-low)/3, high}
	for i := range c.Thirds {
		c.Thirds[i] = change(before, after, cuts[i], cuts[i+1])
	}
	if sum := c.Change + c.Thirds[0] + c.Thirds[1] + c.Thirds[2]; math.IsNaN(sum) || math.IsInf(sum, 0) {
		return Comparison{Verdict: Incomparable, Narrowed: narrowed} // absurd measurements overflowed the ratio
	}
	c.Verdict = judge(c.Change, c.Thirds[:], threshold)
	return c
}

func judge(change float64, thirds []float64, threshold float64) Verdict {
	better := change > threshold || slices.Max(thirds) > 2*threshold
	worse := change < -threshold || slices.Min(thirds) < -2*threshold
	switch {
	case better && worse:
		return Mixed
	case better:
		return Improved
	case worse:
		return Regressed
	default:
		return Unchanged
	}
}

// change averages log(after/before) from low to high. That is linear between the points of either frontier,
// so trapezoids give it exactly.
func change(before, after Frontier, low, high float64) float64 {
	logRatio := func(x float64) float64 { return math.Log(after.At(x).Y / before.At(x).Y) }
	if high <= low { // a third of a range that is a rounding error wide
		return math.Expm1(logRatio(low))
	}
	xs := []float64{high}
	for _, p := range slices.Concat(before, after) {
		if low < p.X && p.X < high {
			xs = append(xs, p.X)
		}
	}
	slices.Sort(xs)

	area, left, leftRatio := 0.0, low, logRatio(low)
	for _, right := range xs {
		rightRatio := logRatio(right)
		area += (right - left) * (leftRatio + rightRatio) / 2
		left, leftRatio = right, rightRatio
	}
	return math.Expm1(area / (high - low))
}
