package store

import (
	"context"
	"fmt"
	"slices"

	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
	"paretoboard/internal/parallel"
)

// saveResults stores an upload's batches, and returns their curves. stored holds the rows that those had before.
func (w *writer) saveResults(
	ctx context.Context, batches []*ingest.Batch, runKeys map[string]int32, stored map[ingest.CurveKey][]*resultRow,
) ([]*ingest.Curve, error) {
	if err := w.addSeries(ctx, column(batches, func(b *ingest.Batch) model.Series { return b.Series })); err != nil {
		return nil, err
	}
	keys := column(batches, func(b *ingest.Batch) ingest.CurveKey {
		return ingest.CurveKey{Series: w.seriesByName[b.Series].id, Run: runKeys[b.Run]}
	})
	var fresh, amended []*resultRow
	for i, b := range batches {
		for _, r := range b.Amended {
			row := rowOf(stored[keys[i]], r.ID)
			row.Result, amended = r, append(amended, row)
		}
		rows := column(b.New, func(r *model.Result) *resultRow { return &resultRow{Result: r, key: keys[i]} })
		stored[keys[i]] = slices.Concat(stored[keys[i]], rows)
		fresh = append(fresh, rows...)
	}
	if err := w.addExtraNames(ctx, slices.Concat(fresh, amended)); err != nil {
		return nil, err
	}
	if err := w.amendResults(ctx, resultsIn(amended)); err != nil {
		return nil, err
	}
	if len(fresh) > 0 {
		if err := w.assignIDs(ctx, fresh); err != nil {
			return nil, err
		}
		if err := w.insertResults(ctx, fresh); err != nil {
			return nil, err
		}
	}
	return parallel.Map(keys, func(key ingest.CurveKey) *ingest.Curve { return w.newCurve(key, stored[key]) }), nil
}

// assignIDs gives new results their own ids, and those of their spellings, layouts and recipes.
func (w *writer) assignIDs(ctx context.Context, fresh []*resultRow) error {
	spellingIDs, err := intern(ctx, w, spellings, fresh, func(r *resultRow) model.Series { return r.Series })
	if err != nil {
		return err
	}
	layoutIDs, err := intern(ctx, w, layouts, fresh, func(r *resultRow) model.Layout { return r.Layout })
	if err != nil {
		return err
	}
	recipeIDs, err := intern(ctx, w, recipes, fresh, func(r *resultRow) model.Recipe { return r.Recipe })
	if err != nil {
		return err
	}
	// Writes are serialised and results are never deleted, so this needs no sequence.
	var id int64
	if err := w.tx.QueryRow(ctx, `SELECT coalesce(max(id), 0) FROM results`).Scan(&id); err != nil {
		return fmt.Errorf("number the results: %w", err)
	}
	for i, r := range fresh {
		id++
		r.ID, r.spelling, r.layout, r.recipe = id, spellingIDs[i], layoutIDs[i], recipeIDs[i]
	}
	return nil
}

// amendResults stores what an upload can change of a stored result, which is nothing that was measured.
func (w *writer) amendResults(ctx context.Context, results []*model.Result) error {
	if len(results) == 0 {
		return nil
	}
	return w.exec(ctx, "amend results", `
		UPDATE results r SET attempt = amended.attempt, upload_id = amended.upload_id, withdrawn = false,
			first_attempt = CASE WHEN NOT r.withdrawn THEN coalesce(r.first_attempt, r.attempt) END
		FROM unnest($1::bigint[], $2::integer[], $3::integer[]) AS amended (id, attempt, upload_id) WHERE r.id = amended.id`,
		column(results, func(r *model.Result) int64 { return r.ID }),
		column(results, func(r *model.Result) int { return r.Attempt }),
		column(results, func(r *model.Result) int64 { return r.Upload }))
}
