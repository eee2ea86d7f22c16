package ingest

import (
	"cmp"
	"strings"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
)

// PlanEntry returns the entry to store for an admin's edit, which leaves the key's aliases as they are.
func PlanEntry(names *catalog.Catalog, edit catalog.Edit) (catalog.Entry, error) {
	key, err := entryKey(names, edit.Kind, edit.Key)
	entry, _ := names.Entry(edit.Kind, key)
	return catalog.Entry{
		Kind: edit.Kind, Key: key, KW: *cmp.Or(edit.KW, &entry.KW),
		Name: strings.TrimSpace(*cmp.Or(edit.Name, &entry.Name)), Vendor: strings.TrimSpace(*cmp.Or(edit.Vendor, &entry.Vendor)),
	}, err
}

// PlanEntryRemoval returns the key of an entry as it is stored.
func PlanEntryRemoval(names *catalog.Catalog, kind model.Dimension, key string) (string, error) {
	key, err := entryKey(names, kind, key)
	if _, listed := names.Entry(kind, key); err == nil && !listed {
		err = model.Errorf(model.NotFound, "the catalog has no %s %q: it lists its keys", kind, key)
	}
	return key, err
}

func entryKey(names *catalog.Catalog, kind model.Dimension, text string) (string, error) {
	key := catalog.Tidy(kind, text)
	if other, isAlias := names.AliasOf(kind, key); isAlias {
		return key, model.Errorf(model.Conflict, "%q is an alias of %q: edit that entry, or remove the alias first", key, other)
	}
	return key, nil
}
