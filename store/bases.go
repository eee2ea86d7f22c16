package store

import (
	"context"
	"slices"

	"paretoboard/internal/ingest"
)

// basePosition is the position before which a run's default base is the last curve. A run that has never been
// published is compared with the current curve, and any other with the one that it replaced.
func basePosition(r *ingest.Run) []byte {
	if r.NeverPublished() {
		return afterAllRuns()
	}
	return r.Position()
}

// curvesBySeries is curvesBefore by the series' ids, with the curves' runs loaded.
func (s *Snapshot) curvesBySeries(ctx context.Context, seriesIDs []int32, position []byte) (map[int32]*ingest.Curve, error) {
	rows, err := s.curvesBefore(ctx, seriesIDs, position)
	if err != nil {
		return nil, err
	}
	bySeries := make(map[int32]*ingest.Curve, len(rows))
	for _, c := range rows {
		bySeries[c.Series] = c
	}
	return bySeries, s.loadRuns(ctx, runIDsOf(rows))
}

// defaultBases finds the default base of each of some curves, whose runs must be loaded. It is nil where there is none.
func (s *Snapshot) defaultBases(ctx context.Context, heads []*ingest.Curve) (map[ingest.CurveKey]*ingest.Curve, error) {
	byPosition := map[string][]*ingest.Curve{}
	for _, c := range heads {
		position := string(basePosition(s.runs[c.Run]))
		byPosition[position] = append(byPosition[position], c)
	}
	bases := make(map[ingest.CurveKey]*ingest.Curve, len(heads))
	for position, group := range byPosition {
		seriesIDs := seriesIDsOf(group)
		slices.Sort(seriesIDs)
		found, err := s.curvesBySeries(ctx, slices.Compact(seriesIDs), []byte(position))
		if err != nil {
			return nil, err
		}
		for _, c := range group {
			bases[c.CurveKey] = found[c.Series]
		}
	}
	return bases, nil
}
