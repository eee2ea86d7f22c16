package web

import (
	"cmp"
	"slices"
	"strings"

	"paretoboard/internal/model"
)

// Selection is a page's filter among all the series that it could choose.
type Selection struct {
	Frame
	Filter model.Filter
	// All holds every series that has a curve, at any date.
	All []model.Series
	// Later holds the series of the filter's models and workloads that had no curve yet at its date.
	Later        map[model.Series]bool
	Deprecations model.Deprecations
	// Since is what has happened to the selection since its link was copied.
	Since model.ChangesSince
	// Sided is true where each side has controls of its own, so that the shared ones are only those in use.
	Sided bool
}

// fitParameter marks a request from the filter controls, and holds the filter that they showed. When someone picks another
// model there, the other controls still hold the choices made for the last one. A link means exactly what it says.
const fitParameter = "fit"

// A facet is a dimension as the filter controls offer it.
type facet struct {
	name, label string
	field       *model.SeriesField
}

func facetOf(d model.Dimension) facet { return facet{string(d), d.Field().Label, d.Field()} }

func (f facet) of(s *model.Series) string               { return f.field.Of(s) }
func (f facet) get(filter model.Filter) []string        { return *f.field.Wanted(&filter) }
func (f facet) set(filter *model.Filter, keys []string) { *f.field.Wanted(filter) = keys }

var (
	facets = func() (all []facet) {
		for _, field := range model.SeriesFields {
			all = append(all, facetOf(field.Name))
		}
		return all
	}()
	modelFacet, workloadFacet, precisionFacet = facetOf(model.DimModel), facetOf(model.DimWorkload), facetOf(model.DimPrecision)
	// menuFacets narrow a model and workload down. The first three always show, and the rest where they offer a choice.
	menuFacets = facets[2:]
)

// isFacet reports whether a parameter picks series.
func isFacet(name string) bool {
	return slices.ContainsFunc(facets, func(f facet) bool { return f.name == name })
}

// isFilter reports whether a parameter is a facet or the date.
func isFilter(name string) bool { return isFacet(name) || name == "as_of" }

// withoutMenus widens the frame to all the series of its models and workloads.
func (f Frame) withoutMenus() Frame {
	for _, menu := range menuFacets {
		f = f.Without(menu.name)
	}
	return f
}

// Fitted drops the choices that have no data under the ones before them, if the filter controls sent them.
// It also spells the frame's parameters as the filter's keys, so that links agree with what is shown.
func (s Selection) Fitted() Selection {
	fit := s.Query.Has(fitParameter)
	s.Frame = s.Without(fitParameter)
	if limit := s.Query["max_ttft_s"]; limit != nil { // another name of that bound
		s.Frame = s.Without("max_ttft_s").With(model.MaxPrefix+model.TTFT[model.P99].Name, limit...)
	}
	asked := s.Filter
	s.Filter = model.Filter{AsOf: asked.AsOf}
	for _, f := range facets {
		var keys []string
		for _, key := range f.get(asked) {
			if !slices.Contains(keys, key) && (!fit || f.name == modelFacet.name || s.with(f, key).Any()) {
				keys = append(keys, key)
			}
		}
		s = s.with(f, keys...)
	}
	return s
}

// WithDefaults picks a model and a workload where the filter names none: those with the most series, and of
// deprecated ones only if there are no others.
func (s Selection) WithDefaults() Selection { return s.withDefaults(modelFacet, workloadFacet) }

// WithDefaultModel is [Selection.WithDefaults] for a page that shows all the workloads of a model.
func (s Selection) WithDefaultModel() Selection { return s.withDefaults(modelFacet) }

func (s Selection) withDefaults(facets ...facet) Selection {
	for _, f := range facets {
		if len(f.get(s.Filter)) == 0 && s.Any() {
			s = s.with(f, s.mostSeries(f))
		}
	}
	return s
}

func (s Selection) mostSeries(f facet) string {
	current, all := map[string]int{}, map[string]int{}
	for _, series := range s.Series() {
		all[f.of(&series)]++
		if s.Deprecations.For(series) == nil {
			current[f.of(&series)]++
		}
	}
	// Of equals, the last in order wins: the newer version of a model, or the longer prompt.
	return slices.MaxFunc(s.choices(f), func(a, b string) int {
		return cmp.Or(cmp.Compare(current[a], current[b]), cmp.Compare(all[a], all[b]), cmp.Compare(a, b))
	})
}

func (s Selection) with(f facet, keys ...string) Selection {
	f.set(&s.Filter, keys)
	s.Frame = s.With(f.name, keys...)
	return s
}

// Series lists the series that the filter lets through, at any date.
func (s Selection) Series() []model.Series {
	var matching []model.Series
	for i := range s.All {
		if s.Filter.Matches(&s.All[i]) {
			matching = append(matching, s.All[i])
		}
	}
	return matching
}

// Crowded reports whether the filter lets through more series than a figure opens on, and of more than one GPU.
func (s Selection) Crowded() bool {
	series := s.Series()
	return len(series) > maxDefaultSeries && spansGPUs(series)
}

// Any reports whether the filter lets any series through. A page with none shows [NoData].
func (s Selection) Any() bool {
	for i := range s.All {
		if s.Filter.Matches(&s.All[i]) {
			return true
		}
	}
	return false
}

// choices lists the keys of a facet that have data under the rest of the filter. Nothing narrows the models, and
// only they narrow the workloads.
func (s Selection) choices(f facet) []string {
	others, later := s.Filter, s.Later
	switch f.name {
	case modelFacet.name:
		others, later = model.Filter{}, nil
	case workloadFacet.name:
		others, later = model.Filter{Models: others.Models}, nil
	default:
		f.set(&others, nil)
	}
	var keys []string
	names := map[string]string{}
	for i := range s.All {
		series := &s.All[i]
		if key := f.of(series); names[key] == "" && others.Matches(series) && !later[*series] {
			keys, names[key] = append(keys, key), strings.ToLower(s.choiceName(f, key))
		}
	}
	slices.SortFunc(keys, func(a, b string) int { return cmp.Compare(names[a], names[b]) })
	return keys
}

// A menu lists only its first maxChoices, unless choicesParameter is set.
const maxChoices, choicesParameter = 200, "choices"

func (s Selection) hasLongMenus() bool {
	return len(s.All) > maxChoices && !s.Query.Has(choicesParameter) &&
		slices.ContainsFunc(facets, func(f facet) bool { return len(s.choices(f)) > maxChoices })
}

// offered is the choices, and whatever else is chosen, so that it can be seen and undone.
func (s Selection) offered(f facet) []string {
	keys := s.choices(f)
	if !s.Query.Has(choicesParameter) {
		keys = keys[:min(len(keys), maxChoices)]
	}
	for _, key := range f.get(s.Filter) {
		if !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

func (s Selection) choiceName(f facet, key string) string {
	switch {
	case f.name == "disagg" && key == "true":
		return "Disaggregated"
	case f.name == "disagg":
		return "Aggregated"
	case key == "":
		return "None"
	default:
		return s.Catalog.Name(model.Dimension(f.name), key)
	}
}

// Heading names the models and workloads, such as "DeepSeek-R1 · 8k1k".
func (s Selection) Heading() string {
	models := cmp.Or(s.Names(model.DimModel, s.Filter.Models...), "All models")
	if len(s.Filter.Workloads) == 0 {
		return models
	}
	return models + " · " + s.Names(model.DimWorkload, s.Filter.Workloads...)
}
