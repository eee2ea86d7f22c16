package store

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/coverage"
	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
	"paretoboard/internal/plan"
)

// MissingPoints lists the planned points that a run's curves lack, in the series that it has results in.
//
// A curve that stands, or may come to stand, is compared with today's plans: a pull request's run is older than the plan
// that is merged with it. One that has been replaced is compared with the plans of its day.
func (s *Snapshot) MissingPoints(ctx context.Context, runID string) (missing []model.MissingPoints, err error) {
	err = s.compareWithPlans(ctx, runID, func(records []coverage.Record, sweeps []plan.Sweep) {
		missing = append(missing, coverage.MissingPoints(records, sweeps)...)
	})
	slices.SortStableFunc(missing, func(a, b model.MissingPoints) int { return a.Compare(b.Series) })
	return missing, err
}

// completeSeries finds the series in which a run has every planned point, by the same plans as [Snapshot.MissingPoints].
func (s *Snapshot) completeSeries(ctx context.Context, runID string) (map[model.Series]bool, error) {
	complete := map[model.Series]bool{}
	return complete, s.compareWithPlans(ctx, runID, func(records []coverage.Record, sweeps []plan.Sweep) {
		for _, series := range coverage.CompleteSeries(records, sweeps) {
			complete[series] = true
		}
	})
}

// compareWithPlans calls check with the curves of a run and the plans that apply to them, once for each date of plans.
func (s *Snapshot) compareWithPlans(ctx context.Context, runID string, check func([]coverage.Record, []plan.Sweep)) error {
	run, err := s.runNamed(ctx, runID)
	if err != nil {
		return err
	}
	if planned, err := collect(ctx, s.tx, "plans", pgx.RowTo[bool], `SELECT true FROM plan_versions LIMIT 1`); err != nil || len(planned) == 0 {
		return err
	}
	standing, replaced, err := s.recordsOfRun(ctx, run)
	if err != nil {
		return err
	}
	for asOf, records := range map[time.Time][]coverage.Record{{}: standing, model.DayOf(run.Date).End(): replaced} {
		if len(records) == 0 {
			continue
		}
		sweeps, _, err := s.Sweeps(ctx, column(records, func(r coverage.Record) string { return r.Series.Model }), asOf)
		if err != nil {
			return err
		}
		if err := s.addHistory(ctx, run, records, sweeps); err != nil {
			return err
		}
		check(records, sweeps)
	}
	return nil
}

// addHistory gives the records that lack planned points the curves before their run, whose advice may have been to skip those.
func (s *Snapshot) addHistory(ctx context.Context, run *ingest.Run, records []coverage.Record, sweeps []plan.Sweep) error {
	lacking := map[model.Series]bool{}
	// A skipped point counts too: without its history, one that was on the frontier looks as if it was never worth running.
	for _, grid := range coverage.NewGrids(records, sweeps, true, model.Filter{}) {
		if !grid.Empty() && coverage.Count(grid).HasGaps() {
			lacking[grid.Series] = true
		}
	}
	if len(lacking) == 0 {
		return nil
	}
	history, err := s.curvesOfSeries(ctx, lacking, basePosition(run), coverage.RecentRuns)
	for i, record := range records {
		records[i].Curves = slices.Concat(history[record.Series], record.Curves)
	}
	return err
}

// Lacks is [Snapshot.MissingPoints].
//
// Deprecated: Use [Snapshot.MissingPoints].
func (s *Snapshot) Lacks(ctx context.Context, runID string) ([]model.MissingPoints, error) {
	return s.MissingPoints(ctx, runID)
}

// recordsOfRun gathers the curve that a run makes of each of its series, or would make once published, with its failures.
func (s *Snapshot) recordsOfRun(ctx context.Context, run *ingest.Run) (standing, replaced []coverage.Record, err error) {
	rows, err := s.curvesOfRuns(ctx, run.Key)
	if err != nil {
		return nil, nil, err
	}
	// A series whose results were all withdrawn is no longer one of the run's.
	rows = slices.DeleteFunc(rows, func(c *ingest.Curve) bool { return c.Own == 0 && c.Failed == 0 })
	latest, err := s.curvesBySeries(ctx, seriesIDsOf(rows), afterAllRuns())
	if err != nil {
		return nil, nil, err
	}
	for _, row := range rows {
		if base := latest[row.Series]; base != nil && !row.Charted {
			row.Marks = base.Marks.Then(row.OwnMarks(), run.Mode)
		}
	}
	curves, err := s.withResults(ctx, rows)
	if err != nil {
		return nil, nil, err
	}
	records := map[int32]*coverage.Record{}
	for i, row := range rows {
		records[row.Series] = &coverage.Record{Series: curves[i].Series, Curves: curves[i : i+1]}
	}
	if err := s.addFailures(ctx, records, keysWithFailures(rows)); err != nil {
		return nil, nil, err
	}
	for _, row := range rows {
		if last := latest[row.Series]; run.Status == model.Candidate || last == nil || last.Compare(row) <= 0 {
			standing = append(standing, *records[row.Series])
		} else {
			replaced = append(replaced, *records[row.Series])
		}
	}
	return standing, replaced, nil
}
