package analysis

import "paretoboard/internal/model"

// ModelWorkload is a model with a workload. Tokens of different models or workloads aren't comparable, so series
// are ranked only against others of the same pair.
type ModelWorkload struct{ Model, Workload string }

// modelWorkloadOf returns the model and workload of a series.
func modelWorkloadOf(s model.Series) ModelWorkload { return ModelWorkload{s.Model, s.Workload} }

// consecutive cuts items wherever their key changes.
func consecutive[Item any, Key comparable](items []Item, key func(Item) Key) [][]Item {
	var groups [][]Item
	start := 0
	for end := 1; end <= len(items); end++ {
		if end == len(items) || key(items[end]) != key(items[start]) {
			groups, start = append(groups, items[start:end:end]), end
		}
	}
	return groups
}
