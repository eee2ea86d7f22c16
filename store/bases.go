package store

import (
	"cmp"
	"context"
	"slices"
	"time"

	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
)

// basePosition is the position before which a run's default base is the last curve. A run that has never been
// published is set against the current curve, and any other against the one that it replaced.
func (r *runRow) basePosition() []byte {
	if r.Status == model.Candidate || r.RetractedFrom == model.Candidate {
		return positionAfter(time.Time{})
	}
	return r.position()
}

// curvesBySeries is curvesBefore by the series' ids, with the curves' runs loaded.
func (s *Snapshot) curvesBySeries(ctx context.Context, seriesIDs []int32, position []byte) (map[int32]*curveRow, error) {
	rows, err := s.curvesBefore(ctx, seriesIDs, position)
	if err != nil {
		return nil, err
	}
	bySeries := make(map[int32]*curveRow, len(rows))
	for _, c := range rows {
		bySeries[c.series] = c
	}
	return bySeries, s.loadRuns(ctx, column(rows, func(c *curveRow) int32 { return c.run }))
}

// defaultBases finds the default base of each of some curves, whose runs must be loaded. It is nil where there is none.
func (s *Snapshot) defaultBases(ctx context.Context, heads []*curveRow) (map[curveKey]*curveRow, error) {
	byPosition := map[string][]*curveRow{}
	for _, c := range heads {
		position := string(s.runs[c.run].basePosition())
		byPosition[position] = append(byPosition[position], c)
	}
	bases := make(map[curveKey]*curveRow, len(heads))
	for position, group := range byPosition {
		seriesIDs := column(group, func(c *curveRow) int32 { return c.series })
		slices.Sort(seriesIDs)
		found, err := s.curvesBySeries(ctx, slices.Compact(seriesIDs), []byte(position))
		if err != nil {
			return nil, err
		}
		for _, c := range group {
			bases[c.curveKey] = found[c.series]
		}
	}
	return bases, nil
}

// rehearse gives a curve that isn't charted the marks that it would have after its base, which may be nil.
func (c *curveRow) rehearse(base *curveRow) {
	if !c.charted && c.own > 0 {
		c.follow(cmp.Or(base, &curveRow{}))
	}
}

// points places a curve, which may be nil, on the default axes.
func (c *curveRow) points() []frontier.Point {
	if c == nil {
		return nil
	}
	return c.summary.Points()
}
