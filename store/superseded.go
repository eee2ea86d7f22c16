package store

import (
	"context"
	"slices"

	"paretoboard/internal/curve"
	"paretoboard/internal/ingest"
)

// Superseded counts the series in which a run is charted, and those of them whose current curve has none of its results.
// latest is the id of the latest run that made one of those curves.
func (s *Snapshot) Superseded(ctx context.Context, runID string) (charted, superseded int, latest string, err error) {
	run, err := s.runNamed(ctx, runID)
	if err != nil {
		return 0, 0, "", err
	}
	rows, err := s.curvesOfRuns(ctx, run.Key)
	if rows = slices.DeleteFunc(rows, func(c *ingest.Curve) bool { return !c.Charted }); err != nil || len(rows) == 0 {
		return 0, 0, "", err
	}
	current, err := s.curvesBySeries(ctx, seriesIDsOf(rows), afterAllRuns())
	if err != nil {
		return 0, 0, "", err
	}
	var last *ingest.Curve
	for _, row := range rows {
		own, now := map[int64]bool{}, current[row.Series]
		for _, mark := range row.OwnMarks() {
			own[mark.Result] = true
		}
		if slices.ContainsFunc(now.Marks, func(m curve.Mark) bool { return own[m.Result] }) {
			continue
		}
		if superseded++; last == nil || slices.Compare(now.Position, last.Position) > 0 {
			last = now
		}
	}
	if last == nil {
		return len(rows), 0, "", nil
	}
	if err := s.loadRuns(ctx, []int32{last.Run}); err != nil {
		return 0, 0, "", err
	}
	return len(rows), superseded, s.runs[last.Run].ID, nil
}
