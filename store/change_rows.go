package store

import (
	"context"
	"math"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/judge"
	"paretoboard/internal/model"
)

// changeRow is a row of the table changes, where its fields are explained. A stale series has one only in memory, whose
// Size is its usual days between runs.
type changeRow struct {
	ID                                     string
	Series, Spelling                       int32
	Task                                   string
	Kind                                   model.ChangeKind
	State                                  model.ChangeState
	Run, BaseRun, ConfirmedBy, RecoveredBy int32
	Measure, Scope                         int16
	Layout, Points                         int32
	Size, Noise, BaseScore                 float64
	Drift                                  bool
}

const changeColumns = `id, series_id, spelling_id, task, kind, state, run_id, base_run_id, confirmed_by, recovered_by,
	measure, scope, layout_id, points, size, noise, base_score, drift`

func (c changeRow) values() []any {
	return []any{
		c.ID, c.Series, c.Spelling, c.Task, c.Kind, c.State, c.Run, c.BaseRun, c.ConfirmedBy, c.RecoveredBy,
		c.Measure, c.Scope, c.Layout, c.Points, c.Size, c.Noise, c.BaseScore, c.Drift,
	}
}

func (c changeRow) shift() judge.Shift {
	return judge.Shift{Measure: judge.Measure(c.Measure), Scope: judge.Scope(c.Scope), Layout: c.Layout, Points: int(c.Points), Move: math.Log1p(c.Size)}
}

func (s *Snapshot) queryChanges(ctx context.Context, condition string, args ...any) ([]changeRow, error) {
	return collect(ctx, s.tx, "changes", pgx.RowToStructByPos[changeRow], `SELECT `+changeColumns+` FROM changes WHERE `+condition, args...)
}

func (r *Reference) seriesOfChange(c changeRow) model.Series {
	if c.Kind == model.Accuracy {
		return r.evaluated[c.Spelling]
	}
	return r.seriesByID[c.Series].Series
}

// describeChanges gives rows their names and their acceptances, and loads their runs.
func (s *Snapshot) describeChanges(ctx context.Context, rows []changeRow) ([]*model.Change, error) {
	if len(rows) == 0 {
		return nil, nil
	}
	var runIDs, layoutIDs []int32
	for _, c := range rows {
		if runIDs = append(runIDs, c.Run, c.BaseRun, c.ConfirmedBy, c.RecoveredBy); c.Layout != 0 {
			layoutIDs = append(layoutIDs, c.Layout)
		}
	}
	if err := s.loadRuns(ctx, runIDs); err != nil {
		return nil, err
	}
	if err := layouts.load(ctx, s.tx, s.layouts, layoutIDs); err != nil {
		return nil, err
	}
	accepted, err := s.acceptances(ctx)
	return column(rows, func(c changeRow) *model.Change {
		change := s.describeChange(c)
		if found := s.acceptancesOf(accepted, c); len(found) > 0 {
			if change.Acceptance = &found[0].Acceptance; change.State.IsOpen() {
				change.State = model.Accepted
			}
		}
		return change
	}), err
}

func (s *Snapshot) describeChange(c changeRow) *model.Change {
	name := func(run int32) *string {
		if run == 0 {
			return nil
		}
		return &s.runs[run].ID
	}
	change := &model.Change{
		ID: c.ID, Series: s.seriesOfChange(c), Kind: c.Kind, State: c.State, Run: *name(c.Run), BaseRun: *name(c.BaseRun),
		Date: s.runs[c.Run].Date, ConfirmedBy: name(c.ConfirmedBy), RecoveredBy: name(c.RecoveredBy), Drift: c.Drift,
	}
	switch c.Kind {
	case model.Stale:
		change.UsualDays = &c.Size
	case model.Accuracy:
		change.Task, change.Score, change.BaseScore, change.Limit = &c.Task, new(c.BaseScore+c.Size), &c.BaseScore, &c.Noise
	case model.Latency:
		change.Shift, change.Limit = new(c.shift().Describe(s.layouts)), &c.Noise
	case model.Slower, model.Faster:
		change.Shift, change.Limit = new(c.shift().Describe(s.layouts)), &c.Noise
		change.PairedChange = &change.Shift.Change
	}
	return change
}
