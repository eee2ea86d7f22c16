package ingest

import (
	"slices"
	"strings"

	"paretoboard/internal/model"
)

// Rewind returns the run as it was at an earlier time. statements are those of its live uploads until then, and
// before and since are its events on either side of that time, oldest first.
func (r Run) Rewind(statements []Statement, before, since []model.Event) Run {
	if slices.ContainsFunc(since, setsMode) {
		r.ModeSet = false
		for _, event := range before {
			if setsMode(event) {
				r.Mode, r.ModeSet = model.Replace, true
				if strings.HasPrefix(event.Detail, "to "+string(model.Append)) {
					r.Mode = model.Append
				}
			}
		}
	}

	before, since = slices.DeleteFunc(slices.Clone(before), setsMode), slices.DeleteFunc(slices.Clone(since), setsMode)
	switch {
	case len(since) == 0:
	case since[0].Action == model.RunUnretracted, len(before) > 0 && before[len(before)-1].Action == model.RunRetracted:
		r.Status = model.Retracted
	case slices.ContainsFunc(since, func(e model.Event) bool { return e.Action == model.RunPublished }):
		r.Status = model.Candidate
	case r.Status == model.Retracted:
		r.Status, r.RetractedFrom, r.Reason = r.RetractedFrom, "", ""
	}
	return r.Derive(statements)
}

func setsMode(e model.Event) bool { return e.Action == model.RunModeSet }

// Rechain returns the charted ones of some rows, by series and then oldest first. They are whole histories in which
// some runs have changed or gone, so from the first of those on, each curve follows the one before it anew.
func Rechain(rows []*Curve, changed func(run int32) bool) []*Curve {
	rows = slices.DeleteFunc(rows, func(c *Curve) bool { return !c.Charted })
	slices.SortFunc(rows, (*Curve).Compare)
	var l *lineage // nil while the series is as stored
	base := &Curve{}
	for i, c := range rows {
		if c.Series != base.Series {
			base, l = &Curve{}, nil
		}
		if l == nil && (changed(c.Run) || c.BaseRun != base.Run) {
			whole := *base
			if base.IsPartial() {
				whole.Marks = WholeMarks(rows[:i])
			}
			l = newLineage(&whole)
		}
		if base = c; l != nil {
			l.add(c)
		}
	}
	return rows
}
