// Package quality says whether fast results are sound ones: how well each series answers questions, and how often the
// jobs on each kind of hardware succeed.
//
// Every eval of a task asks the same questions, so most of its standard error is shared with every other. Nothing here
// divides an error by the root of a count: a mean of evals has the mean of their errors, which is what it has at worst.
package quality

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/aclements/go-moremath/stats"

	"paretoboard/internal/model"
)

// FalseAlarms bounds the chance that any series of a model is flagged on a task when all are equally good.
const FalseAlarms = 0.05

// Accuracy is how well a series did on a task, in one run.
type Accuracy struct {
	Series model.Series
	Task   string
	Run    *model.Run
	// Date is that of the last eval.
	Date time.Time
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

// Flagged reports whether the accuracy is low among its peers, or has fallen.
func (a *Accuracy) Flagged() bool { return a.Low || a.Fall != nil }

// SetBase tests the accuracy against an earlier one of its series and task, which may be nil.
func (a *Accuracy) SetBase(base *Accuracy) {
	if base != nil && base.Run.ID == a.Run.ID {
		base = nil
	}
	a.Base, a.Fall = base, a.FallFrom(base)
}

// Lowest returns the eval with the lowest score.
func (a *Accuracy) Lowest() *model.Eval { return a.Evals[0] }

// Board holds accuracies by model, task and series.
type Board []*Accuracy

// Current returns each series' accuracy on each task in its latest published run, tested against the model's other
// series. So that a filter never changes a flag, give it all the evals of a model.
func Current(evals []*model.Eval) Board { return NewRecord(evals).Current() }

// OfRun returns the accuracies that one run measured, whatever its status. Each is tested against its default base, and
// against the other series' current ones.
func OfRun(evals []*model.Eval, runID string) Board {
	record := NewRecord(evals)
	board := record.OfRun(runID)
	if len(board) > 0 {
		board.testAgainst(record.Current())
	}
	return board
}

// Matching returns the accuracies of the series that a filter lets through, whatever its workloads.
func (b Board) Matching(filter model.Filter) Board {
	filter.Workloads = nil
	return b.where(func(a *Accuracy) bool { return filter.Matches(&a.Series) })
}

// Of returns the accuracies of some charted series.
func (b Board) Of(charted []model.Series) Board {
	return b.where(func(a *Accuracy) bool {
		return slices.ContainsFunc(charted, func(s model.Series) bool { return s.Evaluated() == a.Series })
	})
}

// Covers reports whether any series of a model has an accuracy.
func (b Board) Covers(modelKey string) bool {
	return slices.ContainsFunc(b, func(a *Accuracy) bool { return a.Series.Model == modelKey })
}

// Headline returns the accuracy to show beside a charted series, or nil. Of several tasks it is a flagged one, or else
// the one that most series have.
func (b Board) Headline(series model.Series) *Accuracy {
	own := b.Of([]model.Series{series})
	if low := own.Low(); len(low) > 0 {
		own = low
	}
	if len(own) == 0 {
		return nil
	}
	return slices.MaxFunc(own, func(a, b *Accuracy) int { return cmp.Compare(a.Peers, b.Peers) })
}

// Like returns the board's accuracy of the same series on the same task as another, or nil.
func (b Board) Like(other *Accuracy) *Accuracy {
	if i := slices.IndexFunc(b, func(a *Accuracy) bool { return a.Series == other.Series && a.Task == other.Task }); i >= 0 {
		return b[i]
	}
	return nil
}

// MixesTasks reports whether a model's accuracies are of more than one task, so that a score needs its task beside it.
func (b Board) MixesTasks(modelKey string) bool {
	own := b.where(func(a *Accuracy) bool { return a.Series.Model == modelKey })
	return slices.ContainsFunc(own, func(a *Accuracy) bool { return a.Task != own[0].Task })
}

// Low returns the accuracies that are flagged.
func (b Board) Low() Board { return b.where((*Accuracy).Flagged) }

func (b Board) where(keep func(*Accuracy) bool) (kept Board) {
	for _, a := range b {
		if keep(a) {
			kept = append(kept, a)
		}
	}
	return kept
}

// Published returns the evals of published runs, less those that a higher attempt measured again.
func Published(evals []*model.Eval) []*model.Eval {
	return lastAttempts(slices.DeleteFunc(slices.Clone(evals), func(e *model.Eval) bool { return e.Run.Status != model.Published }))
}

func lastAttempts(evals []*model.Eval) []*model.Eval {
	highest := make(map[model.EvalPoint]int, len(evals))
	for _, e := range evals {
		highest[e.Point()] = max(highest[e.Point()], e.Attempt)
	}
	return slices.DeleteFunc(evals, func(e *model.Eval) bool { return e.Attempt < highest[e.Point()] })
}

// combine takes the centre of some scores, and that of the standard errors that are known.
func combine(scores []model.Score, centre func([]float64) float64) model.Score {
	var values, errors []float64
	for _, score := range scores {
		if values = append(values, score.Value); score.HasSE() {
			errors = append(errors, score.SE)
		}
	}
	if len(errors) == 0 {
		return model.Score{Value: centre(values)}
	}
	return model.Score{Value: centre(values), SE: centre(errors)}
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// testAgainst holds each accuracy's lowest eval against the median of the other series. It is the lowest because a
// fault often shows at one layout or load only, and the median because one broken series must not hide another.
//
// The test is one-sided. Its errors are added as if independent, which on shared questions overstates them, and its
// level is divided among all the evals of the model and task (Bonferroni), which holds however they are correlated.
func (b Board) testAgainst(current Board) {
	for _, a := range b {
		var peers []model.Score
		tests := len(a.Evals)
		for _, other := range current {
			if other.Series.Model == a.Series.Model && other.Task == a.Task && other.Series != a.Series {
				peers, tests = append(peers, other.Score), tests+len(other.Evals)
			}
		}
		if a.Peers = len(peers); a.Peers == 0 {
			continue
		}
		a.Typical = combine(peers, median)
		lowest := a.Lowest().Score
		if a.Tested = lowest.HasSE() && a.Typical.HasSE(); a.Tested {
			a.Margin = stats.StdNormal.InvCDF(1-FalseAlarms/float64(tests)) * math.Hypot(lowest.SE, a.Typical.SE)
			a.Low = a.Typical.Value-lowest.Value > a.Margin
		}
	}
}
