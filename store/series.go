package store

import (
	"context"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/model"
)

type seriesRow struct {
	id int32
	model.Series
	charted bool
	// extras and publishedExtras are sorted.
	extras, publishedExtras []string
}

var seriesColumns = strings.Join(column(model.SeriesFields, func(f model.SeriesField) string { return string(f.Name) }), ", ")

func (r *Reference) loadSeries(ctx context.Context, tx pgx.Tx) error {
	rows, err := collect(ctx, tx, "series", func(row pgx.CollectableRow) (*seriesRow, error) {
		var s seriesRow
		targets := []any{&s.id, &s.charted, &s.extras, &s.publishedExtras}
		for _, field := range model.SeriesFields {
			if field.Flag != nil {
				targets = append(targets, field.Flag(&s.Series))
			} else {
				targets = append(targets, field.Text(&s.Series))
			}
		}
		return &s, row.Scan(targets...)
	}, `SELECT id, latest IS NOT NULL, extras, published_extras, `+seriesColumns+` FROM series`)
	if err != nil {
		return err
	}
	slices.SortFunc(rows, func(a, b *seriesRow) int { return a.Compare(b.Series) })
	r.series = rows
	r.seriesByID = make(map[int32]*seriesRow, len(rows))
	r.seriesByName = make(map[model.Series]*seriesRow, len(rows))
	r.charted = make(map[model.Series]bool, len(rows))
	for _, row := range rows {
		r.seriesByID[row.id], r.seriesByName[row.Series], r.charted[row.Series] = row, row, row.charted
	}
	r.allSeries = slices.Clip(r.Series(model.Filter{}))
	return nil
}

// Series lists in order the matching series that have a curve at any date. It ignores the filter's AsOf.
func (r *Reference) Series(filter model.Filter) []model.Series {
	var series []model.Series
	for _, row := range r.series {
		if row.charted && filter.Matches(&row.Series) {
			series = append(series, row.Series)
		}
	}
	return series
}

// AllSeries is [Reference.Series] with no filter. Every page needs the list, so all share one.
func (r *Reference) AllSeries() []model.Series {
	return r.allSeries
}

// seriesIDs lists in order the matching series, charted or not.
func (r *Reference) seriesIDs(filter model.Filter) []int32 {
	var ids []int32
	for _, row := range r.series {
		if filter.Matches(&row.Series) {
			ids = append(ids, row.id)
		}
	}
	return ids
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
		INSERT INTO series (`+seriesColumns+`, digest) SELECT `+seriesColumns+`, fresh.digest
		FROM unnest($1::text[], $2::bytea[]) AS fresh (value, digest), jsonb_populate_record(NULL::series, value::jsonb) AS s`,
		values, digests)
	if err != nil {
		return err
	}
	return w.reloadReference(ctx)
}

// seriesIDsOrNull lists the series that a filter lets through, or is nil, which binds as NULL, where that is all of them.
func (r *Reference) seriesIDsOrNull(filter model.Filter) []int32 {
	ids := append([]int32{}, r.seriesIDs(filter)...)
	if len(ids) == len(r.series) {
		return nil
	}
	return ids
}
