package plan

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
)

// Sweep is an entry of a search space, with the series in which its results land.
type Sweep struct {
	Recipe   *Recipe
	Scenario *Scenario
	*Entry
	Series model.Series
	// Shared is true where other recipes land in the same series, so that the variant of Series is the recipe's key.
	Shared bool
}

// Sweeps lists the entries of recipes in their order, under the catalog's names.
//
// Recipes that land in one series would replace each other's curves, so there each takes its key as a variant.
// The key is long, but it is unique and stays the same when another recipe comes or goes.
func Sweeps(recipes []Recipe, names *catalog.Catalog) []Sweep {
	var sweeps []Sweep
	owners, shared := map[model.Series]string{}, map[model.Series]bool{}
	for i := range recipes {
		recipe := &recipes[i]
		series := names.Normalize(model.Series{
			Model: recipe.Model, Hardware: recipe.Runner, Framework: recipe.Framework, Precision: recipe.Precision, Variant: recipe.Variant,
		})
		for j := range recipe.Scenarios {
			scenario := &recipe.Scenarios[j]
			series.Workload = names.Key(model.DimWorkload, scenario.Workload)
			for k := range scenario.Entries {
				entry := &scenario.Entries[k]
				series.Spec, series.Disagg = names.Key(model.DimSpec, entry.Spec), entry.Disagg
				if owner, ok := owners[series]; ok && owner != recipe.Key {
					shared[series] = true
				}
				owners[series] = recipe.Key
				sweeps = append(sweeps, Sweep{Recipe: recipe, Scenario: scenario, Entry: entry, Series: series})
			}
		}
	}
	for i := range sweeps {
		if sweep := &sweeps[i]; shared[sweep.Series] {
			sweep.Shared, sweep.Series.Variant = true, catalog.Variant(sweep.Recipe.Key)
		}
	}
	return sweeps
}

// Stated is the series as the recipe states it, which is where results land that are uploaded without the job's variant.
func (s Sweep) Stated() model.Series {
	series := s.Series
	series.Variant = catalog.Variant(s.Recipe.Variant)
	return series
}

// CheckPattern says what is wrong with a pattern for [SelectRecipes].
func CheckPattern(pattern string) error {
	if _, err := path.Match(pattern, ""); err != nil {
		return fmt.Errorf("%q is not a pattern: put a backslash before a [ that is part of the key", pattern)
	}
	return nil
}

// SelectRecipes keeps the sweeps of the recipes whose keys match one of some patterns, and with no patterns all.
func SelectRecipes(sweeps []Sweep, patterns []string) []Sweep {
	return slices.DeleteFunc(slices.Clone(sweeps), func(s Sweep) bool {
		return len(patterns) > 0 && !slices.ContainsFunc(patterns, func(pattern string) bool {
			matches, _ := path.Match(pattern, s.Recipe.Key)
			return matches
		})
	})
}

// Select keeps the sweeps whose series a filter lets through.
func Select(sweeps []Sweep, filter model.Filter) []Sweep {
	return slices.DeleteFunc(slices.Clone(sweeps), func(s Sweep) bool { return !filter.Matches(&s.Series) })
}

// SharedSeries warns of each series in which several recipes land, if one of the picked sweeps lands there.
func SharedSeries(sweeps, picked []Sweep) []model.Warning {
	wanted := map[model.Series]bool{}
	for _, sweep := range picked {
		wanted[sweep.Stated()] = true
	}
	var order []model.Series
	keys, seen := map[model.Series][]string{}, map[model.Series]bool{}
	for _, sweep := range sweeps {
		if !sweep.Shared || !wanted[sweep.Stated()] || seen[sweep.Series] {
			continue
		}
		seen[sweep.Series] = true
		series := sweep.Stated()
		if keys[series] == nil {
			order = append(order, series)
		}
		keys[series] = append(keys[series], sweep.Recipe.Key)
	}
	var warnings []model.Warning
	for _, series := range order {
		warnings = append(warnings, model.Warning{Code: "shared_series", Message: fmt.Sprintf(
			"the recipes %s land in one series (%s) and would replace each other's curves, so their jobs have the recipe's key "+
				"as variant: pass it on when uploading, or set variant in the recipes", strings.Join(keys[series], " and "), series)})
	}
	return warnings
}
