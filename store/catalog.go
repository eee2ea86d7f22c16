package store

import (
	"cmp"
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/catalog"
	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
)

func loadCatalog(ctx context.Context, tx pgx.Tx) (*catalog.Catalog, error) {
	entries, err := collect(ctx, tx, "the catalog", pgx.RowToStructByPos[catalog.Entry], `
		SELECT kind, key, name, vendor, coalesce(kw, 0),
			ARRAY(SELECT alias FROM aliases a WHERE a.kind = catalog.kind AND a.key = catalog.key ORDER BY alias)
		FROM catalog`)
	return catalog.New(entries), err
}

// seedCatalog adds the built-in entries and aliases that the catalog lacks, and leaves an admin's edits alone.
func (s *Store) seedCatalog(ctx context.Context) error {
	// Most starts have nothing to add, and so need not wait for the lock.
	var fresh []catalog.Entry
	err := s.Read(ctx, func(snapshot *Snapshot) (err error) {
		fresh, err = snapshot.missingSeedEntries(ctx)
		return err
	})
	if err != nil || len(fresh) == 0 {
		return err
	}
	return s.write(ctx, serverActor, func(w *writer) error {
		fresh, err := w.missingSeedEntries(ctx)
		if w.discard = len(fresh) == 0; err != nil || w.discard {
			return err
		}
		return w.saveEntries(ctx, fresh...)
	})
}

func (s *Snapshot) missingSeedEntries(ctx context.Context) ([]catalog.Entry, error) {
	// Events are never deleted, so they tell what an admin has removed, under any release.
	removals, err := collect(ctx, s.tx, "removed names", pgx.RowToStructByPos[ingest.Removal],
		`SELECT action, detail, subject FROM events WHERE action IN ($1, $2)`, model.AliasRemoved, model.CatalogEntryRemoved)
	return ingest.PlanSeed(s.Catalog, catalog.Seed(), removals), err
}

// SaveEntry is [Store.EditEntry] with all of an entry's name, vendor and power.
func (s *Store) SaveEntry(ctx context.Context, by model.Actor, entry catalog.Entry) (catalog.Entry, error) {
	return s.EditEntry(ctx, by, catalog.Edit{Kind: entry.Kind, Key: entry.Key, Name: &entry.Name, Vendor: &entry.Vendor, KW: &entry.KW})
}

// EditEntry changes the display name, vendor or power of a key, which it adds to the catalog if need be.
// It returns the entry as stored.
func (s *Store) EditEntry(ctx context.Context, by model.Actor, edit catalog.Edit) (entry catalog.Entry, err error) {
	err = s.write(ctx, by, func(w *writer) (err error) {
		if entry, err = ingest.PlanEntry(w.Catalog, edit); err != nil {
			return err
		}
		if err := w.saveEntries(ctx, entry); err != nil {
			return err
		}
		entry, _ = w.Catalog.Entry(entry.Kind, entry.Key)
		return w.record(ctx, model.CatalogEntrySaved, entry.Key, fmt.Sprintf("%s named %q, vendor %q, %g kW", entry.Kind, entry.Name, entry.Vendor, entry.KW))
	})
	return entry, err
}

// AddAlias makes a name mean a key, in earlier results too. It returns the key's entry.
func (s *Store) AddAlias(ctx context.Context, by model.Actor, kind model.Dimension, alias, key string) (entry catalog.Entry, err error) {
	err = s.write(ctx, by, func(w *writer) error {
		planned, err := ingest.PlanAlias(w.Catalog, kind, alias, key)
		if err != nil {
			return err
		}
		if err := w.saveEntries(ctx, planned); err != nil {
			return err
		}
		entry, _ = w.Catalog.Entry(kind, planned.Key)
		return w.record(ctx, model.AliasAdded, planned.Aliases[0], fmt.Sprintf("%s %s", kind, planned.Key))
	})
	return entry, err
}

// RemoveAlias undoes an alias: the results that were uploaded under it go back to a series of that name.
func (s *Store) RemoveAlias(ctx context.Context, by model.Actor, kind model.Dimension, alias string) error {
	return s.write(ctx, by, func(w *writer) error {
		alias, err := ingest.PlanAliasRemoval(w.Catalog, kind, alias)
		if err != nil {
			return err
		}
		if err := w.exec(ctx, "remove the alias", `DELETE FROM aliases WHERE kind = $1 AND alias = $2`, kind, alias); err != nil {
			return err
		}
		if err := w.reassignSeries(ctx); err != nil {
			return err
		}
		return w.record(ctx, model.AliasRemoved, alias, string(kind))
	})
}

// saveEntries stores entries, and those of their aliases that mean nothing yet, and moves the results that they rename.
func (w *writer) saveEntries(ctx context.Context, entries ...catalog.Entry) error {
	err := w.exec(ctx, "save the catalog", `
		INSERT INTO catalog (kind, key, name, vendor, kw)
		SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::float8[])
		ON CONFLICT (kind, key) DO UPDATE SET name = excluded.name, vendor = excluded.vendor, kw = excluded.kw`,
		column(entries, func(e catalog.Entry) string { return string(e.Kind) }),
		column(entries, func(e catalog.Entry) string { return e.Key }),
		column(entries, func(e catalog.Entry) string { return cmp.Or(e.Name, e.Key) }),
		column(entries, func(e catalog.Entry) string { return e.Vendor }),
		column(entries, func(e catalog.Entry) *float64 { return model.OrNil(e.KW) }))
	if err != nil {
		return err
	}
	var kinds, aliases, keys []string
	for _, entry := range entries {
		for _, alias := range entry.Aliases {
			kinds, aliases, keys = append(kinds, string(entry.Kind)), append(aliases, alias), append(keys, entry.Key)
		}
	}
	err = w.exec(ctx, "save aliases", `
		INSERT INTO aliases (kind, alias, key) SELECT * FROM unnest($1::text[], $2::text[], $3::text[]) ON CONFLICT DO NOTHING`,
		kinds, aliases, keys)
	if err != nil {
		return err
	}
	return w.reassignSeries(ctx)
}
