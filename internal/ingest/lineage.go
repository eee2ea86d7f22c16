package ingest

import (
	"slices"

	"paretoboard/internal/curve"
	"paretoboard/internal/judge"
	"paretoboard/internal/model"
	"paretoboard/internal/trend"
)

// lineage makes the curves of one series follow each other. It carries what they inherit from each to the next, so a
// curve costs only its own marks and the contenders, unless it measures an inherited point again.
type lineage struct {
	last      *Curve
	inherited inheritance
}

// newLineage starts after a curve that has all its marks. That is an empty curve before the first of a series.
func newLineage(base *Curve) *lineage {
	l := &lineage{last: base}
	l.inherited.add(base.Marks[base.Own:])
	return l
}

// marks returns all those of the last curve.
func (l *lineage) marks() curve.Summary {
	if l.inherited.size == 0 {
		return l.last.OwnMarks()
	}
	return l.inherited.after(l.last.OwnMarks())
}

// add judges the next curve, and leaves it with the marks that its row stores.
func (l *lineage) add(c *Curve) {
	base, own := l.last, c.OwnMarks()
	before, after := l.moveTo(own, c.Appends)
	j, state := trend.Next(&base.Trend, judge.Curve{Marks: before, Own: base.Own}, judge.Curve{Marks: after, Own: c.Own})
	c.Judgement = Judgement{BaseRun: base.Run, Verdict: j.Verdict, Narrowed: j.Narrowed, Trend: state, KeptPoints: j.Dropped == 0}

	l.last, c.Marks, c.SinceWhole = c, own, c.sinceWhole(base, l.inherited.size)
	if !c.IsPartial() {
		c.Marks = l.marks()
	}
}

// moveTo updates the inheritance for a run with some marks of its own, and gives the two curves to judge the run by.
func (l *lineage) moveTo(own curve.Summary, appends bool) (before, after curve.Summary) {
	if !appends {
		before, l.inherited = l.marks(), inheritance{}
		return before, own
	}
	measured := own.PointKeys()
	if l.inherited.size <= curve.FewMarks {
		before = l.marks()
		l.inherited.remove(measured)
	} else {
		replaced := l.inherited.remove(measured)
		before = slices.Concat(l.last.OwnMarks(), replaced, l.inherited.contenders)
	}
	_, kept := l.last.OwnMarks().Split(measured)
	l.inherited.add(kept)
	return before, before.Then(own, model.Append)
}

// inheritance is the marks that a curve inherits.
type inheritance struct {
	// parts are oldest first, and hold size marks in all.
	parts      []curve.Summary
	size       int
	points     map[int64]bool
	contenders curve.Summary
}

// add takes marks that are newer than the rest, and of other points.
func (h *inheritance) add(marks curve.Summary) {
	if len(marks) == 0 {
		return
	}
	if h.points == nil {
		h.points = make(map[int64]bool, len(marks))
	}
	for _, mark := range marks {
		h.points[mark.Point] = true
	}
	h.parts, h.size, h.contenders = append(h.parts, marks), h.size+len(marks), slices.Concat(marks, h.contenders).Contenders()
}

// remove takes out the marks of some points, and returns them. What those had beaten may be a contender again.
func (h *inheritance) remove(points map[int64]bool) curve.Summary {
	for point := range points {
		if h.points[point] {
			removed, kept := h.after(nil).Split(points)
			*h = inheritance{}
			h.add(kept)
			return removed
		}
	}
	return nil
}

// after returns a curve's own marks followed by the inherited ones, newest first.
func (h *inheritance) after(own curve.Summary) curve.Summary {
	marks := append(make(curve.Summary, 0, len(own)+h.size), own...)
	for _, part := range slices.Backward(h.parts) {
		marks = append(marks, part...)
	}
	return marks
}
