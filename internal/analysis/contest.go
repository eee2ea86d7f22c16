package analysis

import "paretoboard/internal/model"

// Contest is a model under a workload. Tokens of different models or workloads aren't the same goods, so series are
// only ever ranked within one contest.
type Contest struct{ Model, Workload string }

// contestOf returns the contest in which a series takes part.
func contestOf(s model.Series) Contest { return Contest{s.Model, s.Workload} }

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
