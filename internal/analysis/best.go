package analysis

import (
	"cmp"
	"math"
	"slices"

	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
)

// BestOfEachGPU takes items that are sorted best first, and keeps the first of each model, workload and hardware.
func BestOfEachGPU[Item any](sorted []Item, series func(Item) model.Series) []Item {
	seen := map[model.Series]bool{}
	return slices.DeleteFunc(slices.Clone(sorted), func(item Item) bool {
		gpu := GPUOf(series(item))
		repeated := seen[gpu]
		seen[gpu] = true
		return repeated
	})
}

// GPUBest is the best of the plots of one model, workload and GPU, all along their axes.
type GPUBest struct {
	Plots []curve.Plot
	Line  *curve.Line
	// Stretches say which of the Plots is the best where.
	Stretches []frontier.Stretch
}

// BestByGPU merges plots, which come in the order of their series.
func BestByGPU(plots []curve.Plot, rule frontier.Rule) []GPUBest {
	var all []GPUBest
	for _, group := range consecutive(plots, func(p curve.Plot) model.Series { return GPUOf(p.Series) }) {
		line := curve.BestLine(group, rule)
		all = append(all, GPUBest{Plots: group, Line: line, Stretches: line.Stretches()})
	}
	return all
}

// RankedPlot is a curve on two axes, among others.
type RankedPlot struct {
	curve.Plot
	// Area is that under its frontier on the default axes, and BestOfGPU is true where no series of its GPU has more.
	Area      float64
	BestOfGPU bool
}

// RankByArea sorts the plots that have a point on their axes: the best of each GPU, then the others, each by falling area.
// The areas are on the default axes, so that a change of axis picks the same series.
func RankByArea(plots []curve.Plot) []*RankedPlot {
	var ranked []*RankedPlot
	groups := map[ModelWorkload][]*RankedPlot{}
	for _, plot := range plots {
		if group := modelWorkloadOf(plot.Series); len(plot.Placed) > 0 {
			one := &RankedPlot{Plot: plot}
			ranked, groups[group] = append(ranked, one), append(groups[group], one)
		}
	}
	for _, group := range groups {
		setAreas(group)
	}
	slices.SortStableFunc(ranked, func(a, b *RankedPlot) int { return cmp.Compare(b.Area, a.Area) })
	best := BestOfEachGPU(ranked, func(p *RankedPlot) model.Series { return p.Series })
	for _, plot := range best {
		plot.BestOfGPU = true
	}
	return append(best, slices.DeleteFunc(ranked, func(p *RankedPlot) bool { return p.BestOfGPU })...)
}

// setAreas measures the plots of one model and workload on the first axes on which any has a point: the default ones,
// throughput against another interactivity, or else their own.
func setAreas(group []*RankedPlot) {
	candidates := []curve.Axes{curve.Axes{}.For(group[0].Series.Workload)}
	for _, stat := range model.Stats {
		if x := model.Interactivity[stat]; x != nil {
			candidates = append(candidates, curve.Axes{X: x, Y: model.TotalThroughput})
		}
	}
	for _, axes := range append(candidates, group[0].Axes) {
		placed := false
		for _, one := range group {
			plot := one.Plot
			if plot.Axes != axes {
				plot = plot.Curve.Plot(axes, plot.Costs)
			}
			one.Area, placed = areaUnder(plot), placed || len(plot.Placed) > 0
		}
		if placed {
			return
		}
	}
}

// areaUnder measures a frontier by the area beneath it, from zero. An axis on which lower is better is inverted first,
// so a series that is best by throughput and interactivity is also best by cost and TPOT.
func areaUnder(p curve.Plot) float64 {
	upward := func(metric *model.Metric, value float64) float64 {
		if metric.Better == model.Lower {
			return 1 / value
		}
		return value
	}
	var area float64
	var last frontier.Point
	for n, i := range p.Frontier {
		next := frontier.Point{X: upward(p.Axes.X, p.Placed[i].X), Y: upward(p.Axes.Y, p.Placed[i].Y)}
		height := next.Y
		if n > 0 && last.Y != next.Y {
			height = (last.Y - next.Y) / math.Log(last.Y/next.Y) // the mean of a line that is straight in log(Y)
		}
		area, last = area+height*(next.X-last.X), next
	}
	return area
}
