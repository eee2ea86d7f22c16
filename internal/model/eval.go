package model

import (
	"cmp"
	"math"
	"time"
)

// Score is a share of right answers, from 0 to 1.
type Score struct {
	Value float64
	// SE is the standard error of Value over the choice of questions, or 0 where it is unknown.
	SE float64
}

// HasSE reports whether the standard error is known. That of all right answers, or of none, is 0.
func (s Score) HasSE() bool { return s.SE > 0 || s.Value == 0 || s.Value == 1 }

// Eval is one measurement of how well a served model answers the questions of a task.
type Eval struct {
	// ID is given by the store.
	ID      int64
	Run     *Run
	Attempt int
	// Date is when the eval was measured, which never dates its run. Where an upload gives none, the store gives the run's.
	Date time.Time
	// Series has no workload, as the task is the workload. Its names are as those of a [Result].
	Series Series
	Task   string
	// Layout and Concurrency may be unknown.
	Layout      Layout
	Concurrency int
	Score       Score
	// Flexible is the score under a lenient reading of the answers, or nil.
	Flexible *Score
	// Questions is their number, or 0 where it is unknown.
	Questions int
	// Occurrence counts the equal evals before this one in its file. Scores are coarse, so equal ones may be separate.
	Occurrence int
}

// Evaluated returns the series under which the evals of a charted series are kept.
func (s Series) Evaluated() Series {
	s.Workload = ""
	return s
}

// EvalPoint is what an eval measured, within its run.
type EvalPoint struct {
	Run         string
	Series      Series
	Task        string
	Layout      Layout
	Concurrency int
}

// Point returns what the eval measured.
func (e *Eval) Point() EvalPoint {
	return EvalPoint{e.Run.ID, e.Series, e.Task, e.Layout, e.Concurrency}
}

// EvalKey is equal for two reports of one measurement.
type EvalKey struct {
	EvalPoint
	scores                [4]float64
	questions, occurrence int
}

// Key identifies the measurement by its point and its values, less the digits that a spreadsheet drops.
func (e *Eval) Key() EvalKey {
	flexible := cmp.Or(e.Flexible, &Score{Value: -1})
	key := EvalKey{e.Point(), [...]float64{e.Score.Value, e.Score.SE, flexible.Value, flexible.SE}, e.Questions, e.Occurrence}
	for i, score := range key.scores {
		key.scores[i] = math.Round(score * 1e9)
	}
	return key
}

// Compare orders evals by series, task and time, and the rest so that the order of uploads doesn't show.
func (e *Eval) Compare(other *Eval) int {
	return cmp.Or(
		e.Series.Compare(other.Series), cmp.Compare(e.Task, other.Task), e.Date.Compare(other.Date), e.Run.Compare(other.Run),
		e.Layout.Compare(other.Layout), cmp.Compare(e.Concurrency, other.Concurrency), cmp.Compare(e.Attempt, other.Attempt),
		cmp.Compare(e.Score.Value, other.Score.Value), cmp.Compare(e.Score.SE, other.Score.SE), cmp.Compare(e.ID, other.ID),
	)
}

// JobCount says how many of some CI jobs on one kind of hardware succeeded. It belongs to no run.
type JobCount struct {
	// Hardware is the name as uploaded on the way into the store, and the catalog's key on the way out.
	Hardware         string
	Date             time.Time
	Succeeded, Total int
}
