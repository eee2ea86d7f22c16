package store

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/analysis"
	"paretoboard/internal/ingest"
	"paretoboard/internal/judge"
	"paretoboard/internal/model"
	"paretoboard/internal/parallel"
)

// ChangeSides returns the runs and the recipes either side of each of some changes that this snapshot listed.
// A change in accuracy takes the recipes of any workload of its series that both runs measured.
func (s *Snapshot) ChangeSides(ctx context.Context, changes []*model.Change) ([]analysis.ChangeSides, error) {
	runs, workloads := s.loadedRunsByID(), map[model.Series][]int32{}
	for _, row := range s.series {
		workloads[row.Series] = []int32{row.id}
		workloads[row.Evaluated()] = append(workloads[row.Evaluated()], row.id)
	}
	var keys []ingest.CurveKey
	for _, c := range changes {
		for _, id := range workloads[c.Series] {
			keys = append(keys, ingest.CurveKey{Series: id, Run: runs[c.Run].Key}, ingest.CurveKey{Series: id, Run: runs[c.BaseRun].Key})
		}
	}
	curves, err := s.curvesByKey(ctx, keys)
	if err != nil {
		return nil, err
	}
	var recipeIDs []int32
	for _, c := range curves {
		recipeIDs = append(recipeIDs, c.Marks.Recipes()...)
	}
	if err := recipes.load(ctx, s.tx, s.recipes, recipeIDs); err != nil {
		return nil, err
	}

	return parallel.Map(changes, func(c *model.Change) analysis.ChangeSides {
		run, baseRun := runs[c.Run], runs[c.BaseRun]
		sides := analysis.ChangeSides{Run: &run.Run, BaseRun: &baseRun.Run}
		for _, id := range workloads[c.Series] {
			base, head := curves[ingest.CurveKey{Series: id, Run: baseRun.Key}], curves[ingest.CurveKey{Series: id, Run: run.Key}]
			for _, pair := range judge.Match(base.ToJudge(), head.ToJudge()) {
				sides.Before, sides.After = append(sides.Before, s.recipes[pair.Base.Recipe]), append(sides.After, s.recipes[pair.Head.Recipe])
			}
		}
		sides.Before, sides.After = slices.Compact(sides.Before), slices.Compact(sides.After)
		return sides
	}), nil
}

func (s *Snapshot) loadedRunsByID() map[string]*ingest.Run {
	runs := make(map[string]*ingest.Run, len(s.runs))
	for _, run := range s.runs {
		runs[run.ID] = run
	}
	return runs
}

// ChangeHistories returns, by the id of each of some changes that this snapshot listed, the runs around it up to a time.
// Each has the median move of what changed, from the change's base run. Changes in accuracy have none here.
func (s *Snapshot) ChangeHistories(ctx context.Context, changes []*model.Change, asOf time.Time) (map[string][]analysis.ChangeStep, error) {
	changes = slices.DeleteFunc(slices.Clone(changes), func(c *model.Change) bool { return c.Kind == model.Accuracy })
	rows, err := s.queryChanges(ctx, `id = ANY($1)`, column(changes, func(c *model.Change) string { return c.ID }))
	if err != nil {
		return nil, err
	}
	shifts, runs := map[string]judge.Shift{}, s.loadedRunsByID()
	for _, row := range rows {
		shifts[row.ID] = row.shift()
	}
	type neighbour struct {
		Change int
		ingest.CurveKey
	}
	around, err := collect(ctx, s.tx, "the runs around changes", pgx.RowToStructByPos[neighbour], `
		SELECT n - 1, change.series_id, near.run_id
		FROM unnest($1::integer[], $2::bytea[]) WITH ORDINALITY AS change (series_id, position, n), LATERAL (
			(SELECT run_id, position FROM curves WHERE series_id = change.series_id AND charted AND position < change.position
			 ORDER BY position DESC LIMIT $4)
			UNION ALL
			(SELECT run_id, position FROM curves WHERE series_id = change.series_id AND charted AND position >= change.position AND position < $3
			 ORDER BY position LIMIT $4)
		) AS near ORDER BY n, near.position`,
		column(changes, func(c *model.Change) int32 { return s.seriesByName[c.Series].id }),
		column(changes, func(c *model.Change) []byte { return runs[c.Run].Position() }), positionAfter(asOf), analysis.StepsAround)
	if err != nil {
		return nil, err
	}
	curves, err := s.curvesByKey(ctx, column(around, func(n neighbour) ingest.CurveKey { return n.CurveKey }))
	if err != nil {
		return nil, err
	}
	if err := s.loadRuns(ctx, column(around, func(n neighbour) int32 { return n.Run })); err != nil {
		return nil, err
	}

	histories := make(map[string][]analysis.ChangeStep, len(changes))
	for _, n := range around {
		c, run := changes[n.Change], s.runs[n.Run]
		base, shift := curves[ingest.CurveKey{Series: n.Series, Run: runs[c.BaseRun].Key}], shifts[c.ID]
		step := analysis.ChangeStep{Run: run.ID, Date: run.Date}
		if moved := judge.Match(base.ToJudge(), curves[n.CurveKey].ToJudge()).In(shift).Shift(shift.Measure); moved.Points > 0 || run.ID == c.BaseRun {
			step.Change = new(moved.Change())
		}
		histories[c.ID] = append(histories[c.ID], step)
	}
	return histories, nil
}

// SeriesSince gives, for each series that a published run has a curve in, the date of the run before. It is zero for the first.
func (s *Snapshot) SeriesSince(ctx context.Context, runID string) (map[model.Series]time.Time, error) {
	since := map[model.Series]time.Time{}
	_, err := collect(ctx, s.tx, "the bases of a run", func(row pgx.CollectableRow) (series int32, err error) {
		var date *time.Time
		if err = row.Scan(&series, &date); err == nil {
			since[s.seriesByID[series].Series] = *cmp.Or(date, &time.Time{})
		}
		return series, err
	}, `
		SELECT series_id, base.date FROM runs JOIN curves ON run_id = runs.id LEFT JOIN runs base ON base.id = base_run_id
		WHERE runs.name = $1 AND charted`, runID)
	return since, err
}
