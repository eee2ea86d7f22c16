package store

import (
	"context"
	"slices"

	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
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
	return s.outline(ctx, rows)
}

// History returns every curve that the matching series have had up to the filter's time: by series, then oldest first.
func (s *Snapshot) History(ctx context.Context, filter model.Filter) ([]curve.Outline, error) {
	rows, err := s.queryCurves(ctx, `
		SELECT `+curveColumns+` FROM curves c WHERE c.series_id = ANY($1) AND c.charted AND c.position < $2`,
		s.seriesIDs(filter), positionAfter(filter.AsOf))
	if err != nil {
		return nil, err
	}
	s.sortCurves(rows)
	return s.outline(ctx, rows)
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
	if err := s.loadRuns(ctx, column(rows, func(c *ingest.Curve) int32 { return c.Run })); err != nil {
		return nil, err
	}
	results, err := s.resultsByID(ctx, ids)
	if err != nil {
		return nil, err
	}
	byID := make(map[int64]*model.Result, len(results))
	for _, r := range results {
		byID[r.ID] = r.Result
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

func (s *Snapshot) outline(ctx context.Context, rows []*ingest.Curve) ([]curve.Outline, error) {
	recipeIDs := column(rows, func(c *ingest.Curve) []int32 { return c.Marks.Recipes() })
	if err := recipes.load(ctx, s.tx, s.recipes, slices.Concat(recipeIDs...)); err != nil {
		return nil, err
	}
	if err := s.loadRuns(ctx, column(rows, func(c *ingest.Curve) int32 { return c.Run })); err != nil {
		return nil, err
	}
	outlines := make([]curve.Outline, len(rows))
	for i, row := range rows {
		images := column(recipeIDs[i], func(id int32) string { return s.recipes[id].Image })
		outlines[i] = curve.Outline{
			Series: s.seriesByID[row.Series].Series, Run: &s.runs[row.Run].Run, Narrowed: row.Narrowed,
			Frontier: frontier.Of(row.Marks.Points()), Points: row.Marks.Count(), Images: curve.DistinctImages(images),
		}
	}
	return outlines, nil
}
