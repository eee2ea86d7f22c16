package store

import (
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
)

// ExtraNames lists in order the names of the extras that a listing's results may have.
func (r *Reference) ExtraNames(listing Listing) []string {
	var names []string
	for _, id := range r.seriesIDs(listing.Filter) {
		names = append(names, r.seriesByID[id].extraNames(!listing.All && listing.Run == "")...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (s *seriesRow) extraNames(onlyPublished bool) []string {
	if onlyPublished {
		return s.publishedExtras
	}
	return s.extras
}

// LoadExtras gives results their extras.
func (s *Snapshot) LoadExtras(ctx context.Context, results []*model.Result) error {
	results = slices.DeleteFunc(slices.Clone(results), func(r *model.Result) bool { return len(s.seriesByName[r.Series].extras) == 0 })
	if len(results) == 0 {
		return nil
	}
	encoded, err := collect(ctx, s.tx, "extras", pgx.RowTo[[]byte],
		`SELECT extras FROM unnest($1::bigint[]) WITH ORDINALITY AS wanted (id, place) JOIN results USING (id) ORDER BY place`,
		column(results, func(r *model.Result) int64 { return r.ID }))
	for i := 0; err == nil && i < len(encoded); i++ {
		results[i].Extras, err = decodeExtras(encoded[i])
	}
	return err
}

// extraName is the name of an extra that a result of a series has.
type extraName struct {
	Series    int32
	Name      string
	Published bool
}

// addExtraNames stores the names of the extras that new results have.
func (w *writer) addExtraNames(ctx context.Context, results []*resultRow) error {
	names := map[extraName]bool{}
	for _, r := range results {
		for _, extra := range r.Extras {
			names[extraName{r.key.Series, extra.Name, w.runs[r.key.Run].Status == model.Published && !r.Withdrawn}] = true
		}
	}
	return w.saveExtraNames(ctx, slices.Collect(maps.Keys(names)))
}

// addExtraNamesOf stores the names of the extras that the stored results of some curves have.
func (w *writer) addExtraNamesOf(ctx context.Context, keys []ingest.CurveKey) error {
	seriesIDs, runIDs := keyColumns(keys)
	names, err := collect(ctx, w.tx, "the names of extras", pgx.RowToStructByPos[extraName], `
		SELECT DISTINCT series_id, name_of_extra, 'published' IN (status, retracted_from) AND NOT withdrawn
		FROM unnest($1::integer[], $2::integer[]) AS key (series_id, run_id) JOIN runs ON runs.id = run_id,
		LATERAL (
			SELECT jsonb_object_keys(extras) AS name_of_extra, withdrawn FROM results r WHERE r.series_id = key.series_id AND r.run_id = key.run_id
		) AS r`,
		seriesIDs, runIDs)
	if err != nil {
		return err
	}
	return w.saveExtraNames(ctx, names)
}

// dropWithdrawnExtraNames follows a withdrawal from some curves, after which an export of the charts may need fewer columns.
func (w *writer) dropWithdrawnExtraNames(ctx context.Context, keys []ingest.CurveKey) error {
	seriesIDs, _ := keyColumns(keys)
	if seriesIDs = slices.DeleteFunc(seriesIDs, func(id int32) bool { return len(w.seriesByID[id].publishedExtras) == 0 }); len(seriesIDs) == 0 {
		return nil
	}
	w.keepsReference = false
	return w.exec(ctx, "drop the names of withdrawn extras", `
		UPDATE series SET published_extras = ARRAY(
			SELECT extra.name FROM unnest(published_extras) WITH ORDINALITY AS extra (name, n)
			WHERE (
				SELECT true FROM results r JOIN runs ON runs.id = run_id
				WHERE series_id = series.id AND r.extras ? extra.name AND NOT withdrawn AND 'published' IN (status, retracted_from) LIMIT 1
			) ORDER BY n)
		WHERE id = ANY($1)`, seriesIDs)
}

// saveExtraNames stores those of the names that their series lack.
func (w *writer) saveExtraNames(ctx context.Context, names []extraName) error {
	names = slices.DeleteFunc(names, func(n extraName) bool {
		_, known := slices.BinarySearch(w.seriesByID[n.Series].extraNames(n.Published), n.Name)
		return known
	})
	if len(names) == 0 {
		return nil
	}
	w.keepsReference = false
	return w.exec(ctx, "store the names of extras", `
		UPDATE series SET
			extras = ARRAY(SELECT DISTINCT name COLLATE "C" FROM unnest(extras || fresh.names) AS name ORDER BY 1),
			published_extras = ARRAY(SELECT DISTINCT name COLLATE "C" FROM unnest(published_extras || fresh.published) AS name ORDER BY 1)
		FROM (
			SELECT id, array_agg(name) AS names, array_agg(name) FILTER (WHERE published) AS published
			FROM unnest($1::integer[], $2::text[], $3::boolean[]) AS extra (id, name, published) GROUP BY id
		) AS fresh
		WHERE series.id = fresh.id`,
		column(names, func(n extraName) int32 { return n.Series }),
		column(names, func(n extraName) string { return n.Name }),
		column(names, func(n extraName) bool { return n.Published }))
}
