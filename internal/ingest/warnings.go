package ingest

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"paretoboard/internal/model"
	"paretoboard/internal/number"
)

func warning(code, format string, args ...any) model.Warning {
	return model.Warning{Code: code, Message: fmt.Sprintf(format, args...)}
}

// warnOf gives a warning about the first few items, or none if there are no items. The format has one %s, for them.
func warnOf(items []string, code, format string) []model.Warning {
	if len(items) == 0 {
		return nil
	}
	return []model.Warning{warning(code, format, someOf(items))}
}

// someOf joins the first few items, and counts the rest.
func someOf(items []string) string { return number.FirstOf(items, 5) }

// warnOfNewNames mentions the names that neither the catalog nor any chart has, as each may be a typo.
func warnOfNewNames(series []model.Series, stored Stored) (warnings []model.Warning) {
	series = slices.DeleteFunc(slices.Clone(series), func(s model.Series) bool { return stored.Series[s] })
	if len(series) == 0 {
		return nil
	}
	for _, dimension := range model.CatalogDimensions {
		seen := map[string]bool{}
		for s, charted := range stored.Series {
			if charted {
				seen[dimension.Of(s)] = true
			}
		}
		var fresh []string
		for _, s := range series {
			name := dimension.Of(s)
			if _, listed := stored.Catalog.Entry(dimension, name); !listed && !seen[name] {
				fresh = append(fresh, strconv.Quote(name))
			}
			seen[name] = true
		}
		warnings = append(warnings, warnOf(fresh, "new_name", "new "+string(dimension)+": %s; if that is a typo, withdraw the upload or add an alias")...)
	}
	return warnings
}

func warnOfDeprecations(series []model.Series, deprecations model.Deprecations) (warnings []model.Warning) {
	warned := map[*model.Deprecation]bool{}
	for _, s := range series {
		if d := deprecations.For(s); d != nil && !warned[d] {
			warned[d] = true
			warnings = append(warnings, warning("deprecated", "%s was deprecated on %s; its results are stored all the same", ScopeOf(*d), d.Date))
		}
	}
	return warnings
}

// warnOfEvals mentions the evaluated series that have no results, since a typo keeps an eval from showing beside its series.
func warnOfEvals(evaluated, uploaded []model.Series, stored Stored) []model.Warning {
	if len(evaluated) == 0 {
		return nil
	}
	measured := map[model.Series]bool{}
	for _, s := range slices.AppendSeq(slices.Clone(uploaded), maps.Keys(stored.Series)) {
		measured[s.Evaluated()] = true
	}
	var apart []string
	for _, s := range evaluated {
		if !measured[s] {
			apart = append(apart, s.Model+" "+stored.Catalog.Label(s))
		}
	}
	return warnOf(apart, "eval_without_results", "no results have the names of the evals of %s; if those are to come, all is well, "+
		"and if a name is a typo, withdraw the upload or add an alias")
}

func warnOfUndated(runs []RunUpdate, uploadRuns map[string]*uploadRun) []model.Warning {
	var undated []string
	for _, run := range runs {
		if t := uploadRuns[run.After.ID]; !run.After.Dated && (t.statement.HasResults || t.hasUndatedEvals || !t.hasEvals) {
			undated = append(undated, strconv.Quote(run.After.ID))
		}
	}
	return warnOf(undated, "no_date", "run %s has no date, so the time of its first upload stands in, and old results will pass for new: "+
		"give date=YYYY-MM-DD unless they were just measured")
}
