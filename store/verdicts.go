package store

import (
	"cmp"
	"context"
	"slices"
	"time"

	"paretoboard/internal/analysis"
	"paretoboard/internal/frontier"
	"paretoboard/internal/ingest"
	"paretoboard/internal/judge"
	"paretoboard/internal/model"
)

// fallsOf finds, by run, the falls in accuracy against the default base. Those of published runs are stored as changes.
func (s *Snapshot) fallsOf(ctx context.Context, runs []*ingest.Run, filter model.Filter) (map[int32]analysis.Falls, error) {
	if len(s.evaluated) == 0 {
		return map[int32]analysis.Falls{}, nil
	}
	filter.Workloads, filter.AsOf = nil, time.Time{}
	stored, err := s.queryChanges(ctx, `kind = 'accuracy' AND run_id = ANY($1) ORDER BY task COLLATE "C"`, column(runs, runKey))
	if err != nil {
		return nil, err
	}
	falls := map[int32]analysis.Falls{}
	for _, c := range stored {
		if series := s.evaluated[c.Spelling]; filter.Matches(&series) {
			if falls[c.Run] == nil {
				falls[c.Run] = analysis.Falls{}
			}
			falls[c.Run][series] = append(falls[c.Run][series], analysis.TaskFall{Task: c.Task, From: c.BaseScore, To: c.BaseScore + c.Size})
		}
	}

	unpublished := slices.DeleteFunc(slices.Clone(runs), func(r *ingest.Run) bool { return r.Status == model.Published })
	boards, err := s.accuracyOfRuns(ctx, unpublished, filter)
	for _, run := range unpublished {
		falls[run.Key] = analysis.FallsOf(boards[run.Key])
	}
	return falls, err
}

// withAccuracy completes the verdict on a curve.
func (r *Reference) withAccuracy(verdict frontier.Verdict, seriesID int32, falls analysis.Falls) frontier.Verdict {
	return judge.WithAccuracy(verdict, len(falls) > 0 && falls[r.seriesByID[seriesID].Evaluated()] != nil)
}

// Verdicts returns, by run and worst first, the verdicts of some published runs in the matching series. It leaves out
// the series that are new, or unchanged and not narrowed.
func (s *Snapshot) Verdicts(ctx context.Context, listed []analysis.RunSummary, filter model.Filter) (map[string][]*analysis.SeriesVerdict, error) {
	runs, err := s.queryRuns(ctx, `WHERE name = ANY($1)`, column(listed, func(r analysis.RunSummary) string { return r.ID }))
	if err != nil {
		return nil, err
	}
	falls, err := s.fallsOf(ctx, runs, filter)
	if err != nil {
		return nil, err
	}
	withFalls := slices.DeleteFunc(column(runs, runKey), func(run int32) bool { return len(falls[run]) == 0 })
	heads, err := s.queryCurves(ctx, `
		SELECT `+curveColumns+` FROM curves c
		WHERE c.run_id = ANY($1) AND c.charted AND ($2::integer[] IS NULL OR c.series_id = ANY($2))
		  AND (c.verdict NOT IN ('new', 'unchanged') OR c.narrowed OR c.run_id = ANY($3))`, column(runs, runKey), s.seriesIDsOrNull(filter), withFalls)
	if err != nil {
		return nil, err
	}
	bases, err := s.curvesByKey(ctx, column(heads, func(c *ingest.Curve) ingest.CurveKey { return ingest.CurveKey{Series: c.Series, Run: c.BaseRun} }))
	if err != nil {
		return nil, err
	}
	if err := s.loadLayoutsOf(ctx, heads); err != nil {
		return nil, err
	}

	byRun := map[string][]*analysis.SeriesVerdict{}
	for _, c := range heads {
		base, series := cmp.Or(bases[ingest.CurveKey{Series: c.Series, Run: c.BaseRun}], &ingest.Curve{}), s.seriesByID[c.Series].Series
		options := judge.Options{Noise: base.Trend.Noise()}
		v := analysis.NewSeriesVerdict(series, new(judge.Judge(base.ToJudge(), c.ToJudge(), options)), options, s.layouts)
		if v.SetFalls(falls[c.Run][series.Evaluated()]); v.Narrowed || v.Verdict != frontier.New && v.Verdict != frontier.Unchanged {
			byRun[s.runs[c.Run].ID] = append(byRun[s.runs[c.Run].ID], &v)
		}
	}
	for _, verdicts := range byRun {
		slices.SortFunc(verdicts, (*analysis.SeriesVerdict).Compare)
	}
	return byRun, nil
}

// curvesByKey returns those of some curves that exist.
func (s *Snapshot) curvesByKey(ctx context.Context, keys []ingest.CurveKey) (map[ingest.CurveKey]*ingest.Curve, error) {
	seriesIDs, runIDs := keyColumns(keys)
	rows, err := s.queryCurves(ctx, `
		SELECT `+curveColumns+` FROM unnest($1::integer[], $2::integer[]) AS key (series_id, run_id) JOIN curves c USING (series_id, run_id)`,
		seriesIDs, runIDs)
	byKey := make(map[ingest.CurveKey]*ingest.Curve, len(rows))
	for _, c := range rows {
		byKey[c.CurveKey] = c
	}
	return byKey, err
}

func (s *Snapshot) loadLayoutsOf(ctx context.Context, curves []*ingest.Curve) error {
	var ids []int32
	for _, c := range curves {
		for _, mark := range c.Marks {
			ids = append(ids, mark.Layout)
		}
	}
	return layouts.load(ctx, s.tx, s.layouts, ids)
}
