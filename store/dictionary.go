package store

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"paretoboard/internal/model"
)

// dictionary names a table that stores each distinct value once, as JSON, under a small id.
// A value's digest is that of its JSON, so a field that is added to T must be omitted when it is zero.
type dictionary[T comparable] string

const (
	spellings dictionary[model.Series] = "spellings"
	layouts   dictionary[model.Layout] = "layouts"
	recipes   dictionary[model.Recipe] = "recipes"
)

// intern returns the id that one field of each row has in a dictionary, and stores the values that are new.
func intern[Row any, T comparable](ctx context.Context, w *writer, d dictionary[T], rows []Row, field func(Row) T) ([]int32, error) {
	var distinct []T
	places := map[T]int{}
	place := -1
	rowPlaces := column(rows, func(row Row) int {
		// A row mostly has the value of the one before, and comparing is much quicker than hashing.
		if value := field(row); place < 0 || value != distinct[place] {
			var known bool
			if place, known = places[value]; !known {
				place, places[value], distinct = len(distinct), len(distinct), append(distinct, value)
			}
		}
		return place
	})
	ids, err := d.store(ctx, w, distinct)
	if err != nil {
		return nil, err
	}
	return column(rowPlaces, func(place int) int32 { return ids[place] }), nil
}

// store returns the ids of distinct values, and stores those that are new.
func (d dictionary[T]) store(ctx context.Context, w *writer, values []T) ([]int32, error) {
	encoded, digests, err := encodeAll(values)
	if err != nil || len(values) == 0 {
		return nil, err
	}
	return collect(ctx, w.tx, string(d), pgx.RowTo[int32], `
		WITH wanted AS (
			SELECT value, digest, n, (SELECT id FROM `+string(d)+` d WHERE d.digest = w.digest) AS id
			FROM unnest($1::text[], $2::bytea[]) WITH ORDINALITY AS w (value, digest, n)
		), added AS (
			INSERT INTO `+string(d)+` (digest, value) SELECT digest, value::jsonb FROM wanted WHERE id IS NULL
			RETURNING id, digest
		)
		SELECT max(id) FROM (SELECT id, digest, n FROM wanted UNION ALL SELECT id, digest, NULL FROM added) AS both_kinds
		GROUP BY digest ORDER BY max(n)`,
		encoded, digests)
}

// load reads into known the values of those ids that it lacks.
func (d dictionary[T]) load(ctx context.Context, tx pgx.Tx, known map[int32]T, ids []int32) error {
	missing := unknownIDs(known, ids)
	if len(missing) == 0 {
		return nil
	}
	return d.read(ctx, tx, known, `WHERE id = ANY($1)`, missing)
}

func (d dictionary[T]) read(ctx context.Context, tx pgx.Tx, into map[int32]T, where string, args ...any) error {
	var id int32
	var encoded []byte
	rows, _ := tx.Query(ctx, `SELECT id, value FROM `+string(d)+` `+where, args...)
	_, err := pgx.ForEachRow(rows, []any{&id, &encoded}, func() error {
		var value T
		err := json.Unmarshal(encoded, &value)
		into[id] = value
		return err
	})
	if err != nil {
		return fmt.Errorf("read %s: %w", d, err)
	}
	return nil
}

// unknownIDs lists, once each, the ids that aren't known.
func unknownIDs[T any](known map[int32]T, ids []int32) []int32 {
	missing := map[int32]bool{}
	for _, id := range ids {
		if _, ok := known[id]; !ok {
			missing[id] = true
		}
	}
	return slices.Collect(maps.Keys(missing))
}

func encodeAll[T any](values []T) (encoded []string, digests [][]byte, err error) {
	for _, value := range values {
		data, err := json.Marshal(value)
		if err != nil {
			return nil, nil, fmt.Errorf("encode %T: %w", value, err)
		}
		digest := sha256.Sum256(data)
		encoded, digests = append(encoded, string(data)), append(digests, digest[:])
	}
	return encoded, digests, nil
}
