package store

import (
	"context"
	"errors"
	"slices"

	"paretoboard/internal/coverage"
	"paretoboard/internal/curve"
	"paretoboard/internal/judge"
	"paretoboard/internal/model"
	"paretoboard/internal/plan"
	"paretoboard/internal/tuning"
)

// RecentCurves visits the last few curves of each matching series, oldest first, with its noise. It holds only a few series at once.
func (s *Snapshot) RecentCurves(ctx context.Context, filter model.Filter, runs int, visit func([]*curve.Curve, judge.Noise)) error {
	for ids := range slices.Chunk(s.seriesIDs(filter), seriesAtOnce) {
		rows, err := s.recentCurveRows(ctx, ids, positionAfter(filter.AsOf), runs)
		if err != nil {
			return err
		}
		curves, err := s.withResults(ctx, rows)
		if err != nil {
			return err
		}
		first := 0
		for i, row := range rows {
			if i+1 == len(rows) || rows[i+1].Series != row.Series {
				visit(curves[first:i+1], row.Trend.Noise())
				first = i + 1
			}
		}
	}
	return nil
}

// RunHours adds up the GPU time of a run's results, with repeats and failures but without what was withdrawn.
func (s *Snapshot) RunHours(ctx context.Context, id string) (total tuning.Hours, err error) {
	run, err := s.runNamed(ctx, id)
	if err != nil {
		return total, err
	}
	rows, err := s.curvesOfRuns(ctx, run.Key)
	if err != nil {
		return total, err
	}
	s.sortCurves(rows)
	for keys := range slices.Chunk(keysOf(rows), seriesAtOnce) {
		results, err := s.resultsOf(ctx, keys)
		if err != nil {
			return total, err
		}
		for _, key := range keys {
			for _, r := range curve.Measurements(resultsIn(results[key])) {
				total = total.Plus(tuning.HoursOf(r))
			}
		}
	}
	return total, nil
}

// Rounds says for each series of some sweeps which jobs a run should measure next. The run needn't exist yet.
func (s *Snapshot) Rounds(ctx context.Context, sweeps []plan.Sweep, runID string) ([]*coverage.Round, error) {
	if len(sweeps) == 0 {
		return nil, nil
	}
	filter := model.Filter{}
	for _, sweep := range sweeps {
		filter.Models, filter.Hardware = append(filter.Models, sweep.Series.Model), append(filter.Hardware, sweep.Series.Hardware)
	}
	filter.Models, filter.Hardware = slices.Compact(slices.Sorted(slices.Values(filter.Models))), slices.Compact(slices.Sorted(slices.Values(filter.Hardware)))
	history, err := s.coverageRecords(ctx, filter, coverage.History)
	if err != nil {
		return nil, err
	}
	own, err := s.ownRecords(ctx, runID)
	return coverage.Rounds(sweeps, history, own, runID), err
}

// ownRecords gathers what a run has measured itself, and gives nothing for a run that doesn't exist.
func (s *Snapshot) ownRecords(ctx context.Context, runID string) ([]coverage.Record, error) {
	run, err := s.runNamed(ctx, runID)
	if refusal, ok := errors.AsType[*model.Error](err); ok && refusal.Kind == model.NotFound {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	rows, err := s.curvesOfRuns(ctx, run.Key)
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		row.Marks = row.OwnMarks()
	}
	curves, err := s.withResults(ctx, rows)
	if err != nil {
		return nil, err
	}
	failures, err := s.failuresOf(ctx, keysWithFailures(rows))
	records := make([]coverage.Record, len(rows))
	for i, row := range rows {
		records[i] = coverage.Record{Series: curves[i].Series, Curves: curves[i : i+1], Failed: failures[row.CurveKey]}
	}
	return records, err
}
