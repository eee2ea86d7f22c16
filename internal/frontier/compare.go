package frontier

import (
	"math"
	"slices"
)

// DefaultThreshold is the change of a frontier that counts.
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
	// Mixed is both better and worse.
	Mixed Verdict = "mixed"
	// Incomparable is for frontiers with no range of interactivity in common, of which neither beats the other.
	Incomparable Verdict = "incomparable"
	Improved     Verdict = "improved"
	// New is for a curve with no base.
	New       Verdict = "new"
	Unchanged Verdict = "unchanged"
)

// Verdicts lists the verdicts, from the one that most needs attention to the one that least does.
var Verdicts = []Verdict{Regressed, Mixed, Incomparable, Improved, New, Unchanged}

// VerdictOf sums up whether anything got better, and whether anything got worse.
func VerdictOf(better, worse bool) Verdict {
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

// Better reports whether the verdict is improved or mixed.
func (v Verdict) Better() bool { return v == Improved || v == Mixed }

// Worse reports whether the verdict is regressed or mixed.
func (v Verdict) Worse() bool { return v == Regressed || v == Mixed }

// Comparison says how the frontier of a head curve differs from that of its base.
type Comparison struct {
	Verdict Verdict
	// Low and High bound the interactivity that both frontiers cover. Where there is none they are 0, as are the changes.
	Low, High float64
	// Change is the geometric mean of head/base throughput over that range, minus 1.
	Change float64
	// Thirds is the change in each third of the range, slowest first.
	Thirds [3]float64
	// Narrowed is as in [Narrowed].
	Narrowed bool
}

// Overlaps reports whether the frontiers have a range of interactivity in common.
func (c Comparison) Overlaps() bool { return c.High > 0 }

// Cut is the interactivity at which third i starts, or for 3 the end of the range.
func (c Comparison) Cut(i int) float64 {
	if i == len(c.Thirds) {
		return c.High
	}
	return c.Low + float64(i)*(c.High-c.Low)/3
}

// Narrowed reports whether top interactivity or peak throughput fell by over 10%, or fewer than half as many points remain
// and those are fewer than the base had near its frontier.
func Narrowed(base, head []Point) bool {
	before, after := Ends(base), Ends(head)
	if after.X < narrowingLimit*before.X || after.Y < narrowingLimit*before.Y {
		return true
	}
	return 2*len(head) < len(base) && len(head) < len(slices.DeleteFunc(slices.Clone(base), Of(base).Beats))
}

// Beats reports whether a point, made better by [Noise] on both axes, would still be under the frontier's line.
func (f Frontier) Beats(p Point) bool {
	line := f.At((1 + Noise) * p.X)
	return line.Basis != Unreachable && (1+Noise)*p.Y < line.Y
}

// Ends gives the top interactivity and the peak throughput of some points.
func Ends(points []Point) (ends Point) {
	for _, p := range points {
		ends = Point{X: max(ends.X, p.X), Y: max(ends.Y, p.Y)}
	}
	return ends
}

// Compare is [CompareBy] the rule [Log], which needs no layouts.
func Compare(base, head []Point, threshold float64) Comparison {
	before, after := Of(base), Of(head)
	c := compare(before, after, threshold, func(x float64) float64 { return after.At(x).Y / before.At(x).Y })
	c.Narrowed = Narrowed(base, head)
	return c
}

// CompareBy compares two curves, each given by all its samples, as a rule reads them. They need no points in common.
// It never gives [New]: a base with no point on the axes is still a base, and only the caller knows if there is none.
func CompareBy(rule Rule, base, head []Sample, threshold float64) Comparison {
	c := CompareEstimates(new(NewEstimator(base, rule)), new(NewEstimator(head, rule)), threshold)
	c.Narrowed = Narrowed(PointsOf(base), PointsOf(head))
	return c
}

// CompareEstimates is [CompareBy] for a caller that has the estimators. It can't tell whether the head is narrowed.
func CompareEstimates(before, after *Estimator, threshold float64) Comparison {
	return compare(before.Frontier, after.Frontier, threshold, func(x float64) float64 { return after.At(x).Y / before.At(x).Y })
}

// PointsOf gives the places of some samples.
func PointsOf(samples []Sample) []Point {
	points := make([]Point, len(samples))
	for i, sample := range samples {
		points[i] = sample.Point
	}
	return points
}

// compare takes two frontiers, and the ratio of their throughputs at any interactivity.
func compare(before, after Frontier, threshold float64, ratio func(x float64) float64) Comparison {
	if len(before) == 0 || len(after) == 0 {
		return Comparison{Verdict: Incomparable}
	}
	c := Comparison{Low: max(before[0].X, after[0].X), High: min(before[len(before)-1].X, after[len(after)-1].X)}
	if c.High <= c.Low {
		return Comparison{Verdict: compareApart(before, after, threshold)}
	}
	bends := make([]float64, 0, len(before)+len(after))
	for _, p := range slices.Concat(before, after) {
		bends = append(bends, p.X)
	}
	slices.Sort(bends)

	var sum float64
	for i := range c.Thirds {
		mean := meanLog(ratio, c.Cut(i), c.Cut(i+1), bends)
		c.Thirds[i], sum = math.Expm1(mean), sum+mean
	}
	c.Change = math.Expm1(sum / 3)
	if all := sum + c.Thirds[0] + c.Thirds[1] + c.Thirds[2]; math.IsNaN(all) || math.IsInf(all, 0) {
		return Comparison{Verdict: Incomparable} // absurd measurements overflowed the ratio
	}
	c.Verdict = VerdictOf(
		c.Change > threshold || slices.Max(c.Thirds[:]) > 2*threshold,
		c.Change < -threshold || slices.Min(c.Thirds[:]) < -2*threshold)
	return c
}

// meanLog averages the logarithm of f from low to high, by two-point Gauss quadrature between the sorted places at which
// f may bend or jump. That is exact for the rules [Log] and [None].
func meanLog(f func(x float64) float64, low, high float64, bends []float64) float64 {
	if high <= low { // a third of a range that is a rounding error wide
		return math.Log(f(low))
	}
	area, left := 0.0, low
	addUpTo := func(right float64) {
		inset := (right - left) * (1 - 1/math.Sqrt(3)) / 2
		area += (right - left) * (math.Log(f(left+inset)) + math.Log(f(right-inset))) / 2
		left = right
	}
	for _, x := range bends {
		if left < x && x < high {
			addUpTo(x)
		}
	}
	addUpTo(high)
	return area / (high - low)
}

// compareApart judges frontiers with no range in common, by their measured points alone.
func compareApart(before, after Frontier, threshold float64) Verdict {
	near := func(a, b float64) bool { return math.Abs(b/a-1) <= threshold }
	first, last := before[0], before[len(before)-1]
	switch {
	case after.beatsAll(before, threshold):
		return Improved
	case before.beatsAll(after, threshold):
		return Regressed
	case near(first.X, after[0].X) && near(first.Y, after[0].Y) && near(last.X, after[len(after)-1].X) && near(last.Y, after[len(after)-1].Y):
		return Unchanged
	default:
		return Incomparable
	}
}

// beatsAll reports whether each point of another frontier loses to one of f's: by over a threshold on one axis, while
// it gains at most half as much on the other.
func (f Frontier) beatsAll(other Frontier, threshold float64) bool {
	reaches := func(x, y float64) bool {
		i, _ := f.search(x)
		return i < len(f) && f[i].Y > y
	}
	more, less := 1+threshold, 1-threshold/2
	return !slices.ContainsFunc(other, func(p Point) bool { return !reaches(p.X*more, p.Y*less) && !reaches(p.X*less, p.Y*more) })
}
