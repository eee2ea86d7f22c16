package plot

import (
	"math"
	"slices"

	"paretoboard/internal/frontier"
)

// Area is the shaded room between two frontiers, over a range in which one of them stays ahead.
type Area struct {
	Base, Head []Point
	// Gain is true where Head is above Base.
	Gain bool
}

// Gap gives the areas between two frontiers over the range that both cover, split wherever they cross.
func Gap(base, head frontier.Frontier) []Area {
	if len(base) == 0 || len(head) == 0 {
		return nil
	}
	low, high := max(base[0].X, head[0].X), min(base[len(base)-1].X, head[len(head)-1].X)
	var knots []float64
	for _, p := range slices.Concat(base, head) {
		if p.X >= low && p.X <= high {
			knots = append(knots, p.X)
		}
	}
	slices.Sort(knots)
	knots = slices.Compact(knots)

	var areas []Area
	shade := func(from, to float64, gain bool) {
		if len(areas) == 0 || areas[len(areas)-1].Gain != gain {
			areas = append(areas, Area{Base: []Point{on(base, from)}, Head: []Point{on(head, from)}, Gain: gain})
		}
		last := &areas[len(areas)-1]
		last.Base, last.Head = append(last.Base, on(base, to)), append(last.Head, on(head, to))
	}
	// The log of the ratio is linear between knots, which gives the crossings exactly.
	lead := func(x float64) float64 { return math.Log(head.At(x).Y / base.At(x).Y) }
	for i := 1; i < len(knots); i++ {
		from, to := knots[i-1], knots[i]
		before, after := lead(from), lead(to)
		if before*after < 0 {
			crossing := min(to, from+(to-from)*before/(before-after))
			shade(from, crossing, before > 0)
			shade(crossing, to, after > 0)
		} else {
			shade(from, to, before+after > 0)
		}
	}
	return areas
}

func on(f frontier.Frontier, x float64) Point { return Point{X: x, Y: f.At(x).Y} }
