package judge

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
)

// Scope picks some of the pairs.
type Scope uint8

// The scopes. Their numbers are stored.
const (
	AllPoints Scope = iota
	OneLayout
	// SlowHalf and FastHalf go by the interactivity in the base.
	SlowHalf
	FastHalf
)

func (s Scope) String() string { return [...]string{"all", "layout", "slow_half", "fast_half"}[s] }

// Shift is a move of the paired points that is more than noise.
type Shift struct {
	Measure Measure
	Scope   Scope
	// Layout is the store's id, for the scope OneLayout.
	Layout int32
	// Points counts the pairs in the scope, and Move is the logarithm of their median factor.
	Points int
	Move   float64
}

// Change is the move as a fraction of the base.
func (s Shift) Change() float64 { return math.Expm1(s.Move) }

// Worse reports whether the move is for the worse.
func (s Shift) Worse() bool { return s.Move > 0 == s.Measure.IsLatency() }

// Describe gives the shift in the API's words. layouts must hold that of its scope.
func (s Shift) Describe(layouts map[int32]model.Layout) model.Shift {
	described := model.Shift{Measure: s.Measure.String(), Scope: s.Scope.String(), Points: s.Points, Change: s.Change()}
	if s.Scope == OneLayout {
		described.Layout = new(layouts[s.Layout].String())
	}
	return described
}

func verdictOf(shifts []Shift) frontier.Verdict {
	return frontier.VerdictOf(slices.ContainsFunc(shifts, func(s Shift) bool { return !s.Worse() }), slices.ContainsFunc(shifts, Shift.Worse))
}

// In returns the pairs in the scope of a shift.
func (pairs Pairs) In(s Shift) Pairs {
	switch s.Scope {
	case OneLayout:
		return slices.DeleteFunc(slices.Clone(pairs), func(p Pair) bool { return p.Head.Layout != s.Layout })
	case SlowHalf:
		return pairs.byInteractivity()[:(len(pairs)+1)/2]
	case FastHalf:
		return pairs.byInteractivity()[len(pairs)/2:]
	default:
		return pairs
	}
}

func (pairs Pairs) byInteractivity() Pairs {
	sorted := slices.Clone(pairs)
	slices.SortStableFunc(sorted, func(a, b Pair) int { return cmp.Compare(a.Base.X, b.Base.X) })
	return sorted
}

// Shift is the median move of a measure over all the pairs, whether or not it counts.
func (pairs Pairs) Shift(measure Measure) Shift {
	moves := pairs.Moves(measure)
	if !measure.IsLatency() {
		return Shift{Measure: measure, Points: len(moves), Move: Median(moves)}
	}
	// A tail can jump tenfold by chance, so most of the jobs must show a move, and most of those that didn't stall.
	s := Shift{Measure: measure, Points: len(moves), Move: majorityMove(moves)}
	if slices.ContainsFunc(pairs, Pair.stalled) {
		if sound := slices.DeleteFunc(slices.Clone(pairs), Pair.stalled).Moves(measure); len(sound) > 1 {
			s.Move = commonMove(s.Move, majorityMove(sound))
		}
	}
	return s
}

// majorityMove is the median, but of two in the middle it takes what both have moved. It sorts the moves.
func majorityMove(moves []float64) float64 {
	if len(moves) == 0 {
		return 0
	}
	slices.Sort(moves)
	return commonMove(moves[(len(moves)-1)/2], moves[len(moves)/2])
}

// commonMove is the smallest of some moves in one direction, and 0 for moves in both.
func commonMove(moves ...float64) float64 {
	return max(slices.Min(moves), 0) + min(slices.Max(moves), 0)
}

// SpeedShifts finds whether the pairs got faster, and whether they got slower. For each it gives the broadest evidence first.
func (pairs Pairs) SpeedShifts(limits Limits) (shifts []Shift) {
	if !slices.ContainsFunc(pairs, func(p Pair) bool {
		return reaches(p.Move(Throughput), limits.Speed) || reaches(p.Move(Interactivity), limits.Speed)
	}) {
		return nil
	}
	consider := func(s Shift, limit float64) {
		if reaches(s.Move, limit) && !slices.ContainsFunc(shifts, func(found Shift) bool { return found.Worse() == s.Worse() }) {
			shifts = append(shifts, s)
		}
	}
	consider(pairs.Shift(Speed), limits.Speed)
	whole, parts := slices.Clone(shifts), pairs.partShifts()
	for _, part := range parts {
		consider(part, limits.Part)
	}
	// The median of all must not hide a part that went much further the same way. Where half the points moved, that went about twice as far.
	if len(whole) > 0 && len(parts) > 0 {
		furthest := slices.MaxFunc(parts, func(a, b Shift) int { return cmp.Compare(a.Move/whole[0].Move, b.Move/whole[0].Move) })
		if furthest.Move/whole[0].Move > 1.5 && reaches(furthest.Move-whole[0].Move, limits.Part) {
			shifts = append(shifts, furthest)
		}
	}
	consider(pairs.Shift(Interactivity), limits.Part)
	// Stalls strike single jobs. A move of throughput alone counts where every job made it.
	if reaches(commonMove(pairs.Moves(Throughput)...), limits.Part) {
		consider(pairs.Shift(Throughput), limits.Part)
	}
	return shifts
}

// partShifts gives the moves of the layouts, the largest move first, and then of the halves. Each must have enough pairs.
func (pairs Pairs) partShifts() (shifts []Shift) {
	for layout, moves := range pairs.layoutMoves(Speed) {
		shifts = append(shifts, Shift{Scope: OneLayout, Layout: layout, Points: len(moves), Move: Median(moves)})
	}
	slices.SortStableFunc(shifts, func(a, b Shift) int { return cmp.Compare(math.Abs(b.Move), math.Abs(a.Move)) })
	if half := (len(pairs) + 1) / 2; half >= MinPoints {
		sorted := pairs.byInteractivity()
		shifts = append(shifts,
			Shift{Scope: SlowHalf, Points: half, Move: sorted[:half].Shift(Speed).Move},
			Shift{Scope: FastHalf, Points: half, Move: sorted[len(pairs)-half:].Shift(Speed).Move})
	}
	return shifts
}

// layoutMoves yields the moves of each layout that has enough pairs. Those lie together, as marks are sorted by layout.
func (pairs Pairs) layoutMoves(measure Measure) iter.Seq2[int32, []float64] {
	return func(yield func(int32, []float64) bool) {
		for rest := pairs; len(rest) > 0; {
			layout, n := rest[0].Head.Layout, 1
			for n < len(rest) && rest[n].Head.Layout == layout {
				n++
			}
			if moves := rest[:n].Moves(measure); len(moves) >= MinPoints && !yield(layout, moves) {
				return
			}
			rest = rest[n:]
		}
	}
}

// LatencyShift finds whether a latency moved: at the median of all the pairs, or at every point of one layout.
func (pairs Pairs) LatencyShift(measure Measure, limits Limits) (Shift, bool) {
	if s := pairs.Shift(measure); s.Points < MinPoints || limits.Counts(s) {
		return s, s.Points >= MinPoints
	}
	var worst Shift
	for layout, moves := range slices.DeleteFunc(slices.Clone(pairs), Pair.stalled).layoutMoves(measure) {
		s := Shift{Measure: measure, Scope: OneLayout, Layout: layout, Points: len(moves), Move: commonMove(moves...)}
		if limits.Counts(s) && (worst.Points == 0 || s.Move > worst.Move) {
			worst = s
			worst.Move = majorityMove(moves)
		}
	}
	return worst, worst.Points > 0
}
