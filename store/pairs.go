package store

import (
	"bytes"
	"context"
	"slices"
	"time"

	"paretoboard/internal/analysis"
	"paretoboard/internal/model"
)

// RunPairs sets a run's curve in each matching series against its base. That is the curve of baseRun if there is one,
// else the curve at the filter's time if it has one, else the default base. It reads nothing else of history.
func (s *Snapshot) RunPairs(ctx context.Context, id, baseRun string, filter model.Filter) ([]analysis.Pair, error) {
	heads, bases, err := s.rehearsedCurves(ctx, id, filter)
	if err != nil {
		return nil, err
	}
	backdated := map[model.Series]bool{}
	for _, c := range heads {
		if base := bases[c.series]; base != nil && bytes.Compare(base.position, c.position) > 0 {
			backdated[s.seriesByID[c.series].Series] = s.runs[c.run].Status == model.Candidate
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
	heads := slices.DeleteFunc(slices.Clone(all), func(c *curveRow) bool { return bases[c.series] != nil && bases[c.series].run == c.run })
	pairs, err = s.pair(ctx, heads, bases)
	return pairs, len(all) - len(heads), err
}

// rehearsedCurves returns a run's curves as they are or would be when published, and their default bases by series.
// A series in which every job failed has a curve with no marks.
func (s *Snapshot) rehearsedCurves(ctx context.Context, id string, filter model.Filter) ([]*curveRow, map[int32]*curveRow, error) {
	run, err := s.runNamed(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	rows, err := s.queryCurves(ctx, `
		SELECT `+curveColumns+` FROM curves c
		WHERE c.run_id = $1 AND c.own + c.failed > 0 AND ($2::integer[] IS NULL OR c.series_id = ANY($2))`, run.id, s.someSeriesIDs(filter))
	if err != nil {
		return nil, nil, err
	}
	bases, err := s.curvesBySeries(ctx, column(rows, func(c *curveRow) int32 { return c.series }), run.basePosition())
	for _, c := range rows {
		c.rehearse(bases[c.series])
	}
	return rows, bases, err
}

func (s *Snapshot) curvesAsBases(ctx context.Context, id string, filter model.Filter) (map[int32]*curveRow, error) {
	rows, _, err := s.rehearsedCurves(ctx, id, filter)
	bases := make(map[int32]*curveRow, len(rows))
	for _, c := range rows {
		if c.own > 0 {
			bases[c.series] = c
		}
	}
	return bases, err
}

// pair loads the results of some curves and of their bases, and the failed results of the curves' own runs.
func (s *Snapshot) pair(ctx context.Context, heads []*curveRow, bases map[int32]*curveRow) ([]analysis.Pair, error) {
	rows := slices.Clone(heads)
	var withFailures []curveKey
	for _, c := range heads {
		if base := bases[c.series]; base != nil {
			rows = append(rows, base)
		}
		if c.failed > 0 {
			withFailures = append(withFailures, c.curveKey)
		}
	}
	curves, err := s.inflate(ctx, rows)
	if err != nil {
		return nil, err
	}
	failures, err := s.failuresOf(ctx, withFailures)
	if err != nil {
		return nil, err
	}

	pairs, baseCurves := make([]analysis.Pair, len(heads)), curves[len(heads):]
	for i, c := range heads {
		pairs[i] = analysis.Pair{Series: curves[i].Series, Head: curves[i], Failed: failures[c.curveKey]}
		if bases[c.series] != nil {
			pairs[i].Base, baseCurves = baseCurves[0], baseCurves[1:]
		}
	}
	return pairs, nil
}
