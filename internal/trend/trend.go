// Package trend finds the changes in a series' published history, and learns how noisy the series is.
//
// It works in two steps, so that an upload never reads history. [Next] takes the [State] that is stored with one curve,
// and the curve after it. It gives that curve's verdict and its state, which remembers the last few moves and holds
// what the curve showed: a shift from the level before it, or whether the last curve's shift was kept. [Changes] then
// reads only the states that hold such findings, and pairs each shift with the one that undid it.
//
// Both depend on the curves and their order alone, never on the order in which they were uploaded.
package trend

import (
	"math"
	"slices"

	"paretoboard/internal/judge"
)

// State is what is known of a series after one of its curves. The zero value comes before the first.
type State struct {
	tracks [len(trackKinds)]track
	// pending holds the shifts that no later run has yet kept or undone.
	pending []pending
	// Findings are those of this curve.
	Findings []Finding
}

type pending struct {
	judge.Shift
	// waited is true once a run has measured too few of the shift's points to decide, and back is how far those moved.
	waited bool
	back   float64
}

// Outcome is what a curve showed of a shift.
type Outcome uint8

// The outcomes. Their numbers are stored.
const (
	// NewShift is one that this curve is the first to show.
	NewShift Outcome = iota
	// Kept and Undone are what became of the last new shift in the same measure and direction.
	Kept
	Undone
)

// Finding is something that one curve showed.
type Finding struct {
	Outcome Outcome
	judge.Shift
	// Limit is the least change that counted, as a fraction.
	Limit float64
	// LevelRuns counts the runs that held the level before, as far as they are remembered.
	LevelRuns int
	// Drift is true where the shift built up over several runs.
	Drift bool
	// Implied is true for a rise in latency that a slowdown in the same run explains.
	Implied bool
	// Partial is true where the run measured only one or two of the last run's points. It is no change until a later run keeps it.
	Partial bool
}

// maxLatencyNoise is a factor of about 4.5.
const maxLatencyNoise = 1.5

// Noise is how far the series has lately moved from run to run by chance.
func (s *State) Noise() judge.Noise {
	return judge.Noise{
		Speed: min(s.tracks[speed].noise(speed), judge.MaxSpeedNoise),
		TTFT:  min(s.tracks[ttft].noise(ttft), maxLatencyNoise),
		TPOT:  min(s.tracks[tpot].noise(tpot), maxLatencyNoise),
	}
}

// Next judges a curve against the one before it, whose state is given, and gives the state after it.
func Next(before *State, base, head judge.Curve) (judge.Judgement, State) {
	j := judge.Judge(base, head, judge.Options{Noise: before.Noise()})
	s := step{State: State{tracks: before.tracks}, pairs: j.Pairs, limits: j.Limits, inherited: head.Marks[head.Own:].Count()}
	if len(s.pairs) < judge.MinPoints {
		s.limits.Speed, s.partial = s.limits.Part, len(s.pairs) < base.Marks[:base.Own].Count()
	}
	for kind := range s.tracks {
		s.advance(trackKind(kind), before.pending)
	}
	return j, s.State
}

// step is a state in the making.
type step struct {
	State
	pairs  judge.Pairs
	limits judge.Limits
	// inherited counts the points that the curve took over without measuring them.
	inherited int
	// partial is true where a run has measured only one or two of the last run's points, as when its first jobs come in.
	partial bool
}

func (s *step) advance(kind trackKind, waiting []pending) {
	t := &s.tracks[kind]
	suspected := slices.ContainsFunc(waiting, func(p pending) bool { return kindOf(p.Measure) == kind })
	kept, undone, restart := s.resolve(kind, waiting)
	move, measured := s.indexMove(kind)
	if !measured {
		if s.inherited == 0 {
			t.level = 0 // nothing ties this curve to the last
		}
		return
	}
	if kind != speed && len(s.pairs) < judge.MinPoints {
		// So few pairs show no shift in latency. What their speed explains must not turn up as one in a later run.
		net := move + s.pairs.Shift(judge.Speed).Move
		move = min(max(net, min(move, 0)), max(move, 0))
	}
	if kept {
		t.level = 0
	}
	offset, runs := t.offset(kind, suspected && !kept), t.level+1
	t.add(kind, move, slices.ContainsFunc(s.pairs, func(p judge.Pair) bool { return p.Base.Point != p.Head.Point }))

	var shifts []judge.Shift
	whole := judge.Shift{Measure: trackKinds[kind].measure, Points: len(s.pairs), Move: offset + move}
	switch {
	case restart:
		t.level = 0
	case undone && !kept:
		// The points that come back from a dip have all moved, so only the curve as a whole can be told from its level.
		if s.limits.Counts(whole) {
			shifts = append(shifts, whole)
		}
	default:
		shifts = s.shiftsFromLevel(kind, offset)
		if len(shifts) == 0 && kind == speed {
			if whole.Move = t.drift(kind); math.Abs(whole.Change()) >= s.limits.Speed+driftMargin {
				shifts = append(shifts, whole)
			}
		}
	}
	for _, shift := range shifts {
		s.addShift(shift, runs, undone)
	}
}

// resolve decides the pending shifts of a track. A shift is kept if over half of it remains. The level must restart at this
// run if the runs before it hold no clear one: where the shift shrank by more than noise, or was undone after a wait.
func (s *step) resolve(kind trackKind, waiting []pending) (kept, undone, restart bool) {
	for _, p := range waiting {
		if kindOf(p.Measure) != kind {
			continue
		}
		again := slices.DeleteFunc(slices.Clone(s.pairs), func(pair judge.Pair) bool { return !pair.Fresh && !p.waited })
		back := again.In(p.Shift).Shift(p.Measure)
		if back.Points < min(p.Points, judge.MinPoints) {
			if s.inherited == 0 {
				p.back += back.Move
			}
			if p.waited = true; back.Points > 0 || s.inherited > 0 {
				s.pending = append(s.pending, p)
			}
			continue
		}
		back.Move += p.back
		finding := Finding{Outcome: Kept, Shift: p.Shift}
		switch back.Scope = p.Scope; {
		case (p.Move+back.Move)/p.Move <= 0.5:
			finding.Outcome, undone, restart = Undone, true, restart || p.waited
		case back.Worse() != p.Worse() && s.limits.Counts(back):
			finding.Move, kept, restart = p.Move+back.Move, true, true
		default:
			kept = true
		}
		s.Findings = append(s.Findings, finding)
	}
	return kept, undone, restart
}

// indexMove is the mean move of the curve's points, which unlike a median adds up over runs. A move far from the median
// counts as a nearer one, and an inherited point as no move.
func (s *step) indexMove(kind trackKind) (float64, bool) {
	index, reach := trackKinds[kind].index, trackKinds[kind].reach
	moves, median := s.pairs.Moves(index), s.pairs.Shift(index).Move
	var sum float64
	for _, move := range moves {
		sum += min(max(move, median-reach), median+reach)
	}
	return sum / float64(len(moves)+s.inherited), len(moves) > 0
}

// shiftsFromLevel judges the pairs as if their base had been at the level, from which it lies an offset away.
func (s *step) shiftsFromLevel(kind trackKind, offset float64) []judge.Shift {
	measure, pairs := trackKinds[kind].measure, slices.Clone(s.pairs)
	for i := range pairs {
		pairs[i].Add(measure, offset)
	}
	if kind == speed {
		return pairs.SpeedShifts(s.limits)
	}
	if shift, counts := pairs.LatencyShift(measure, s.limits); counts {
		return []judge.Shift{shift}
	}
	return nil
}

func (s *step) addShift(shift judge.Shift, levelRuns int, afterDip bool) {
	if slices.ContainsFunc(s.pending, func(p pending) bool { return sameWay(p.Shift, shift) }) {
		return // one is still waiting for its points to be measured again
	}
	if s.partial && shift.Measure == judge.Throughput {
		return // in so few jobs, that may be a stall on either side
	}
	own := s.pairs.In(shift).Shift(shift.Measure)
	finding := Finding{Shift: shift, Limit: s.limits.For(shift), LevelRuns: levelRuns, Drift: !afterDip && own.Move/shift.Move <= 0.5, Partial: s.partial}
	if slowdown := s.pairs.Shift(judge.Speed).Move; shift.Measure.IsLatency() && shift.Worse() && slowdown < 0 {
		net := shift
		net.Move = max(0, shift.Move+slowdown)
		finding.Implied = !s.limits.Counts(net)
	}
	s.Findings, s.pending = append(s.Findings, finding), append(s.pending, pending{Shift: shift})
}

// sameWay reports whether two shifts are of one track, and in one direction.
func sameWay(a, b judge.Shift) bool {
	return kindOf(a.Measure) == kindOf(b.Measure) && a.Worse() == b.Worse()
}
