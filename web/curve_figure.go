package web

import (
	"strings"

	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/web/plot"
)

// curveLine draws a curve on the default axes, with marks that describe themselves and link to their results.
// The label may be empty.
func (f Frame) curveLine(p curve.Plot, rule frontier.Rule, label string, style plot.Style) plot.Line {
	line := plot.Line{Style: style, Path: frontierPath(p), Estimate: p.Line(rule).Drawn, Label: label}
	if label != "" {
		label += ": "
	}
	for _, point := range p.Placed {
		line.Marks = append(line.Marks, f.resultMark(p, point, label))
	}
	return line
}

// resultMark describes a point on the default axes, after a prefix, and links to its result.
func (f Frame) resultMark(p curve.Plot, point curve.Placed, prefix string) plot.Mark {
	doubts := point.Doubts().String()
	lines := []string{prefix + pointLabel(point.Point), number.WithUnit(point.X, p.Axes.X.Unit), number.WithUnit(point.Y, "tok/s per GPU"), capitalized(doubts)}
	return plot.Mark{
		Point: plot.Point{X: point.X, Y: point.Y}, Faint: !point.OnFrontier, Doubtful: doubts != "", Spread: spreadOf(p, point),
		Href: f.ResultLink(point.ID), Title: strings.TrimSpace(strings.Join(lines, "\n")),
	}
}

func frontierPath(p curve.Plot) []plot.Point {
	path := make([]plot.Point, len(p.Frontier))
	for n, i := range p.Frontier {
		path[n] = plot.Point{X: p.Placed[i].X, Y: p.Placed[i].Y}
	}
	return path
}

// pointsIn lists the frontier points of a plot that lie in a stretch, whose ends were found only nearly.
func pointsIn(p curve.Plot, stretch frontier.Stretch) (points []curve.Placed) {
	const slack = 1e-5
	for _, i := range p.Frontier {
		if x := p.Placed[i].X; min(stretch.From, stretch.To)*(1-slack) <= x && x <= max(stretch.From, stretch.To)*(1+slack) {
			points = append(points, p.Placed[i])
		}
	}
	return points
}

// stretchPath follows the best of several plots over a stretch in which p is that best.
func stretchPath(best *curve.Line, p curve.Plot, stretch frontier.Stretch) []plot.Point {
	xs := []float64{stretch.From}
	for _, point := range pointsIn(p, stretch) {
		if (point.X-stretch.From)*(stretch.To-point.X) > 0 {
			xs = append(xs, point.X)
		}
	}
	path := make([]plot.Point, 0, len(xs)+1)
	for _, x := range append(xs, stretch.To) {
		path = append(path, plot.Point{X: x, Y: best.Drawn(x).Y})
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
