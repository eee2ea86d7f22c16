package main

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"strings"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/export"
	"paretoboard/internal/model"
)

// chartPoints is the number of results on a chart: 30 series × 12 points.
const chartPoints = 360

// chartFloor is the bare query for a chart's rows: one prepared statement, scanned into plain Go values.
func (s *subject) chartFloor(ctx context.Context, round int) error {
	v := s.view(round)
	// A curve's position starts with its time in microseconds, with the sign bit flipped.
	position := append(binary.BigEndian.AppendUint64(nil, uint64(v.asOf.UnixMicro())^1<<63), 0xff)
	rows, _ := s.db.Query(ctx, `
		SELECT r.id, r.series_id, r.run_id, r.layout_id, r.recipe_id, r.concurrency, r.metrics
		FROM series,
		LATERAL (SELECT result_ids FROM curves WHERE series_id = series.id AND charted AND position < $3 ORDER BY position DESC LIMIT 1) AS c
		JOIN results r ON r.id = ANY(c.result_ids)
		WHERE model = $1 AND workload = $2`, v.model, v.workload, position)
	var id, series, run, layout, recipe, concurrency int64
	var metrics []*float64
	tag, err := pgx.ForEachRow(rows, []any{&id, &series, &run, &layout, &recipe, &concurrency, &metrics}, func() error { return nil })
	if err == nil && tag.RowsAffected() != chartPoints {
		return fmt.Errorf("the chart of %v has %d points, want %d", v, tag.RowsAffected(), chartPoints)
	}
	return err
}

// copyFloor returns a task that stores as many rows and metrics as some results have, by binary COPY into a keyed table.
func (s *subject) copyFloor(ctx context.Context, results []*model.Result) (task, error) {
	_, err := s.db.Exec(ctx, `
		DROP SCHEMA IF EXISTS floor CASCADE;
		CREATE SCHEMA floor;
		CREATE TABLE floor.results (series integer, run integer, point integer, metrics float8[], PRIMARY KEY (series, run, point))`)
	metrics := make([][]float64, len(results))
	for i, r := range results {
		for slot := range model.Slots {
			if value, ok := r.Metrics.Slot(slot); ok {
				metrics[i] = append(metrics[i], value)
			}
		}
	}
	return func(ctx context.Context, round int) error {
		const pointsPerSeries = 12
		_, err := s.db.CopyFrom(ctx, pgx.Identifier{"floor", "results"}, []string{"series", "run", "point", "metrics"},
			pgx.CopyFromSlice(len(results), func(i int) ([]any, error) {
				return []any{i / pointsPerSeries, round, i % pointsPerSeries, metrics[i]}, nil
			}))
		return err
	}, err
}

// exportFloor is COPY TO of every result, in no order, with as many columns as an export has.
// Those that an export computes, such as cost and layout, are left null.
func (s *subject) exportFloor(ctx context.Context, _ int) error {
	columns := strings.Fields(`r.id upload_id name attempt date status mode branch commit_id url pull_request note reason
		model workload hardware framework precision spec disagg variant concurrency request_rate kv_offload fingerprint failed withdrawn`)
	for slot := range model.Slots {
		columns = append(columns, fmt.Sprintf("metrics[%d]", slot+1))
	}
	for len(columns) < len(export.Results(nil)) {
		columns = append(columns, "NULL")
	}
	_, err := s.db.PgConn().CopyTo(ctx, io.Discard, `COPY (SELECT `+strings.Join(columns, ", ")+`
		FROM results r JOIN series ON series.id = series_id JOIN runs ON runs.id = run_id) TO STDOUT (FORMAT csv)`)
	return err
}
