package store

import (
	"context"
	"maps"
	"slices"

	"paretoboard/internal/ingest"
)

// addInherited gives the partial curves among some rows the marks that they inherit.
func (s *Snapshot) addInherited(ctx context.Context, curves []*ingest.Curve) error {
	partial := slices.DeleteFunc(slices.Clone(curves), func(c *ingest.Curve) bool { return !c.IsPartial() })
	if len(partial) == 0 {
		return nil
	}
	spans := ingest.Spans(partial)
	ids := slices.Collect(maps.Keys(spans))
	rows, err := s.queryCurveRows(ctx, `
		SELECT `+curveColumns+`
		FROM unnest($1::integer[], $2::bytea[], $3::bytea[]) AS span (series_id, first, last),
		LATERAL (
			SELECT * FROM curves
			WHERE series_id = span.series_id AND charted AND position <= span.last AND position >= (
				SELECT position FROM curves WHERE series_id = span.series_id AND charted AND position < span.first AND since_whole = 0
				ORDER BY position DESC LIMIT 1)
			ORDER BY position
		) AS c`, ids, column(ids, func(id int32) []byte { return spans[id].First }), column(ids, func(id int32) []byte { return spans[id].Last }))
	if err != nil {
		return err
	}
	slices.SortFunc(rows, (*ingest.Curve).Compare)
	for _, c := range partial {
		i, _ := slices.BinarySearchFunc(rows, c, (*ingest.Curve).Compare)
		c.Marks = ingest.WholeMarks(rows[:i+1])
	}
	return nil
}
