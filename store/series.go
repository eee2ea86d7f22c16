package store

import (
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/model"
)

type seriesRow struct {
	id int32
	model.Series
	charted bool
	extras  []string
}

func (r *Reference) loadSeries(ctx context.Context, tx pgx.Tx) error {
	rows, err := collect(ctx, tx, "series", func(row pgx.CollectableRow) (*seriesRow, error) {
		var s seriesRow
		return &s, row.Scan(&s.id, &s.Model, &s.Workload, &s.Hardware, &s.Framework, &s.Precision, &s.Spec, &s.Disagg,
			&s.Variant, &s.charted, &s.extras)
	}, `SELECT id, model, workload, hardware, framework, precision, spec, disagg, variant, latest IS NOT NULL, extras FROM series`)
	if err != nil {
		return err
	}
	slices.SortFunc(rows, func(a, b *seriesRow) int { return a.Compare(b.Series) })
	r.series = rows
	r.seriesByID = make(map[int32]*seriesRow, len(rows))
	r.seriesByName = make(map[model.Series]*seriesRow, len(rows))
	for _, row := range rows {
		r.seriesByID[row.id], r.seriesByName[row.Series] = row, row
	}
	return nil
}

// Series lists in order the matching series that have a curve at any date. It ignores the filter's AsOf.
func (r *Reference) Series(filter model.Filter) []model.Series {
	var series []model.Series
	for _, row := range r.series {
		if row.charted && filter.Matches(row.Series) {
			series = append(series, row.Series)
		}
	}
	return series
}

// seriesIDs lists in order the matching series, charted or not.
func (r *Reference) seriesIDs(filter model.Filter) []int32 {
	var ids []int32
	for _, row := range r.series {
		if filter.Matches(row.Series) {
			ids = append(ids, row.id)
		}
	}
	return ids
}

// ExtraNames lists in order the names of the extras that results of the matching series may have.
func (r *Reference) ExtraNames(filter model.Filter) []string {
	var names []string
	for _, id := range r.seriesIDs(filter) {
		names = append(names, r.seriesByID[id].extras...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// addSeries stores those of the series that are new.
func (w *writer) addSeries(ctx context.Context, series []model.Series) error {
	fresh := slices.DeleteFunc(slices.Clone(series), func(s model.Series) bool { return w.seriesByName[s] != nil })
	if len(fresh) == 0 {
		return nil
	}
	slices.SortFunc(fresh, model.Series.Compare)
	values, digests, err := encodeAll(slices.Compact(fresh))
	if err != nil {
		return err
	}
	err = w.exec(ctx, "add series", `
		INSERT INTO series (model, workload, hardware, framework, precision, spec, disagg, variant, digest)
		SELECT s.model, s.workload, s.hardware, s.framework, s.precision, s.spec, s.disagg, s.variant, fresh.digest
		FROM unnest($1::text[], $2::bytea[]) AS fresh (value, digest), jsonb_populate_record(NULL::series, value::jsonb) AS s`,
		values, digests)
	if err != nil {
		return err
	}
	return w.reloadReference(ctx)
}

// addExtraNames notes the names of extras that results bring to their series for the first time.
func (w *writer) addExtraNames(ctx context.Context, results []*resultRow) error {
	type seriesName struct {
		series int32
		name   string
	}
	fresh := map[seriesName]bool{}
	for _, r := range results {
		for _, extra := range r.Extras {
			if _, known := slices.BinarySearch(w.seriesByID[r.key.series].extras, extra.Name); !known {
				fresh[seriesName{r.key.series, extra.Name}] = true
			}
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	pairs := slices.Collect(maps.Keys(fresh))
	w.keepsReference = false
	return w.exec(ctx, "note the names of extras", `
		UPDATE series
		SET extras = ARRAY(SELECT DISTINCT name COLLATE "C" FROM unnest(extras || fresh.names) AS name ORDER BY 1)
		FROM (SELECT id, array_agg(name) AS names FROM unnest($1::integer[], $2::text[]) AS pair (id, name) GROUP BY id) AS fresh
		WHERE series.id = fresh.id`,
		column(pairs, func(p seriesName) int32 { return p.series }), column(pairs, func(p seriesName) string { return p.name }))
}

// someSeriesIDs lists the series that a filter lets through, or is nil, which binds as NULL, where that is all of them.
func (r *Reference) someSeriesIDs(filter model.Filter) []int32 {
	ids := append([]int32{}, r.seriesIDs(filter)...)
	if len(ids) == len(r.series) {
		return nil
	}
	return ids
}
