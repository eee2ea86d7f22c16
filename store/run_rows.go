package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/model"
)

type runRow struct {
	id int32
	model.Run
	// dated and modeNamed are false while the date and the mode are only defaults.
	dated, modeNamed bool
}

const runColumns = `runs.id, runs.name, runs.date, runs.dated, runs.status, runs.mode, runs.mode_named,
	runs.branch, runs.commit_id, runs.url, runs.pull_request, runs.note, runs.reason, runs.retracted_from`

func scanRun(row pgx.CollectableRow) (*runRow, error) {
	var r runRow
	err := row.Scan(&r.id, &r.ID, &r.Date, &r.dated, &r.Status, &r.Mode, &r.modeNamed,
		&r.Branch, &r.Commit, &r.URL, &r.PullRequest, &r.Note, &r.Reason, &r.RetractedFrom)
	r.Date = r.Date.UTC()
	return &r, err
}

// positionAfter is above the position of every run up to a time, and below those of later runs. Zero means all runs.
func positionAfter(asOf time.Time) []byte {
	if asOf.IsZero() {
		return []byte{0xff}
	}
	return append(model.PositionAt(asOf), 0xff)
}

// Run returns the run of an id.
func (s *Snapshot) Run(ctx context.Context, id string) (*model.Run, error) {
	run, err := s.runNamed(ctx, id)
	if err != nil {
		return nil, err
	}
	return &run.Run, nil
}

func (s *Snapshot) runNamed(ctx context.Context, name string) (*runRow, error) {
	found, err := s.queryRuns(ctx, `WHERE name = $1`, name)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, model.Errorf(model.NotFound, "there is no run %q: check its id against the list of runs", name)
	}
	return found[0], nil
}

// loadRuns makes sure that s.runs holds these runs.
func (s *Snapshot) loadRuns(ctx context.Context, ids []int32) error {
	missing := unknownIDs(s.runs, ids)
	if len(missing) == 0 {
		return nil
	}
	_, err := s.queryRuns(ctx, `WHERE id = ANY($1)`, missing)
	return err
}

// queryRuns selects runs, and keeps them in s.runs. A run that is there already stays, so each has one row in memory.
func (s *Snapshot) queryRuns(ctx context.Context, clauses string, args ...any) ([]*runRow, error) {
	runs, err := collect(ctx, s.tx, "runs", scanRun, `SELECT `+runColumns+` FROM runs `+clauses, args...)
	for i, run := range runs {
		if s.runs[run.id] == nil {
			s.runs[run.id] = run
		}
		runs[i] = s.runs[run.id]
	}
	return runs, err
}

// saveRuns stores new and changed runs, and gives the new ones their ids.
// Where a run's date, status or mode changed, its curves must then be updated.
func (w *writer) saveRuns(ctx context.Context, runs []*runRow) error {
	if len(runs) == 0 {
		return nil
	}
	type saved struct {
		ID   int32
		Name string
	}
	text := func(field func(*runRow) string) []string { return column(runs, field) }
	rows, err := collect(ctx, w.tx, "the ids of saved runs", pgx.RowToStructByPos[saved], saveRunsSQL,
		text(func(r *runRow) string { return r.ID }),
		column(runs, func(r *runRow) time.Time { return r.Date }),
		column(runs, func(r *runRow) bool { return r.dated }),
		column(runs, (*runRow).Position),
		text(func(r *runRow) string { return string(r.Status) }),
		text(func(r *runRow) string { return string(r.Mode) }),
		column(runs, func(r *runRow) bool { return r.modeNamed }),
		text(func(r *runRow) string { return r.Branch }),
		text(func(r *runRow) string { return r.Commit }),
		text(func(r *runRow) string { return r.URL }),
		text(func(r *runRow) string { return r.PullRequest }),
		text(func(r *runRow) string { return r.Note }),
		text(func(r *runRow) string { return r.Reason }),
		text(func(r *runRow) string { return string(r.RetractedFrom) }),
		w.now)
	if err != nil {
		return err
	}
	ids := make(map[string]int32, len(rows))
	for _, row := range rows {
		ids[row.Name] = row.ID
	}
	for _, run := range runs {
		run.id = ids[run.ID]
		w.runs[run.id] = run
	}
	return nil
}

const saveRunsSQL = `
	INSERT INTO runs (name, date, dated, position, status, mode, mode_named,
		branch, commit_id, url, pull_request, note, reason, retracted_from, created_at)
	SELECT run.*, $15
	FROM unnest($1::text[], $2::timestamptz[], $3::boolean[], $4::bytea[], $5::text[], $6::text[], $7::boolean[],
		$8::text[], $9::text[], $10::text[], $11::text[], $12::text[], $13::text[], $14::text[]) AS run
	ON CONFLICT (name) DO UPDATE SET
		(date, dated, position, status, mode, mode_named, branch, commit_id, url, pull_request, note, reason, retracted_from) =
		(excluded.date, excluded.dated, excluded.position, excluded.status, excluded.mode, excluded.mode_named,
		 excluded.branch, excluded.commit_id, excluded.url, excluded.pull_request, excluded.note, excluded.reason, excluded.retracted_from)
	RETURNING id, name`
