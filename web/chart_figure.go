package web

import (
	"paretoboard/internal/curve"
	"paretoboard/web/plot"
)

// figure draws the chart. Marks refer to the rows of the page's table where there is one.
func (c *Chart) figure(withTable bool) plot.Figure {
	figure := plot.Figure{
		Title: c.Heading() + ": " + c.subject(), Zoomable: true,
		X: plot.AxisOf(c.Axes.X, scaleOf(c.Axes.X, c.Options.XScale)), Y: plot.AxisOf(c.Axes.Y, scaleOf(c.Axes.Y, c.Options.YScale)),
	}
	figure.ZoomTo(c.Options.Zoom)
	manyGPUs := spansGPUs(seriesOf(c.drawn))
	for _, s := range c.drawn {
		line := c.line(s, manyGPUs)
		line.Marks = make([]plot.Mark, 0, len(s.Placed))
		for _, point := range c.points(s) {
			mark := c.mark(s, point)
			if withTable {
				mark.Row = s.rowID(point)
			}
			line.Marks = append(line.Marks, mark)
		}
		figure.Lines = append(figure.Lines, line)
	}
	return figure
}

// line is a series' frontier. Its label leads with the hardware, which is all that it keeps where room is tight,
// unless all the lines have the same.
func (c *Chart) line(s *chartSeries, manyGPUs bool) plot.Line {
	line := plot.Line{ID: s.id, Style: s.style, Path: frontierPath(s.Plot), Ghost: s.ghost}
	if s.ghost {
		line.Label = Date(s.Run.Date)
		return line
	}
	line.Label, line.Note = c.splitLabel(s.Series, s.label)
	switch {
	case !manyGPUs:
		line.Short = line.Note
	case s.BestOfGPU:
		line.Short = line.Label
	}
	if monthsOlder(s.Run.Date, c.newest) > 0 {
		line.Note += " · " + s.Run.Date.Format("Jan 2006")
	}
	return line
}

func (c *Chart) mark(s *chartSeries, point curve.Placed) plot.Mark {
	mark := plot.Mark{Point: plot.Point{X: point.X, Y: point.Y}, Faint: !point.OnFrontier}
	if c.Options.Labels && point.OnFrontier && !s.ghost {
		mark.Label = pointLabel(point.Point)
	}
	if c.Options.Spread {
		mark.Spread = spreadOf(s.Plot, point)
	}
	return mark
}
