package quality

import (
	"slices"

	"paretoboard/internal/model"
)

// Change is a fall in a series' published history, with what became of it. It is confirmed if the next run keeps over
// half of it, and has recovered once any run doesn't.
type Change struct {
	// Accuracy is that of the run that fell.
	*Accuracy
	Fall *Fall
	// ConfirmedBy and RecoveredBy are nil until a run does so.
	ConfirmedBy, RecoveredBy *model.Run
}

// State says what has become of the fall.
func (c Change) State() model.ChangeState {
	switch {
	case c.RecoveredBy != nil:
		return model.Recovered
	case c.ConfirmedBy != nil:
		return model.Confirmed
	default:
		return model.Suspected
	}
}

// History is as much of a series' published accuracies on a task as the next one needs. The zero value is empty.
type History struct {
	// Latest is the last accuracy, and Base the one before it. Either may be nil.
	Latest, Base *Accuracy
	// Open holds the falls that have not recovered, oldest first.
	Open []Change
}

// Add takes the next accuracy, and returns the falls from which it recovers.
func (h *History) Add(a *Accuracy) (recovered []Change) {
	var open []Change
	for _, c := range h.Open {
		if !slices.ContainsFunc(a.steps(c.Fall.Base), func(now Fall) bool { return now.size() > c.Fall.size()/2 }) {
			c.RecoveredBy = a.Run
			recovered = append(recovered, c)
			continue
		}
		if c.ConfirmedBy == nil {
			c.ConfirmedBy = a.Run
		}
		open = append(open, c)
	}
	if fall := a.FallFrom(h.Latest); fall != nil {
		open = append(open, Change{Accuracy: a, Fall: fall})
	}
	*h = History{Latest: a, Base: h.Latest, Open: open}
	return recovered
}

// Current returns the latest accuracy of each history, tested against the model's other series. So that a filter never
// changes a flag, give it all the histories of a model.
func Current(histories []*History) Board {
	var latest []*Accuracy
	for _, h := range histories {
		if h.Latest == nil {
			continue
		}
		a := *h.Latest
		if a.Base = h.Base; len(h.Open) > 0 {
			a.Fall = h.Open[len(h.Open)-1].Fall
		}
		latest = append(latest, &a)
	}
	board := NewBoard(latest)
	board.TestAgainst(board)
	return board
}
