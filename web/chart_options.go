package web

import (
	"cmp"

	"paretoboard/internal/model"
	"paretoboard/web/plot"
)

// Which series a chart lists: all unless it is crowded, all, or the best of each GPU.
const (
	ShowAuto = "auto"
	ShowAll  = "all"
	ShowBest = "best"
)

// ChartOptions is how a chart shows its curves. Which curves, and on which axes, is for the shared filter to say.
type ChartOptions struct {
	// XScale and YScale are empty for the scale that suits the metric.
	XScale, YScale plot.Kind
	// Show is one of ShowAuto, ShowAll and ShowBest.
	Show string
	// Hide and Only hold the [SeriesID] of series. Only wins, where it names any that the chart has.
	Hide, Only                   []string
	Zoom                         plot.Zoom
	Labels, Spread, FrontierOnly bool
}

// scaleOf is logarithmic by default where lower is better: the best latencies and costs are a hundredth of the worst,
// and would all lie on the axis.
func scaleOf(metric *model.Metric, chosen plot.Kind) plot.Kind {
	if metric.Better == model.Lower {
		return cmp.Or(chosen, plot.Log)
	}
	return cmp.Or(chosen, plot.Linear)
}
