package store

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"paretoboard/internal/model"
	"paretoboard/internal/trend"
)

// updateChanges finds the changes of some series again, from their eventful curves alone. An id may be repeated.
func (w *writer) updateChanges(ctx context.Context, seriesIDs []int32) error {
	if len(seriesIDs) == 0 {
		return nil
	}
	slices.Sort(seriesIDs)
	seriesIDs = slices.Compact(seriesIDs)
	entries := map[int32][]trend.Entry{}
	runIDs, err := collect(ctx, w.tx, "eventful curves", func(row pgx.CollectableRow) (run int32, err error) {
		var series, base int32
		var encoded pgtype.DriverBytes
		if err := row.Scan(&series, &run, &base, &encoded); err != nil {
			return 0, err
		}
		state, err := trend.Decode(encoded)
		entries[series] = append(entries[series], trend.Entry{Run: run, BaseRun: base, Findings: state.Findings})
		return run, err
	}, `SELECT series_id, run_id, base_run_id, trend FROM curves WHERE series_id = ANY($1) AND eventful ORDER BY series_id, position`, seriesIDs)
	if err != nil {
		return err
	}
	if err := w.loadRuns(ctx, runIDs); err != nil {
		return err
	}

	var found []changeRow
	for _, series := range seriesIDs {
		for _, c := range trend.Changes(entries[series]) {
			found = append(found, changeRow{
				ID: model.ChangeID(w.seriesByID[series].Series, w.runs[c.Run].ID, c.Kind, ""), Series: series, Kind: c.Kind, State: c.State,
				Run: c.Run, BaseRun: c.BaseRun, ConfirmedBy: c.ConfirmedBy, RecoveredBy: c.RecoveredBy,
				Measure: int16(c.Measure), Scope: int16(c.Scope), Layout: c.Layout, Points: int32(c.Points),
				Size: c.Change(), Noise: c.Limit, Drift: c.Drift,
			})
		}
	}
	return w.saveChanges(ctx, found, `series_id = ANY($1)`, seriesIDs)
}

// saveChanges makes the changes that were found replace the stored ones that meet a condition. It is the one place that
// writes the table, and so the one that knows when a change takes a new state.
func (w *writer) saveChanges(ctx context.Context, found []changeRow, condition string, args ...any) error {
	stored, err := w.queryChanges(ctx, condition, args...)
	if err != nil {
		return err
	}
	outdated := make(map[string]changeRow, len(stored))
	for _, c := range stored {
		outdated[c.ID] = c
	}
	var fresh, news []changeRow
	for _, c := range found {
		was := outdated[c.ID]
		if was == c {
			delete(outdated, c.ID)
			continue
		}
		if fresh = append(fresh, c); was.State != c.State && (was.State.IsOpen() || c.State.IsOpen()) {
			news = append(news, c)
		}
	}
	if len(outdated) > 0 {
		if err := w.exec(ctx, "delete changes", `DELETE FROM changes WHERE id = ANY($1)`, slices.Collect(maps.Keys(outdated))); err != nil {
			return err
		}
	}
	err = copyRows(ctx, w, "changes", strings.ReplaceAll(changeColumns, ",", " "), fresh, func(_ int, c changeRow) []any { return c.values() })
	if err != nil {
		return err
	}
	return w.notifyChanges(ctx, news)
}
