package analysis

import (
	"slices"

	"paretoboard/internal/model"
)

// GPUOf keeps the model, workload and hardware of a series: what it competes within to be the best of its GPU.
func GPUOf(s model.Series) model.Series {
	return model.Series{Model: s.Model, Workload: s.Workload, Hardware: s.Hardware}
}

// HistoriesByGPU merges the histories of series, which come in their order, into one for each model, workload and GPU.
// It has a step for each run of any of them, with the best curve that stood after it.
func HistoriesByGPU(histories []History) []History {
	var merged []History
	for _, group := range consecutive(histories, func(h History) model.Series { return GPUOf(h.Series) }) {
		merged = append(merged, bestOverTime(group))
	}
	return merged
}

func bestOverTime(group []History) History {
	type event struct {
		history int
		step    *Step
	}
	var events []event
	for i, history := range group {
		for j := range history.Steps {
			events = append(events, event{i, &history.Steps[j]})
		}
	}
	slices.SortStableFunc(events, func(a, b event) int { return a.step.Run.Compare(b.step.Run) })

	var history History
	var before *Step // the last best that reached the target
	standing := make([]*Step, len(group))
	for _, ofRun := range consecutive(events, func(e event) string { return e.step.Run.ID }) {
		for _, e := range ofRun {
			standing[e.history] = e.step
		}
		best, fuller := ofRun[0].step, 0.0
		for _, step := range standing {
			if step != nil && step.compareThroughput(&best.Estimate) < 0 {
				best = step
			}
			if step != nil {
				fuller = max(fuller, step.fuller)
			}
		}
		step := *best
		step.Run, step.ImageChanged = ofRun[0].step.Run, best.ImageChanged && best.Run.ID == ofRun[0].step.Run.ID
		if best.Reaches() {
			// The GPU also falls short while another of its series has only a partial run.
			step.Partial = best.Partial || best.Y < (1-clearFall)*fuller
			step.RecipeChanged, before = before != nil && before.Series != best.Series, best
		}
		history.Series, history.Steps = step.Series, append(history.Steps, step)
	}
	return history
}
