// Package curve decides which results stand for a series, and places them on the axes of a chart.
//
// Within a run, [Resolve] picks the result that stands for each point. Across runs, [Summary.Then] replaces or extends
// the curve before. Both depend only on the set of results, never on the order in which they came, and that is what
// makes uploads commute.
package curve

import (
	"cmp"
	"slices"

	"paretoboard/internal/model"
)

// Curve is the results that stand for a series at one time.
type Curve struct {
	Series model.Series
	// Run made the curve. In mode append, some of the points come from earlier runs.
	Run *model.Run
	// Points are in the order of [model.Point.Compare].
	Points []Standing
	// Narrowed is true where a published run narrowed the curve before it.
	Narrowed bool
	// Excluded holds what [Curve.Within] has taken out of Points.
	Excluded []Exclusion
}

// Standing is the result that stands for a point.
type Standing struct {
	*model.Result
	// Repeats holds the point's other measurements in the same attempt, by rising throughput.
	Repeats []*model.Result
}

// Spread is the lowest and the highest value of a metric among the standing result and its repeats.
func (s Standing) Spread(metric *model.Metric, costs model.Costs) (low, high float64, ok bool) {
	low, ok = metric.Of(&s.Metrics, costs)
	high = low
	for _, repeat := range s.Repeats {
		if value, has := metric.Of(&repeat.Metrics, costs); has {
			low, high = min(low, value), max(high, value)
		}
	}
	return low, high, ok
}

// Images lists the images that the curve's points were served from. More than one means that recipes are mixed.
func (c *Curve) Images() []string {
	images := make([]string, len(c.Points))
	for i, point := range c.Points {
		images[i] = point.Recipe.Image
	}
	return DistinctImages(images)
}

// DistinctImages sorts images in place, and drops the repeated and the unknown ones.
func DistinctImages(images []string) []string {
	slices.Sort(images)
	return slices.DeleteFunc(slices.Compact(images), func(image string) bool { return image == "" })
}

// Resolve picks the result that stands for each point, among the results of one series in one run.
// Failed and withdrawn results count for nothing; of the rest, the highest attempt at the point wins.
// Several results stand for one point where they differ in image, checkpoint or lengths, and so aren't repeats.
func Resolve(results []*model.Result) []Standing {
	counting := slices.DeleteFunc(slices.Clone(results), func(r *model.Result) bool { return !r.Counts() })
	slices.SortFunc(counting, func(a, b *model.Result) int {
		return cmp.Or(a.Point.Compare(b.Point), cmp.Compare(b.Attempt, a.Attempt))
	})

	points := make([]Standing, 0, len(counting))
	for len(counting) > 0 {
		first := counting[0]
		atPoint := leading(counting, func(r *model.Result) bool { return r.Point == first.Point })
		latest := leading(counting[:atPoint], func(r *model.Result) bool { return r.Attempt == first.Attempt })
		for _, repeats := range repeatGroups(mergeReports(counting[:latest:latest])) {
			points = append(points, median(repeats))
		}
		counting = counting[atPoint:]
	}
	return points
}

// leading counts the results at the front that are alike.
func leading(results []*model.Result, alike func(*model.Result) bool) int {
	n := 0
	for n < len(results) && alike(results[n]) {
		n++
	}
	return n
}

// Measurements has one result for each benchmark that ran, of the results of one series in one run, in their order.
// Failed ones, repeats and earlier attempts are among them. One that was reported in two formats is there once.
func Measurements(results []*model.Result) []*model.Result {
	byPoint := make(map[model.Point][]*model.Result, len(results))
	for _, r := range results {
		if !r.Withdrawn {
			byPoint[r.Point] = append(byPoint[r.Point], r)
		}
	}
	kept := make(map[*model.Result]bool, len(results))
	for _, atPoint := range byPoint {
		for _, r := range mergeReports(atPoint) {
			kept[r] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(results), func(r *model.Result) bool { return !kept[r] })
}

// mergeReports keeps the fullest of each set of results that report one measurement.
func mergeReports(results []*model.Result) []*model.Result {
	if len(results) == 1 {
		return results
	}
	slices.SortFunc(results, func(a, b *model.Result) int {
		return cmp.Or(cmp.Compare(b.ValueCount(), a.ValueCount()), a.CompareValues(b), cmp.Compare(a.ID, b.ID))
	})
	var seen Index
	var distinct []*model.Result
	for _, r := range results {
		if seen.Find(r, r.Agrees) == nil {
			seen.Add(r)
			distinct = append(distinct, r)
		}
	}
	return distinct
}

// median lets the middle of sorted repeats stand, or the lower of the middle two, so that a chart shows a real measurement.
// Repeats with no total throughput sort first. They are ignored unless all lack it: missing is not lowest.
func median(repeats []*model.Result) Standing {
	first := max(0, slices.IndexFunc(repeats, func(r *model.Result) bool { return r.Metrics.Has(model.TotalThroughput) }))
	middle := (first + len(repeats) - 1) / 2
	return Standing{Result: repeats[middle], Repeats: slices.Concat(repeats[:middle], repeats[middle+1:])}
}
