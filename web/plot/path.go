package plot

import (
	"math"
	"slices"
	"strconv"

	"paretoboard/internal/frontier"
)

// spot is a place in fractions of the plot area, from its top left corner.
type spot struct{ x, y float64 }

func (s spot) inside() bool {
	const slack = 1e-9
	return s.x >= -slack && s.x <= 1+slack && s.y >= -slack && s.y <= 1+slack
}

// projection takes points to spots.
type projection struct{ x, y scale }

func project(f *Figure) projection {
	var xs, ys []float64
	add := func(points ...Point) {
		for _, p := range points {
			xs, ys = append(xs, p.X), append(ys, p.Y)
		}
	}
	for _, line := range f.Lines {
		add(line.Path...)
		for _, mark := range line.Marks {
			add(mark.Point)
			add(mark.Spread...)
		}
	}
	for _, rule := range f.Rules {
		xs = append(xs, rule.X)
	}
	return projection{x: fit(f.X, xs), y: fit(f.Y, ys)}
}

func (p projection) takes(point Point) bool { return p.x.takes(point.X) && p.y.takes(point.Y) }

func (p projection) spot(point Point) spot { return spot{p.x.at(point.X), 1 - p.y.at(point.Y)} }

// trace turns a path into strokes of straight pieces. There is more than one stroke where the path is broken.
func (p projection) trace(path []Point, shape Shape) [][]spot {
	var strokes [][]spot
	for i, point := range path {
		if i == 0 || !p.takes(path[i-1]) {
			if p.takes(point) {
				strokes = append(strokes, []spot{p.spot(point)})
			}
			continue
		}
		stroke, previous := &strokes[len(strokes)-1], path[i-1]
		if corner := (Point{X: point.X, Y: previous.Y}); shape == Steps && p.takes(corner) {
			*stroke = append(*stroke, p.spot(corner))
		}
		if !p.takes(point) {
			continue
		}
		if shape == Frontier && previous.X != point.X && previous.Y*point.Y > 0 {
			*stroke = p.bend(*stroke, previous, point, 0)
		}
		*stroke = append(*stroke, p.spot(point))
	}
	return strokes
}

// bend adds the spots between two points of a frontier, halving until the pieces can't be told from the true line.
func (p projection) bend(stroke []spot, a, b Point, depth int) []spot {
	const tolerance, maxDepth = 0.0005, 10 // a third of a pixel on a tall chart
	from, to := p.spot(a), p.spot(b)
	if depth == maxDepth || max(from.x, to.x) < 0 || min(from.x, to.x) > 1 || max(from.y, to.y) < 0 || min(from.y, to.y) > 1 {
		return stroke
	}
	middle := Point{X: p.x.value((from.x + to.x) / 2)}
	middle.Y = frontier.Between(a, b, middle.X)
	if off := math.Abs(p.spot(middle).y - (from.y+to.y)/2); off < tolerance || math.IsNaN(off) {
		return stroke
	}
	stroke = append(p.bend(stroke, a, middle, depth+1), p.spot(middle))
	return p.bend(stroke, middle, b, depth+1)
}

// outline goes out along an area's head and back along its base.
func (p projection) outline(area Area) string {
	back := slices.Concat(p.trace(area.Base, Frontier)...)
	slices.Reverse(back)
	return pathData([][]spot{append(slices.Concat(p.trace(area.Head, Frontier)...), back...)})
}

// whiskers joins each mark to its other measurements.
func (p projection) whiskers(marks []Mark) string {
	var strokes [][]spot
	for _, mark := range marks {
		for _, other := range mark.Spread {
			strokes = append(strokes, p.trace([]Point{mark.Point, other}, Straight)...)
		}
	}
	return pathData(strokes)
}

// pathUnits is the width and height of the view box in which paths are drawn.
const pathUnits = 10000

func pathData(strokes [][]spot) string {
	const farOutside = 1000 // plot areas; a deep zoom would otherwise overflow
	unit := func(fraction float64) int64 {
		return int64(math.Round(pathUnits * max(-farOutside, min(fraction, farOutside))))
	}
	var data []byte
	for _, stroke := range strokes {
		separator := byte('M')
		for _, s := range stroke {
			data = strconv.AppendInt(append(data, separator), unit(s.x), 10)
			data = strconv.AppendInt(append(data, ','), unit(s.y), 10)
			separator = ' '
		}
	}
	return string(data)
}

// percent writes a fraction from 0 to 1 to a hundredth of a percent. A page has thousands, and whole numbers are quick.
func percent(fraction float64) string {
	hundredths := max(0, int64(math.Round(fraction*10000)))
	text := strconv.AppendInt(make([]byte, 0, 8), hundredths/100, 10)
	if rest := byte(hundredths % 100); rest > 0 {
		text = append(text, '.', '0'+rest/10, '0'+rest%10)
	}
	return string(append(text, '%'))
}
