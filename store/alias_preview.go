package store

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/catalog"
	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
)

// PreviewAlias says what [Store.AddAlias] would do. It adds the alias and rolls that back, so the two can't disagree.
func (s *Store) PreviewAlias(ctx context.Context, by model.Actor, kind model.Dimension, alias, key string) (preview model.AliasPreview, err error) {
	err = s.write(ctx, by, func(w *writer) error {
		w.discard = true
		planned, err := ingest.PlanAlias(w.Catalog, kind, alias, key)
		if err != nil {
			return err
		}
		preview = model.AliasPreview{Kind: kind, Alias: planned.Aliases[0], Key: planned.Key, NewKey: !w.Knows(kind, planned.Key)}
		old := w.Reference
		before, err := w.curvesBySeries(ctx, w.seriesIDs(model.Filter{}), afterAllRuns())
		if err != nil {
			return err
		}
		if err := w.saveEntries(ctx, planned); err != nil {
			return err
		}
		if preview.Moves, err = w.describeMoves(ctx, old.Catalog, before); err != nil {
			return err
		}
		for _, move := range preview.Moves {
			preview.Results += move.Results
		}
		renamed := slices.DeleteFunc(slices.Collect(maps.Keys(w.evaluated)), func(id int32) bool { return w.evaluated[id] == old.evaluated[id] })
		if err := w.tx.QueryRow(ctx, `SELECT count(*) FROM evals WHERE spelling_id = ANY($1)`, renamed).Scan(&preview.Evals); err != nil {
			return fmt.Errorf("count the moved evals: %w", err)
		}
		return nil
	})
	return preview, err
}

// describeMoves lists the results that have moved since the catalog was old and the current curves were before.
func (w *writer) describeMoves(ctx context.Context, old *catalog.Catalog, before map[int32]*ingest.Curve) ([]model.AliasMove, error) {
	names := map[int32]model.Series{}
	if err := spellings.read(ctx, w.tx, names, ""); err != nil {
		return nil, err
	}
	var spellingIDs, fromIDs, intoIDs []int32
	for id, name := range names {
		if from, into := w.seriesByName[old.Normalize(name)], w.seriesByName[w.Catalog.Normalize(name)]; from != nil && into != nil && from != into {
			spellingIDs, fromIDs, intoIDs = append(spellingIDs, id), append(fromIDs, from.id), append(intoIDs, into.id)
		}
	}
	type count struct {
		From, Into int32
		Results    int
	}
	counts, err := collect(ctx, w.tx, "the moved results", pgx.RowToStructByPos[count], `
		SELECT from_id, into_id, count(*) FROM unnest($1::integer[], $2::integer[], $3::integer[]) AS move (spelling_id, from_id, into_id)
		JOIN results r ON r.series_id = into_id AND r.spelling_id = move.spelling_id GROUP BY from_id, into_id`, spellingIDs, fromIDs, intoIDs)
	if err != nil {
		return nil, err
	}
	after, err := w.curvesBySeries(ctx, slices.Concat(fromIDs, intoIDs), afterAllRuns())
	if err != nil {
		return nil, err
	}
	moved := func(id int32) ingest.MovedSeries {
		return ingest.MovedSeries{Series: w.seriesByID[id].Series, Before: before[id], After: after[id]}
	}
	moves := column(counts, func(c count) model.AliasMove {
		var run *string
		if curve := after[c.Into]; curve != nil {
			run = &w.runs[curve.Run].ID
		}
		return ingest.DescribeMove(moved(c.From), moved(c.Into), c.Results, run)
	})
	rank := map[bool]int{true: 0, false: 1}
	slices.SortFunc(moves, func(a, b model.AliasMove) int {
		return cmp.Or(rank[a.Narrowed]-rank[b.Narrowed], a.From.Compare(b.From), a.Into.Compare(b.Into))
	})
	return moves, nil
}
