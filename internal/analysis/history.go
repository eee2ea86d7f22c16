package analysis

import (
	"slices"

	"paretoboard/internal/curve"
	"paretoboard/internal/model"
)

// History is one series read at a target after each of its published runs. One pricing serves all dates, so a change
// in cost is a change in the software and never in the market.
type History struct {
	Series model.Series
	// Steps are oldest first, and there is at least one.
	Steps []Step
}

// Step is the curve that a run left.
type Step struct {
	Estimate
	Images []string
	// ImageChanged is true where Images differ from the last that were known before.
	ImageChanged bool
}

// Histories reads outlines, which come by series and then oldest first, at a target interactivity.
func Histories(outlines []curve.Outline, target float64, pricing model.Pricing) []History {
	var histories []History
	for _, past := range consecutive(outlines, func(o curve.Outline) model.Series { return o.Series }) {
		history := History{Series: past[0].Series, Steps: make([]Step, len(past))}
		var known []string
		for i, outline := range past {
			step := Step{Estimate: estimateOf(outline, target, pricing), Images: outline.Images}
			if len(step.Images) > 0 {
				step.ImageChanged, known = known != nil && !slices.Equal(known, step.Images), step.Images
			}
			history.Steps[i] = step
		}
		histories = append(histories, history)
	}
	return histories
}

// First is the earliest step that reaches the target, or nil.
func (h History) First() *Step {
	for i := range h.Steps {
		if h.Steps[i].Reaches() {
			return &h.Steps[i]
		}
	}
	return nil
}

// Latest is the last step, whether or not it reaches the target: an older number must not pass for the present one.
func (h History) Latest() *Step { return &h.Steps[len(h.Steps)-1] }

// Gain is the latest throughput over the first, minus 1. There is none unless two steps have a number, the latest among them.
func (h History) Gain() (float64, bool) {
	first, latest := h.First(), h.Latest()
	if !latest.Reaches() || first == latest {
		return 0, false
	}
	return finite(latest.Throughput/first.Throughput-1, true)
}

// Compare orders histories as a ranking would their latest steps.
func (h History) Compare(other History) int { return h.Latest().compare(&other.Latest().Estimate) }

// HistoryGroup is the histories of one model and workload, in the order of [History.Compare].
type HistoryGroup struct {
	ModelWorkload
	Histories []History
}

// GroupHistories sorts histories, which come in the order of their series, into their model and workload.
func GroupHistories(histories []History) []HistoryGroup {
	var groups []HistoryGroup
	for _, members := range consecutive(histories, func(h History) ModelWorkload { return modelWorkloadOf(h.Series) }) {
		groups = append(groups, HistoryGroup{modelWorkloadOf(members[0].Series), slices.SortedFunc(slices.Values(members), History.Compare)})
	}
	return groups
}
