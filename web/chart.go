package web

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"paretoboard/internal/analysis"
	"paretoboard/internal/curve"
	"paretoboard/internal/model"
	"paretoboard/web/plot"
)

// crowded is the most series that a chart opens on.
const crowded = 12

// ChartData is what a chart is made from.
type ChartData struct {
	Selection
	Options ChartOptions
	Axes    curve.Axes
	Pricing model.Pricing
	Books   []model.PriceBook
	// Curves are those of the selection, and Ghosts the same at the time of the option Ghost.
	Curves, Ghosts []*curve.Curve
}

// Chart is one view of some curves. Its page, its image and its CSV all come from it, so they can't disagree.
type Chart struct {
	ChartData
	// series holds the curves that have a point on the axes: the best of each GPU, then the others, each best first.
	series []*chartSeries
	// undrawn holds the curves that have none.
	undrawn []curve.Plot
	// drawn is the series that are shown, followed by their ghosts.
	drawn  []*chartSeries
	labels map[model.Series]string
	newest time.Time
	// bestOnly is true where the chart is reduced to the best series of each GPU.
	bestOnly bool
}

type chartSeries struct {
	analysis.RankedPlot
	id, label string
	style     plot.Style
	// A series that is listed in the legend may still be hidden.
	listed, shown, ghost bool
	// past is the ghost of the series, or nil.
	past *chartSeries
}

// NewChart decides what a chart shows.
func NewChart(data ChartData) *Chart {
	c := &Chart{ChartData: data}
	c.Axes = curve.Axes{X: cmp.Or(data.Axes.X, c.defaultX()), Y: data.Axes.Y}.For("")
	var all []model.Series
	var plots []curve.Plot
	for _, one := range c.Curves {
		all = append(all, one.Series)
		if one.Run.Date.After(c.newest) {
			c.newest = one.Run.Date
		}
		if placed := c.place(one); len(placed.Placed) == 0 {
			c.undrawn = append(c.undrawn, placed)
		} else {
			plots = append(plots, placed)
		}
	}
	c.labels = c.Labels(all)
	for _, ranked := range analysis.RankByArea(plots) {
		c.series = append(c.series, &chartSeries{RankedPlot: *ranked, id: SeriesID(ranked.Series), label: c.labels[ranked.Series]})
	}
	styles := c.Palette.Styles(seriesOf(c.series))
	for _, s := range c.series {
		s.style = styles[s.Series]
	}
	c.choose()
	c.addGhosts()
	return c
}

// defaultX is one metric for the whole chart, even where its workloads have different defaults.
func (c *Chart) defaultX() *model.Metric {
	if len(c.Filter.Workloads) == 1 {
		return model.DefaultX(c.Filter.Workloads[0])
	}
	return model.DefaultX("")
}

func (c *Chart) place(one *curve.Curve) curve.Plot {
	return one.Plot(c.Axes, c.Pricing.For(one.Series.Hardware))
}

// reducible reports whether the best of each GPU is fewer than all the series.
func (c *Chart) reducible() bool { return len(c.series) > 0 && !c.series[len(c.series)-1].BestOfGPU }

func (c *Chart) choose() {
	// Someone who has picked one GPU wants to compare its series.
	manyGPUs := spansGPUs(seriesOf(c.series))
	c.bestOnly = c.reducible() && (c.Options.Show == ShowBest || c.Options.Show != ShowAll && len(c.series) > crowded && manyGPUs)

	c.Options.Hide, c.Options.Only = c.known(c.Options.Hide), c.known(c.Options.Only)
	for _, s := range c.series {
		isolated := slices.Contains(c.Options.Only, s.id)
		s.listed = s.BestOfGPU || !c.bestOnly || isolated
		s.shown = isolated || len(c.Options.Only) == 0 && s.listed && !slices.Contains(c.Options.Hide, s.id)
		if s.shown {
			c.drawn = append(c.drawn, s)
		}
	}
}

// known keeps the ids that name a series of this chart. The others were meant for another view.
func (c *Chart) known(ids []string) []string {
	var kept []string
	for _, s := range c.series {
		if slices.Contains(ids, s.id) {
			kept = append(kept, s.id)
		}
	}
	return kept
}

func (c *Chart) addGhosts() {
	for _, s := range c.shown() {
		i := slices.IndexFunc(c.Ghosts, func(ghost *curve.Curve) bool { return ghost.Series == s.Series && ghost.Run.ID != s.Run.ID })
		if i < 0 {
			continue
		}
		if placed := c.place(c.Ghosts[i]); len(placed.Placed) > 0 {
			s.past = &chartSeries{RankedPlot: analysis.RankedPlot{Plot: placed}, id: s.id, label: s.label, style: s.style, ghost: true}
			c.drawn = append(c.drawn, s.past)
		}
	}
}

func (c *Chart) shown() []*chartSeries {
	return slices.DeleteFunc(slices.Clone(c.series), func(s *chartSeries) bool { return !s.shown })
}

// byGPU puts the series of one kind of hardware together, for legends and tables.
func byGPU(series []*chartSeries) []*chartSeries {
	first := map[string]int{}
	for i, s := range slices.Backward(series) {
		first[s.Series.Hardware] = i
	}
	return slices.SortedStableFunc(slices.Values(series), func(a, b *chartSeries) int {
		return cmp.Compare(first[a.Series.Hardware], first[b.Series.Hardware])
	})
}

func spansGPUs(series []model.Series) bool {
	return slices.ContainsFunc(series, func(s model.Series) bool { return s.Hardware != series[0].Hardware })
}

func seriesOf(series []*chartSeries) []model.Series {
	plain := make([]model.Series, len(series))
	for i, s := range series {
		plain[i] = s.Series
	}
	return plain
}

// points lists the points that the chart draws of a series, which may be nil.
func (c *Chart) points(s *chartSeries) []curve.Placed {
	if s == nil {
		return nil
	}
	if !s.ghost && !c.Options.FrontierOnly {
		return s.Placed
	}
	return slices.DeleteFunc(slices.Clone(s.Placed), func(p curve.Placed) bool { return !p.OnFrontier })
}

// Drawn gives the results on the chart by series, in the order of the page's table, each time with the curve that is
// current in this view. The results of a ghost are from another.
func (c *Chart) Drawn() iter.Seq2[*curve.Curve, []*model.Result] {
	return func(yield func(*curve.Curve, []*model.Result) bool) {
		for _, s := range byGPU(c.shown()) {
			var results []*model.Result
			listed := map[int64]bool{} // a curve may have inherited some of its ghost's results
			for _, part := range []*chartSeries{s, s.past} {
				for _, point := range c.points(part) {
					if !listed[point.ID] {
						results, listed[point.ID] = append(results, point.Result), true
					}
				}
			}
			if !yield(s.Curve, results) {
				return
			}
		}
	}
}

func (c *Chart) caveats(s *chartSeries) caveats {
	return caveats{monthsOlder(s.Run.Date, c.newest), s.Narrowed, len(s.Images()) > 1}
}

// subject says what is on the axes, such as "Total throughput per GPU against median interactivity".
func (c *Chart) subject() string { return c.Axes.Y.Label + " against " + midSentence(c.Axes.X) }

// FileName is the name of the chart's downloads, such as "chart-dsr1-8k1k". It is safe in a header and on any disk.
func (c *Chart) FileName() string { return c.fileName("chart") }
