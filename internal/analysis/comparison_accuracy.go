package analysis

import (
	"slices"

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
	Fell      bool     `json:"fell" doc:"Whether it fell from the base by more than the standard errors allow."`
	// Finding is filled in by the report.
	Finding string `json:"finding" doc:"How it stands against its base and the model's other series, in words."`

	Accuracy *quality.Accuracy `json:"-"`
}

func accuracyChange(a *quality.Accuracy) *AccuracyChange {
	change := &AccuracyChange{Series: a.Series, Task: a.Task, Score: a.Score.Value, Fell: a.Fall != nil, Accuracy: a}
	if a.Score.HasSE() {
		change.SE = &a.Score.SE
	}
	if a.Base != nil {
		change.BaseScore = &a.Base.Score.Value
	}
	if a.Tested {
		change.Low = &a.Low
	}
	return change
}

// IsLow reports whether the series is flagged.
func (a *AccuracyChange) IsLow() bool { return a.Low != nil && *a.Low }

// addAccuracy sets the head's accuracies beside the series.
func (c *Comparison) addAccuracy(head quality.Board) {
	for _, s := range c.Series {
		if a := head.Headline(s.Series); a != nil {
			s.Accuracy = accuracyChange(a)
		}
	}
	for _, a := range head {
		if c.Evals += len(a.Evals); a.Low {
			c.LowAccuracy = append(c.LowAccuracy, accuracyChange(a))
		}
		if a.Fall != nil {
			c.FallenAccuracy = append(c.FallenAccuracy, accuracyChange(a))
		}
	}
}

// HasAccuracy reports whether any series has an accuracy to show.
func (c *Comparison) HasAccuracy() bool {
	return slices.ContainsFunc(c.Series, func(s *SeriesComparison) bool { return s.Accuracy != nil })
}

// AccuracyChanges lists every accuracy that the comparison holds.
func (c *Comparison) AccuracyChanges() []*AccuracyChange {
	changes := slices.Concat(c.LowAccuracy, c.FallenAccuracy)
	for _, s := range c.Series {
		if s.Accuracy != nil {
			changes = append(changes, s.Accuracy)
		}
	}
	return changes
}
