// Package quality says whether fast results are sound ones: how well each series answers questions, and how often the
// jobs on each kind of hardware succeed.
//
// Every eval of a task asks the same questions, so most of its standard error is shared with every other. Nothing here
// divides an error by the root of a count: a mean of evals has the mean of their errors, which is what it has at worst.
package quality

import (
	"cmp"
	"slices"
	"time"

	"github.com/aclements/go-moremath/stats"

	"paretoboard/internal/model"
)

// Accuracy is how well a series did on a task, in one run.
type Accuracy struct {
	Series model.Series
	Task   string
	Run    *model.Run
	// FirstDate is that of the first eval, and Date that of the last.
	FirstDate, Date time.Time
	// Evals are the run's, at any layout and load, lowest score first.
	Evals []*model.Eval
	// Score is their mean.
	Score model.Score

	// Peers counts the model's other series with this task, and Typical is the median of their scores.
	Peers   int
	Typical model.Score
	// Tested is false where there are no peers, or a standard error is unknown.
	Tested bool
	// Margin is how far below Typical the lowest eval may lie, and Low is true where it lies further.
	Margin float64
	Low    bool

	// Base is the series' own accuracy before this one, or nil. Fall is nil unless it fell from there. On a [Current]
	// board, a fall stays until a later run recovers from it.
	Base *Accuracy
	Fall *Fall
}

// Summarize takes the evals that one run has of one series on one task. It reorders them.
func Summarize(evals []*model.Eval) *Accuracy {
	byDate := func(a, b *model.Eval) int { return a.Date.Compare(b.Date) }
	first, last := slices.MinFunc(evals, byDate), slices.MaxFunc(evals, byDate)
	standing := LastAttempts(evals)
	slices.SortFunc(standing, func(a, b *model.Eval) int { return cmp.Or(cmp.Compare(a.Score.Value, b.Score.Value), a.Compare(b)) })
	return &Accuracy{
		Series: last.Series, Task: last.Task, Run: last.Run, FirstDate: first.Date, Date: last.Date, Evals: standing, Score: meanScore(standing),
	}
}

// Compare orders the accuracies of a series on a task, oldest first.
func (a *Accuracy) Compare(other *Accuracy) int {
	return cmp.Or(a.Date.Compare(other.Date), a.Run.Compare(other.Run))
}

// Flagged reports whether the accuracy is low among its peers, or has fallen.
func (a *Accuracy) Flagged() bool { return a.Low || a.Fall != nil }

// SetBase tests the accuracy against an earlier one of its series and task, which may be nil.
func (a *Accuracy) SetBase(base *Accuracy) {
	if base != nil && base.Run.ID == a.Run.ID {
		base = nil
	}
	a.Base, a.Fall = base, a.FallFrom(base)
}

// SetDefaultBase picks the base among published accuracies of the series and task. As for curves, it is the one that
// the run replaced, or the latest for a run that has never been published.
func (a *Accuracy) SetDefaultBase(published []*Accuracy) {
	var base *Accuracy
	for _, other := range published {
		if (a.Run.NeverPublished() || other.Compare(a) < 0) && (base == nil || other.Compare(base) > 0) {
			base = other
		}
	}
	a.SetBase(base)
}

// Lowest returns the eval with the lowest score.
func (a *Accuracy) Lowest() *model.Eval { return a.Evals[0] }

// LastAttempts deletes the evals that a higher attempt measured again.
func LastAttempts(evals []*model.Eval) []*model.Eval {
	if len(evals) < 2 {
		return evals
	}
	highest := make(map[model.EvalPoint]int, len(evals))
	for _, e := range evals {
		highest[e.Point()] = max(highest[e.Point()], e.Attempt)
	}
	return slices.DeleteFunc(evals, func(e *model.Eval) bool { return e.Attempt < highest[e.Point()] })
}

// meanScore takes the mean of the scores, and that of the standard errors that are known.
func meanScore(evals []*model.Eval) model.Score {
	var values, errors []float64
	for _, e := range evals {
		if values = append(values, e.Score.Value); e.Score.HasSE() {
			errors = append(errors, e.Score.SE)
		}
	}
	if len(errors) == 0 {
		return model.Score{Value: stats.Mean(values)}
	}
	return model.Score{Value: stats.Mean(values), SE: stats.Mean(errors)}
}
