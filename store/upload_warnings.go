package store

import (
	"fmt"
	"slices"
	"strconv"

	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
)

func (u *uploader) warn(code, format string, args ...any) {
	u.receipt.Warnings = append(u.receipt.Warnings, model.Warning{Code: code, Message: fmt.Sprintf(format, args...)})
}

// warnOfNames mentions the names that neither the catalog nor any chart has, as each may be a typo.
func (u *uploader) warnOfNames(series []model.Series) {
	series = slices.DeleteFunc(slices.Clone(series), func(s model.Series) bool {
		row := u.seriesByName[s]
		return row != nil && row.charted
	})
	if len(series) == 0 {
		return
	}
	charted := u.Series(model.Filter{})
	for _, kind := range model.CatalogDimensions {
		seen := map[string]bool{}
		for _, s := range charted {
			seen[kind.Of(s)] = true
		}
		var fresh []string
		for _, s := range series {
			name := kind.Of(s)
			if _, listed := u.Catalog.Entry(kind, name); !listed && !seen[name] {
				fresh = append(fresh, strconv.Quote(name))
			}
			seen[name] = true
		}
		if len(fresh) > 0 {
			u.warn("new_name", "new %s: %s; if that is a typo, withdraw the upload or add an alias", kind, someOf(fresh))
		}
	}
}

func (u *uploader) warnOfDeprecations(series []model.Series) {
	warned := map[*model.Deprecation]bool{}
	for _, s := range series {
		if d := u.Deprecations.For(s); d != nil && !warned[d] {
			warned[d] = true
			u.warn("deprecated", "%s was deprecated on %s; its results are stored all the same", scopeOf(*d), d.Date)
		}
	}
}

func (u *uploader) warnOfUndated(claims []*claim) {
	var undated []string
	for _, c := range claims {
		if !c.run.dated && !c.onlyEvals {
			undated = append(undated, strconv.Quote(c.run.ID))
		}
	}
	if len(undated) > 0 {
		u.warn("no_date", "run %s has no date, so the time of its first upload stands in, and old results will pass for new: "+
			"give date=YYYY-MM-DD unless they were just measured", someOf(undated))
	}
}

func (u *uploader) warnOfNarrowing(curves []*ingest.Curve) {
	narrowed := slices.DeleteFunc(slices.Clone(curves), func(c *ingest.Curve) bool { return !c.Narrowed })
	if len(narrowed) == 0 {
		return
	}
	u.sortCurves(narrowed)
	cure := "if more of the sweep is to come, upload it to the same run"
	if slices.ContainsFunc(narrowed, func(c *ingest.Curve) bool { return !c.Appends }) {
		cure += ", and if the run was meant to add points, set its mode to append"
	}
	u.warn("narrowed", "the upload leaves a curve narrower than the one before it: %s; %s",
		someOf(column(narrowed, func(c *ingest.Curve) string {
			return fmt.Sprintf("%s in run %s", u.seriesByID[c.Series].Series, u.runs[c.Run].ID)
		})), cure)
}

// someOf joins the first few items, and counts the rest.
func someOf(items []string) string { return number.FirstOf(items, 5) }
