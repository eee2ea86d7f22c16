package store

import (
	"context"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgtype/zeronull"

	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
	"paretoboard/internal/trend"
)

func keysOf(curves []*ingest.Curve) []ingest.CurveKey {
	return column(curves, func(c *ingest.Curve) ingest.CurveKey { return c.CurveKey })
}

func seriesIDsOf(curves []*ingest.Curve) []int32 {
	return column(curves, func(c *ingest.Curve) int32 { return c.Series })
}

func runIDsOf(curves []*ingest.Curve) []int32 {
	return column(curves, func(c *ingest.Curve) int32 { return c.Run })
}

// keysWithFailures names those of some curves that have a failed result.
func keysWithFailures(curves []*ingest.Curve) []ingest.CurveKey {
	return keysOf(slices.DeleteFunc(slices.Clone(curves), func(c *ingest.Curve) bool { return c.Failed == 0 }))
}

func keyColumns(keys []ingest.CurveKey) (seriesIDs, runIDs []int32) {
	return column(keys, func(k ingest.CurveKey) int32 { return k.Series }), column(keys, func(k ingest.CurveKey) int32 { return k.Run })
}

const (
	curveColumnsBeforeTrend = `c.run_id, c.series_id, c.results, c.failed, c.own, c.base_run_id, c.narrowed, c.verdict,
		c.charted, c.appends, c.position, c.result_ids, c.marks, c.since_whole`
	curveColumns = curveColumnsBeforeTrend + `, c.trend`
	// curveColumnsWithoutTrend is for reading a whole history. Only the next write needs the trend.
	curveColumnsWithoutTrend = curveColumnsBeforeTrend + `, ''::bytea`
)

// queryCurves selects curveColumns, and gives each curve all its marks.
func (s *Snapshot) queryCurves(ctx context.Context, query string, args ...any) ([]*ingest.Curve, error) {
	rows, err := s.queryCurveRows(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	return rows, s.addInherited(ctx, rows)
}

// queryCurveRows selects curveColumns, and leaves a partial curve with only its own marks.
func (s *Snapshot) queryCurveRows(ctx context.Context, query string, args ...any) ([]*ingest.Curve, error) {
	var (
		c            ingest.Curve
		baseRun      zeronull.Int4
		verdict      zeronull.Text
		resultIDs    pgtype.FlatArray[int64]
		marks, state pgtype.DriverBytes
	)
	targets := []any{
		&c.Run, &c.Series, &c.Results, &c.Failed, &c.Own, &baseRun, &c.Narrowed, &verdict,
		&c.Charted, &c.Appends, &c.Position, &resultIDs, &marks, &c.SinceWhole, &state,
	}
	return collect(ctx, s.tx, "curves", func(row pgx.CollectableRow) (*ingest.Curve, error) {
		if err := row.Scan(targets...); err != nil {
			return nil, err
		}
		c.BaseRun, c.Verdict = int32(baseRun), frontier.Verdict(verdict)
		var marksErr, trendErr error
		c.Marks, marksErr = curve.Decode(resultIDs, marks)
		c.Trend, trendErr = trend.Decode(state)
		return new(c), errors.Join(marksErr, trendErr)
	}, query, args...)
}

// curvesBefore returns, in the order of the series, the last charted curve that each has before a position.
func (s *Snapshot) curvesBefore(ctx context.Context, seriesIDs []int32, position []byte) ([]*ingest.Curve, error) {
	if s.seen != 0 {
		return s.pastCurvesBefore(ctx, seriesIDs, position)
	}
	return s.storedCurvesBefore(ctx, seriesIDs, position)
}

func (s *Snapshot) storedCurvesBefore(ctx context.Context, seriesIDs []int32, position []byte) ([]*ingest.Curve, error) {
	return s.queryCurves(ctx, `
		SELECT `+curveColumns+`
		FROM unnest($1::integer[]) WITH ORDINALITY AS wanted (series_id, n)
		JOIN series ON series.id = wanted.series_id,
		LATERAL (
			SELECT `+curveColumns+` FROM curves c
			WHERE c.series_id = wanted.series_id AND c.charted AND c.position < $2
			  AND c.position >= CASE WHEN series.latest < $2 THEN series.latest ELSE '' END
			ORDER BY c.position DESC LIMIT 1
		) AS c
		ORDER BY wanted.n`, seriesIDs, position)
}

// curvesOfRuns returns a row for each series that the runs have results in.
func (s *Snapshot) curvesOfRuns(ctx context.Context, runIDs ...int32) ([]*ingest.Curve, error) {
	return s.queryCurves(ctx, `SELECT `+curveColumns+` FROM curves c WHERE c.run_id = ANY($1)`, runIDs)
}

// deleteCurves deletes the stored rows of some curves, and returns those that existed.
func (w *writer) deleteCurves(ctx context.Context, curves []*ingest.Curve) ([]*ingest.Curve, error) {
	if len(curves) == 0 {
		return nil, nil
	}
	seriesIDs, runIDs := seriesIDsOf(curves), runIDsOf(curves)
	return w.queryCurveRows(ctx, `
		DELETE FROM curves c USING unnest($1::integer[], $2::integer[]) AS key (series_id, run_id)
		WHERE c.run_id = ANY($2) AND c.run_id = key.run_id AND c.series_id = key.series_id
		RETURNING `+curveColumns, seriesIDs, runIDs)
}

func (w *writer) insertCurves(ctx context.Context, rows []*ingest.Curve) error {
	columns := "run_id series_id results failed own base_run_id narrowed verdict charted appends position result_ids marks since_whole trend eventful"
	return copyRows(ctx, w, "curves", columns, rows, func(_ int, c *ingest.Curve) []any {
		marks := c.StoredMarks()
		return []any{
			c.Run, c.Series, c.Results, c.Failed, c.Own, model.OrNil(c.BaseRun), c.Narrowed, model.OrNil(string(c.Verdict)),
			c.Charted, c.Appends, c.Position, column(marks, func(m curve.Mark) int64 { return m.Result }), marks.Encode(),
			c.SinceWhole, c.Trend.Encode(), c.Eventful(),
		}
	})
}

var scanCurveKey = pgx.RowToStructByPos[ingest.CurveKey]
