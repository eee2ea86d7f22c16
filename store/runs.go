package store

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/analysis"
	"paretoboard/internal/frontier"
	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
)

// RunListing picks a page of runs.
type RunListing struct {
	// Filter lets through the runs that have a result in a matching series.
	Filter model.Filter
	// Statuses is empty for any status.
	Statuses []model.Status
	// SkipEmpty leaves out the published runs that hold only evals or a changelog, which have no verdict and need no decision.
	SkipEmpty bool
	// After, if set, starts the page after the run of that id.
	After string
	Limit int
}

// These are true or null for a row of runs. LIMIT keeps each a probe, where EXISTS under an OR could become a scan.
const (
	liveResults          = `(SELECT true FROM curves WHERE run_id = runs.id AND results > 0 LIMIT 1)`
	liveEvalsOrChangelog = `(
		SELECT true FROM uploads WHERE withdrawn_at IS NULL AND id IN (
			SELECT upload_id FROM evals WHERE run_id = runs.id UNION ALL SELECT upload_id FROM changelog WHERE run = runs.name
		) LIMIT 1)`
)

// Runs lists the runs that hold anything that isn't withdrawn, newest first. more reports whether others follow them.
func (s *Snapshot) Runs(ctx context.Context, listing RunListing) (runs []analysis.RunSummary, more bool, err error) {
	before := positionAfter(listing.Filter.AsOf)
	if listing.After != "" {
		last, err := s.runNamed(ctx, listing.After)
		if err != nil {
			return nil, false, err
		}
		before = slices.MinFunc([][]byte{before, last.Position()}, slices.Compare)
	}
	statuses := listing.Statuses
	if len(statuses) == 0 {
		statuses = model.Statuses
	}
	seriesIDs := s.someSeriesIDs(listing.Filter)
	args := []any{before, column(statuses, func(s model.Status) string { return string(s) }), listing.Limit + 1}
	// Under an OR, the planner couldn't start from the curves of a rare series, and would walk every run.
	hasResults := `(` + liveResults + ` OR ` + liveEvalsOrChangelog + `)`
	if seriesIDs != nil {
		hasResults, args = `EXISTS (SELECT FROM curves WHERE run_id = runs.id AND results > 0 AND series_id = ANY($4))`, append(args, seriesIDs)
	} else if listing.SkipEmpty {
		hasResults = `(` + liveResults + ` OR status <> 'published' AND ` + liveEvalsOrChangelog + `)`
	}
	rows, err := s.queryRuns(ctx, `WHERE position < $1 AND status = ANY($2) AND `+hasResults+` ORDER BY position DESC LIMIT $3`, args...)
	if err != nil {
		return nil, false, err
	}
	runs, err = s.summarize(ctx, rows[:min(len(rows), listing.Limit)], seriesIDs)
	return runs, len(rows) > listing.Limit, err
}

// RunSummary returns one run as [Snapshot.Runs] lists it with no filter.
func (s *Snapshot) RunSummary(ctx context.Context, id string) (analysis.RunSummary, error) {
	run, err := s.runNamed(ctx, id)
	if err != nil {
		return analysis.RunSummary{}, err
	}
	summaries, err := s.summarize(ctx, []*ingest.Run{run}, nil)
	if err != nil {
		return analysis.RunSummary{}, err
	}
	return summaries[0], nil
}

// curveGroup is the curves of a run that came out alike.
type curveGroup struct {
	Run int32
	// Verdict is empty for curves that aren't charted.
	Verdict             frontier.Verdict
	Narrowed, AllFailed bool
	Results, Failed     int
	Series              []int32
}

// summarize counts what runs have in some series, or in all for nil. It reads marks only where no verdict is stored.
func (s *Snapshot) summarize(ctx context.Context, runs []*ingest.Run, seriesIDs []int32) ([]analysis.RunSummary, error) {
	summaries := column(runs, func(r *ingest.Run) analysis.RunSummary { return analysis.RunSummary{Run: &r.Run} })
	byID := make(map[int32]*analysis.RunSummary, len(runs))
	var unpublished []int32
	for i, run := range runs {
		byID[run.Key] = &summaries[i]
		if run.Status != model.Published {
			unpublished = append(unpublished, run.Key)
		}
	}
	groups, err := collect(ctx, s.tx, "the verdicts of runs", pgx.RowToStructByPos[curveGroup], `
		SELECT run_id, coalesce(verdict, ''), narrowed, own = 0 AND failed > 0, sum(results), sum(failed), array_agg(series_id)
		FROM curves WHERE run_id = ANY($1) AND results > 0 AND ($2::integer[] IS NULL OR series_id = ANY($2))
		GROUP BY 1, 2, 3, 4`, column(runs, runKey), seriesIDs)
	if err != nil {
		return nil, err
	}
	for _, group := range groups {
		s.addGroup(byID[group.Run], group)
	}

	heads, err := s.queryCurves(ctx, `
		SELECT `+curveColumns+` FROM curves c
		WHERE c.run_id = ANY($1) AND c.own > 0 AND ($2::integer[] IS NULL OR c.series_id = ANY($2))`, unpublished, seriesIDs)
	if err != nil {
		return nil, err
	}
	bases, err := s.defaultBases(ctx, heads)
	if err != nil {
		return nil, err
	}
	for _, c := range heads {
		c.PreviewAsPublished(bases[c.CurveKey])
		byID[c.Run].Verdicts.Add(c.Verdict, c.Narrowed, 1)
	}
	return summaries, nil
}

func (r *Reference) addGroup(run *analysis.RunSummary, group curveGroup) {
	run.Results, run.Failed = run.Results+group.Results, run.Failed+group.Failed
	if group.AllFailed {
		run.Verdicts.AllFailed += len(group.Series)
	} else if group.Verdict != "" {
		run.Verdicts.Add(group.Verdict, group.Narrowed, len(group.Series))
	}
	for _, id := range group.Series {
		run.Models = insertOnce(run.Models, r.seriesByID[id].Model)
		run.Hardware = insertOnce(run.Hardware, r.seriesByID[id].Hardware)
	}
}

// insertOnce adds a name to a sorted set.
func insertOnce(sorted []string, name string) []string {
	at, found := slices.BinarySearch(sorted, name)
	if found {
		return sorted
	}
	return slices.Insert(sorted, at, name)
}

// Verdicts returns, by run and worst first, the stored verdicts that some listed runs have in the matching series.
func (s *Snapshot) Verdicts(ctx context.Context, runs []analysis.RunSummary, filter model.Filter) (map[string][]analysis.SeriesVerdict, error) {
	type runVerdict struct {
		run string
		analysis.SeriesVerdict
	}
	rows, err := collect(ctx, s.tx, "verdicts", func(row pgx.CollectableRow) (v runVerdict, err error) {
		var series int32
		if err = row.Scan(&v.run, &series, &v.Verdict, &v.Change, &v.Narrowed); err == nil {
			v.Series = s.seriesByID[series].Series
		}
		return v, err
	}, `
		SELECT name, series_id, verdict, change, narrowed FROM runs JOIN curves ON run_id = runs.id
		WHERE name = ANY($1) AND charted AND ($2::integer[] IS NULL OR series_id = ANY($2))`,
		column(runs, func(r analysis.RunSummary) string { return r.ID }), s.someSeriesIDs(filter))
	slices.SortFunc(rows, func(a, b runVerdict) int { return a.Compare(b.SeriesVerdict) })
	byRun := map[string][]analysis.SeriesVerdict{}
	for _, row := range rows {
		byRun[row.run] = append(byRun[row.run], row.SeriesVerdict)
	}
	return byRun, err
}
