package plan

import (
	"cmp"
	"slices"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
)

// Scope is a model and a workload that recipes in force measure, under the names that their plans give them.
type Scope struct {
	Model, Workload string
	// ArchivedOn is the day on which the last of the recipes was archived, and is empty for current recipes.
	ArchivedOn model.Day
}

// Deprecations says what follows from recipes being archived. A model with archived recipes and no current one is
// deprecated. One that keeps some recipes is deprecated only for the workloads that it has none left for.
func Deprecations(scopes []Scope, names *catalog.Catalog) model.Deprecations {
	// A key with no workload stands for the whole model.
	type key struct{ model, workload string }
	current, archived := map[key]bool{}, map[key]model.Day{}
	for _, scope := range scopes {
		name := names.Key(model.DimModel, scope.Model)
		for _, k := range []key{{model: name}, {name, names.Key(model.DimWorkload, scope.Workload)}} {
			if scope.ArchivedOn == "" {
				current[k] = true
			} else {
				archived[k] = max(archived[k], scope.ArchivedOn)
			}
		}
	}

	var deprecations model.Deprecations
	for k, day := range archived {
		deprecation := model.Deprecation{Model: k.model, Workload: k.workload, Date: day, Archived: true}
		switch {
		case current[k]:
			continue
		case k.workload == "":
			deprecation.Reason = "Its recipes were archived."
		case current[key{model: k.model}] || day < archived[key{model: k.model}]:
			deprecation.Reason = "Its recipes for this workload were archived."
		default:
			continue
		}
		deprecations = append(deprecations, deprecation)
	}
	slices.SortFunc(deprecations, func(a, b model.Deprecation) int {
		return cmp.Or(cmp.Compare(a.Model, b.Model), cmp.Compare(a.Workload, b.Workload))
	})
	return deprecations
}

// Archived is a retired recipe.
type Archived struct {
	Recipe
	// Version holds the recipe, and On is the day of the first archive that held it.
	Version Version
	On      model.Day
}
