package frontier

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// chain is the frontier of some samples, slowest first, with what the dominated ones say about its gaps.
type chain struct {
	samples []Sample
	// mirrored holds the dominated points by rising X, each moved as far beyond the frontier as it lay behind it.
	// A line must not pass above them. Otherwise a point that slipped 1% and left the frontier would let it spring up.
	mirrored []Point
}

// chainOf takes samples by falling X, and then by falling Y.
func chainOf(sorted []Sample) chain {
	c := chain{samples: make([]Sample, 0, len(sorted))}
	for _, sample := range sorted {
		if n := len(c.samples); n == 0 || sample.Y > c.samples[n-1].Y {
			c.samples = append(c.samples, sample)
		} else if sample.Layout != 0 {
			c.mirrored = append(c.mirrored, sample.Point)
		}
	}
	slices.Reverse(c.samples)
	for i, p := range c.mirrored {
		behind := c.behind(p)
		c.mirrored[i] = Point{X: p.X * behind * behind, Y: p.Y * behind * behind}
	}
	slices.SortFunc(c.mirrored, func(a, b Point) int { return cmp.Compare(a.X, b.X) })
	return c
}

// behind is the factor by which a point must improve on both axes to be beaten by none.
func (c chain) behind(p Point) float64 {
	// Only the two samples on either side of the ray from the origin through p can decide it.
	i := sort.Search(len(c.samples), func(i int) bool { return c.samples[i].X/p.X >= c.samples[i].Y/p.Y })
	factor := 1.0
	for _, s := range c.samples[max(i-1, 0):min(i+1, len(c.samples))] {
		factor = max(factor, min(s.X/p.X, s.Y/p.Y))
	}
	return factor
}

// gapAt gives the position of the sample that ends the gap around x, and false where x is outside the chain.
func (c chain) gapAt(x float64) (int, bool) {
	i := sort.Search(len(c.samples), func(i int) bool { return c.samples[i].X >= x })
	return i, i > 0 && i < len(c.samples)
}

// limit lowers an estimate y in the gap that ends at sample i, until it passes under the mirrored points there.
func (c chain) limit(i int, x, y float64, join func(slow, fast Point, x float64) float64) float64 {
	slow, fast := c.samples[i-1].Point, c.samples[i].Point
	first := sort.Search(len(c.mirrored), func(i int) bool { return c.mirrored[i].X > slow.X })
	for _, p := range c.mirrored[first:] {
		if p.X >= fast.X {
			break
		}
		switch {
		case p.Y >= slow.Y:
		case x < p.X:
			y = min(y, join(slow, p, x))
		default:
			y = min(y, join(p, fast, x))
		}
	}
	return clamp(y, fast.Y, slow.Y)
}

// layoutCurve estimates in the gap that ends at sample i of one layout. It starts from [byLoad]. A third point beside
// the gap shows how the curve bends: log X and log Y are then taken as monotone cubics in log concurrency.
func (c chain) layoutCurve(i int, x float64) float64 {
	const cubicWeight = 0.75 // the cubics alone follow noise, and overshoot across wide gaps
	plain := byLoad(c.samples[i-1].Point, c.samples[i].Point, x)
	ordered := func(i int) bool {
		return i > 0 && i < len(c.samples) && c.samples[i].Concurrency > 0 && c.samples[i-1].Concurrency > c.samples[i].Concurrency
	}
	first, last := i-1, i
	if ordered(i - 1) {
		first--
	}
	if ordered(i + 1) {
		last++
	}
	if !ordered(i) || last-first == 1 {
		return plain
	}
	var xs, ys [4]Point
	near := c.samples[first : last+1]
	for n, s := range near {
		load := -math.Log(float64(s.Concurrency))
		xs[n], ys[n] = Point{X: load, Y: math.Log(s.X)}, Point{X: load, Y: math.Log(s.Y)}
	}
	share := cubicAt(xs[:len(near)], i-first, parabolicEnd).reaches(math.Log(x))
	return math.Exp(cubicWeight*cubicAt(ys[:len(near)], i-first, parabolicEnd).at(share) + (1-cubicWeight)*math.Log(plain))
}

// byLoad joins two points of one layout. By Little's law Y/X is the load, and the time per token, 1/X, grows about
// linearly in its 0.8th power.
func byLoad(slow, fast Point, x float64) float64 {
	const power = 0.8
	share := (1/x - 1/fast.X) / (1/slow.X - 1/fast.X)
	growth := math.Pow(slow.Y/fast.Y*fast.X/slow.X, power)
	return clamp(fast.Y*x/fast.X*math.Pow(1+share*(growth-1), 1/power), fast.Y, slow.Y)
}
