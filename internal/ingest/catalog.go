package ingest

import (
	"slices"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
)

// PlanSeed returns the entries to store so that a catalog has the built-in names, each with its new aliases alone.
// An entry that is there keeps its name, vendor and power. An alias is left out if it means anything already, or an
// admin has removed it.
func PlanSeed(names, seed *catalog.Catalog, wasRemoved func(model.Dimension, string) bool) (entries []catalog.Entry) {
	for _, builtIn := range seed.Entries() {
		entry, known := names.Entry(builtIn.Kind, builtIn.Key)
		if !known {
			entry = builtIn
		}
		entry.Aliases = slices.DeleteFunc(slices.Clone(builtIn.Aliases), func(alias string) bool {
			_, isKey := names.Entry(entry.Kind, alias)
			_, isAlias := names.AliasOf(entry.Kind, alias)
			return isKey || isAlias || wasRemoved(entry.Kind, alias)
		})
		if !known || len(entry.Aliases) > 0 {
			entries = append(entries, entry)
		}
	}
	return entries
}

// PlanEntry returns the entry to store for an admin's edit, which leaves the key's aliases as they are.
func PlanEntry(names *catalog.Catalog, entry catalog.Entry) (catalog.Entry, error) {
	entry.Key, entry.Aliases = catalog.Tidy(entry.Kind, entry.Key), nil
	if key, isAlias := names.AliasOf(entry.Kind, entry.Key); isAlias {
		return entry, model.Errorf(model.Conflict, "%q is an alias of %q: edit that entry, or remove the alias first", entry.Key, key)
	}
	return entry, nil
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
