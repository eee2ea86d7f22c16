package web

import (
	"paretoboard/internal/curve"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/web/plot"
)

// curveLine draws a curve on the default axes, with marks that describe themselves and link to their results.
// The label may be empty.
func (f Frame) curveLine(p curve.Plot, label string, style plot.Style) plot.Line {
	line := plot.Line{Style: style, Path: frontierPath(p), Label: label}
	if label != "" {
		label += ": "
	}
	for _, point := range p.Placed {
		line.Marks = append(line.Marks, plot.Mark{
			Point: plot.Point{X: point.X, Y: point.Y}, Faint: !point.OnFrontier, Spread: spreadOf(p, point), Href: f.ResultLink(point.ID),
			Title: label + pointLabel(point.Point) + "\n" + number.WithUnit(point.X, p.Axes.X.Unit) + "\n" + number.WithUnit(point.Y, "tok/s per GPU"),
		})
	}
	return line
}

func frontierPath(p curve.Plot) []plot.Point {
	path := make([]plot.Point, len(p.Frontier))
	for n, i := range p.Frontier {
		path[n] = plot.Point{X: p.Placed[i].X, Y: p.Placed[i].Y}
	}
	return path
}

// spreadOf places the repeats of a point.
func spreadOf(p curve.Plot, point curve.Placed) []plot.Point {
	var spread []plot.Point
	for _, repeat := range point.Repeats {
		x, hasX := p.Axes.X.Of(&repeat.Metrics, p.Costs)
		if y, hasY := p.Axes.Y.Of(&repeat.Metrics, p.Costs); hasX && hasY {
			spread = append(spread, plot.Point{X: x, Y: y})
		}
	}
	return spread
}

// pointLabel is such as "TP4 @64".
func pointLabel(p model.Point) string { return p.Layout.String() + " @" + Load(p) }
