package store

import (
	"context"
	"maps"
	"slices"

	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
)

// reassignSeries follows a change to the catalog: it moves each result to the series that its names as uploaded now mean.
func (w *writer) reassignSeries(ctx context.Context) error {
	before := w.Reference
	if err := w.reloadReference(ctx); err != nil {
		return err
	}
	w.evalsChanged.addRenamed(before, w.Reference)
	names := map[int32]model.Series{}
	if err := spellings.read(ctx, w.tx, names, ""); err != nil {
		return err
	}
	var assigned []assignment
	for _, id := range slices.Sorted(maps.Keys(names)) {
		if series := w.seriesByName[before.Catalog.Normalize(names[id])]; series != nil {
			assigned = append(assigned, assignment{id, series.id})
		}
	}
	touched, err := w.moveResults(ctx, names, assigned)
	if err != nil {
		return err
	}
	if err := w.recomputeCurves(ctx, touched); err != nil {
		return err
	}
	return w.addExtraNamesOf(ctx, touched)
}

// assignment says in which series the results of a spelling are.
type assignment struct{ Spelling, Series int32 }

// moveResults moves the results whose spelling now means another series, and returns the curves that they left and joined.
func (w *writer) moveResults(ctx context.Context, names map[int32]model.Series, assigned []assignment) ([]ingest.CurveKey, error) {
	meaning := func(a assignment) model.Series { return w.Catalog.Normalize(names[a.Spelling]) }
	moves := slices.DeleteFunc(assigned, func(a assignment) bool { return meaning(a) == w.seriesByID[a.Series].Series })
	if len(moves) == 0 {
		return nil, nil
	}
	targets := column(moves, meaning)
	if err := w.addSeries(ctx, targets); err != nil {
		return nil, err
	}
	return collect(ctx, w.tx, "moved results", scanCurveKey, `
		WITH moved AS (
			UPDATE results r SET series_id = move.to_id
			FROM unnest($1::integer[], $2::integer[], $3::integer[]) AS move (spelling_id, from_id, to_id)
			WHERE r.series_id = move.from_id AND r.spelling_id = move.spelling_id
			RETURNING move.from_id, move.to_id, r.run_id
		)
		SELECT from_id, run_id FROM moved UNION SELECT to_id, run_id FROM moved`,
		column(moves, func(a assignment) int32 { return a.Spelling }),
		column(moves, func(a assignment) int32 { return a.Series }),
		column(targets, func(s model.Series) int32 { return w.seriesByName[s].id }))
}
