package quality

import (
	"cmp"
	"maps"
	"slices"

	"github.com/aclements/go-moremath/stats"

	"paretoboard/internal/model"
)

// Record holds the accuracy of every run, in each series and on each task.
type Record struct {
	byRun     map[string]Board
	published map[subject]history
}

type subject struct {
	series model.Series
	task   string
}

// history is the accuracies of one series on one task, oldest first.
type history []*Accuracy

// NewRecord sums up evals, of runs of any status.
func NewRecord(evals []*model.Eval) *Record {
	type key struct {
		subject
		run string
	}
	groups := map[key][]*model.Eval{}
	for _, e := range evals {
		k := key{subject{e.Series, e.Task}, e.Run.ID}
		groups[k] = append(groups[k], e)
	}
	r := &Record{byRun: map[string]Board{}, published: map[subject]history{}}
	for k, group := range groups {
		a := summarize(group)
		if r.byRun[k.run] = append(r.byRun[k.run], a); a.Run.Status == model.Published {
			r.published[k.subject] = append(r.published[k.subject], a)
		}
	}
	for h := range maps.Values(r.published) {
		slices.SortFunc(h, compareAges)
	}
	return r
}

// summarize takes the evals that one run has of one series on one task.
func summarize(evals []*model.Eval) *Accuracy {
	last, standing := slices.MaxFunc(evals, (*model.Eval).Compare), evals
	if len(evals) > 1 {
		standing = lastAttempts(evals)
	}
	slices.SortFunc(standing, func(a, b *model.Eval) int { return cmp.Or(cmp.Compare(a.Score.Value, b.Score.Value), a.Compare(b)) })
	scores := make([]model.Score, len(standing))
	for i, e := range standing {
		scores[i] = e.Score
	}
	return &Accuracy{Series: last.Series, Task: last.Task, Run: last.Run, Date: last.Date, Evals: standing, Score: combine(scores, stats.Mean)}
}

func compareAges(a, b *Accuracy) int { return cmp.Or(a.Date.Compare(b.Date), a.Run.Compare(b.Run)) }

func compareSubjects(a, b *Accuracy) int {
	return cmp.Or(cmp.Compare(a.Series.Model, b.Series.Model), cmp.Compare(a.Task, b.Task), a.Series.Compare(b.Series))
}

// Current is as the function [Current].
func (r *Record) Current() Board {
	board := make(Board, 0, len(r.published))
	for h := range maps.Values(r.published) {
		a := *h[len(h)-1]
		if len(h) > 1 {
			a.Base = h[len(h)-2]
		}
		for _, c := range h.changes() {
			if c.State.IsOpen() {
				a.Fall = c.Fall
			}
		}
		board = append(board, &a)
	}
	slices.SortFunc(board, compareSubjects)
	board.testAgainst(board)
	return board
}

// OfRun returns the accuracies that one run measured, each tested against its default base. As for curves, that is the
// one that the run replaced, or the current one for a run that has never been published.
func (r *Record) OfRun(runID string) Board {
	board := make(Board, len(r.byRun[runID]))
	for i, own := range r.byRun[runID] {
		a, h := *own, r.published[subject{own.Series, own.Task}]
		if !a.Run.NeverPublished() {
			at, _ := slices.BinarySearchFunc(h, own, compareAges)
			h = h[:at]
		}
		if board[i] = &a; len(h) > 0 {
			a.SetBase(h[len(h)-1])
		}
	}
	slices.SortFunc(board, compareSubjects)
	return board
}
