package store

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/model"
	"paretoboard/internal/trend"
)

// ChangeListing picks changes. An empty list or id lets everything through.
type ChangeListing struct {
	// Filter's time gives the changes up to then, in the states that the runs up to then had left them in.
	Filter model.Filter
	Kinds  []model.ChangeKind
	States []model.ChangeState
	// Run is the id of the run that first showed them.
	Run string
	// Now is the time by which a series is stale, unless the filter has one.
	Now time.Time
}

// Changes lists changes, newest first, and within a run by kind and series.
func (s *Snapshot) Changes(ctx context.Context, listing ChangeListing) ([]*model.Change, error) {
	kinds, asOf := listing.Kinds, listing.Filter.AsOf
	if len(kinds) == 0 {
		kinds = model.ChangeKinds
	}
	condition := `kind = ANY($1) AND ($2::integer[] IS NULL OR series_id = 0 OR series_id = ANY($2))`
	if asOf.IsZero() && len(listing.States) > 0 && !slices.Contains(listing.States, model.Recovered) {
		condition += ` AND state <> 'recovered'`
	}
	rows, err := s.queryChanges(ctx, condition, column(kinds, func(k model.ChangeKind) string { return string(k) }), s.seriesIDsOrNull(listing.Filter))
	if err != nil {
		return nil, err
	}
	evaluated := listing.Filter
	evaluated.Workloads = nil
	rows = slices.DeleteFunc(rows, func(c changeRow) bool {
		return c.Kind == model.Accuracy && !evaluated.Matches(new(s.evaluated[c.Spelling]))
	})
	if rows, err = s.changesAsOf(ctx, rows, asOf); err != nil {
		return nil, err
	}
	if slices.Contains(kinds, model.Stale) {
		stale, err := s.staleSeries(ctx, listing.Filter, cmp.Or(asOf, listing.Now))
		if err != nil {
			return nil, err
		}
		rows = append(rows, stale...)
	}

	changes, err := s.describeChanges(ctx, rows)
	changes = slices.DeleteFunc(changes, func(c *model.Change) bool {
		return len(listing.States) > 0 && !slices.Contains(listing.States, c.State) || listing.Run != "" && c.Run != listing.Run
	})
	slices.SortFunc(changes, compareChanges)
	return changes, err
}

type countAtRevision struct {
	revision string
	count    int
}

// CountOpenRegressions counts the open regressions of all the series. Every page shows the count, so it is cached.
func (s *Snapshot) CountOpenRegressions(ctx context.Context) (int, error) {
	if last := s.openRegressions.Load(); last != nil && last.revision == s.Revision {
		return last.count, nil
	}
	changes, err := s.Changes(ctx, ChangeListing{
		Kinds:  []model.ChangeKind{model.Accuracy, model.Slower, model.Latency},
		States: []model.ChangeState{model.Suspected, model.Confirmed},
	})
	if err != nil {
		return 0, err
	}
	s.openRegressions.Store(&countAtRevision{s.Revision, len(changes)})
	return len(changes), nil
}

func compareChanges(a, b *model.Change) int {
	if a.Run != b.Run {
		return (&model.Run{ID: b.Run, Date: b.Date}).Compare(&model.Run{ID: a.Run, Date: a.Date})
	}
	if a.Kind != b.Kind {
		return slices.Index(model.ChangeKinds, a.Kind) - slices.Index(model.ChangeKinds, b.Kind)
	}
	return cmp.Or(a.Compare(b.Series), cmp.Compare(a.ID, b.ID))
}

// changesAsOf takes back what the runs after a time did to some changes. The zero time changes nothing.
func (s *Snapshot) changesAsOf(ctx context.Context, rows []changeRow, asOf time.Time) ([]changeRow, error) {
	if asOf.IsZero() {
		return rows, nil
	}
	if err := s.loadRuns(ctx, slices.Concat(column(rows, func(c changeRow) []int32 { return []int32{c.Run, c.ConfirmedBy, c.RecoveredBy} })...)); err != nil {
		return nil, err
	}
	later := func(run int32) bool { return run != 0 && s.runs[run].Date.After(asOf) }
	for i := range rows {
		c := &rows[i]
		if later(c.RecoveredBy) {
			c.State, c.RecoveredBy = model.Confirmed, 0
		}
		if c.State == model.Confirmed && (c.ConfirmedBy == 0 || later(c.ConfirmedBy)) {
			c.State, c.ConfirmedBy = model.Suspected, 0
		}
	}
	return slices.DeleteFunc(rows, func(c changeRow) bool { return later(c.Run) }), nil
}

// Change returns the change of an id. now is the time by which a series is stale.
func (s *Snapshot) Change(ctx context.Context, id string, now time.Time) (*model.Change, error) {
	rows, err := s.changesNamed(ctx, []string{id}, now)
	if err != nil {
		return nil, err
	}
	changes, err := s.describeChanges(ctx, rows)
	if err != nil {
		return nil, err
	}
	return changes[0], nil
}

// changesNamed finds each of some changes once, or says which is missing.
func (s *Snapshot) changesNamed(ctx context.Context, ids []string, now time.Time) ([]changeRow, error) {
	missing := map[string]bool{}
	for _, id := range ids {
		missing[id] = true
	}
	rows, err := s.queryChanges(ctx, `id = ANY($1)`, ids)
	if err == nil && len(rows) < len(missing) {
		var stale []changeRow
		stale, err = s.staleSeries(ctx, model.Filter{}, now)
		rows = append(rows, slices.DeleteFunc(stale, func(c changeRow) bool { return !missing[c.ID] })...)
	}
	for _, c := range rows {
		delete(missing, c.ID)
	}
	if at := slices.IndexFunc(ids, func(id string) bool { return missing[id] }); err == nil && at >= 0 {
		return nil, model.Errorf(model.NotFound,
			"there is no change %q: a later upload or a retraction may have moved it, so look for its series in the list of changes", ids[at])
	}
	return rows, err
}

// staleSeries finds the matching series that are stale at a time. That depends on the clock, so it is never stored.
func (s *Snapshot) staleSeries(ctx context.Context, filter model.Filter, now time.Time) ([]changeRow, error) {
	type recent struct {
		Series int32
		// Runs are newest first.
		Runs []int32
	}
	seriesIDs := slices.DeleteFunc(s.seriesIDs(filter), func(id int32) bool { return s.Deprecations.For(s.seriesByID[id].Series) != nil })
	all, err := collect(ctx, s.tx, "the last runs of series", pgx.RowToStructByPos[recent], `
		SELECT id, ARRAY(SELECT run_id FROM curves WHERE series_id = series.id AND charted AND position < $2 ORDER BY position DESC LIMIT $4)
		FROM series WHERE id = ANY($1) AND (latest < $3 OR latest >= $2)`,
		seriesIDs, positionAfter(filter.AsOf), positionAfter(now.Add(-trend.StaleAfter)), trend.StaleRuns)
	if err != nil {
		return nil, err
	}
	if err := s.loadRuns(ctx, slices.Concat(column(all, func(r recent) []int32 { return r.Runs })...)); err != nil {
		return nil, err
	}
	var rows []changeRow
	for _, r := range all {
		dates := column(r.Runs, func(id int32) time.Time { return s.runs[id].Date })
		slices.Reverse(dates)
		if usualDays, stale := trend.Stale(dates, now); stale {
			rows = append(rows, changeRow{Series: r.Series, Kind: model.Stale, State: model.Confirmed, Run: r.Runs[0], BaseRun: r.Runs[1], Size: usualDays})
		}
	}
	for i, c := range rows {
		rows[i].ID = model.ChangeID(s.seriesOfChange(c), s.runs[c.Run].ID, c.Kind, "")
	}
	return rows, nil
}
