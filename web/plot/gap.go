package plot

import (
	"cmp"
	"slices"
)

// Area is the shaded room between two frontiers, over a range in which one of them stays ahead.
type Area struct {
	Base, Head []Point
	// Gain is true where Head is above Base.
	Gain bool
}

// Gap gives the areas between two frontiers over the range that both cover, split wherever they cross.
// Their paths must have rising X.
func Gap(base, head Line) []Area {
	if len(base.Path) == 0 || len(head.Path) == 0 {
		return nil
	}
	low, high := max(base.Path[0].X, head.Path[0].X), min(base.Path[len(base.Path)-1].X, head.Path[len(head.Path)-1].X)
	if high <= low {
		return nil
	}
	const steps = 120
	var xs []float64
	for i := range steps {
		xs = append(xs, low+(high-low)*float64(i)/steps)
	}
	for _, p := range slices.Concat(base.Path, head.Path) {
		if p.X >= low && p.X <= high {
			xs = append(xs, p.X)
		}
	}
	slices.Sort(xs)

	areas := []Area{{}}
	add := func(b, h Point) {
		last := &areas[len(areas)-1]
		last.Base, last.Head, last.Gain = append(last.Base, b), append(last.Head, h), last.Gain || h.Y > b.Y
	}
	var before Point // the last place at which one was ahead, with head's lead there
	for _, x := range slices.Compact(xs) {
		b, h := base.pointAt(x), head.pointAt(x)
		lead := h.Y - b.Y
		if before.Y*lead < 0 {
			crossing := base.pointAt(before.X + (x-before.X)*before.Y/(before.Y-lead))
			add(crossing, crossing)
			areas = append(areas, Area{})
			add(crossing, crossing)
		}
		if add(b, h); lead != 0 {
			before = Point{X: x, Y: lead}
		}
	}
	return areas
}

// pointAt reads a frontier within the range of its path.
func (l *Line) pointAt(x float64) Point {
	i, _ := slices.BinarySearchFunc(l.Path, x, func(p Point, x float64) int { return cmp.Compare(p.X, x) })
	i = min(i, len(l.Path)-1)
	return Point{X: x, Y: l.between(l.Path[max(i-1, 0)], l.Path[i])(x).Y}
}
