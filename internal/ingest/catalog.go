package ingest

import (
	"slices"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
)

// Removal is an entry or an alias that an admin once removed.
type Removal struct {
	Action model.Action
	Kind   model.Dimension
	Name   string
}

// PlanSeed returns the entries to store so that a catalog has the built-in names, each with its new aliases alone.
// An entry that is there keeps its name, vendor and power. What an admin has removed is left out, and so is an alias
// that means anything already.
func PlanSeed(names, seed *catalog.Catalog, removals []Removal) (entries []catalog.Entry) {
	for _, builtIn := range seed.Entries() {
		entry, known := names.Entry(builtIn.Kind, builtIn.Key)
		if !known {
			if slices.Contains(removals, Removal{model.CatalogEntryRemoved, builtIn.Kind, builtIn.Key}) {
				continue
			}
			entry = builtIn
		}
		entry.Aliases = slices.DeleteFunc(slices.Clone(builtIn.Aliases), func(alias string) bool {
			_, isKey := names.Entry(entry.Kind, alias)
			_, isAlias := names.AliasOf(entry.Kind, alias)
			return isKey || isAlias || slices.Contains(removals, Removal{model.AliasRemoved, entry.Kind, alias})
		})
		if !known || len(entry.Aliases) > 0 {
			entries = append(entries, entry)
		}
	}
	return entries
}

// PlanAlias returns the entry of a key with the alias to add as its only one.
func PlanAlias(names *catalog.Catalog, dimension model.Dimension, alias, key string) (catalog.Entry, error) {
	alias, key = catalog.Tidy(dimension, alias), names.Key(dimension, key)
	entry, _ := names.Entry(dimension, key)
	entry.Kind, entry.Key, entry.Aliases = dimension, key, []string{alias}
	if current, isAlias := names.AliasOf(dimension, alias); isAlias && current != key {
		return entry, model.Errorf(model.Conflict, "%q is an alias of %q already: remove that alias first", alias, current)
	}
	if alias == key {
		return entry, model.Errorf(model.Invalid, "alias: %q and the key are one name already: name the spelling that should go", alias)
	}
	return entry, nil
}

// PlanAliasRemoval returns an alias as it is stored.
func PlanAliasRemoval(names *catalog.Catalog, dimension model.Dimension, alias string) (string, error) {
	alias = catalog.Tidy(dimension, alias)
	if _, isAlias := names.AliasOf(dimension, alias); !isAlias {
		return "", model.Errorf(model.NotFound, "%q is not an alias of any %s: the catalog lists the aliases", alias, dimension)
	}
	return alias, nil
}
