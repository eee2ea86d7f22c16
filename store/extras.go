package store

import (
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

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

// extraName is the name of an extra that a result of a series has.
type extraName struct {
	Series    int32
	Name      string
	Published bool
}

// addExtraNames notes the names of the extras that new results have.
func (w *writer) addExtraNames(ctx context.Context, results []*resultRow) error {
	names := map[extraName]bool{}
	for _, r := range results {
		for _, extra := range r.Extras {
			names[extraName{r.key.series, extra.Name, w.runs[r.key.run].Status == model.Published}] = true
		}
	}
	return w.saveExtraNames(ctx, slices.Collect(maps.Keys(names)))
}

// publishExtraNames notes the names of the extras of a run that is now published.
func (w *writer) publishExtraNames(ctx context.Context, run *runRow) error {
	names, err := collect(ctx, w.tx, "the names of the run's extras", pgx.RowToStructByPos[extraName], `
		SELECT DISTINCT series_id, jsonb_object_keys(extras), true
		FROM curves c JOIN results r USING (series_id, run_id) WHERE c.run_id = $1`, run.id)
	if err != nil {
		return err
	}
	return w.saveExtraNames(ctx, names)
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
	return w.exec(ctx, "note the names of extras", `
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

// carryExtraNames gives each series the names of the extras of one whose results move into it.
func (w *writer) carryExtraNames(ctx context.Context, from, to []int32) error {
	var names []extraName
	for i, id := range from {
		for _, published := range []bool{false, true} {
			for _, name := range w.seriesByID[id].extraNames(published) {
				names = append(names, extraName{to[i], name, published})
			}
		}
	}
	return w.saveExtraNames(ctx, names)
}
