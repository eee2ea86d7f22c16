package curve

import (
	"cmp"

	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
)

// Axes is a pair of metrics. A nil metric means the default: the workload's interactivity, and total throughput.
type Axes struct{ X, Y *model.Metric }

// For fills in the defaults of a workload.
func (a Axes) For(workload string) Axes {
	return Axes{X: cmp.Or(a.X, model.DefaultX(workload)), Y: cmp.Or(a.Y, model.TotalThroughput)}
}

// Plot is a curve placed on two axes. Charts, JSON and exports all take their frontier from it, so they can't disagree.
type Plot struct {
	*Curve
	Axes  Axes
	Costs model.Costs
	// Placed holds the points that have both metrics, in the curve's order.
	Placed []Placed
	// Frontier holds the positions in Placed of the points that no other beats, from the worst X to the best.
	Frontier []int
}

// Placed is a standing result with its place on the axes.
type Placed struct {
	Standing
	X, Y       float64
	OnFrontier bool
}

// Plot places the curve on two axes, and finds its frontier there.
func (c *Curve) Plot(axes Axes, costs model.Costs) Plot {
	plot := Plot{Curve: c, Axes: axes.For(c.Series.Workload), Costs: costs, Placed: make([]Placed, 0, len(c.Points))}
	for _, point := range c.Points {
		x, hasX := plot.Axes.X.Of(&point.Metrics, costs)
		y, hasY := plot.Axes.Y.Of(&point.Metrics, costs)
		if hasX && hasY {
			plot.Placed = append(plot.Placed, Placed{Standing: point, X: x, Y: y})
		}
	}
	goal := frontier.Goal{LowerX: plot.Axes.X.Better == model.Lower, LowerY: plot.Axes.Y.Better == model.Lower}
	plot.Frontier = frontier.Indexes(plot.XY(), goal)
	for _, i := range plot.Frontier {
		plot.Placed[i].OnFrontier = true
	}
	return plot
}

// XY gives the places of all the placed points.
func (p Plot) XY() []frontier.Point {
	points := make([]frontier.Point, len(p.Placed))
	for i, placed := range p.Placed {
		points[i] = frontier.Point{X: placed.X, Y: placed.Y}
	}
	return points
}

// Unplaced counts the curve's points that lack one of the two metrics.
func (p Plot) Unplaced() int { return len(p.Points) - len(p.Placed) }
