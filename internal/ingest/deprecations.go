package ingest

import (
	"slices"
	"strings"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
)

// PlanDeprecation returns a deprecation under the catalog's names, and those of the stored ones that it replaces.
func PlanDeprecation(names *catalog.Catalog, stored model.Deprecations, d model.Deprecation) (model.Deprecation, model.Deprecations, error) {
	switch d = NormalizeDeprecation(names, d); {
	case d.Model == "" && (d.Workload == "" || d.Precision != ""):
		return d, nil, model.Errorf(model.Invalid, "a deprecation needs a scope: give a model, a workload, or a model with a workload or precision")
	case d.Successor != "" && d.Successor == d.Model && d.Workload+d.Precision == "":
		return d, nil, model.Errorf(model.Invalid, "successor: %q is the deprecated model itself: name another, or none", d.Successor)
	}
	return d, withScope(names, stored, d), nil
}

// PlanUndeprecation returns a scope under the catalog's names, and the stored deprecations that have it.
func PlanUndeprecation(names *catalog.Catalog, stored model.Deprecations, scope model.Deprecation) (model.Deprecation, model.Deprecations, error) {
	scope = NormalizeDeprecation(names, scope)
	found := withScope(names, stored, scope)
	if len(found) == 0 {
		return scope, nil, model.Errorf(model.NotFound, "no deprecation was stated for %q: give the same model, workload and precision "+
			"as in the list of deprecations; one that follows from archived recipes ends when a current plan has the model again", ScopeOf(scope))
	}
	return scope, found, nil
}

// withScope picks the deprecations whose scope, under the catalog's present names, is that of d.
func withScope(names *catalog.Catalog, stored model.Deprecations, d model.Deprecation) model.Deprecations {
	return slices.DeleteFunc(slices.Clone(stored), func(old model.Deprecation) bool {
		old = NormalizeDeprecation(names, old)
		return old.Model != d.Model || old.Workload != d.Workload || old.Precision != d.Precision
	})
}

// NormalizeDeprecation replaces the names of a deprecation by their keys.
func NormalizeDeprecation(names *catalog.Catalog, d model.Deprecation) model.Deprecation {
	d.Model, d.Successor = names.Key(model.DimModel, d.Model), names.Key(model.DimModel, d.Successor)
	d.Workload, d.Precision = names.Key(model.DimWorkload, d.Workload), names.Key(model.DimPrecision, d.Precision)
	return d
}

// ScopeOf names the scope of a deprecation, such as "llama70b" or "dsr1 1k8k".
func ScopeOf(d model.Deprecation) string {
	return strings.Join(strings.Fields(d.Model+" "+d.Workload+" "+d.Precision), " ")
}
