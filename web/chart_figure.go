package web

import (
	"math"
	"slices"

	"paretoboard/internal/curve"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/web/plot"
)

// figure draws the chart. Marks refer to the rows of the page's table where there is one.
func (c *Chart) figure(withTable bool) plot.Figure {
	figure := plot.Figure{
		Title: c.Heading() + ": " + c.subject(), Zoomable: true,
		X: plot.AxisOf(c.Axes.X, scaleOf(c.Axes.X, c.Options.XScale)), Y: plot.AxisOf(c.Axes.Y, scaleOf(c.Axes.Y, c.Options.YScale)),
	}
	figure.ZoomTo(c.Options.Zoom)
	if x, ok := c.targetX(); ok {
		figure.Rules = []plot.Rule{{X: x, Label: c.target(c.Target)}}
	}
	manyGPUs, named := spansGPUs(seriesOf(c.drawn)), map[*curve.Line]bool{}
	for _, s := range c.drawn {
		line := c.line(s, manyGPUs)
		if line.Marks = c.marks(s, withTable); s.stretches != nil {
			c.cutToStretches(&line, s, named[s.line])
			named[s.line] = true
		}
		if s.overlay { // the first lines are on top
			figure.Lines = slices.Insert(figure.Lines, 0, line)
		} else {
			figure.Lines = append(figure.Lines, line)
		}
	}
	return figure
}

// line is a series' frontier. Its label leads with the hardware, which is all that it keeps where room is tight,
// unless all the lines have the same.
func (c *Chart) line(s *chartSeries, manyGPUs bool) plot.Line {
	line := plot.Line{ID: s.id, Style: s.style, Path: frontierPath(s.Plot), Estimate: s.line.Drawn, Ghost: s.ghost > 0, Bold: s.overlay}
	if s.ghost > 0 {
		line.Label = Date(s.Run.Date)
		return line
	}
	line.Label, line.Note = c.splitLabel(s.Series, s.label)
	switch {
	case s.overlay:
		line.Note, line.Short = "run "+c.Run, "Run "+c.Run
	case !manyGPUs:
		line.Short = line.Note
	case s.BestOfGPU:
		line.Short = line.Label + c.labelSuffix(s.Series, s.label)
	}
	if monthsOlder(s.Run.Date, c.newest) > 0 {
		line.Note += " · " + s.Run.Date.Format("Jan 2006")
	}
	return line
}

// cutToStretches leaves of a line the parts where its series is the best of its GPU, with a ring where it takes over.
// The first of a GPU's series carries the GPU's name.
func (c *Chart) cutToStretches(line *plot.Line, s *chartSeries, named bool) {
	_, recipe := c.splitLabel(s.Series, c.Catalog.Label(s.Series))
	line.Path, line.Note, line.Short = nil, "", ""
	switch {
	case named:
		line.Label = ""
	case s.ghost > 0:
		line.Label = Date(c.GhostDates[s.ghost-1])
	default:
		line.Label += c.labelSuffix(s.Series, s.label)
	}
	for i, stretch := range s.stretches {
		path := stretchPath(s.line, s.Plot, stretch)
		line.Path = append(append(line.Path, path...), plot.Point{Y: math.NaN()})
		if (i > 0 || !s.startsLine) && s.ghost == 0 {
			// Just past the change, the line is on the series that has taken over.
			x := stretch.From + (stretch.To-stretch.From)/1000
			line.Marks = append(line.Marks, plot.Mark{
				Point: plot.Point{X: x, Y: s.line.Drawn(x).Y}, Hollow: true, Label: recipe,
				Title: s.label + "\nThe GPU's best from " + number.WithUnit(stretch.From, c.Axes.X.Unit),
			})
		}
	}
	line.Path = line.Path[:len(line.Path)-1]
}

func (c *Chart) marks(s *chartSeries, withTable bool) []plot.Mark {
	points := c.points(s)
	marks := make([]plot.Mark, len(points))
	for i, point := range points {
		mark := &marks[i]
		*mark = plot.Mark{Point: plot.Point{X: point.X, Y: point.Y}, Faint: !point.OnFrontier, Doubtful: point.Doubts() != model.Doubts{}}
		if c.Options.Labels && point.OnFrontier && s.ghost == 0 {
			mark.Label, mark.Short = pointLabel(point.Point), number.Count(point.Layout.GPUs, "GPU")+" @"+Load(point.Point)
		}
		if c.Options.Spread {
			mark.Spread = spreadOf(s.Plot, point)
		}
		if withTable {
			mark.Row = s.rowID(point)
		}
	}
	return marks
}
