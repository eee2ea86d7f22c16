package web

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"paretoboard/internal/analysis"
	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/internal/present"
)

// maxDefaultSeries is the most series that a chart opens on.
const maxDefaultSeries = 12

// ChartData is what a chart is made from.
type ChartData struct {
	TargetPage
	Options ChartOptions
	Axes    curve.Axes
	// ByGPU draws each GPU as one line: the best of its series.
	ByGPU bool
	// Paged limits the chart to a page of its series. Files have them all.
	Paged bool
	// Curves are those of the selection, and Ghosts the same at each of the GhostDates.
	Curves     []*curve.Curve
	GhostDates []time.Time
	Ghosts     [][]*curve.Curve
	// Overlay holds the curves of the Run that is laid over the chart, if one is.
	Run     string
	Overlay []*curve.Curve
}

// Empty reports whether there is no curve at all.
func (d ChartData) Empty() bool { return len(d.Curves)+len(d.Overlay) == 0 }

// Chart is one view of some curves. Its page, its image and its CSV all come from it, so they can't disagree.
type Chart struct {
	ChartData
	// series holds the curves that have a point on the axes: the best of each GPU, then the others, each best first.
	series []*chartSeries
	// undrawn holds the curves that have none.
	undrawn []curve.Plot
	// drawn is the series that are shown, followed by the overlay and the ghosts.
	drawn  []*chartSeries
	labels map[model.Series]string
	// current finds each of series by its name.
	current map[model.Series]*chartSeries
	newest  time.Time
	// bestOnly is true where the chart is reduced to the best series of each GPU.
	bestOnly bool
	pager    pager
}

// NewChart decides what a chart shows.
func NewChart(data ChartData) *Chart {
	c := &Chart{ChartData: data}
	c.Axes = curve.Axes{X: cmp.Or(data.Axes.X, c.defaultX()), Y: cmp.Or(data.Axes.Y, c.defaultY())}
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
	for _, one := range c.Overlay {
		if all = append(all, one.Series); len(c.Curves) == 0 {
			c.newest = one.Run.Date
		}
	}
	c.labels = c.Labels(all)
	for _, ranked := range analysis.RankByArea(plots) {
		c.series = append(c.series, &chartSeries{RankedPlot: *ranked, id: SeriesID(ranked.Series), label: c.labels[ranked.Series]})
	}
	styles := c.Palette.Styles(seriesOf(c.series))
	c.current = make(map[model.Series]*chartSeries, len(c.series))
	for _, s := range c.series {
		s.style, c.current[s.Series] = styles[s.Series], s
	}
	c.choose()
	c.addOverlay()
	c.addGhosts()
	for _, s := range c.drawn {
		if s.line == nil {
			s.line = s.Line(c.Rule)
		}
	}
	return c
}

// defaultX is one metric for the whole chart, even where its workloads have different defaults. Where no point has
// that, it is any other interactivity that some point has.
func (c *Chart) defaultX() *model.Metric {
	usual := model.DefaultX("")
	if len(c.Filter.Workloads) == 1 {
		usual = model.DefaultX(c.Filter.Workloads[0])
	}
	if c.measures(usual) {
		return usual
	}
	for _, stat := range model.Stats {
		if other := model.Interactivity[stat]; other != nil && c.measures(other) {
			return other
		}
	}
	return usual
}

// defaultY is the total throughput, unless the points have only that of output, as many tables do.
func (c *Chart) defaultY() *model.Metric {
	if !c.measures(model.TotalThroughput) && c.measures(model.OutputThroughput) {
		return model.OutputThroughput
	}
	return model.TotalThroughput
}

func (c *Chart) place(one *curve.Curve) curve.Plot {
	return one.Plot(c.Axes, c.Pricing.For(one.Series.Hardware))
}

// points lists the points that the chart draws of a series.
func (c *Chart) points(s *chartSeries) (points []curve.Placed) {
	switch {
	case s.stretches != nil:
		for _, stretch := range s.stretches {
			points = append(points, pointsIn(s.Plot, stretch)...)
		}
		return points
	case s.ghost > 0 || c.Options.FrontierOnly:
		return slices.DeleteFunc(slices.Clone(s.Placed), func(p curve.Placed) bool { return !p.OnFrontier })
	default:
		return s.Placed
	}
}

// Drawn gives the results on the chart by series, in the order of the page's table, each time with the curve that is
// current in this view, or nil. The results of a ghost or of the overlay are from another.
func (c *Chart) Drawn() iter.Seq2[*curve.Curve, []*model.Result] {
	return func(yield func(*curve.Curve, []*model.Result) bool) {
		listed := map[int64]bool{} // a curve may have inherited some of its ghost's results
		for _, s := range byGPU(c.drawn) {
			var results []*model.Result
			for _, point := range c.points(s) {
				if !listed[point.ID] {
					results, listed[point.ID] = append(results, point.Result), true
				}
			}
			var current *curve.Curve
			if found := c.current[s.Series]; found != nil {
				current = found.Curve
			}
			if !yield(current, results) {
				return
			}
		}
	}
}

// targetX is the place of the target on the horizontal axis, if it has one there. The usual target, which nobody asked
// for, is marked only where it falls among the points.
func (c *Chart) targetX() (x float64, ok bool) {
	switch c.Axes.X.Group {
	case model.Interactivity[model.Median].Group:
		x = c.Target
	case model.TPOT[model.Median].Group:
		x = 1 / c.Target
	default:
		return 0, false
	}
	above, below := false, false
	for _, s := range c.drawn {
		for _, point := range s.Placed {
			above, below = above || point.X >= x, below || point.X <= x
		}
	}
	return x, above && below || c.Target != analysis.DefaultTarget
}

// atTarget writes a series' value at a place of the horizontal axis. On a chart by GPU, only the best there has one.
func (c *Chart) atTarget(s *chartSeries, x float64) (text string, rough bool) {
	if !s.shown && !s.overlay {
		return "", false
	}
	e := s.Line(c.Rule).At(x)
	switch {
	case s.stretches != nil && (e.Basis == frontier.Unreachable || e.Y != s.line.At(x).Y):
		return "", false
	case e.Basis == frontier.Unreachable:
		return number.Missing, false
	case e.Basis == frontier.Interpolated:
		return "≈" + present.Value(e.Y, c.Axes.Y), e.Rough()
	default:
		return present.Value(e.Y, c.Axes.Y), false
	}
}

func (c *Chart) caveats(s *chartSeries) caveats {
	return caveats{monthsOlder: monthsOlder(s.Run.Date, c.newest), narrowed: s.Narrowed, mixedImages: len(s.Images()) > 1}
}

// versusLink links to the comparison that the chart suggests: of its run with what is published, of now with its first
// ghosts, or of its two series. Otherwise that page picks the two leaders.
func (c *Chart) versusLink() string {
	frame, shown := c.sharedParameters(), c.shown()
	switch {
	case c.Run != "":
		frame = frame.With("a.run", c.Run)
	case len(c.GhostDates) > 0:
		frame = frame.With("b.as_of", c.Query["ghost"][0])
	case len(shown) == 2 && !c.ByGPU && len(c.Filter.Models)+len(c.Filter.Workloads) == 2:
		frame = frame.withSeries(shown[0].Series, shown[1].Series)
	}
	return frame.Without("interactivity").To("/versus")
}

// subject says what is on the axes, such as "Total throughput per GPU against median interactivity".
func (c *Chart) subject() string { return c.Axes.Y.Label + " against " + present.MidSentence(c.Axes.X) }

// FileName is the name of the chart's downloads, such as "chart-dsr1-8k1k". It is safe in a header and on any disk.
func (c *Chart) FileName() string { return c.fileName("chart") }
