package analysis

import (
	"slices"
	"time"

	"paretoboard/internal/model"
	"paretoboard/internal/quality"
)

// AccuracyChange is a series' accuracy in the head, and what it was before.
type AccuracyChange struct {
	// Series has no workload.
	model.Series
	Task  string   `json:"task"`
	Score float64  `json:"score"`
	SE    *float64 `json:"score_se"`
	// BaseScore is nil where no other run evaluated the series on the task before, and Low where it can't be tested.
	BaseScore *float64 `json:"base_score"`
	Low       *bool    `json:"low"`
	// Finding is left for the report to word.
	Finding string `json:"finding" doc:"How it stands against the model's other series, in words."`

	Accuracy *quality.Accuracy `json:"-"`
}

func accuracyChange(a *quality.Accuracy, base quality.Board) *AccuracyChange {
	change := &AccuracyChange{Series: a.Series, Task: a.Task, Score: a.Score.Value, Accuracy: a}
	if a.Score.HasSE() {
		change.SE = &a.Score.SE
	}
	if before := base.Like(a); before != nil && before.Run.ID != a.Run.ID {
		change.BaseScore = &before.Score.Value
	}
	if a.Tested {
		change.Low = &a.Low
	}
	return change
}

// IsLow reports whether the series is flagged.
func (a *AccuracyChange) IsLow() bool { return a.Low != nil && *a.Low }

// AddAccuracy sets accuracy beside the series. A run has only what it measured itself, so that an earlier run's evals
// never vouch for it. evals are those of whole models, and the filter is the comparison's.
func (c *Comparison) AddAccuracy(evals []*model.Eval, filter model.Filter) {
	head, base := c.accuracyBoards(evals)
	head = head.Matching(filter)
	for _, s := range c.Series {
		if a := head.Headline(s.Series); a != nil {
			s.Accuracy = accuracyChange(a, base)
		}
	}
	for _, a := range head {
		if c.Evals += len(a.Evals); a.Low {
			c.LowAccuracy = append(c.LowAccuracy, accuracyChange(a, base))
		}
	}
}

func (c *Comparison) accuracyBoards(evals []*model.Eval) (head, base quality.Board) {
	upTo := func(date *time.Time) []*model.Eval {
		return slices.DeleteFunc(slices.Clone(evals), func(e *model.Eval) bool {
			return date != nil && e.Date.After(*date) || c.Run != nil && e.Run.ID == c.Run.ID
		})
	}
	if c.Run == nil {
		return quality.Current(upTo(c.To)), quality.Current(upTo(c.From))
	}
	switch head = quality.OfRun(evals, c.Run.ID); {
	case len(head) == 0:
		return nil, nil
	case c.Base != nil:
		return head, quality.OfRun(evals, *c.Base)
	case c.From != nil || c.Run.Status == model.Candidate:
		return head, quality.Current(upTo(c.From))
	default:
		return head, quality.Current(upTo(&head[0].Date))
	}
}

// HasAccuracy reports whether any series has an accuracy to show.
func (c *Comparison) HasAccuracy() bool {
	return slices.ContainsFunc(c.Series, func(s *SeriesComparison) bool { return s.Accuracy != nil })
}

// AccuracyChanges lists every accuracy that the comparison holds.
func (c *Comparison) AccuracyChanges() []*AccuracyChange {
	changes := slices.Clone(c.LowAccuracy)
	for _, s := range c.Series {
		if s.Accuracy != nil {
			changes = append(changes, s.Accuracy)
		}
	}
	return changes
}
