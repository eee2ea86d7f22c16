package web

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"paretoboard/internal/model"
)

// SeenParameter holds a [model.Seen]. It makes a copied link show the data that its sender saw.
const SeenParameter = "seen"

// isCarried reports whether a parameter follows the visitor from page to page. A page that has no use for one hands it on.
func isCarried(name string) bool { return isSetting(name) || slices.Contains(rankingParameters, name) }

// CanRewind reports whether the page can show the data of an earlier moment.
func (f Frame) CanRewind() bool { return canRewind(f.section()) }

func canRewind(section string) bool {
	return slices.Contains([]string{"/", "/ranking", "/versus", "/matrix", "/history", "/models"}, section)
}

// withSeen fixes the data of a view, unless that is done already.
func (f Frame) withSeen() Frame {
	if f.Query.Has(SeenParameter) {
		return f
	}
	return f.With(SeenParameter, strconv.Itoa(int(f.Seen)))
}

// isPricing reports whether a parameter sets prices.
func isPricing(name string) bool { return name == "prices" || strings.HasPrefix(name, OverridePrefix) }

// exactPrefix starts the name of a hidden field that holds the time of which a date field can only show the day.
const exactPrefix = "exact."

// FromControls turns what the controls of a page sent into the parameters of the view that they ask for, and reports
// whether that changed any. A date that was left alone keeps its time. A zoom is dropped with its model and workload,
// and an isolated series with any change of filter.
func FromControls(query url.Values) (changed bool) {
	for _, hidden := range slices.Collect(maps.Keys(query)) {
		name, isExact := strings.CutPrefix(hidden, exactPrefix)
		if !isExact {
			continue
		}
		for _, exact := range query[hidden] {
			day, _ := model.ParseDay(exact) // a malformed one is no day, and is in no field
			if i := slices.Index(query[name], string(day)); i >= 0 && day != "" {
				query[name][i] = exact
			}
		}
		query.Del(hidden)
		changed = true
	}
	if !query.Has(fitParameter) {
		return changed
	}

	shown, _ := url.ParseQuery(query.Get(fitParameter)) // what is malformed counts as changed
	for _, f := range facets {
		if slices.Equal(chosenKeys(query[f.name]), chosenKeys(shown[f.name])) {
			continue
		}
		if query.Del("only"); f == modelFacet || f == workloadFacet {
			query.Del("zoom")
		}
		changed = true
	}
	return changed
}

// chosenKeys lists in order the values of a facet's controls, of which some may be blank.
func chosenKeys(values []string) []string {
	return slices.DeleteFunc(slices.Sorted(slices.Values(values)), func(v string) bool { return v == "" })
}
