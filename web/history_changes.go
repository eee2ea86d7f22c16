package web

import (
	"math"

	"paretoboard/internal/analysis"
	"paretoboard/internal/model"
	"paretoboard/internal/present"
	"paretoboard/web/plot"
)

// changeLines marks the changes on the lines: a triangle that points down for a regression, and up for an improvement.
// Those that are closed are faint.
func (c historyChart) changeLines(linked bool) (lines []plot.Line) {
	type place struct {
		series model.Series
		run    string
	}
	const up, down = 2, 4 // markers
	changes := map[place]*model.Change{}
	for _, change := range c.Changes {
		if at := (place{change.Series, change.Run}); changes[at] == nil {
			changes[at] = change
		}
	}
	worse, better := plot.Line{Style: plot.Style{Color: "regression", Marker: down}}, plot.Line{Style: plot.Style{Color: "improvement", Marker: up}}
	mark := func(step *analysis.Step) {
		change, point := changes[place{step.Series, step.Run.ID}], c.place(step)
		if change == nil || math.IsNaN(point.Y) {
			return
		}
		m := plot.Mark{Point: point, Faint: !change.State.IsOpen(), Title: c.Catalog.Label(change.Series) + "\n" + present.Change(change) + "\n" + string(change.State)}
		if linked {
			m.Href = c.changeLink(change)
		}
		if change.Kind.IsRegression() {
			worse.Marks = append(worse.Marks, m)
		} else {
			better.Marks = append(better.Marks, m)
		}
	}
	for _, one := range c.lines {
		for i := range one.Steps {
			mark(&one.Steps[i])
		}
	}
	for _, line := range []plot.Line{better, worse} {
		if line.Marks != nil {
			lines = append(lines, line)
		}
	}
	return lines
}
