package store

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
)

const runColumns = `runs.id, runs.name, runs.date, runs.dated, runs.status, runs.mode, runs.mode_named, runs.mode_set,
	runs.branch, runs.commit_id, runs.url, runs.pull_request, runs.note, runs.reason, runs.retracted_from`

func scanRun(row pgx.CollectableRow) (*ingest.Run, error) {
	var r ingest.Run
	err := row.Scan(&r.Key, &r.ID, &r.Date, &r.Dated, &r.Status, &r.Mode, &r.ModeNamed, &r.ModeSet,
		&r.Branch, &r.Commit, &r.URL, &r.PullRequest, &r.Note, &r.Reason, &r.RetractedFrom)
	r.Date = r.Date.UTC()
	return &r, err
}

func runKey(r *ingest.Run) int32 { return r.Key }

// afterAllRuns is above the position of every run.
func afterAllRuns() []byte { return []byte{0xff} }

// positionAfter is above the position of every run up to a time, and below those of later runs. Zero means all runs.
func positionAfter(asOf time.Time) []byte {
	if asOf.IsZero() {
		return afterAllRuns()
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

func (s *Snapshot) runNamed(ctx context.Context, name string) (*ingest.Run, error) {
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
func (s *Snapshot) queryRuns(ctx context.Context, clauses string, args ...any) ([]*ingest.Run, error) {
	runs, err := collect(ctx, s.tx, "runs", scanRun, `SELECT `+runColumns+` FROM runs `+clauses, args...)
	for i, run := range runs {
		if s.runs[run.Key] == nil {
			s.runs[run.Key] = run
		}
		runs[i] = s.runs[run.Key]
	}
	return runs, err
}

// saveRuns stores the runs that are new or changed. It returns the store's id of each run, and those of the runs whose
// curves must then be updated.
func (w *writer) saveRuns(ctx context.Context, updates ...ingest.RunUpdate) (keys map[string]int32, moved []int32, err error) {
	keys = make(map[string]int32, len(updates))
	var batch pgx.Batch
	for _, update := range updates {
		r := &update.After
		if keys[r.ID] = r.Key; update.Moves() {
			moved = append(moved, r.Key)
		}
		if update.Before == *r {
			continue
		}
		batch.Queue(saveRunSQL, r.ID, w.now, r.Date, r.Dated, r.Position(), r.Status, r.Mode, r.ModeNamed, r.ModeSet,
			r.Branch, r.Commit, r.URL, r.PullRequest, r.Note, r.Reason, r.RetractedFrom).QueryRow(func(row pgx.Row) error {
			err := row.Scan(&r.Key)
			keys[r.ID], w.runs[r.Key] = r.Key, r
			return err
		})
	}
	if err := w.tx.SendBatch(ctx, &batch).Close(); err != nil {
		return nil, nil, fmt.Errorf("store runs: %w", err)
	}
	w.evalsChanged.runs = append(w.evalsChanged.runs, moved...)
	return keys, moved, nil
}

const saveRunSQL = `
	INSERT INTO runs (name, created_at, date, dated, position, status, mode, mode_named, mode_set,
		branch, commit_id, url, pull_request, note, reason, retracted_from)
	VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16)
	ON CONFLICT (name) DO UPDATE SET
		(date, dated, position, status, mode, mode_named, mode_set, branch, commit_id, url, pull_request, note, reason, retracted_from) =
		($3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16)
	RETURNING id`
