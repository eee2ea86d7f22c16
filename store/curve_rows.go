package store

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype/zeronull"

	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
)

// curveKey names the results that one run has in one series.
type curveKey struct{ series, run int32 }

func keyColumns(keys []curveKey) (seriesIDs, runIDs []int32) {
	return column(keys, func(k curveKey) int32 { return k.series }), column(keys, func(k curveKey) int32 { return k.run })
}

// curveRow is a row of the table curves, where its fields are explained.
type curveRow struct {
	curveKey
	results, failed int
	own             int
	judgement
	charted, appends bool
	position         []byte
	summary          curve.Summary
}

// judgement is a charted curve against the one before it.
type judgement struct {
	baseRun  int32
	verdict  frontier.Verdict
	change   float64
	narrowed bool
}

func (c *curveRow) ownMarks() curve.Summary { return c.summary[:c.own] }

const curveColumns = `c.run_id, c.series_id, c.results, c.failed, c.own, c.base_run_id, c.change, c.narrowed, c.verdict,
	c.charted, c.appends, c.position, c.result_ids, c.point_keys, c.recipe_ids, c.xs, c.ys`

// queryCurves selects curveColumns.
func (s *Snapshot) queryCurves(ctx context.Context, query string, args ...any) ([]*curveRow, error) {
	var (
		c                    curveRow
		baseRun              zeronull.Int4
		change               zeronull.Float8
		verdict              zeronull.Text
		resultIDs, pointKeys scratch[int64]
		recipeIDs            scratch[int32]
		xs, ys               scratch[float64]
	)
	targets := []any{
		&c.run, &c.series, &c.results, &c.failed, &c.own, &baseRun, &change, &c.narrowed, &verdict,
		&c.charted, &c.appends, &c.position, &resultIDs, &pointKeys, &recipeIDs, &xs, &ys,
	}
	return collect(ctx, s.tx, "curves", func(row pgx.CollectableRow) (*curveRow, error) {
		if err := row.Scan(targets...); err != nil {
			return nil, err
		}
		c.baseRun, c.change, c.verdict = int32(baseRun), float64(change), frontier.Verdict(verdict)
		c.summary = make(curve.Summary, len(resultIDs))
		for i := range c.summary {
			c.summary[i] = curve.Mark{Result: resultIDs[i], Point: pointKeys[i], Recipe: recipeIDs[i], X: xs[i], Y: ys[i]}
		}
		return new(c), nil
	}, query, args...)
}

// curvesBefore returns, in the order of the series, the last charted curve that each has before a position.
func (s *Snapshot) curvesBefore(ctx context.Context, seriesIDs []int32, position []byte) ([]*curveRow, error) {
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
func (s *Snapshot) curvesOfRuns(ctx context.Context, runIDs ...int32) ([]*curveRow, error) {
	return s.queryCurves(ctx, `SELECT `+curveColumns+` FROM curves c WHERE c.run_id = ANY($1)`, runIDs)
}

// takeCurves deletes curves, and returns those that existed.
func (w *writer) takeCurves(ctx context.Context, keys []curveKey) ([]*curveRow, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	seriesIDs, runIDs := keyColumns(keys)
	return w.queryCurves(ctx, `
		DELETE FROM curves c USING unnest($1::integer[], $2::integer[]) AS key (series_id, run_id)
		WHERE c.run_id = ANY($2) AND c.run_id = key.run_id AND c.series_id = key.series_id
		RETURNING `+curveColumns, seriesIDs, runIDs)
}

func (w *writer) insertCurves(ctx context.Context, rows []*curveRow) error {
	_, err := w.tx.CopyFrom(ctx, pgx.Identifier{"curves"}, []string{
		"run_id", "series_id", "results", "failed", "own", "base_run_id", "change", "narrowed", "verdict",
		"charted", "appends", "position", "result_ids", "point_keys", "recipe_ids", "xs", "ys",
	}, pgx.CopyFromSlice(len(rows), func(i int) ([]any, error) {
		c := rows[i]
		var change *float64
		if c.charted && c.verdict.Measurable() {
			change = &c.change
		}
		return []any{
			c.run, c.series, c.results, c.failed, c.own, model.OrNil(c.baseRun), change, c.narrowed, model.OrNil(string(c.verdict)),
			c.charted, c.appends, c.position,
			column(c.summary, func(m curve.Mark) int64 { return m.Result }),
			column(c.summary, func(m curve.Mark) int64 { return m.Point }),
			column(c.summary, func(m curve.Mark) int32 { return m.Recipe }),
			column(c.summary, func(m curve.Mark) float64 { return m.X }),
			column(c.summary, func(m curve.Mark) float64 { return m.Y }),
		}, nil
	}))
	if err != nil {
		return fmt.Errorf("store curves: %w", err)
	}
	return nil
}

func scanCurveKey(row pgx.CollectableRow) (key curveKey, err error) {
	err = row.Scan(&key.series, &key.run)
	return key, err
}
