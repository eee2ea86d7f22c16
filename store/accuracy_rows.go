package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// seriesTask names a task of a series, by the lowest of the spellings that mean the series.
type seriesTask struct {
	Spelling int32
	Task     string
}

// accuracyKey names the evals that one run has of one series on one task.
type accuracyKey struct {
	seriesTask
	Run int32
}

func (t seriesTask) inRun(run int32) accuracyKey { return accuracyKey{t, run} }

// accuracyRow is a row of the table accuracies, where its fields are explained.
type accuracyRow struct {
	seriesTask
	Run, BaseRun    int32
	FirstDate, Date time.Time
	RunPosition     []byte
	OpenFalls       []openFall
}

type openFall struct {
	Run         int32 `json:"run"`
	BaseRun     int32 `json:"base_run"`
	ConfirmedBy int32 `json:"confirmed_by"`
}

const accuracyColumns = `spelling_id, task, run_id, base_run_id, first_date, date, run_position, open_falls`

func (r accuracyRow) key() accuracyKey { return r.inRun(r.Run) }

func (r accuracyRow) values() []any {
	return []any{r.Spelling, r.Task, r.Run, r.BaseRun, r.FirstDate, r.Date, r.RunPosition, r.OpenFalls}
}

// accuracyPosition is a position in the history of a series on a task, which is in order of date and then of run.
type accuracyPosition struct {
	seriesTask
	date        time.Time
	runPosition []byte
}

var endOfTime = time.Date(200_000, 1, 1, 0, 0, 0, 0, time.UTC)

// endOfHistory is the position after every accuracy up to a time. Zero means all.
func endOfHistory(task seriesTask, asOf time.Time) accuracyPosition {
	if asOf.IsZero() {
		asOf = endOfTime
	}
	return accuracyPosition{task, asOf, afterAllRuns()}
}

// unnestPositions is the table of the arguments that [positionArgs] gives.
const unnestPositions = `unnest($1::integer[], $2::text[], $3::timestamptz[], $4::bytea[]) AS place (spelling_id, task, date, run_position)`

func positionArgs(positions []accuracyPosition) []any {
	return []any{
		column(positions, func(p accuracyPosition) int32 { return p.Spelling }), column(positions, func(p accuracyPosition) string { return p.Task }),
		column(positions, func(p accuracyPosition) time.Time { return p.date }), column(positions, func(p accuracyPosition) []byte { return p.runPosition }),
	}
}

func (s *Snapshot) queryAccuracies(ctx context.Context, query string, args ...any) ([]accuracyRow, error) {
	return collect(ctx, s.tx, "accuracies", func(row pgx.CollectableRow) (r accuracyRow, err error) {
		err = row.Scan(&r.Spelling, &r.Task, &r.Run, &r.BaseRun, &r.FirstDate, &r.Date, &r.RunPosition, &r.OpenFalls)
		return r, err
	}, query, args...)
}

// accuraciesBefore returns the last row before each position, where there is one.
func (s *Snapshot) accuraciesBefore(ctx context.Context, positions []accuracyPosition) ([]accuracyRow, error) {
	return s.queryAccuracies(ctx, `
		SELECT found.* FROM `+unnestPositions+`, LATERAL (
			SELECT `+accuracyColumns+` FROM accuracies
			WHERE spelling_id = place.spelling_id AND task = place.task AND (date, run_position) < (place.date, place.run_position)
			ORDER BY date DESC, run_position DESC LIMIT 1
		) AS found`, positionArgs(positions)...)
}

// accuraciesBetween returns the rows from the date of each position up to a time.
func (s *Snapshot) accuraciesBetween(ctx context.Context, positions []accuracyPosition, until time.Time) ([]accuracyRow, error) {
	if len(positions) == 0 {
		return nil, nil
	}
	return s.queryAccuracies(ctx, `
		SELECT found.* FROM `+unnestPositions+`, LATERAL (
			SELECT `+accuracyColumns+` FROM accuracies
			WHERE spelling_id = place.spelling_id AND task = place.task AND date BETWEEN place.date AND $5 ORDER BY date
		) AS found`, append(positionArgs(positions), until)...)
}

// accuraciesCutAt returns the rows of some series that have evals both up to a time and after it. Zero cuts none.
func (s *Snapshot) accuraciesCutAt(ctx context.Context, spellingIDs []int32, asOf time.Time) ([]accuracyRow, error) {
	if asOf.IsZero() {
		return nil, nil
	}
	return s.queryAccuracies(ctx, `
		WITH cut AS MATERIALIZED (
			SELECT `+accuracyColumns+` FROM accuracies WHERE first_date < date AND tstzrange(first_date, date) @> $2::timestamptz
		)
		SELECT `+accuracyColumns+` FROM cut WHERE spelling_id = ANY($1)`, spellingIDs, asOf)
}
