package curve

import (
	"slices"

	"paretoboard/internal/model"
)

// Outline is a curve without its results: enough to read it at a target, and cheap to load for all of history.
type Outline struct {
	Series model.Series
	Run    *model.Run
	Marks  Summary
	// Excluded is as in [Curve].
	Excluded []Exclusion
	// Unlisted counts the other points, which a history leaves out as they aren't [Summary.Contenders].
	Unlisted int
	// Images lists the images that the points were served from.
	Images []string
	// Narrowed is true where the run narrowed the curve before it.
	Narrowed bool
}

// Outline drops the curve's results. The ids of its marks' layouts are its own, not the store's.
func (c *Curve) Outline() Outline {
	var layouts []model.Layout
	marks := Summarize(c.Points, c.Series.Workload, func(r *model.Result) (layout, recipe int32) {
		if len(layouts) == 0 || layouts[len(layouts)-1] != r.Layout {
			layouts = append(layouts, r.Layout)
		}
		return int32(len(layouts)), 0
	})
	return Outline{Series: c.Series, Run: c.Run, Marks: marks, Excluded: c.Excluded, Images: c.Images(), Narrowed: c.Narrowed}
}

// Exclusion is a point that bounds have left out of a curve.
type Exclusion struct {
	model.Violation
	// X is the point's default interactivity, or 0 where it lacks that or its total throughput Y.
	X, Y float64
	// Unlisted is as in [Outline], for further points with the same violation.
	Unlisted int
}

// Within returns the curve with only the points that keep to some bounds. It comes before any frontier is taken, so a
// point that only an excluded one beats is back in play.
func (c *Curve) Within(bounds model.Bounds, pricing model.Pricing) *Curve {
	if len(bounds) == 0 {
		return c
	}
	within, costs := *c, pricing.For(c.Series.Hardware)
	within.Points = slices.DeleteFunc(slices.Clone(c.Points), func(point Standing) bool {
		violation := bounds.Check(&point.Metrics, costs)
		if violation != nil {
			exclusion := Exclusion{Violation: *violation}
			if y, ok := point.Metrics.Get(model.TotalThroughput); ok {
				exclusion.Y = y
				exclusion.X, _ = model.DefaultX(c.Series.Workload).Of(&point.Metrics, costs)
			}
			within.Excluded = append(within.Excluded, exclusion)
		}
		return violation != nil
	})
	return &within
}

// AllWithin is [Curve.Within] for each of some curves.
func AllWithin(curves []*Curve, bounds model.Bounds, pricing model.Pricing) []*Curve {
	within := make([]*Curve, len(curves))
	for i, c := range curves {
		within[i] = c.Within(bounds, pricing)
	}
	return within
}
