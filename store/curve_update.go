package store

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"maps"
	"slices"

	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
	"paretoboard/internal/trend"
)

// newCurve derives a curve from all its results, which are in the order of their ids.
func (r *Reference) newCurve(key ingest.CurveKey, rows []*resultRow) *ingest.Curve {
	return ingest.NewCurve(key, r.seriesByID[key.Series].Workload, resultsIn(rows), func(result *model.Result) (layout, recipe int32) {
		row := rowOf(rows, result.ID)
		return row.layout, row.recipe
	})
}

// recomputeCurves derives some curves from their stored results again, and updates them. A key may be repeated.
func (w *writer) recomputeCurves(ctx context.Context, keys []ingest.CurveKey, changedRuns ...int32) error {
	const curvesAtOnce = 500
	keys = slices.Clone(keys)
	slices.SortFunc(keys, func(a, b ingest.CurveKey) int {
		return cmp.Or(cmp.Compare(a.Series, b.Series), cmp.Compare(a.Run, b.Run))
	})
	var curves []*ingest.Curve
	for some := range slices.Chunk(slices.Compact(keys), curvesAtOnce) {
		byCurve, err := w.resultsOf(ctx, some)
		if err != nil {
			return err
		}
		for _, key := range some {
			curves = append(curves, w.newCurve(key, byCurve[key]))
		}
	}
	_, err := w.updateCurves(ctx, curves, changedRuns...)
	return err
}

// updateCurves is the one place that writes the table curves. It stores the curves whose results changed, moves those
// of the runs whose date, status or mode changed, and returns both. The curves that follow them are brought up to date.
//
// In each series it reads only the curves that the change can reach: from the one before it until they come out the same.
func (w *writer) updateCurves(ctx context.Context, changed []*ingest.Curve, changedRuns ...int32) ([]*ingest.Curve, error) {
	changed, err := w.withCurvesOf(ctx, changed, changedRuns)
	if err != nil || len(changed) == 0 {
		return nil, err
	}
	outdated, err := w.deleteCurves(ctx, changed)
	if err != nil {
		return nil, err
	}
	if err := w.loadRuns(ctx, runIDsOf(changed)); err != nil {
		return nil, err
	}
	changed = slices.DeleteFunc(changed, func(c *ingest.Curve) bool { return c.Gone })
	for _, c := range changed {
		c.SetRun(&w.runs[c.Run].Run)
	}

	eventful := slices.DeleteFunc(slices.Clone(outdated), func(c *ingest.Curve) bool { return !c.Eventful() })
	unsaved, spans := changed, ingest.Spans(slices.Concat(outdated, changed))
	for ahead := trend.Memory + 1; len(unsaved)+len(spans) > 0; unsaved, ahead = nil, 2*ahead {
		var touched []*ingest.Curve
		if touched, spans, err = w.chainCurves(ctx, unsaved, spans, ahead); err != nil {
			return nil, err
		}
		eventful = append(eventful, slices.DeleteFunc(touched, func(c *ingest.Curve) bool { return !c.Eventful() })...)
	}
	return changed, w.updateChanges(ctx, seriesIDsOf(eventful))
}

// chainCurves stores new curves, and updates so many more ahead of some spans. It returns every row that it deleted or
// wrote, and the spans from which to go on.
func (w *writer) chainCurves(
	ctx context.Context, unsaved []*ingest.Curve, spans map[int32]ingest.Span, ahead int,
) ([]*ingest.Curve, map[int32]ingest.Span, error) {
	neighbours, err := w.neighbours(ctx, spans, ahead)
	if err != nil {
		return nil, nil, err
	}
	affected, latest, rest := ingest.Chain(unsaved, neighbours, spans)
	outdated, err := w.deleteCurves(ctx, affected)
	if err != nil {
		return nil, nil, err
	}
	rows := slices.SortedFunc(slices.Values(slices.Concat(unsaved, affected)), (*ingest.Curve).Compare)
	if err := w.insertCurves(ctx, rows); err != nil {
		return nil, nil, err
	}
	return append(rows, outdated...), rest, w.saveLatest(ctx, latest)
}

// withCurvesOf adds the other stored curves of some runs to the changed ones.
func (w *writer) withCurvesOf(ctx context.Context, changed []*ingest.Curve, runIDs []int32) ([]*ingest.Curve, error) {
	if len(runIDs) == 0 {
		return changed, nil
	}
	stored, err := w.curvesOfRuns(ctx, runIDs...)
	byKey := map[ingest.CurveKey]*ingest.Curve{}
	for _, c := range slices.Concat(stored, changed) {
		byKey[c.CurveKey] = c
	}
	return slices.Collect(maps.Values(byKey)), err
}

//go:embed sql/neighbours.sql
var neighboursSQL string

func (w *writer) neighbours(ctx context.Context, spans map[int32]ingest.Span, ahead int) ([]*ingest.Curve, error) {
	ids := slices.Collect(maps.Keys(spans))
	rows, err := w.queryCurveRows(ctx, `SELECT `+curveColumns+` FROM (`+neighboursSQL+`) AS c`, ids,
		column(ids, func(id int32) []byte { return spans[id].First }),
		column(ids, func(id int32) []byte { return spans[id].Last }), ahead)
	if err != nil {
		return nil, err
	}
	// The others get their inherited marks from the chain.
	bases := slices.DeleteFunc(slices.Clone(rows), func(c *ingest.Curve) bool { return bytes.Compare(c.Position, spans[c.Series].First) >= 0 })
	return rows, w.addInherited(ctx, bases)
}

// saveLatest stores the position of the latest curve of some series.
func (w *writer) saveLatest(ctx context.Context, latest map[int32][]byte) error {
	ids := slices.Collect(maps.Keys(latest))
	for _, id := range ids {
		w.keepsReference = w.keepsReference && w.seriesByID[id].charted == (latest[id] != nil)
	}
	return w.exec(ctx, "store the latest curves", `
		UPDATE series SET latest = found.latest FROM unnest($1::integer[], $2::bytea[]) AS found (id, latest)
		WHERE series.id = ANY($1) AND series.id = found.id AND series.latest IS DISTINCT FROM found.latest`,
		ids, column(ids, func(id int32) []byte { return latest[id] }))
}
