package store

import (
	"context"

	"paretoboard/internal/model"
)

// refile follows a change to the catalog: it moves each result to the series that its names as uploaded now mean.
func (w *writer) refile(ctx context.Context) error {
	before := w.Catalog
	if err := w.reloadReference(ctx); err != nil {
		return err
	}
	names := map[int32]model.Series{}
	if err := spellings.read(ctx, w.tx, names, ""); err != nil {
		return err
	}
	type move struct {
		spelling int32
		from, to model.Series
	}
	var moves []move
	for id, spelling := range names {
		m := move{id, before.Normalize(spelling), w.Catalog.Normalize(spelling)}
		if m.from != m.to && w.seriesByName[m.from] != nil {
			moves = append(moves, m)
		}
	}
	if len(moves) == 0 {
		return nil
	}
	if err := w.addSeries(ctx, column(moves, func(m move) model.Series { return m.to })); err != nil {
		return err
	}
	return w.moveResults(ctx,
		column(moves, func(m move) int32 { return m.spelling }),
		column(moves, func(m move) int32 { return w.seriesByName[m.from].id }),
		column(moves, func(m move) int32 { return w.seriesByName[m.to].id }))
}

// moveResults moves the results of each spelling from one series to another.
func (w *writer) moveResults(ctx context.Context, spellingIDs, from, to []int32) error {
	if err := w.carryExtraNames(ctx, from, to); err != nil {
		return err
	}
	touched, err := collect(ctx, w.tx, "moved results", scanCurveKey, `
		WITH moved AS (
			UPDATE results r SET series_id = move.to_id
			FROM unnest($1::integer[], $2::integer[], $3::integer[]) AS move (spelling_id, from_id, to_id)
			WHERE r.series_id = move.from_id AND r.spelling_id = move.spelling_id
			RETURNING move.from_id, move.to_id, r.run_id
		)
		SELECT from_id, run_id FROM moved UNION SELECT to_id, run_id FROM moved`, spellingIDs, from, to)
	if err != nil {
		return err
	}
	tallies, err := w.retally(ctx, touched)
	if err != nil {
		return err
	}
	_, err = w.settle(ctx, tallies)
	return err
}
