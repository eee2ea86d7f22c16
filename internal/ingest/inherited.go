package ingest

import (
	"slices"

	"paretoboard/internal/curve"
	"paretoboard/internal/model"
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

// sinceWhole decides how a curve that has just followed a base is stored.
func (c *Curve) sinceWhole(base *Curve) int {
	if since := base.SinceWhole + c.Own; len(c.Marks)-c.Own > max(curve.FewMarks, since) {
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

// KeepContenders takes all the charted rows of some series, in order. It gives each its own marks, and the
// [curve.Summary.Contenders] of those that it inherits.
func KeepContenders(rows []*Curve) {
	views := make([]curve.Summary, len(rows))
	for i, c := range rows {
		marks := c.Marks
		if c.IsPartial() {
			// What was dropped can matter again only where a recipe that beat it is measured anew.
			measured, before := c.OwnMarks().PointKeys(), views[i-1]
			if slices.ContainsFunc(before[rows[i-1].Own:], func(m curve.Mark) bool { return measured[m.Point] }) {
				marks = WholeMarks(rows[:i+1])
			} else {
				marks = before.Then(c.OwnMarks(), model.Append)
			}
		}
		if views[i] = marks; len(marks)-c.Own > curve.FewMarks {
			views[i] = slices.Concat(c.OwnMarks(), marks[c.Own:].Contenders())
		}
	}
	for i, c := range rows {
		c.Marks = views[i]
	}
}

// contendersBeside returns the curve's own marks, and those that it inherits which can matter beside the next run's.
func (c *Curve) contendersBeside(next curve.Summary) curve.Summary {
	measured, inherited := next.PointKeys(), c.Marks[c.Own:]
	var replaced curve.Summary
	rest := slices.DeleteFunc(slices.Clone(inherited), func(m curve.Mark) bool {
		if measured[m.Point] {
			replaced = append(replaced, m)
		}
		return measured[m.Point]
	})
	return slices.Concat(c.OwnMarks(), replaced, rest.Contenders())
}
