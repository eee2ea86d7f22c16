package store

import (
	"cmp"
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/model"
)

// SeriesDay says that a series has a published curve from a day.
type SeriesDay struct {
	Series model.Series
	Day    model.Day
	// Runs holds the ids of that day's runs of the series, if only one day is listed.
	Runs []string
}

// SeriesDays lists the days on which each series was measured, oldest first. If only is set, it lists just that day.
func (s *Snapshot) SeriesDays(ctx context.Context, only model.Day) ([]SeriesDay, error) {
	from, until := []byte{}, afterAllRuns()
	if only != "" {
		from, until = model.PositionAt(only.Start()), positionAfter(only.End())
	}
	days, err := collect(ctx, s.tx, "the days of series", func(row pgx.CollectableRow) (SeriesDay, error) {
		var id int32
		var day model.Day
		var runs []string
		if err := row.Scan(&id, &day, &runs); err != nil {
			return SeriesDay{}, err
		}
		return SeriesDay{s.seriesByID[id].Series, day, runs}, nil
	}, `
		SELECT series_id, to_char(date AT TIME ZONE 'UTC', 'YYYY-MM-DD'), array_agg(runs.name) FILTER (WHERE $3)
		FROM curves JOIN runs ON runs.id = run_id
		WHERE charted AND runs.position >= $1 AND runs.position < $2
		GROUP BY 1, 2`, from, until, only != "")
	slices.SortFunc(days, func(a, b SeriesDay) int { return cmp.Or(cmp.Compare(a.Day, b.Day), a.Series.Compare(b.Series)) })
	return days, err
}

// AttemptedRun is a run, and the highest attempt of its results and evals.
type AttemptedRun struct {
	*model.Run
	Attempt int
}

// PublishedOn lists in order the published runs of a day that have anything left that counts.
func (s *Snapshot) PublishedOn(ctx context.Context, day model.Day) ([]AttemptedRun, error) {
	type attempted struct {
		Run     int32
		Attempt int
	}
	found, err := collect(ctx, s.tx, "the runs of the day", pgx.RowToStructByPos[attempted], `
		SELECT runs.id, max(attempt)
		FROM runs, LATERAL (
			SELECT attempt FROM curves c JOIN results r USING (series_id, run_id) WHERE c.run_id = runs.id AND NOT withdrawn
			UNION ALL
			SELECT attempt FROM evals JOIN uploads ON uploads.id = upload_id WHERE run_id = runs.id AND withdrawn_at IS NULL
		) AS measured
		WHERE status = 'published' AND position >= $1 AND position < $2
		GROUP BY runs.id ORDER BY runs.position`, model.PositionAt(day.Start()), positionAfter(day.End()))
	if err != nil {
		return nil, err
	}
	if err := s.loadRuns(ctx, column(found, func(a attempted) int32 { return a.Run })); err != nil {
		return nil, err
	}
	return column(found, func(a attempted) AttemptedRun { return AttemptedRun{&s.runs[a.Run].Run, a.Attempt} }), nil
}
