package ingest

import (
	"cmp"
	"slices"

	"paretoboard/internal/curve"
	"paretoboard/internal/model"
)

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

// Violations says, by id, why some results aren't within a request's bounds.
type Violations map[int64]model.Violation

// KeepContendersWithin is [KeepContenders] with bounds. It leaves each row the standing marks that are within them,
// which may no longer start with all its own, and returns what it excluded from each.
func KeepContendersWithin(rows []*Curve, violations Violations) [][]curve.Exclusion {
	violations.setApart(rows)
	KeepContenders(rows)
	excluded := make([][]curve.Exclusion, len(rows))
	var all violationCount
	for i, c := range rows {
		if i == 0 || rows[i-1].Series != c.Series || !c.Appends {
			all = violationCount{byPoint: map[int64][]model.Violation{}, total: map[model.Violation]int{}}
		}
		all.replace(c.OwnMarks(), violations)
		c.Marks, excluded[i] = violations.exclude(c.Marks)
		all.addUnlisted(excluded[i])
	}
	return excluded
}

// setApart gives the marks of each violation jobs of their own, so that they contend only with each other.
func (v Violations) setApart(rows []*Curve) {
	offsets := map[model.Violation]int64{}
	for _, c := range rows {
		for i, mark := range c.Marks {
			if violation, found := v[mark.Result]; found {
				if offsets[violation] == 0 {
					offsets[violation] = int64(len(offsets)+1) << 32 // past any concurrency, which a job's key adds
				}
				c.Marks[i].Job += offsets[violation]
			}
		}
	}
}

func (v Violations) exclude(marks curve.Summary) (within curve.Summary, excluded []curve.Exclusion) {
	for _, mark := range marks {
		switch violation, found := v[mark.Result]; {
		case mark.Repeat:
		case !found:
			within = append(within, mark)
		case mark.Placed():
			excluded = append(excluded, curve.Exclusion{Violation: violation, X: mark.X, Y: mark.Y})
		default:
			excluded = append(excluded, curve.Exclusion{Violation: violation})
		}
	}
	return within, excluded
}

// violationCount counts the placed points of a whole curve that have each violation.
type violationCount struct {
	byPoint map[int64][]model.Violation
	total   map[model.Violation]int
}

// replace counts the marks of a run in place of any earlier ones of their points.
func (n violationCount) replace(own curve.Summary, violations Violations) {
	for _, mark := range own {
		for _, violation := range n.byPoint[mark.Point] {
			n.total[violation]--
		}
		delete(n.byPoint, mark.Point)
	}
	for _, mark := range own {
		if violation, found := violations[mark.Result]; found && mark.Placed() {
			n.byPoint[mark.Point] = append(n.byPoint[mark.Point], violation)
			n.total[violation]++
		}
	}
}

// addUnlisted makes the first exclusion of each violation stand for those that were no contenders.
func (n violationCount) addUnlisted(excluded []curve.Exclusion) {
	for violation, total := range n.total {
		var first *curve.Exclusion
		for i := range excluded {
			if e := &excluded[i]; e.Violation == violation && e.X > 0 {
				first = cmp.Or(first, e)
				total--
			}
		}
		if first != nil {
			first.Unlisted = total
		}
	}
}
