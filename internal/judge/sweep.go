package judge

import (
	"math"
	"slices"

	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
)

// Stretch is a part of a frontier.
type Stretch string

// The stretches. The first four are parts of the range that both frontiers cover.
const (
	WholeRange Stretch = "range"
	SlowEnd    Stretch = "slow"
	Middle     Stretch = "middle"
	FastEnd    Stretch = "fast"
	Peak       Stretch = "peak_throughput"
	Top        Stretch = "top_interactivity"
)

// Effect is a change of a frontier that counts.
type Effect struct {
	Stretch Stretch `json:"stretch" enum:"range,slow,middle,fast,peak_throughput,top_interactivity"`
	Low     float64 `json:"low" doc:"With high, the part of the range in tokens/s per user. Both are 0 for an end."`
	High    float64 `json:"high"`
	Change  float64 `json:"change" doc:"That of throughput, or of the top interactivity."`
}

// judgeSweep compares the head with the curve that it would be under the base's search space: the points that both have
// are the head's own, and the dropped ones have moved as the paired ones did.
func (j *Judgement) judgeSweep(m matching, head curve.Summary, o Options) {
	if m.samePoints() {
		return
	}
	threshold := o.FrontierThreshold()
	if len(m.kept) < MinPoints && j.Frontiers != nil {
		// Too little is held equal to tell the search space from the speed.
		j.Sweep, j.Effects = answer(j.Frontiers.Verdict, Better, Worse), EffectsOf(*j.Frontiers, threshold)
		return
	}

	before := make([]frontier.Sample, 0, len(m.kept)+len(m.dropped))
	for _, mark := range m.kept {
		before = append(before, mark.Sample())
	}
	faster, more := math.Exp(j.Pairs.Shift(Interactivity).Move), math.Exp(j.Pairs.Shift(Throughput).Move)
	for _, mark := range m.dropped {
		sample := mark.Sample()
		sample.X, sample.Y = sample.X*faster, sample.Y*more
		before = append(before, sample)
	}
	j.Effects = EffectsOf(frontier.CompareBy(o.Rule, before, head.Samples(), threshold), threshold)
	was, is := frontier.Ends(frontier.PointsOf(before)), frontier.Ends(head.Points())
	for _, end := range [...]Effect{{Stretch: Peak, Change: is.Y/was.Y - 1}, {Stretch: Top, Change: is.X/was.X - 1}} {
		if math.Abs(end.Change) > 2*threshold && !math.IsInf(end.Change, 0) {
			j.Effects = append(j.Effects, end)
		}
	}
	j.Effects = slices.DeleteFunc(j.Effects, func(e Effect) bool { return !m.explains(e.Change > 0, e.Change < 0) })
	better := slices.ContainsFunc(j.Effects, func(e Effect) bool { return e.Change > 0 })
	worse := slices.ContainsFunc(j.Effects, func(e Effect) bool { return e.Change < 0 })
	j.Sweep = answer(frontier.VerdictOf(better, worse), Better, Worse)
}

// EffectsOf says where in their common range two frontiers differ: once for a gain, and once for a loss. It names the
// thirds that moved, or the whole range if they all did, or none did by enough alone.
func EffectsOf(c frontier.Comparison, threshold float64) (effects []Effect) {
	for _, sign := range [...]float64{-1, 1} {
		var moved []int
		for i, third := range c.Thirds {
			if sign*third > 2*threshold {
				moved = append(moved, i)
			}
		}
		switch {
		case sign*c.Change > threshold && (len(moved) == 0 || len(moved) == len(c.Thirds) || slices.Equal(moved, []int{0, 2})):
			effects = append(effects, Effect{WholeRange, c.Low, c.High, c.Change})
		case slices.Equal(moved, []int{0, 2}):
			effects = append(effects, effectOf(c, 0, 0), effectOf(c, 2, 2))
		case len(moved) > 0:
			effects = append(effects, effectOf(c, moved[0], moved[len(moved)-1]))
		}
	}
	return effects
}

// effectOf joins the thirds from first to last.
func effectOf(c frontier.Comparison, first, last int) Effect {
	var sum float64
	for _, third := range c.Thirds[first : last+1] {
		sum += math.Log1p(third)
	}
	e := Effect{Stretch: Middle, Low: c.Cut(first), High: c.Cut(last + 1), Change: math.Expm1(sum / float64(last-first+1))}
	if first == 0 {
		e.Stretch = SlowEnd
	} else if last == len(c.Thirds)-1 {
		e.Stretch = FastEnd
	}
	return e
}
