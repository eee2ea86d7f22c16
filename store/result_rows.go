package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype/zeronull"

	"paretoboard/internal/curve"
	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
)

// resultRow is a result with the ids of what it refers to.
type resultRow struct {
	*model.Result
	key                      ingest.CurveKey
	spelling, layout, recipe int32
}

// Most readers show no extras, of which a result may have a thousand. They select NULL in their place.
const (
	resultColumns              = resultColumnsBeforeExtras + `, r.extras`
	resultColumnsWithoutExtras = resultColumnsBeforeExtras + `, NULL::jsonb`
)

const resultColumnsBeforeExtras = `r.id, r.request_rate, r.series_id, r.run_id, r.upload_id, r.spelling_id, r.layout_id, r.recipe_id,
	r.attempt, r.concurrency, r.failed, r.withdrawn, r.kv_offload, r.fingerprint, r.metrics`

// Result returns one result, and the names of its series as they were uploaded.
func (s *Snapshot) Result(ctx context.Context, id int64) (result *model.Result, uploadedAs model.Series, err error) {
	row, err := s.resultRow(ctx, id)
	if err != nil {
		return nil, model.Series{}, err
	}
	names := map[int32]model.Series{}
	if err := spellings.load(ctx, s.tx, names, []int32{row.spelling}); err != nil {
		return nil, model.Series{}, err
	}
	return row.Result, names[row.spelling], nil
}

// Siblings returns all the results that a result's run has in its series, itself among them.
func (s *Snapshot) Siblings(ctx context.Context, id int64) ([]*model.Result, error) {
	row, err := s.resultRow(ctx, id)
	if err != nil {
		return nil, err
	}
	byCurve, err := s.resultsOf(ctx, []ingest.CurveKey{row.key})
	siblings := curve.WithoutRedundant(resultsIn(byCurve[row.key]))
	if !slices.ContainsFunc(siblings, func(r *model.Result) bool { return r.ID == id }) {
		siblings = append(siblings, row.Result)
	}
	return siblings, err
}

func (s *Snapshot) resultRow(ctx context.Context, id int64) (*resultRow, error) {
	rows, err := s.resultsByID(ctx, []int64{id})
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, model.Errorf(model.NotFound, "there is no result %d: check its id against the list of results", id)
	}
	return rows[0], nil
}

func (s *Snapshot) resultsByID(ctx context.Context, ids []int64) ([]*resultRow, error) {
	return s.queryResults(ctx, `SELECT `+resultColumns+` FROM results r WHERE r.id = ANY($1)`, ids)
}

// resultsOf returns all the results that some runs have in some series, each curve's in the order of their ids.
func (s *Snapshot) resultsOf(ctx context.Context, keys []ingest.CurveKey) (map[ingest.CurveKey][]*resultRow, error) {
	byCurve := make(map[ingest.CurveKey][]*resultRow, len(keys))
	if len(keys) == 0 {
		return byCurve, nil
	}
	seriesIDs, runIDs := keyColumns(keys)
	// OFFSET 0 keeps the planner to a probe for each key, whatever it guesses about a table that it hasn't analysed.
	rows, err := s.queryResults(ctx, `
		SELECT `+resultColumns+`
		FROM unnest($1::integer[], $2::integer[]) AS key (series_id, run_id),
		LATERAL (SELECT `+resultColumns+` FROM results r WHERE r.series_id = key.series_id AND r.run_id = key.run_id OFFSET 0) AS r`,
		seriesIDs, runIDs)
	slices.SortFunc(rows, func(a, b *resultRow) int { return cmp.Compare(a.ID, b.ID) })
	for _, row := range rows {
		byCurve[row.key] = append(byCurve[row.key], row)
	}
	return byCurve, err
}

// failuresOf is [Snapshot.resultsOf] for the [curve.Measurements] that failed.
func (s *Snapshot) failuresOf(ctx context.Context, keys []ingest.CurveKey) (map[ingest.CurveKey][]*model.Result, error) {
	results, err := s.resultsOf(ctx, keys)
	failures := make(map[ingest.CurveKey][]*model.Result, len(results))
	for key, rows := range results {
		failures[key] = curve.Measurements(slices.DeleteFunc(resultsIn(rows), func(r *model.Result) bool { return !r.Failed }))
	}
	return failures, err
}

// queryResults selects resultColumns, and fills in the series, run, layout and recipe of each result.
func (s *Snapshot) queryResults(ctx context.Context, query string, args ...any) ([]*resultRow, error) {
	rows, err := collect(ctx, s.tx, "results", newResultScanner(), query, args...)
	if err != nil {
		return nil, err
	}
	if err := s.loadRuns(ctx, column(rows, func(r *resultRow) int32 { return r.key.Run })); err != nil {
		return nil, err
	}
	if err := layouts.load(ctx, s.tx, s.layouts, column(rows, func(r *resultRow) int32 { return r.layout })); err != nil {
		return nil, err
	}
	if err := recipes.load(ctx, s.tx, s.recipes, column(rows, func(r *resultRow) int32 { return r.recipe })); err != nil {
		return nil, err
	}
	for _, r := range rows {
		r.Series, r.Run = s.seriesByID[r.key.Series].Series, &s.runs[r.key.Run].Run
		r.Layout, r.Recipe = s.layouts[r.layout], s.recipes[r.recipe]
	}
	return rows, nil
}

// newResultScanner scans resultColumns through one set of targets, which saves an export several allocations a row.
func newResultScanner() pgx.RowToFunc[*resultRow] {
	var (
		result      model.Result
		r           resultRow
		rate        zeronull.Float8
		concurrency zeronull.Int4
		extras      []byte
	)
	targets := []any{
		&result.ID, &rate, &r.key.Series, &r.key.Run, &result.Upload, &r.spelling, &r.layout, &r.recipe,
		&result.Attempt, &concurrency, &result.Failed, &result.Withdrawn, &result.KVOffload, &result.Fingerprint,
		&result.Metrics, &extras,
	}
	return func(row pgx.CollectableRow) (*resultRow, error) {
		if err := row.Scan(targets...); err != nil {
			return nil, err
		}
		scanned := r
		scanned.Result = new(result)
		scanned.RequestRate, scanned.Concurrency = float64(rate), int(concurrency)
		var err error
		scanned.Extras, err = decodeExtras(extras)
		return &scanned, err
	}
}

// insertResults stores results that have all their ids.
func (w *writer) insertResults(ctx context.Context, rows []*resultRow) error {
	_, err := w.tx.CopyFrom(ctx, pgx.Identifier{"results"}, []string{
		"id", "request_rate", "series_id", "run_id", "upload_id", "spelling_id", "layout_id", "recipe_id",
		"attempt", "concurrency", "failed", "withdrawn", "kv_offload", "fingerprint", "metrics", "extras",
	}, pgx.CopyFromSlice(len(rows), func(i int) ([]any, error) {
		r := rows[i]
		extras, err := encodeExtras(r.Extras)
		return []any{
			r.ID, model.OrNil(r.RequestRate), r.key.Series, r.key.Run, r.Upload, r.spelling, r.layout, r.recipe,
			r.Attempt, model.OrNil(r.Concurrency), r.Failed, r.Withdrawn, r.KVOffload, r.Fingerprint, &r.Metrics, extras,
		}, err
	}))
	if err != nil {
		return fmt.Errorf("store results: %w", err)
	}
	return nil
}

func encodeExtras(extras []model.Extra) ([]byte, error) {
	if len(extras) == 0 {
		return nil, nil // which is NULL
	}
	byName := make(map[string]float64, len(extras))
	for _, extra := range extras {
		byName[extra.Name] = extra.Value
	}
	return json.Marshal(byName)
}

func decodeExtras(encoded []byte) (extras []model.Extra, err error) {
	var byName map[string]float64
	if encoded != nil {
		err = json.Unmarshal(encoded, &byName)
	}
	for name, value := range byName {
		extras = append(extras, model.Extra{Name: name, Value: value})
	}
	slices.SortFunc(extras, func(a, b model.Extra) int { return cmp.Compare(a.Name, b.Name) })
	return extras, err
}

func resultsIn(rows []*resultRow) []*model.Result {
	return column(rows, func(r *resultRow) *model.Result { return r.Result })
}

// rowOf finds a result among rows that are in the order of their ids.
func rowOf(rows []*resultRow, id int64) *resultRow {
	i, _ := slices.BinarySearchFunc(rows, id, func(r *resultRow, id int64) int { return cmp.Compare(r.ID, id) })
	return rows[i]
}
