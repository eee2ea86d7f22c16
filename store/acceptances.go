package store

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/model"
)

type acceptanceRow struct {
	model.Acceptance
	id, run, baseRun int32
}

// acceptanceKey is what a change and its acceptance have in common, whichever runs come to lie around it.
type acceptanceKey struct {
	series model.Series
	kind   model.ChangeKind
	task   string
}

// acceptances returns them all, newest first, and loads their runs.
func (s *Snapshot) acceptances(ctx context.Context) (map[acceptanceKey][]acceptanceRow, error) {
	byKey := map[acceptanceKey][]acceptanceRow{}
	runIDs, err := collect(ctx, s.tx, "acceptances", func(row pgx.CollectableRow) ([]int32, error) {
		var a acceptanceRow
		var key acceptanceKey
		err := row.Scan(&a.id, &a.Time, &a.run, &a.baseRun, &key.series, &key.kind, &key.task, &a.Reason, &a.By)
		a.Time, key.series = a.Time.UTC(), s.Catalog.Normalize(key.series)
		byKey[key] = append(byKey[key], a)
		return []int32{a.run, a.baseRun}, err
	}, `SELECT id, created_at, run_id, base_run_id, series, kind, task, reason, actor FROM acceptances ORDER BY id DESC`)
	if err != nil {
		return nil, err
	}
	return byKey, s.loadRuns(ctx, slices.Concat(runIDs...))
}

// acceptancesOf returns those that hold for a change: the stretches between their two runs and between its own overlap.
// A run that is backdated into that stretch, or a retraction of either run, therefore leaves the change accepted.
func (s *Snapshot) acceptancesOf(all map[acceptanceKey][]acceptanceRow, c changeRow) []acceptanceRow {
	before := func(a, b int32) bool { return s.runs[a].Compare(&s.runs[b].Run) < 0 }
	return slices.DeleteFunc(slices.Clone(all[acceptanceKey{s.seriesOfChange(c), c.Kind, c.Task}]), func(a acceptanceRow) bool {
		return a.run != c.Run && (c.Kind == model.Stale || !before(a.baseRun, c.Run) || !before(c.BaseRun, a.run))
	})
}

// AcceptChanges says that some changes are intended, or corrects the reason.
func (s *Store) AcceptChanges(ctx context.Context, by model.Actor, ids []string, reason string) ([]*model.Change, error) {
	return s.editAcceptances(ctx, by, ids, model.ChangeAccepted, reason)
}

// ReopenChanges undoes the acceptance of some changes.
func (s *Store) ReopenChanges(ctx context.Context, by model.Actor, ids []string) ([]*model.Change, error) {
	return s.editAcceptances(ctx, by, ids, model.ChangeReopened, "")
}

func (s *Store) editAcceptances(ctx context.Context, by model.Actor, ids []string, action model.Action, reason string) (changes []*model.Change, err error) {
	err = s.write(ctx, by, func(w *writer) error {
		w.keepsReference = true
		rows, err := w.changesNamed(ctx, ids, w.now)
		if err != nil {
			return err
		}
		if changes, err = w.describeChanges(ctx, rows); err != nil {
			return err
		}
		all, err := w.acceptances(ctx)
		if err != nil {
			return err
		}
		for i, c := range rows {
			earlier := w.acceptancesOf(all, c)
			if action == model.ChangeReopened && len(earlier) == 0 || len(earlier) > 0 && earlier[0].Reason == reason {
				continue
			}
			if err := w.replaceAcceptances(ctx, earlier, c, reason); err != nil {
				return err
			}
			detail := fmt.Sprintf("%s %s in run %s", changes[i].Series, c.Kind, changes[i].Run)
			if reason != "" {
				detail += ": " + reason
			}
			if err := w.record(ctx, action, c.ID, detail); err != nil {
				return err
			}
		}
		changes, err = w.describeChanges(ctx, rows)
		return err
	})
	return changes, err
}

// replaceAcceptances deletes some acceptances, and accepts a change in their place unless the reason is empty.
func (w *writer) replaceAcceptances(ctx context.Context, earlier []acceptanceRow, c changeRow, reason string) error {
	return w.exec(ctx, "store the acceptance", `
		WITH earlier AS (DELETE FROM acceptances WHERE id = ANY($1))
		INSERT INTO acceptances (created_at, run_id, base_run_id, series, kind, task, reason, actor)
		SELECT $2, $3, $4, $5, $6, $7, $8, $9 WHERE $8::text <> ''`,
		column(earlier, func(a acceptanceRow) int32 { return a.id }), w.now, c.Run, c.BaseRun, w.seriesOfChange(c), c.Kind, c.Task, reason, w.by.Name)
}
