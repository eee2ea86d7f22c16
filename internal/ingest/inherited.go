package ingest

import (
	"slices"

	"paretoboard/internal/curve"
)

// A curve in mode append inherits every point before it, so storing each one whole would take quadratic space. A large
// one is therefore stored as its own marks alone, until those of the rows since the last whole one outnumber what it
// inherits. All rows together then take at most twice the runs' own marks, and reading one at most twice its curve.

// IsPartial reports whether the curve is stored without the marks that it inherits.
func (c *Curve) IsPartial() bool { return c.SinceWhole > 0 }

// StoredMarks are those of the curve's row.
func (c *Curve) StoredMarks() curve.Summary {
	if c.IsPartial() {
		return c.OwnMarks()
	}
	return c.Marks
}

// sinceWhole decides how a curve is stored that follows a base, and inherits so many marks.
func (c *Curve) sinceWhole(base *Curve, inherited int) int {
	if since := base.SinceWhole + c.Own; inherited > max(curve.FewMarks, since) {
		return since
	}
	return 0
}

// WholeMarks returns all the marks of the last of some consecutive rows of a series, of which one must be whole.
func WholeMarks(rows []*Curve) (marks curve.Summary) {
	later := map[int64]bool{}
	for _, c := range slices.Backward(rows) {
		for _, mark := range c.StoredMarks() {
			if !later[mark.Point] {
				marks = append(marks, mark)
			}
		}
		if !c.IsPartial() {
			break
		}
		for _, mark := range c.OwnMarks() {
			later[mark.Point] = true
		}
	}
	return marks
}
