// Package frontier is the mathematics of Pareto frontiers: finding one, reading it at a target, and comparing two.
//
// A frontier is the points that no other beats on both axes. What lies between two of them was never measured, so an
// [Estimator] estimates it by a [Rule], and gives an interval. The default rule follows each layout's own curve, since
// a point that is dominated still shows where its layout passes. Every rule is blind to the unit of throughput, so a
// cost read off a cost axis equals the cost of the throughput read off its own.
package frontier

import (
	"cmp"
	"math"
	"slices"
)

// Point is a place on a chart.
type Point struct{ X, Y float64 }

// Goal says which way each axis is better. The zero value wants both higher, as for interactivity and throughput.
type Goal struct{ LowerX, LowerY bool }

// Indexes returns the positions of the points that no other beats, from the worst X to the best.
// Equal points don't beat each other, so all of them are returned.
func Indexes(points []Point, goal Goal) []int {
	oriented := func(i int) Point {
		p := points[i]
		if goal.LowerX {
			p.X = -p.X
		}
		if goal.LowerY {
			p.Y = -p.Y
		}
		return p
	}
	order := make([]int, len(points))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		a, b := oriented(i), oriented(j)
		return cmp.Or(cmp.Compare(b.X, a.X), cmp.Compare(b.Y, a.Y), cmp.Compare(j, i))
	})

	// Walking from the best X, a point survives only by having a better Y than all before it.
	kept := order[:0]
	var last Point
	for _, i := range order {
		if p := oriented(i); len(kept) == 0 || p.Y > last.Y || p == last {
			kept, last = append(kept, i), p
		}
	}
	slices.Reverse(kept)
	return kept
}

// Frontier is a frontier of throughput (Y) against interactivity (X), both positive, slowest first.
type Frontier []Point

// Of returns the frontier of points on which higher is better both ways. Its points are in the order of [Indexes].
func Of(points []Point) Frontier {
	indexes := Indexes(points, Goal{})
	front := make(Frontier, len(indexes))
	for i, index := range indexes {
		front[i] = points[index]
	}
	return front
}

// Basis says how much a reading can be trusted.
type Basis string

// The bases.
const (
	// Measured is a reading at a point, or below the slowest one, which meets the target already.
	Measured Basis = "measured"
	// Interpolated is an estimate between two points.
	Interpolated Basis = "interpolated"
	// Unreachable is a target above the fastest point. It has no number.
	Unreachable Basis = "unreachable"
)

// Reading is the throughput of a frontier at a target interactivity.
type Reading struct {
	Basis Basis
	// Y is the throughput, and Best the position in the frontier of the best point that meets the target.
	// Neither has a meaning where the target is unreachable.
	Y    float64
	Best int
}

// search gives the position of the slowest point that meets a target, and whether it is exactly on it.
func (f Frontier) search(x float64) (int, bool) {
	return slices.BinarySearchFunc(f, x, func(p Point, x float64) int { return cmp.Compare(p.X, x) })
}

// At reads the frontier at a target interactivity, by the rule [Log].
func (f Frontier) At(x float64) Reading {
	i, exact := f.search(x)
	switch {
	case i == len(f):
		return Reading{Basis: Unreachable}
	case exact || i == 0:
		return Reading{Basis: Measured, Y: f[i].Y, Best: i}
	default:
		return Reading{Basis: Interpolated, Y: Between(f[i-1], f[i], x), Best: i}
	}
}

// Between gives the Y at x on the line from a to b, which is straight in log(Y).
func Between(a, b Point, x float64) float64 {
	return a.Y * math.Pow(b.Y/a.Y, (x-a.X)/(b.X-a.X))
}
