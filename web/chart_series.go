package web

import (
	"cmp"
	"slices"

	"paretoboard/internal/analysis"
	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
	"paretoboard/web/plot"
)

// Which series a chart draws.

type chartSeries struct {
	analysis.RankedPlot
	id, label string
	style     plot.Style
	// A series that is listed in the legend may still be hidden.
	listed, shown bool
	// overlay is true for a curve of the run that is laid over the chart. ghost counts from 1 among the ghost dates.
	overlay bool
	ghost   int
	// line reads the series or, on a chart by GPU, the best of its GPU. There, stretches is where that is this series.
	line      *curve.Line
	stretches []frontier.Stretch
	// startsLine is true where the first of those is the start of the GPU's line.
	startsLine bool
}

// canShowBestOnly reports whether the best of each GPU is fewer than all the series.
func (c *Chart) canShowBestOnly() bool {
	return len(c.series) > 0 && !c.series[len(c.series)-1].BestOfGPU
}

func (c *Chart) choose() {
	// Someone who has picked one GPU wants to compare its series.
	manyGPUs := spansGPUs(seriesOf(c.series))
	c.bestOnly = c.canShowBestOnly() && !c.ByGPU && (c.Options.Show == ShowBest || c.Options.Show != ShowAll && len(c.Curves) > maxDefaultSeries && manyGPUs)

	overlaid := map[model.Series]bool{}
	for _, one := range c.Overlay {
		overlaid[one.Series] = true
	}
	hidden := c.knownIDs(c.Options.Hide)
	for _, p := range c.undrawn { // another axis may draw it again
		if id := SeriesID(p.Series); slices.Contains(c.Options.Hide, id) {
			hidden = append(hidden, id)
		}
	}
	c.Options.Hide, c.Options.Only = hidden, c.knownIDs(c.Options.Only)
	for _, s := range c.series {
		isolated := slices.Contains(c.Options.Only, s.id)
		s.listed = s.BestOfGPU || !c.bestOnly || isolated || overlaid[s.Series]
		s.shown = isolated || len(c.Options.Only) == 0 && s.listed && !slices.Contains(c.Options.Hide, s.id)
	}
	if c.Paged && !c.ByGPU {
		c.keepPage()
	}
	if c.drawn = c.shown(); c.ByGPU {
		all := c.drawn
		c.drawn = c.bestOfGPUs(all)
		for _, s := range all {
			s.listed, s.shown = s.stretches != nil, s.stretches != nil
		}
	}
}

// keepPage takes off the chart and its legend the series of other pages, but for those that were picked by name.
func (c *Chart) keepPage() {
	listed := slices.DeleteFunc(slices.Clone(c.series), func(s *chartSeries) bool { return !s.listed })
	_, c.pager = paginate(c.Frame, listed, blocksPerPage)
	for _, s := range slices.Concat(listed[:c.pager.from], listed[c.pager.to:]) {
		s.listed = slices.Contains(c.Options.Only, s.id)
		s.shown = s.listed
	}
}

// bestOfGPUs keeps the series that are the best of their GPU somewhere, and tells each where.
func (c *Chart) bestOfGPUs(series []*chartSeries) []*chartSeries {
	sorted := slices.SortedFunc(slices.Values(series), func(a, b *chartSeries) int { return a.Series.Compare(b.Series) })
	plots := make([]curve.Plot, len(sorted))
	for i, s := range sorted {
		plots[i] = s.Plot
	}
	for _, best := range analysis.BestByGPU(plots, c.Rule) {
		for _, stretch := range best.Stretches {
			s := sorted[stretch.Curve]
			s.line, s.stretches = best.Line, append(s.stretches, stretch)
			// One line has one dash, which still tells models and workloads apart.
			modelIndex, workloadIndex := max(0, slices.Index(c.Filter.Models, s.Series.Model)), max(0, slices.Index(c.Filter.Workloads, s.Series.Workload))
			s.style.Dash = (modelIndex*len(c.Filter.Workloads) + workloadIndex) % plot.Dashes
		}
		sorted[best.Stretches[0].Curve].startsLine = true
		sorted = sorted[len(best.Plots):]
	}
	return slices.DeleteFunc(slices.Clone(series), func(s *chartSeries) bool { return s.stretches == nil })
}

// knownIDs keeps the ids that name a series of this chart. The others were meant for another view.
func (c *Chart) knownIDs(ids []string) []string {
	var kept []string
	for _, s := range c.series {
		if slices.Contains(ids, s.id) {
			kept = append(kept, s.id)
		}
	}
	return kept
}

// extraSeries places a ghost or a curve of the overlay, in the style of its series. It gives nil for one with no point.
func (c *Chart) extraSeries(one *curve.Curve) *chartSeries {
	s := &chartSeries{
		RankedPlot: analysis.RankedPlot{Plot: c.place(one)}, id: SeriesID(one.Series), label: c.labels[one.Series],
		style: plot.Style{Color: c.Palette.Color(one.Series.Hardware)},
	}
	if current := c.current[one.Series]; current != nil {
		s.style = current.style
	}
	if len(s.Placed) == 0 {
		return nil
	}
	return s
}

// hidden reports whether the visitor has taken a series off the chart.
func (c *Chart) hidden(s *chartSeries) bool {
	return slices.Contains(c.Options.Hide, s.id) && len(c.Options.Only) == 0 || len(c.Options.Only) > 0 && !slices.Contains(c.Options.Only, s.id)
}

func (c *Chart) addOverlay() {
	for _, one := range c.Overlay {
		if current := c.current[one.Series]; current != nil && !current.listed && !c.ByGPU {
			continue // it is on another page
		}
		if s := c.extraSeries(one); s != nil && !c.hidden(s) {
			s.overlay = true
			c.drawn = append(c.drawn, s)
		}
	}
}

// addGhosts leaves out a curve that is drawn already, as the current one or for another date.
func (c *Chart) addGhosts() {
	earlier := map[model.Series][]*chartSeries{}
	for n, curves := range c.Ghosts {
		var ghosts []*chartSeries
		for _, one := range curves {
			if current := c.current[one.Series]; current != nil && (current.shown || c.ByGPU && !c.hidden(current)) {
				if s := c.extraSeries(one); s != nil {
					s.ghost, ghosts = n+1, append(ghosts, s)
				}
			}
		}
		if c.ByGPU {
			ghosts = c.bestOfGPUs(ghosts)
		}
		for _, ghost := range ghosts {
			same := func(s *chartSeries) bool {
				return s.Run.ID == ghost.Run.ID && slices.Equal(s.stretches, ghost.stretches)
			}
			if !same(c.current[ghost.Series]) && !slices.ContainsFunc(earlier[ghost.Series], same) {
				c.drawn, earlier[ghost.Series] = append(c.drawn, ghost), append(earlier[ghost.Series], ghost)
			}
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
