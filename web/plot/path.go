package plot

import (
	"math"
	"slices"
	"strconv"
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
	ys = append(ys, f.Levels...)
	return projection{x: fit(f.X, xs), y: fit(f.Y, ys)}
}

func (p projection) canShow(point Point) bool { return p.x.canShow(point.X) && p.y.canShow(point.Y) }

func (p projection) spot(point Point) spot { return spot{p.x.at(point.X), 1 - p.y.at(point.Y)} }

// trace turns a path into strokes of straight pieces, or of steps. There is more than one where the path is broken.
func (p projection) trace(path []Point, shape Shape) [][]spot {
	if shape == Steps {
		path = p.thin(path)
	}
	var strokes [][]spot
	for i, point := range path {
		if i == 0 || !p.canShow(path[i-1]) {
			if p.canShow(point) {
				strokes = append(strokes, []spot{p.spot(point)})
			}
			continue
		}
		stroke := &strokes[len(strokes)-1]
		if corner := (Point{X: point.X, Y: path[i-1].Y}); shape == Steps && p.canShow(corner) {
			*stroke = append(*stroke, p.spot(corner))
		}
		if p.canShow(point) {
			*stroke = append(*stroke, p.spot(point))
		}
	}
	return strokes
}

// thin bounds the size of a path that runs from left to right. Of the points in each narrow column it keeps the lowest,
// the highest and the last, so that no rise or fall is lost, however brief.
func (p projection) thin(path []Point) []Point {
	const columns = 400
	if len(path) <= columns {
		return path
	}
	var kept []Point
	for len(path) > 0 {
		column, low, high, end := math.Floor(columns*p.x.at(path[0].X)), 0, 0, 1
		for ; end < len(path) && math.Floor(columns*p.x.at(path[end].X)) == column; end++ {
			if y := path[end].Y; y < path[low].Y || math.IsNaN(path[low].Y) {
				low = end
			}
			if y := path[end].Y; y > path[high].Y || math.IsNaN(path[high].Y) {
				high = end
			}
		}
		for _, i := range slices.Compact([]int{min(low, high), max(low, high), end - 1}) {
			kept = append(kept, path[i])
		}
		path = path[end:]
	}
	return kept
}

// outline goes out along one path and back along another.
func (p projection) outline(out, back []Point) []spot {
	spots := slices.Concat(p.trace(back, Straight)...)
	slices.Reverse(spots)
	return append(slices.Concat(p.trace(out, Straight)...), spots...)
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
