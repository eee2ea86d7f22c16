package plan

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
	"paretoboard/internal/tuning"
)

// Diff is what changed from one plan to another.
type Diff struct {
	Before, After Counts
	// Recipes holds those that changed, by key.
	Recipes []RecipeDiff
	// Hours holds the GPU-hours of each recipe by its key, before and after. Whoever knows them may fill it in.
	Hours [2]map[string]tuning.Hours
}

// RecipeDiff is what changed in one recipe.
type RecipeDiff struct {
	Key string
	// Before and After count its points. Their Recipes is 0 on the side that lacks it.
	Before, After Counts
	Fields        []FieldDiff
	Layouts       []LayoutDiff
}

// FieldDiff is a change to a recipe's image, or to another of its own fields.
type FieldDiff struct{ Key, Before, After string }

// LayoutDiff lists the concurrencies that were added and dropped for one layout of one workload.
type LayoutDiff struct {
	Workload string
	// Layout is as people write it, with the spec and the offloading where there are any.
	Layout         string
	Added, Dropped []int
}

// Compare finds what changed between two plans. Only meaning counts: not the order of entries, nor how a sweep is spelled.
func Compare(before, after []Recipe, names *catalog.Catalog) Diff {
	diff := Diff{Before: Count(before...), After: Count(after...)}
	sides := map[string][2][]Recipe{}
	for side, recipes := range [][]Recipe{before, after} {
		for _, recipe := range recipes {
			pair := sides[recipe.Key]
			pair[side] = []Recipe{recipe}
			sides[recipe.Key] = pair
		}
	}
	for _, key := range slices.Sorted(maps.Keys(sides)) {
		was, is := sides[key][0], sides[key][1]
		change := RecipeDiff{Key: key, Before: Count(was...), After: Count(is...), Layouts: compareLayouts(Sweeps(was, names), Sweeps(is, names))}
		if was != nil && is != nil {
			change.Fields = compareFields(was[0], is[0])
		}
		if len(change.Fields)+len(change.Layouts) > 0 || change.Before != change.After {
			diff.Recipes = append(diff.Recipes, change)
		}
	}
	return diff
}

func compareFields(was, is Recipe) []FieldDiff {
	return slices.DeleteFunc([]FieldDiff{
		{"image", was.Image, is.Image},
		{"checkpoint", was.Checkpoint, is.Checkpoint},
		{"model", was.Model, is.Model},
		{"runner", was.Runner, is.Runner},
		{"framework", was.Framework, is.Framework},
		{"precision", was.Precision, is.Precision},
		{"variant", was.Variant, is.Variant},
	}, func(f FieldDiff) bool { return f.Before == f.After })
}

func compareLayouts(was, is []Sweep) []LayoutDiff {
	type row struct {
		workload, spec, offload string
		layout                  model.Layout
	}
	// Each concurrency of a row has a bit for each side that plans it.
	const before, after = 1, 2
	rows := map[row]map[int]int{}
	for side, sweeps := range map[int][]Sweep{before: was, after: is} {
		for _, sweep := range sweeps {
			key := row{sweep.Series.Workload, sweep.Series.Spec, sweep.KVOffload, sweep.Layout}
			if rows[key] == nil {
				rows[key] = map[int]int{}
			}
			for _, concurrency := range sweep.Concurrencies {
				rows[key][concurrency] |= side
			}
		}
	}

	var diffs []LayoutDiff
	for _, key := range slices.SortedFunc(maps.Keys(rows), func(a, b row) int {
		return cmp.Or(cmp.Compare(a.workload, b.workload), cmp.Compare(a.spec, b.spec), a.layout.Compare(b.layout), cmp.Compare(a.offload, b.offload))
	}) {
		diff := LayoutDiff{Workload: key.workload, Layout: Describe(key.layout, key.spec, key.offload)}
		for _, concurrency := range slices.Sorted(maps.Keys(rows[key])) {
			switch rows[key][concurrency] {
			case before:
				diff.Dropped = append(diff.Dropped, concurrency)
			case after:
				diff.Added = append(diff.Added, concurrency)
			}
		}
		if len(diff.Added)+len(diff.Dropped) > 0 {
			diffs = append(diffs, diff)
		}
	}
	return diffs
}

// Describe names a layout with what else sets its points apart, such as "TP4 EP4, mtp, offload cpu".
func Describe(layout model.Layout, spec, offload string) string {
	parts := []string{layout.String()}
	if spec != "" && spec != model.NoSpec {
		parts = append(parts, spec)
	}
	if offload != "" {
		parts = append(parts, "offload "+offload)
	}
	return strings.Join(parts, ", ")
}
