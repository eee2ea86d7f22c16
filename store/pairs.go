package store

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"paretoboard/internal/analysis"
	"paretoboard/internal/curve"
	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
)

// RunPairs pairs a run's curve in each matching series with its base. That is the curve of baseRun if there is one,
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

// DatePairs pairs each curve at the filter's time with the one at an earlier time. It leaves out and counts the
// series that have the same curve at both, unless a run in between failed in every job.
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
	failed, err := s.failedCurves(ctx, seriesIDs, positionAfter(from), positionAfter(filter.AsOf))
	if err != nil {
		return nil, 0, err
	}

	var heads []*ingest.Curve
	for _, c := range all {
		if base := bases[c.Series]; base != nil && base.Run == c.Run {
			if failed[c.Series] == nil {
				untouched++
			}
			continue
		}
		// Whichever run measured a point between the dates, it is the head's own. A layout's points must lie together.
		slices.SortStableFunc(c.Marks, func(a, b curve.Mark) int { return cmp.Compare(a.Layout, b.Layout) })
		c.Own, heads = len(c.Marks), append(heads, c)
		delete(failed, c.Series)
	}
	pairs, err = s.pair(ctx, slices.AppendSeq(heads, maps.Values(failed)), bases)
	return pairs, untouched, err
}

// failedCurves finds in each series the last published run between two positions in which every job failed.
func (s *Snapshot) failedCurves(ctx context.Context, seriesIDs []int32, after, before []byte) (map[int32]*ingest.Curve, error) {
	rows, err := s.queryCurves(ctx, `
		SELECT `+curveColumns+` FROM curves c JOIN runs ON runs.id = c.run_id
		WHERE c.series_id = ANY($1) AND NOT c.charted AND c.position > $2 AND c.position < $3 AND c.failed > 0 AND runs.status = 'published'
		ORDER BY c.position`, seriesIDs, after, before)
	last := map[int32]*ingest.Curve{}
	for _, c := range rows {
		last[c.Series] = c
	}
	return last, err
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
		WHERE c.run_id = $1 AND c.own + c.failed > 0 AND ($2::integer[] IS NULL OR c.series_id = ANY($2))`, run.Key, s.seriesIDsOrNull(filter))
	if err != nil {
		return nil, nil, err
	}
	bases, err := s.curvesBySeries(ctx, seriesIDsOf(rows), basePosition(run))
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
	for _, c := range heads {
		if base := bases[c.Series]; base != nil {
			rows = append(rows, base)
		}
	}
	curves, err := s.withResults(ctx, rows)
	if err != nil {
		return nil, err
	}
	failures, err := s.failuresOf(ctx, keysWithFailures(heads))
	if err != nil {
		return nil, err
	}

	pairs, baseCurves := make([]analysis.Pair, len(heads)), curves[len(heads):]
	for i, c := range heads {
		pairs[i] = analysis.Pair{Series: curves[i].Series, Head: curves[i], HeadMarks: c.ToJudge(), Layouts: s.layouts, Failed: failures[c.CurveKey]}
		if base := bases[c.Series]; base != nil {
			pairs[i].Base, baseCurves = baseCurves[0], baseCurves[1:]
			pairs[i].BaseMarks, pairs[i].Noise = base.ToJudge(), base.Trend.Noise()
		}
	}
	return pairs, nil
}
