package store

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/curve"
	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
)

// Curves returns, in the order of their series, the curves that are current at the filter's time.
func (s *Snapshot) Curves(ctx context.Context, filter model.Filter) ([]*curve.Curve, error) {
	rows, err := s.curvesBefore(ctx, s.seriesIDs(filter), positionAfter(filter.AsOf))
	if err != nil {
		return nil, err
	}
	return s.withResults(ctx, rows)
}

// Outlines is [Snapshot.Curves] without the results.
func (s *Snapshot) Outlines(ctx context.Context, filter model.Filter) ([]curve.Outline, error) {
	rows, err := s.curvesBefore(ctx, s.seriesIDs(filter), positionAfter(filter.AsOf))
	if err != nil {
		return nil, err
	}
	if err := s.loadRunsAndRecipes(ctx, rows); err != nil {
		return nil, err
	}
	return column(rows, func(c *ingest.Curve) curve.Outline {
		return curve.Outline{
			Series: s.seriesByID[c.Series].Series, Run: &s.runs[c.Run].Run, Narrowed: c.Narrowed,
			Marks: c.Marks, Images: c.Marks.Images(s.imageOf),
		}
	}), nil
}

// LaterSeries returns those of the matching [Reference.Series] that had no curve yet at the filter's time.
func (s *Snapshot) LaterSeries(ctx context.Context, filter model.Filter) (map[model.Series]bool, error) {
	earlier, err := s.seriesChartedBefore(ctx, s.seriesIDs(filter), positionAfter(filter.AsOf))
	later := map[model.Series]bool{}
	for _, series := range s.Series(filter) {
		later[series] = true
	}
	for _, id := range earlier {
		delete(later, s.seriesByID[id].Series)
	}
	return later, err
}

func (s *Snapshot) seriesChartedBefore(ctx context.Context, seriesIDs []int32, position []byte) ([]int32, error) {
	if s.seen != 0 {
		rows, err := s.pastCurvesBefore(ctx, seriesIDs, position)
		return seriesIDsOf(rows), err
	}
	return collect(ctx, s.tx, "the series with a curve", pgx.RowTo[int32], `
		SELECT id FROM unnest($1::integer[]) AS id,
		LATERAL (SELECT FROM curves WHERE series_id = id AND charted AND position < $2 LIMIT 1) AS first`, seriesIDs, position)
}

// History returns every curve that the matching series have had up to the filter's time: by series, then oldest first.
// Of the points that a large curve inherits, it lists only the [curve.Summary.Contenders].
func (s *Snapshot) History(ctx context.Context, filter model.Filter) ([]curve.Outline, error) {
	return s.HistoryWithin(ctx, filter, nil, model.Pricing{})
}

// HistoryWithin is [Snapshot.History] with only the points that keep to some bounds.
func (s *Snapshot) HistoryWithin(ctx context.Context, filter model.Filter, bounds model.Bounds, pricing model.Pricing) ([]curve.Outline, error) {
	rows, err := s.historyRows(ctx, s.seriesIDs(filter), filter.AsOf)
	if err != nil {
		return nil, err
	}
	violations, err := s.violationsOf(ctx, rows, bounds, pricing)
	if err != nil {
		return nil, err
	}
	if err := s.loadRunsAndRecipes(ctx, rows); err != nil {
		return nil, err
	}
	outlines := ingest.Outlines(rows, violations, s.imageOf)
	for i, c := range rows {
		outlines[i].Series, outlines[i].Run = s.seriesByID[c.Series].Series, &s.runs[c.Run].Run
	}
	return outlines, nil
}

// violationsOf checks the standing results of some rows' own runs. They may be too many to hold, so it reads a few at a time.
func (s *Snapshot) violationsOf(ctx context.Context, rows []*ingest.Curve, bounds model.Bounds, pricing model.Pricing) (ingest.Violations, error) {
	const resultsAtOnce = 5000
	if len(bounds) == 0 {
		return ingest.Violations{}, nil
	}
	var ids []int64
	for _, row := range rows {
		for _, mark := range row.OwnMarks() {
			if !mark.Repeat {
				ids = append(ids, mark.Result)
			}
		}
	}
	violations := ingest.Violations{}
	for some := range slices.Chunk(ids, resultsAtOnce) {
		results, err := s.ResultsByID(ctx, some)
		if err != nil {
			return nil, err
		}
		for id, r := range results {
			if violation := bounds.Check(&r.Metrics, pricing.For(r.Series.Hardware)); violation != nil {
				violations[id] = *violation
			}
		}
	}
	return violations, nil
}

// historyRows returns the charted rows of some series up to a time, with the marks that they store.
func (s *Snapshot) historyRows(ctx context.Context, seriesIDs []int32, asOf time.Time) ([]*ingest.Curve, error) {
	if s.seen != 0 {
		return s.pastHistory(ctx, seriesIDs, positionAfter(asOf))
	}
	// The rows come in order without being asked to, which leaves the sort little to do.
	rows, err := s.queryCurveRows(ctx, `
		SELECT c.* FROM unnest($1::integer[]) AS wanted (series_id),
		LATERAL (
			SELECT `+curveColumnsWithoutTrend+` FROM curves c
			WHERE c.series_id = wanted.series_id AND c.charted AND c.position < $2 ORDER BY c.position OFFSET 0
		) AS c`,
		seriesIDs, positionAfter(asOf))
	s.sortCurves(rows)
	return rows, err
}

// RunCurves returns, in the order of their series, the matching curves of a run as they are or would be when published.
func (s *Snapshot) RunCurves(ctx context.Context, id string, filter model.Filter) ([]*curve.Curve, error) {
	rows, _, err := s.previewCurves(ctx, id, filter)
	if err != nil {
		return nil, err
	}
	rows = slices.DeleteFunc(rows, func(c *ingest.Curve) bool { return c.Own == 0 })
	s.sortCurves(rows)
	return s.withResults(ctx, rows)
}

// ResultsByID returns those of some results that exist. Like the results of curves, they have no extras until [Snapshot.LoadExtras].
func (s *Snapshot) ResultsByID(ctx context.Context, ids []int64) (map[int64]*model.Result, error) {
	results, err := s.queryResults(ctx, `SELECT `+resultColumnsWithoutExtras+` FROM results r WHERE r.id = ANY($1)`, ids)
	byID := make(map[int64]*model.Result, len(results))
	for _, r := range results {
		byID[r.ID] = r.Result
	}
	return byID, err
}

// sortCurves orders curves by the names of their series, then oldest first.
func (r *Reference) sortCurves(rows []*ingest.Curve) {
	slices.SortFunc(rows, func(a, b *ingest.Curve) int {
		if a.Series == b.Series {
			return a.Compare(b)
		}
		return r.seriesByID[a.Series].Compare(r.seriesByID[b.Series].Series)
	})
}

// withResults loads the results that the rows' marks name.
func (s *Snapshot) withResults(ctx context.Context, rows []*ingest.Curve) ([]*curve.Curve, error) {
	var ids []int64
	for _, row := range rows {
		for _, mark := range row.Marks {
			ids = append(ids, mark.Result)
		}
	}
	if err := s.loadRuns(ctx, runIDsOf(rows)); err != nil {
		return nil, err
	}
	byID, err := s.ResultsByID(ctx, ids)
	if err != nil {
		return nil, err
	}

	curves := make([]*curve.Curve, len(rows))
	for i, row := range rows {
		curves[i] = &curve.Curve{
			Series: s.seriesByID[row.Series].Series, Run: &s.runs[row.Run].Run, Narrowed: row.Narrowed,
			Points: row.Marks.Standings(byID),
		}
	}
	return curves, nil
}

func (s *Snapshot) loadRunsAndRecipes(ctx context.Context, rows []*ingest.Curve) error {
	recipeIDs := column(rows, func(c *ingest.Curve) []int32 { return c.Marks.Recipes() })
	if err := recipes.load(ctx, s.tx, s.recipes, slices.Concat(recipeIDs...)); err != nil {
		return err
	}
	return s.loadRuns(ctx, runIDsOf(rows))
}

// imageOf gives the image of a recipe that has been loaded.
func (s *Snapshot) imageOf(recipe int32) string { return s.recipes[recipe].Image }
