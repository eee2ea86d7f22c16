package trend

import (
	"math"
	"slices"

	"paretoboard/internal/judge"
	"paretoboard/internal/model"
)

// Entry is a curve whose state has findings. Runs are the store's ids.
type Entry struct {
	Run, BaseRun int32
	Findings     []Finding
}

// Change is a shift in a series' history, with what became of it.
type Change struct {
	Kind model.ChangeKind
	// State is never accepted, as that follows from no result.
	State model.ChangeState
	// Run first showed the shift. BaseRun is the run before it, or before a one-off that it ended. ConfirmedBy and
	// RecoveredBy are 0 until a run does so.
	Run, BaseRun, ConfirmedBy, RecoveredBy int32
	Finding
}

// Changes lists the changes of a series, oldest first, from all its entries in order.
func Changes(entries []Entry) []Change {
	var h history
	for _, entry := range entries {
		for _, finding := range entry.Findings {
			h.add(entry, finding)
		}
	}
	h = slices.DeleteFunc(h, func(s *shift) bool { return s.Partial && s.ConfirmedBy == 0 })
	for i, s := range h {
		s.undoEarlier(h[:i])
	}

	var changes []Change
	for _, s := range h {
		if s.hidden {
			continue
		}
		// TTFT and TPOT often rise together. They are one change, which is open for as long as either is.
		switch last := len(changes) - 1; {
		case last < 0 || changes[last].Run != s.Run || changes[last].Kind != s.Kind:
			changes = append(changes, s.Change)
		case changes[last].State == model.Recovered && s.State != model.Recovered:
			changes[last] = s.Change
		}
	}
	return changes
}

// history holds every shift of a series, oldest first.
type history []*shift

type shift struct {
	Change
	// left is the part of the move that later shifts have yet to undo.
	left float64
	// hidden marks a shift that is no change of its own.
	hidden bool
	// endsOneOff is true where the same run undid the shift of the run before, which then lay off the level.
	endsOneOff bool
}

func (h *history) add(entry Entry, f Finding) {
	if f.Outcome == NewShift {
		s := &shift{Change: Change{Kind: model.Faster, State: model.Suspected, Run: entry.Run, BaseRun: entry.BaseRun, Finding: f}, left: f.Move}
		if f.Measure.IsLatency() {
			s.Kind, s.hidden = model.Latency, f.Implied || !f.Worse()
		} else if f.Worse() {
			s.Kind = model.Slower
		}
		if oneOff := h.oneOffEndedBy(entry, f.Measure); oneOff != nil {
			s.BaseRun, s.endsOneOff = oneOff.BaseRun, oneOff.Worse() != s.Worse()
		}
		*h = append(*h, s)
		return
	}
	for _, s := range slices.Backward(*h) {
		if !sameWay(s.Shift, f.Shift) {
			continue
		}
		if f.Outcome == Kept {
			s.State, s.ConfirmedBy, s.Move, s.left = model.Confirmed, entry.Run, f.Move, f.Move
		} else {
			s.State, s.RecoveredBy = model.Recovered, entry.Run
		}
		return
	}
}

// oneOffEndedBy returns the shift of the run before an entry, if the entry undid it and kept no other of that track.
// A new shift is then measured from the level before that run, so its causes must be sought from there too.
func (h history) oneOffEndedBy(entry Entry, measure judge.Measure) (oneOff *shift) {
	for _, s := range slices.Backward(h) {
		switch {
		case s.Run == entry.Run || kindOf(s.Measure) != kindOf(measure):
		case s.Run != entry.BaseRun:
			return oneOff
		case s.RecoveredBy != entry.Run:
			return nil
		default:
			oneOff = s
		}
	}
	return oneOff
}

// undoEarlier compares a shift with the open ones of the other direction, newest first. Those that it takes back have
// recovered, and it is a change only if it goes beyond them. A fall takes back only the last gain, or a regression
// could hide behind a row of them. And a gain that has lasted is the norm, so losing it is a regression too.
func (s *shift) undoEarlier(earlier history) {
	lasted, rest := s.State != model.Recovered, s.Move
	for _, e := range slices.Backward(earlier) {
		if e.State == model.Recovered || kindOf(e.Measure) != kindOf(s.Measure) || e.Worse() == s.Worse() || !covers(s.Shift, e.Shift) {
			continue
		}
		after := e.left + rest
		if share := after / e.Move; share >= 0.5 || share > 0.25 && math.Abs(math.Expm1(after)) >= s.Limit {
			if lasted {
				e.left = after
			}
			break
		}
		if lasted {
			e.State, e.RecoveredBy = model.Recovered, s.Run
		}
		if rest = after; after*s.Move <= 0 {
			rest = 0
		}
		if rest == 0 || s.Worse() {
			break
		}
	}
	onlyGoesBack := rest != s.Move && math.Abs(math.Expm1(rest)) < s.Limit
	if onlyGoesBack && (!s.Worse() || s.LevelRuns < levelRuns && !s.endsOneOff) {
		s.hidden, s.State = true, model.Recovered
	}
}

// covers reports whether a shift may have moved the points of another.
func covers(s, other judge.Shift) bool {
	switch {
	case s.Scope == judge.AllPoints || other.Scope == judge.AllPoints:
		return s.Scope == judge.AllPoints
	case s.Scope == judge.OneLayout && other.Scope == judge.OneLayout:
		return s.Layout == other.Layout
	default:
		return s.Scope == other.Scope || s.Scope == judge.OneLayout || other.Scope == judge.OneLayout
	}
}
