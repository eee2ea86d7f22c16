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

// place is a point in the history of a series on a task, which is in order of date and then of run.
type place struct {
	seriesTask
	date        time.Time
	runPosition []byte
}

var endOfTime = time.Date(200_000, 1, 1, 0, 0, 0, 0, time.UTC)

// placeAfter follows every accuracy up to a time. Zero means all.
func placeAfter(task seriesTask, asOf time.Time) place {
	if asOf.IsZero() {
		asOf = endOfTime
	}
	return place{task, asOf, afterAllRuns()}
}

// unnestPlaces is the table of the arguments that [placeArgs] gives.
const unnestPlaces = `unnest($1::integer[], $2::text[], $3::timestamptz[], $4::bytea[]) AS place (spelling_id, task, date, run_position)`

func placeArgs(places []place) []any {
	return []any{
		column(places, func(p place) int32 { return p.Spelling }), column(places, func(p place) string { return p.Task }),
		column(places, func(p place) time.Time { return p.date }), column(places, func(p place) []byte { return p.runPosition }),
	}
}

func (s *Snapshot) queryAccuracies(ctx context.Context, query string, args ...any) ([]accuracyRow, error) {
	return collect(ctx, s.tx, "accuracies", func(row pgx.CollectableRow) (r accuracyRow, err error) {
		err = row.Scan(&r.Spelling, &r.Task, &r.Run, &r.BaseRun, &r.FirstDate, &r.Date, &r.RunPosition, &r.OpenFalls)
		return r, err
	}, query, args...)
}

// accuraciesBefore returns the last row before each place, where there is one.
func (s *Snapshot) accuraciesBefore(ctx context.Context, places []place) ([]accuracyRow, error) {
	return s.queryAccuracies(ctx, `
		SELECT found.* FROM `+unnestPlaces+`, LATERAL (
			SELECT `+accuracyColumns+` FROM accuracies
			WHERE spelling_id = place.spelling_id AND task = place.task AND (date, run_position) < (place.date, place.run_position)
			ORDER BY date DESC, run_position DESC LIMIT 1
		) AS found`, placeArgs(places)...)
}

// accuraciesBetween returns the rows from the date of each place up to a time.
func (s *Snapshot) accuraciesBetween(ctx context.Context, places []place, until time.Time) ([]accuracyRow, error) {
	if len(places) == 0 {
		return nil, nil
	}
	return s.queryAccuracies(ctx, `
		SELECT found.* FROM `+unnestPlaces+`, LATERAL (
			SELECT `+accuracyColumns+` FROM accuracies
			WHERE spelling_id = place.spelling_id AND task = place.task AND date BETWEEN place.date AND $5 ORDER BY date
		) AS found`, append(placeArgs(places), until)...)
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
