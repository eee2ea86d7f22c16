package plot

import (
	"math"

	"paretoboard/internal/frontier"
)

// mostBands is the most lines whose bands show at once. In a larger figure, a band shows while its line is highlighted.
const mostBands = 4

// traced is a line as strokes. Those of whole are cut into the sure and the rough, and bands are closed outlines.
type traced struct{ whole, sure, rough, bands [][]spot }

func (p projection) traceLine(line Line) traced {
	if line.Shape != Frontier {
		strokes := p.trace(line.Path, line.Shape)
		return traced{whole: strokes, sure: strokes}
	}
	var t traced
	for i, b := range line.Path {
		if !p.canShow(b) {
			continue
		}
		if i == 0 || !p.canShow(line.Path[i-1]) {
			t.whole = append(t.whole, []spot{p.spot(b)})
			continue
		}
		a, whole := line.Path[i-1], &t.whole[len(t.whole)-1]
		start, estimate := len(*whole)-1, line.between(a, b)
		end := p.spot(Point{X: b.X, Y: estimate(b.X).Y})
		*whole = append(p.bend(*whole, estimate, (*whole)[start], end, 0), end)

		rough := estimate((a.X + b.X) / 2).Rough()
		if rough && !line.Banded {
			t.rough = extend(t.rough, (*whole)[start:])
		} else {
			t.sure = extend(t.sure, (*whole)[start:])
		}
		if line.Banded || rough && !line.Ghost {
			t.bands = append(t.bands, p.band(estimate, a.X, b.X))
		}
	}
	return t
}

// between gives the function that reads the line from one point of its path to the next.
func (l *Line) between(a, b Point) func(x float64) frontier.Estimate {
	return func(x float64) frontier.Estimate {
		y := b.Y
		switch x = max(min(a.X, b.X), min(x, max(a.X, b.X))); { // a scale's rounding may have put x outside
		case l.Estimate != nil:
			return l.Estimate(x)
		case a.X != b.X && a.Y*b.Y > 0:
			y = frontier.Between(a, b, x)
		}
		return frontier.Estimate{Reading: frontier.Reading{Y: y}, Low: y, High: y}
	}
}

// extend continues the last stroke where a piece starts at its end, so that dashes run on. Otherwise it starts another.
func extend(strokes [][]spot, piece []spot) [][]spot {
	if n := len(strokes); n > 0 && strokes[n-1][len(strokes[n-1])-1] == piece[0] {
		strokes[n-1] = append(strokes[n-1], piece[1:]...)
		return strokes
	}
	return append(strokes, append([]spot(nil), piece...))
}

// bend adds the spots between two spots of a line, halving until the pieces can't be told from the true line.
func (p projection) bend(stroke []spot, estimate func(float64) frontier.Estimate, from, to spot, depth int) []spot {
	const tolerance, maxDepth = 0.001, 10 // half a pixel on a tall chart
	const longest = 0.04                  // a longer piece could be an S, whose middle is on the straight line
	if depth == maxDepth || max(from.x, to.x) < 0 || min(from.x, to.x) > 1 || max(from.y, to.y) < 0 || min(from.y, to.y) > 1 {
		return stroke
	}
	middle := spot{x: (from.x + to.x) / 2}
	middle.y = 1 - p.y.at(estimate(p.x.value(middle.x)).Y)
	off := math.Abs(middle.y - (from.y+to.y)/2)
	if math.IsNaN(off) || off < tolerance && math.Abs(to.y-from.y) < longest {
		return stroke
	}
	stroke = append(p.bend(stroke, estimate, from, middle, depth+1), middle)
	return p.bend(stroke, estimate, middle, to, depth+1)
}

// band outlines the interval from one X to another.
func (p projection) band(estimate func(float64) frontier.Estimate, from, to float64) []spot {
	left, right := p.x.at(from), p.x.at(to)
	steps := int(min(2+40*math.Abs(right-left), 24))
	low, high := make([]Point, steps+1), make([]Point, steps+1)
	for i := range low {
		// The steps are shortest at the ends, where an interval closes quickly.
		x := p.x.value(left + (right-left)*(1-math.Cos(math.Pi*float64(i)/float64(steps)))/2)
		e := estimate(x)
		low[i], high[i] = Point{X: x, Y: e.Low}, Point{X: x, Y: e.High}
	}
	return p.outline(high, low)
}
