package store

import (
	"context"
	"slices"

	"paretoboard/internal/coverage"
	"paretoboard/internal/curve"
	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
)

// Coverage compares each matching series with the plans in force at the filter's time.
// Each grid has the curves of the series' last few runs: one to show it, or [coverage.History] to advise on it.
// A series that lacks planned points always has the latter, which tell whether the advice skipped them.
func (s *Snapshot) Coverage(ctx context.Context, filter model.Filter, runs int) ([]*coverage.Grid, error) {
	sweeps, planned, err := s.Sweeps(ctx, filter.Models, filter.AsOf)
	if err != nil {
		return nil, err
	}
	// Which variant a planned point belongs to depends on those that have results, so that part of the filter comes last.
	anyVariant := filter
	anyVariant.Variants = nil
	records, err := s.coverageRecords(ctx, anyVariant, runs)
	if err != nil {
		return nil, err
	}
	if planned {
		everPlanned, err := s.plannedModels(ctx, filter.AsOf)
		if err != nil {
			return nil, err
		}
		for i := range records {
			records[i].NeverPlanned = !everPlanned[records[i].Series.Model]
		}
	}
	grids, lacking := coverage.NewGrids(records, sweeps, planned, filter), map[model.Series]bool{}
	for _, grid := range grids {
		if runs < coverage.History && grid.Current() != nil && coverage.Count(grid).HasGaps() {
			lacking[grid.Series] = true
		}
	}
	if len(lacking) == 0 {
		return grids, nil
	}
	history, err := s.curvesOfSeries(ctx, lacking, positionAfter(filter.AsOf), coverage.History)
	for i, record := range records {
		if lacking[record.Series] {
			records[i].Curves = history[record.Series]
		}
	}
	return coverage.NewGrids(records, sweeps, planned, filter), err
}

// Backtest tests the advice on the [Snapshot.History] of the matching series.
func (s *Snapshot) Backtest(ctx context.Context, filter model.Filter) (coverage.Backtest, error) {
	var backtest coverage.Backtest
	// A series at a time, so that memory doesn't grow with the database.
	for _, id := range s.seriesIDs(filter) {
		rows, err := s.historyRows(ctx, []int32{id}, filter.AsOf)
		if err != nil {
			return backtest, err
		}
		ingest.KeepContenders(rows)
		history, err := s.withResults(ctx, rows)
		if err != nil {
			return backtest, err
		}
		if len(history) > 0 {
			backtest.Add(history)
		}
	}
	return backtest, nil
}

// curvesOfSeries is recentCurves for series that are given by name.
func (s *Snapshot) curvesOfSeries(ctx context.Context, series map[model.Series]bool, before []byte, limit int) (map[model.Series][]*curve.Curve, error) {
	var ids []int32
	for name := range series {
		ids = append(ids, s.seriesByName[name].id)
	}
	curves, err := s.recentCurves(ctx, ids, before, limit)
	bySeries := map[model.Series][]*curve.Curve{}
	for _, c := range curves {
		bySeries[c.Series] = append(bySeries[c.Series], c)
	}
	return bySeries, err
}

// recentCurves returns the last few curves that each series had before a position: by series, then oldest first.
func (s *Snapshot) recentCurves(ctx context.Context, seriesIDs []int32, before []byte, limit int) ([]*curve.Curve, error) {
	rows, err := s.recentCurveRows(ctx, seriesIDs, before, limit)
	if err != nil {
		return nil, err
	}
	return s.withResults(ctx, rows)
}

func (s *Snapshot) recentCurveRows(ctx context.Context, seriesIDs []int32, before []byte, limit int) ([]*ingest.Curve, error) {
	rows, err := s.queryCurves(ctx, `
		SELECT `+curveColumns+`
		FROM unnest($1::integer[]) AS wanted (series_id),
		LATERAL (
			SELECT `+curveColumns+` FROM curves c
			WHERE c.series_id = wanted.series_id AND c.charted AND c.position < $2
			ORDER BY c.position DESC LIMIT $3
		) AS c`, seriesIDs, before, limit)
	s.sortCurves(rows)
	return rows, err
}

// coverageRecords gathers what has been measured of the matching series.
func (s *Snapshot) coverageRecords(ctx context.Context, filter model.Filter, runs int) ([]coverage.Record, error) {
	ids := s.seriesIDs(filter)
	curves, err := s.recentCurves(ctx, ids, positionAfter(filter.AsOf), runs)
	if err != nil {
		return nil, err
	}
	records := map[int32]*coverage.Record{}
	for _, id := range ids {
		records[id] = &coverage.Record{Series: s.seriesByID[id].Series}
	}
	for _, c := range curves {
		record := records[s.seriesByName[c.Series].id]
		record.Curves = append(record.Curves, c)
	}

	withFailures, err := collect(ctx, s.tx, "curves with failed results", scanCurveKey, `
		SELECT c.series_id, c.run_id
		FROM unnest($1::integer[], $2::bytea[]) AS wanted (series_id, since)
		JOIN curves c ON c.series_id = wanted.series_id AND c.charted IN (false, true) AND c.position >= wanted.since AND c.position < $3
		JOIN runs ON runs.id = c.run_id
		WHERE c.failed > 0 AND runs.status = 'published'
		ORDER BY c.position DESC`,
		ids, column(ids, func(id int32) []byte { return oldestPosition(records[id].Current()) }), positionAfter(filter.AsOf))
	if err != nil {
		return nil, err
	}
	if err := s.addFailures(ctx, records, withFailures); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(column(ids, func(id int32) coverage.Record { return *records[id] }), coverage.Record.Empty), nil
}

// oldestPosition is the place of the oldest run that a curve draws on. With no curve, it is before all runs.
func oldestPosition(c *curve.Curve) []byte {
	if c == nil {
		return []byte{}
	}
	oldest := slices.MinFunc(c.Points, func(a, b curve.Standing) int { return a.Run.Compare(b.Run) })
	return oldest.Run.Position()
}

// addFailures gives records, by the ids of their series, the failed results of some curves.
func (s *Snapshot) addFailures(ctx context.Context, records map[int32]*coverage.Record, keys []ingest.CurveKey) error {
	failures, err := s.failuresOf(ctx, keys)
	for _, key := range keys {
		records[key.Series].Failed = append(records[key.Series].Failed, failures[key]...)
	}
	return err
}
