package store

import (
	"bytes"
	"context"
	"slices"
	"time"

	"paretoboard/internal/analysis"
	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
)

// RunPairs sets a run's curve in each matching series against its base. That is the curve of baseRun if there is one,
// else the curve at the filter's time if it has one, else the default base. It reads nothing else of history.
func (s *Snapshot) RunPairs(ctx context.Context, id, baseRun string, filter model.Filter) ([]analysis.Pair, error) {
	heads, bases, err := s.previewCurves(ctx, id, filter)
	if err != nil {
		return nil, err
	}
	backdated := map[model.Series]bool{}
	for _, c := range heads {
		if base := bases[c.Series]; base != nil && bytes.Compare(base.Position, c.Position) > 0 {
			backdated[s.seriesByID[c.Series].Series] = s.runs[c.Run].Status == model.Candidate
		}
	}

	if baseRun != "" {
		bases, err = s.curvesAsBases(ctx, baseRun, filter)
	} else if !filter.AsOf.IsZero() {
		bases, err = s.curvesBySeries(ctx, s.seriesIDs(filter), positionAfter(filter.AsOf))
	}
	if err != nil {
		return nil, err
	}
	pairs, err := s.pair(ctx, heads, bases)
	for i := range pairs {
		pairs[i].Backdated = backdated[pairs[i].Series]
	}
	return pairs, err
}

// DatePairs sets each curve at the filter's time against the one at an earlier time. It leaves out and counts the
// series that have the same curve at both.
func (s *Snapshot) DatePairs(ctx context.Context, from time.Time, filter model.Filter) (pairs []analysis.Pair, untouched int, err error) {
	seriesIDs := s.seriesIDs(filter)
	all, err := s.curvesBefore(ctx, seriesIDs, positionAfter(filter.AsOf))
	if err != nil {
		return nil, 0, err
	}
	bases, err := s.curvesBySeries(ctx, seriesIDs, positionAfter(from))
	if err != nil {
		return nil, 0, err
	}
	heads := slices.DeleteFunc(slices.Clone(all), func(c *ingest.Curve) bool { return bases[c.Series] != nil && bases[c.Series].Run == c.Run })
	pairs, err = s.pair(ctx, heads, bases)
	return pairs, len(all) - len(heads), err
}

// previewCurves returns a run's curves as they are or would be when published, and their default bases by series.
// A series in which every job failed has a curve with no marks.
func (s *Snapshot) previewCurves(ctx context.Context, id string, filter model.Filter) ([]*ingest.Curve, map[int32]*ingest.Curve, error) {
	run, err := s.runNamed(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	rows, err := s.queryCurves(ctx, `
		SELECT `+curveColumns+` FROM curves c
		WHERE c.run_id = $1 AND c.own + c.failed > 0 AND ($2::integer[] IS NULL OR c.series_id = ANY($2))`, run.Key, s.someSeriesIDs(filter))
	if err != nil {
		return nil, nil, err
	}
	bases, err := s.curvesBySeries(ctx, column(rows, func(c *ingest.Curve) int32 { return c.Series }), basePosition(run))
	for _, c := range rows {
		c.PreviewAsPublished(bases[c.Series])
	}
	return rows, bases, err
}

func (s *Snapshot) curvesAsBases(ctx context.Context, id string, filter model.Filter) (map[int32]*ingest.Curve, error) {
	rows, _, err := s.previewCurves(ctx, id, filter)
	bases := make(map[int32]*ingest.Curve, len(rows))
	for _, c := range rows {
		if c.Own > 0 {
			bases[c.Series] = c
		}
	}
	return bases, err
}

// pair loads the results of some curves and of their bases, and the failed results of the curves' own runs.
func (s *Snapshot) pair(ctx context.Context, heads []*ingest.Curve, bases map[int32]*ingest.Curve) ([]analysis.Pair, error) {
	rows := slices.Clone(heads)
	var withFailures []ingest.CurveKey
	for _, c := range heads {
		if base := bases[c.Series]; base != nil {
			rows = append(rows, base)
		}
		if c.Failed > 0 {
			withFailures = append(withFailures, c.CurveKey)
		}
	}
	curves, err := s.withResults(ctx, rows)
	if err != nil {
		return nil, err
	}
	failures, err := s.failuresOf(ctx, withFailures)
	if err != nil {
		return nil, err
	}

	pairs, baseCurves := make([]analysis.Pair, len(heads)), curves[len(heads):]
	for i, c := range heads {
		pairs[i] = analysis.Pair{Series: curves[i].Series, Head: curves[i], Failed: failures[c.CurveKey]}
		if bases[c.Series] != nil {
			pairs[i].Base, baseCurves = baseCurves[0], baseCurves[1:]
		}
	}
	return pairs, nil
}
