package curve

import (
	"cmp"
	"slices"

	"paretoboard/internal/model"
)

// LengthTolerance is the ratio of mean lengths up to which two results may be repeats.
const LengthTolerance = 1.2

// RepeatTolerance is the ratio beyond which repeats disagree. Real reruns differ by about 1% at the median and 5% at p90.
const RepeatTolerance = 1.1

// repeatGroups splits the measurements of a point into those that repeat each other: they have the same image and
// checkpoint, and mean lengths within 20%. Each group is sorted by its values.
func repeatGroups(results []*model.Result) [][]*model.Result {
	groups := [][]*model.Result{results}
	if len(results) == 1 {
		return groups
	}
	same := func(first, other string) bool { return first == other }
	groups = split(groups, func(r *model.Result) string { return r.Recipe.Image }, same)
	groups = split(groups, func(r *model.Result) string { return r.Recipe.Checkpoint }, same)
	for _, metric := range []*model.Metric{model.InputTokensMean, model.OutputTokensMean} {
		groups = split(groups, func(r *model.Result) float64 {
			length, _ := r.Metrics.Get(metric)
			return length
		}, func(shortest, other float64) bool { return other <= LengthTolerance*shortest })
	}
	for _, group := range groups {
		slices.SortStableFunc(group, (*model.Result).CompareValues)
	}
	return groups
}

// split sorts each group by a value, and cuts it wherever a result isn't alike to the first of its part. A zero value
// is unknown, and tells nothing apart: such results make a part of their own only where the others differ.
func split[V cmp.Ordered](groups [][]*model.Result, value func(*model.Result) V, alike func(first, other V) bool) (parts [][]*model.Result) {
	var unknown V
	for _, group := range groups {
		slices.SortStableFunc(group, func(a, b *model.Result) int { return cmp.Compare(value(a), value(b)) })
		known := group[leading(group, func(r *model.Result) bool { return value(r) == unknown }):]
		if len(known) == 0 || alike(value(known[0]), value(known[len(known)-1])) {
			parts = append(parts, group)
			continue
		}
		for len(group) > 0 {
			n := 1 + leading(group[1:], func(r *model.Result) bool { return alike(value(group[0]), value(r)) })
			parts, group = append(parts, group[:n]), group[n:]
		}
	}
	return parts
}

// IsRedundant reports whether an indexed result of an earlier upload is the same measurement as r, with all its values.
// One of the same upload doesn't count, so that an export which holds both restores both.
func (x *Index) IsRedundant(r *model.Result) bool {
	return !r.Withdrawn && x.Find(r, func(other *model.Result) bool {
		return other.Upload < r.Upload && !other.Withdrawn && other.Attempt == r.Attempt && other.Covers(r) && !r.Covers(other)
	}) != nil
}

// WithoutRedundant leaves out, of the results of one series in one run, those that an earlier upload reported more
// fully. They are stored only so that they can take its place if it is withdrawn.
func WithoutRedundant(results []*model.Result) []*model.Result {
	if !slices.ContainsFunc(results, func(r *model.Result) bool { return r.Upload != results[0].Upload }) {
		return results
	}
	byPoint := make(map[model.Point]*Index, len(results))
	for _, r := range results {
		if byPoint[r.Point] == nil {
			byPoint[r.Point] = &Index{}
		}
		byPoint[r.Point].Add(r)
	}
	return slices.DeleteFunc(slices.Clone(results), func(r *model.Result) bool { return byPoint[r.Point].IsRedundant(r) })
}
