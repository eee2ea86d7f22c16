package store

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
)

// RemoveEntry takes a key and its aliases out of the catalog, unless something is stored under it. A price book may
// still price it, as a book never changes.
func (s *Store) RemoveEntry(ctx context.Context, by model.Actor, kind model.Dimension, key string) error {
	return s.write(ctx, by, func(w *writer) error {
		key, err := ingest.PlanEntryRemoval(w.Catalog, kind, key)
		if err != nil {
			return err
		}
		if use, err := w.useOf(ctx, kind, key); err != nil {
			return err
		} else if use != "" {
			return model.Errorf(model.Conflict, "the %s %q has %s, so it was kept: to merge it into another, add an alias", kind, key, use)
		}
		err = w.exec(ctx, "remove the entry", `
			WITH its_aliases AS (DELETE FROM aliases WHERE kind = $1 AND key = $2) DELETE FROM catalog WHERE kind = $1 AND key = $2`, kind, key)
		if err != nil {
			return err
		}
		if err := w.reassignSeries(ctx); err != nil {
			return err
		}
		return w.record(ctx, model.CatalogEntryRemoved, key, string(kind))
	})
}

// useOf names something that is stored under a key, or returns "".
func (s *Snapshot) useOf(ctx context.Context, kind model.Dimension, key string) (string, error) {
	isKey := func(name string) bool { return name != "" && s.Catalog.Key(kind, name) == key }
	series := slices.DeleteFunc(slices.Clone(s.series), func(row *seriesRow) bool { return kind.Of(row.Series) != key })
	evaluated := slices.DeleteFunc(slices.Collect(maps.Keys(s.evaluated)), func(id int32) bool { return kind.Of(s.evaluated[id]) != key })
	var use string
	err := s.tx.QueryRow(ctx, `
		SELECT CASE WHEN EXISTS (SELECT FROM results WHERE series_id = ANY($1)) THEN 'results, if only withdrawn or unpublished ones'
			WHEN EXISTS (SELECT FROM evals WHERE spelling_id = ANY($2)) THEN 'evals' ELSE '' END`,
		column(series, func(row *seriesRow) int32 { return row.id }), evaluated).Scan(&use)
	if err != nil {
		return "", fmt.Errorf("look for the entry's results: %w", err)
	}
	if use != "" {
		return use, nil
	}
	for _, d := range s.Deprecations {
		if isKey(kind.Of(model.Series{Model: d.Model, Workload: d.Workload, Precision: d.Precision})) || kind == model.DimModel && isKey(d.Successor) {
			return "a deprecation", nil
		}
	}
	if kind == model.DimHardware {
		counted, err := collect(ctx, s.tx, "the hardware of job counts", pgx.RowTo[string], `SELECT DISTINCT hardware FROM job_counts`)
		if err != nil || slices.ContainsFunc(counted, isKey) {
			return "job counts", err
		}
	}
	return "", nil
}
