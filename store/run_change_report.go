package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
)

// resettle stores an edited run, and says what the charts then show of its series.
func (w *writer) resettle(ctx context.Context, run *runRow) (*model.RunChange, error) {
	own, err := w.curvesOfRuns(ctx, run.id)
	if err != nil {
		return nil, err
	}
	seriesIDs := column(own, func(c *ingest.Curve) int32 { return c.Series })
	before, err := w.curvesBySeries(ctx, seriesIDs, positionAfter(time.Time{}))
	if err != nil {
		return nil, err
	}
	if err := w.saveRuns(ctx, []*runRow{run}); err != nil {
		return nil, err
	}
	if own, err = w.updateCurves(ctx, nil, run.id); err != nil {
		return nil, err
	}
	after, err := w.curvesBySeries(ctx, seriesIDs, positionAfter(time.Time{}))
	if err != nil {
		return nil, err
	}

	change := &model.RunChange{Run: &run.Run}
	var allFailed []string
	w.sortCurves(own)
	for _, c := range own {
		if c.Own > 0 {
			change.Series = append(change.Series, w.seriesChange(c, before[c.Series], after[c.Series]))
		} else if c.Failed > 0 {
			allFailed = append(allFailed, w.seriesByID[c.Series].String())
		}
	}
	if run.Status != model.Published {
		return change, nil
	}
	if err := w.addExtraNamesOf(ctx, column(own, func(c *ingest.Curve) ingest.CurveKey { return c.CurveKey })); err != nil {
		return nil, err
	}
	change.Warnings = warnOfUncharted(change, allFailed)
	return change, w.nameLacks(ctx, change)
}

// seriesChange sets a run's curve against the current one before and after a change. Either of those may be nil.
func (w *writer) seriesChange(own, before, after *ingest.Curve) model.SeriesChange {
	change := model.SeriesChange{Series: w.seriesByID[own.Series].Series, Points: own.OwnMarks().Count(), Narrowed: own.Narrowed}
	if after == nil {
		return change
	}
	change.CurrentRun = &w.runs[after.Run].ID
	shown := make(map[int64]bool, len(after.Marks))
	for _, mark := range after.Marks {
		shown[mark.Result] = true
	}
	change.Charted = slices.DeleteFunc(slices.Clone(own.OwnMarks()), func(m curve.Mark) bool { return !shown[m.Result] }).Count()
	// A run can also narrow the current curve from the past, by replacing what later runs append to.
	if own.Charted && frontier.Compare(before.Points(), after.Points(), frontier.DefaultThreshold).Narrowed {
		change.Narrowed = true
	}
	return change
}

// warnOfUncharted says where a published run is not what the chart shows.
func warnOfUncharted(change *model.RunChange, allFailed []string) (warnings []model.Warning) {
	var superseded []string
	for _, s := range change.Series {
		if s.Charted < s.Points {
			superseded = append(superseded, fmt.Sprintf("%s (the curve of run %s has %d of its %d points)", s.Series, *s.CurrentRun, s.Charted, s.Points))
		}
	}
	if superseded != nil {
		warnings = append(warnings, model.Warning{Code: "superseded", Message: fmt.Sprintf(
			"run %q takes its place in history at its date, %s, and later runs supersede it on the chart: %s",
			change.Run.ID, model.DayOf(change.Run.Date), someOf(superseded))})
	}
	if allFailed != nil {
		warnings = append(warnings, model.Warning{Code: "all_failed", Message: "every job failed in " + someOf(allFailed) + ", so the chart there stays as it was"})
	}
	return warnings
}
