// Package judge gives the verdict on a curve against its base.
//
// A frontier is a poor measure of speed. It amplifies, so that every job 1% slower moves it by 3%, and it falls when a
// run is partial although nothing got slower. So [Judge] asks separate questions. Did the jobs that were measured again
// move by more than noise? Did their latency? And, with those jobs held equal, what did adding and dropping points do
// to the frontier? Only where too few jobs were measured again do the frontiers decide.
//
// It needs only the marks of the two curves, and the [Noise] of the series.
package judge

import (
	"cmp"
	"math"
	"slices"

	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
)

// MinPoints is the least number of paired points whose median counts.
const MinPoints = 3

// Answer is the answer to one question of a comparison.
type Answer string

// The answers. Performance is Faster or Slower, where latency and the sweep are Better or Worse.
const (
	Faster  Answer = "faster"
	Slower  Answer = "slower"
	Better  Answer = "better"
	Worse   Answer = "worse"
	Mixed   Answer = "mixed"
	Same    Answer = "same"
	Unknown Answer = "unknown"
)

// Good reports whether something got faster or better.
func (a Answer) Good() bool { return a == Faster || a == Better || a == Mixed }

// Bad reports whether something got slower or worse.
func (a Answer) Bad() bool { return a == Slower || a == Worse || a == Mixed }

func answer(verdict frontier.Verdict, good, bad Answer) Answer {
	switch {
	case verdict == frontier.Mixed:
		return Mixed
	case verdict.Better():
		return good
	case verdict.Worse():
		return bad
	default:
		return Same
	}
}

// Curve is the marks of a curve.
type Curve struct {
	Marks curve.Summary
	// Own counts the marks at the front that its own run measured. A run in mode append inherits the rest.
	Own int
}

// latestSamples leaves out the inherited marks at jobs that the run measured itself. A slower recipe that is appended
// beside the old one would otherwise leave the frontier as it was.
func (c Curve) latestSamples() []frontier.Sample {
	own := make(map[int64]bool, c.Own)
	for _, mark := range c.Marks[:c.Own] {
		own[mark.Job] = true
	}
	inherited := slices.DeleteFunc(slices.Clone(c.Marks[c.Own:]), func(mark curve.Mark) bool { return own[mark.Job] })
	return append(c.Marks[:c.Own].Samples(), inherited.Samples()...)
}

// Options are the terms of a comparison. The zero value is the default.
type Options struct {
	// Threshold is the change of a frontier that counts, and the least change of paired points that does.
	// If it is nil, the first is [frontier.DefaultThreshold] and the second follows from the noise alone.
	Threshold *float64
	Rule      frontier.Rule
	Noise     Noise
}

// FrontierThreshold is the change of a frontier that counts.
func (o Options) FrontierThreshold() float64 {
	return *cmp.Or(o.Threshold, new(frontier.DefaultThreshold))
}

// Judgement is a curve against its base.
type Judgement struct {
	Verdict  frontier.Verdict
	Narrowed bool

	// Pairs are the points that were measured again.
	Pairs  Pairs
	Limits Limits
	// Shifts are the moves of the pairs that count. They decide Performance and Latency.
	Shifts      []Shift
	Performance Answer
	Latency     Answer

	// Added counts the points of the curve that the base lacks, and Dropped those of the base that the curve lacks.
	Added, Dropped int
	// Effects are what adding and dropping points did, where that counts. They decide Sweep.
	Effects []Effect
	Sweep   Answer
	// Frontiers is set where too few points were paired, so that the frontiers decided. It is nil if those few stayed within
	// noise, unless other points explain what the frontiers show.
	Frontiers *frontier.Comparison
}

// Judge compares a curve with its base, which has no marks for a new series.
func Judge(base, head Curve, o Options) Judgement {
	m := match(base, head)
	j := Judgement{
		Narrowed: frontier.Narrowed(base.Marks.Points(), head.Marks.Points()),
		Pairs:    m.pairs, Limits: limitsOf(o, repeatNoise(len(m.pairs), base.Marks, head.Marks)),
		Performance: Unknown, Latency: Unknown, Sweep: Same, Added: m.added, Dropped: len(m.dropped),
	}
	if len(base.Marks) == 0 {
		j.Verdict = frontier.New
		return j
	}

	if len(j.Pairs) >= MinPoints {
		j.Shifts = j.Pairs.SpeedShifts(j.Limits)
		j.Performance = answer(verdictOf(j.Shifts), Faster, Slower)
		j.judgeLatency()
	} else if held := m.heldSpeed(j.Limits); !held || !m.samePoints() {
		c := frontier.CompareBy(o.Rule, base.Marks.Samples(), head.latestSamples(), o.FrontierThreshold())
		if !held || m.explains(c.Verdict.Better(), c.Verdict.Worse()) {
			j.Frontiers = &c
		}
	}
	j.judgeSweep(m, head.Marks, o)

	better, worse := j.Performance.Good() || j.Latency.Good() || j.Sweep.Good(), j.Performance.Bad() || j.Latency.Bad() || j.Sweep.Bad()
	if j.Frontiers != nil {
		if j.Frontiers.Verdict == frontier.Incomparable {
			j.Verdict = frontier.Incomparable
			return j
		}
		better, worse = better || j.Frontiers.Verdict.Better(), worse || j.Frontiers.Verdict.Worse()
	}
	j.Verdict = frontier.VerdictOf(better, worse)
	return j
}

func (j *Judgement) judgeLatency() {
	var shifts []Shift
	for _, measure := range [...]Measure{TTFT, TPOT} {
		if s, counts := j.Pairs.LatencyShift(measure, j.Limits); counts {
			shifts = append(shifts, s)
		}
		if len(j.Pairs.Moves(measure)) >= MinPoints {
			j.Latency = answer(verdictOf(shifts), Better, Worse)
		}
	}
	j.Shifts = append(j.Shifts, shifts...)
}

// heldSpeed reports whether the curves share points, and none of those moved by as much as the limit. Only adding and
// dropping points can then move the frontier: any other difference is noise amplified.
func (m matching) heldSpeed(limits Limits) bool {
	return len(m.kept) > 0 && !slices.ContainsFunc(m.pairs, func(p Pair) bool {
		return max(math.Abs(p.Move(Throughput)), math.Abs(p.Move(Interactivity))) >= math.Log1p(limits.Speed)
	})
}

// explains reports whether the points that were added and dropped can have caused a gain, or a loss. A frontier that
// seems to rise where a point was dropped, or to sink where one was added, has only had its estimates changed.
func (m matching) explains(gain, loss bool) bool {
	return (!gain || m.added > 0) && (!loss || len(m.dropped) > 0)
}

// WithAccuracy gives the verdict on a series once it is known whether its accuracy fell.
func WithAccuracy(verdict frontier.Verdict, fell bool) frontier.Verdict {
	if !fell {
		return verdict
	}
	return frontier.VerdictOf(verdict.Better(), true)
}
