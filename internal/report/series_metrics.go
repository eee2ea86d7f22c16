package report

import (
	"context"
	"slices"

	"paretoboard/internal/analysis"
	"paretoboard/internal/model"
)

// MaxMonitoredSeries is the most series in one reply for Prometheus, each of which is about ten of its time series.
const MaxMonitoredSeries = 2000

// SeriesStatus is what a dashboard shows of one series.
type SeriesStatus struct {
	*analysis.Estimate
	Deprecated bool
	// OpenChanges counts by kind those that are suspected or confirmed.
	OpenChanges map[model.ChangeKind]int
}

// GetSeriesStatus reads each matching series at a target, and counts its open changes.
func GetSeriesStatus(ctx context.Context, src Source, p TargetParams) ([]SeriesStatus, error) {
	if count := len(src.Series(p.Filter)); count > MaxMonitoredSeries {
		return nil, model.Errorf(model.Invalid,
			"%d series match, and the limit is %d: scrape them in parts, with a filter such as model=NAME", count, MaxMonitoredSeries)
	}
	curves, err := p.curves(ctx, src, p.Filter)
	if err != nil {
		return nil, err
	}
	changes, err := GetOpenChanges(ctx, src, p.Filter)
	if err != nil {
		return nil, err
	}
	open := map[model.Series][]model.ChangeKind{}
	for _, change := range changes {
		open[change.Series] = append(open[change.Series], change.Kind)
	}
	var statuses []SeriesStatus
	for _, entry := range analysis.Entries(analysis.Rank(curves, analysis.RankOptions{ReadOptions: p.ReadOptions()})) {
		status := SeriesStatus{&entry.Estimate, src.Deprecations.For(entry.Series) != nil, map[model.ChangeKind]int{}}
		// A change in accuracy has no workload, and counts for the series of each.
		for _, kind := range slices.Concat(open[entry.Series], open[entry.Series.Evaluated()]) {
			status.OpenChanges[kind]++
		}
		statuses = append(statuses, status)
	}
	return statuses, nil
}
