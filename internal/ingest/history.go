package ingest

import (
	"cmp"
	"maps"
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

// Outlines takes all the charted rows of some series, in order, and outlines each but for its series and its run.
// Only the marks of [KeepContenders] are listed, but the counts and the images are those of the whole curve.
func Outlines(rows []*Curve, violations Violations, imageOf func(recipe int32) string) []curve.Outline {
	violations.setApart(rows)
	KeepContenders(rows)
	outlines := make([]curve.Outline, len(rows))
	var whole *tally // nil while the curves inherit nothing
	for i, c := range rows {
		o := &outlines[i]
		o.Marks, o.Excluded = violations.exclude(c.Marks)
		if o.Narrowed = c.Narrowed; len(c.Marks) == c.Own {
			whole, o.Images = nil, o.Marks.Images(imageOf)
			continue
		}
		if whole == nil {
			whole = newTally(violations, imageOf)
			whole.replace(rows[i-1].OwnMarks())
		}
		whole.replace(c.OwnMarks())
		whole.complete(o)
	}
	return outlines
}

// setApart gives the marks of each violation jobs of their own, so that they contend only with each other.
func (v Violations) setApart(rows []*Curve) {
	if len(v) == 0 {
		return
	}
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
	if len(v) == 0 {
		return marks, nil
	}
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

// tally counts the standing marks of a whole curve, as runs append to it.
type tally struct {
	violations Violations
	imageOf    func(recipe int32) string
	byPoint    map[int64]curve.Summary
	points     int
	// excluded counts the placed marks of each violation, and images the marks within the bounds.
	excluded map[model.Violation]int
	images   map[string]int
}

func newTally(violations Violations, imageOf func(recipe int32) string) *tally {
	return &tally{
		violations: violations, imageOf: imageOf,
		byPoint: map[int64]curve.Summary{}, excluded: map[model.Violation]int{}, images: map[string]int{},
	}
}

// replace counts the marks of a run in place of any earlier ones of their points.
func (t *tally) replace(own curve.Summary) {
	for _, mark := range own {
		for _, earlier := range t.byPoint[mark.Point] {
			t.count(earlier, -1)
		}
		delete(t.byPoint, mark.Point)
	}
	for _, mark := range own {
		if !mark.Repeat {
			t.byPoint[mark.Point] = append(t.byPoint[mark.Point], mark)
			t.count(mark, 1)
		}
	}
}

func (t *tally) count(mark curve.Mark, n int) {
	t.points += n
	switch violation, found := t.violations[mark.Result]; {
	case !found:
		image := t.imageOf(mark.Recipe)
		if t.images[image] += n; t.images[image] == 0 {
			delete(t.images, image)
		}
	case mark.Placed():
		t.excluded[violation] += n
	}
}

// complete gives an outline the curve's images, and counts the points that it doesn't list.
func (t *tally) complete(o *curve.Outline) {
	o.Images, o.Unlisted = curve.DistinctImages(slices.Collect(maps.Keys(t.images))), t.points-o.Marks.Count()-len(o.Excluded)
	for violation, unlisted := range t.excluded {
		var first *curve.Exclusion
		for i := range o.Excluded {
			if e := &o.Excluded[i]; e.Violation == violation && e.X > 0 {
				first = cmp.Or(first, e)
				unlisted--
			}
		}
		if first != nil {
			first.Unlisted, o.Unlisted = unlisted, o.Unlisted-unlisted
		}
	}
}
