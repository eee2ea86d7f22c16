package store

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/model"
	"paretoboard/internal/quality"
)

// accuraciesAtOnce is how many accuracies an update holds in memory, unless one series has more on one task.
const accuraciesAtOnce = 5000

// evalsChanged names the evals that a write has touched.
type evalsChanged struct {
	// added has the spellings as they were uploaded.
	added []accuracyKey
	// runs moved, changed their status, or lost evals.
	runs []int32
	// spellings may now mean other series. With each come all that mean or meant the same.
	spellings []int32
}

// addRenamed adds the spellings that a change to the catalog has moved to another series, or whose series it has merged or split.
func (c *evalsChanged) addRenamed(before, after *Reference) {
	for id, was := range before.evaluated {
		if is := after.evaluated[id]; is != was || !slices.Equal(before.evalSpellingsOf[was], after.evalSpellingsOf[is]) {
			c.spellings = append(c.spellings, id)
		}
	}
}

// updateAccuracies recomputes the table accuracies and the changes in accuracy. It replays each touched history
// from the earliest date that the write touched, so the newest run costs the same however many came before it.
func (w *writer) updateAccuracies(ctx context.Context) error {
	touched, err := w.touchedAccuracies(ctx)
	if err != nil || len(touched) == 0 {
		return err
	}
	renamed := w.evalsChanged.spellings
	if len(renamed) > 0 {
		if err := w.exec(ctx, "delete accuracies", `DELETE FROM accuracies WHERE spelling_id = ANY($1)`, renamed); err != nil {
			return err
		}
	}
	deleted, err := w.deleteAccuraciesFrom(ctx, touched)
	if err != nil {
		return err
	}

	// An accuracy that is deleted and not replayed takes its change with it. A change that is found replaces its old self.
	var found []changeRow
	var changeIDs []string
	for _, keys := range batchesOfTasks(append(touched, deleted...)) {
		changes, err := w.replayAccuracies(ctx, keys)
		if err != nil {
			return err
		}
		found = append(found, changes...)
	}
	if err := w.loadRuns(ctx, column(deleted, func(k accuracyKey) int32 { return k.Run })); err != nil {
		return err
	}
	for _, key := range deleted {
		changeIDs = append(changeIDs, model.ChangeID(w.evaluated[key.Spelling], w.runs[key.Run].ID, model.Accuracy, key.Task))
	}
	changeIDs = append(changeIDs, column(found, func(c changeRow) string { return c.ID })...)
	return w.saveChanges(ctx, found, `id = ANY($1) OR series_id = 0 AND spelling_id = ANY($2)`, changeIDs, renamed)
}

// touchedAccuracies names the accuracies whose evals the write has touched.
func (w *writer) touchedAccuracies(ctx context.Context) ([]accuracyKey, error) {
	changed := w.evalsChanged
	if slices.ContainsFunc(changed.added, func(k accuracyKey) bool { _, known := w.evaluated[k.Spelling]; return !known }) {
		if err := w.reloadReference(ctx); err != nil {
			return nil, err
		}
	}
	ofRuns, err := w.accuracyKeys(ctx, "run_id", changed.runs)
	if err != nil {
		return nil, err
	}
	renamed, err := w.accuracyKeys(ctx, "spelling_id", changed.spellings)
	return slices.Concat(column(changed.added, w.byFirstSpelling), ofRuns, renamed), err
}

// deleteAccuraciesFrom deletes the rows of each history from the earliest date that its touched accuracies had or now
// have, and returns their keys. An accuracy is no earlier than its first eval.
func (w *writer) deleteAccuraciesFrom(ctx context.Context, touched []accuracyKey) ([]accuracyKey, error) {
	// The rows are found by ctid because a join would read the whole table: the planner can't tell that they are few.
	return collect(ctx, w.tx, "outdated accuracies", scanAccuracyKey, `
		WITH start AS (
			SELECT key.first_spelling_id, key.task, min(least(
				(SELECT date FROM accuracies WHERE run_id = key.run_id AND spelling_id = key.first_spelling_id AND task = key.task),
				(
					SELECT min(coalesce(evals.date, runs.date)) FROM evals JOIN runs ON runs.id = run_id
					WHERE spelling_id = key.spelling_id AND run_id = key.run_id AND task = key.task AND status = 'published'
				)
			)) AS date
			FROM `+unnestAccuracyKeys+` GROUP BY 1, 2
		)
		DELETE FROM accuracies WHERE ctid = ANY(ARRAY(
			SELECT later.ctid FROM start, LATERAL (
				SELECT ctid FROM accuracies WHERE spelling_id = start.first_spelling_id AND task = start.task AND date >= start.date ORDER BY date
			) AS later
		))
		RETURNING spelling_id, task, run_id`, w.accuracyKeyArgs(touched)...)
}

func scanAccuracyKey(row pgx.CollectableRow) (k accuracyKey, err error) {
	err = row.Scan(&k.Spelling, &k.Task, &k.Run)
	return k, err
}

// batchesOfTasks splits keys into batches of about accuraciesAtOnce, and keeps those of a series and task together.
func batchesOfTasks(keys []accuracyKey) (batches [][]accuracyKey) {
	byTask := map[seriesTask][]accuracyKey{}
	for _, key := range keys {
		byTask[key.seriesTask] = append(byTask[key.seriesTask], key)
	}
	for ofTask := range maps.Values(byTask) {
		if last := len(batches) - 1; last >= 0 && len(batches[last]) < accuraciesAtOnce {
			batches[last] = append(batches[last], ofTask...)
		} else {
			batches = append(batches, ofTask)
		}
	}
	return batches
}

// replayAccuracies stores the accuracies of some keys, which follow all the rows that their histories have. It returns
// the changes that were open at any of them, or are now.
func (w *writer) replayAccuracies(ctx context.Context, keys []accuracyKey) (found []changeRow, err error) {
	ends := map[seriesTask]accuracyPosition{}
	for _, key := range keys {
		ends[key.seriesTask] = endOfHistory(key.seriesTask, time.Time{})
	}
	replays, err := w.loadReplays(ctx, slices.Collect(maps.Values(ends)), keys, time.Time{})
	if err != nil {
		return nil, err
	}
	keyOf := make(map[*model.Run]int32, len(w.runs))
	for key, run := range w.runs {
		keyOf[&run.Run] = key
	}

	var rows []accuracyRow
	for _, r := range replays {
		var changes []quality.Change
		for _, a := range r.next {
			changes = append(changes, r.Add(a)...)
			rows = append(rows, r.row(keyOf))
		}
		for _, c := range append(changes, r.Open...) {
			found = append(found, changeRow{
				ID: model.ChangeID(c.Series, c.Run.ID, model.Accuracy, c.Task), Spelling: r.Spelling, Task: c.Task,
				Kind: model.Accuracy, State: c.State(),
				Run: keyOf[c.Run], BaseRun: keyOf[c.Fall.Base.Run], ConfirmedBy: keyOf[c.ConfirmedBy], RecoveredBy: keyOf[c.RecoveredBy],
				Size: c.Fall.To.Value - c.Fall.From.Value, Noise: c.Fall.Margin, BaseScore: c.Fall.From.Value,
			})
		}
	}
	return found, copyRows(ctx, w, "accuracies", strings.ReplaceAll(accuracyColumns, ",", " "), rows, func(_ int, r accuracyRow) []any { return r.values() })
}

// row is that of the history's latest accuracy.
func (r *replay) row(keyOf map[*model.Run]int32) accuracyRow {
	a := r.Latest
	row := accuracyRow{seriesTask: r.seriesTask, Run: keyOf[a.Run], FirstDate: a.FirstDate, Date: a.Date, RunPosition: a.Run.Position()}
	if r.Base != nil {
		row.BaseRun = keyOf[r.Base.Run]
	}
	for _, c := range r.Open {
		row.OpenFalls = append(row.OpenFalls, openFall{keyOf[c.Run], keyOf[c.Fall.Base.Run], keyOf[c.ConfirmedBy]})
	}
	return row
}
