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

// Rechain returns the charted ones of some curves, by series and then oldest first. They are whole histories in which
// some runs have changed or gone, so from the first of those on, each curve follows the one before it anew.
func Rechain(curves []*Curve, changed func(run int32) bool) []*Curve {
	curves = slices.DeleteFunc(curves, func(c *Curve) bool { return !c.Charted })
	slices.SortFunc(curves, (*Curve).Compare)
	base, outdated := &Curve{}, false
	for _, c := range curves {
		if c.Series != base.Series {
			base, outdated = &Curve{}, false
		}
		if outdated = outdated || changed(c.Run) || c.BaseRun != base.Run; outdated {
			c.follow(base)
		}
		base = c
	}
	return curves
}
