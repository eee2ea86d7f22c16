// Package curvetest carries curves from run to run for tests that have no store.
package curvetest

import (
	"slices"

	"paretoboard/internal/curve"
)

// Then returns the curve that follows another, which may be nil, once a run with its own points is published.
func Then(before, own *curve.Curve) *curve.Curve {
	if before == nil {
		return own
	}
	// Results that were never stored have no ids, so a mark names its point by its place here.
	all := slices.Concat(before.Points, own.Points)
	marks := make(curve.Summary, len(all))
	for i, point := range all {
		marks[i] = curve.Mark{Result: int64(i), Point: curve.PointKey(point.Point)}
	}
	next := &curve.Curve{Series: own.Series, Run: own.Run}
	for _, mark := range marks[:len(before.Points)].Then(marks[len(before.Points):], own.Run.Mode) {
		next.Points = append(next.Points, all[mark.Result])
	}
	slices.SortFunc(next.Points, func(a, b curve.Standing) int { return a.Point.Compare(b.Point) })
	return next
}
