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
	// Verdicts, unless it is empty, lets through the runs in which a matching series has one of them.
	Verdicts []frontier.Verdict
	// SkipEmpty leaves out the published runs that hold only evals or a changelog, which have no verdict and need no decision.
	SkipEmpty bool
	// After, if set, starts the page after the run of that id.
	After string
	Limit int
}

// These are true or null for a row of runs. LIMIT keeps each a probe, where EXISTS under an OR could become a scan.
// ORDER BY and the inner SELECT keep the planner from scanning curves or uploads for each run, in hope of an early match.
const (
	liveResults          = `(SELECT true FROM curves WHERE run_id = runs.id AND results > 0 ORDER BY series_id LIMIT 1)`
	liveEvalsOrChangelog = `(
		SELECT true FROM (
			SELECT upload_id FROM evals WHERE run_id = runs.id UNION ALL SELECT upload_id FROM changelog WHERE run = runs.name
		) AS sent WHERE (SELECT withdrawn_at IS NULL FROM uploads WHERE id = upload_id) LIMIT 1)`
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
	// SQL knows only which runs may have a verdict, so a page can take several batches.
	for {
		rows, err := s.runsBefore(ctx, before, listing)
		if err != nil {
			return nil, false, err
		}
		batch := rows
		if len(listing.Verdicts) == 0 {
			batch = rows[:min(len(rows), listing.Limit)]
		}
		summaries, err := s.summarize(ctx, batch, listing.Filter)
		if err != nil || len(listing.Verdicts) == 0 {
			return summaries, len(rows) > listing.Limit, err
		}
		runs = append(runs, slices.DeleteFunc(summaries, func(r analysis.RunSummary) bool {
			return !slices.ContainsFunc(listing.Verdicts, func(v frontier.Verdict) bool { return r.Verdicts.Of(v) > 0 })
		})...)
		if len(runs) > listing.Limit || len(rows) <= listing.Limit {
			return runs[:min(len(runs), listing.Limit)], len(runs) > listing.Limit, nil
		}
		before = rows[len(rows)-1].Position()
	}
}

// runsBefore selects one more run than the listing's limit.
func (s *Snapshot) runsBefore(ctx context.Context, before []byte, listing RunListing) ([]*ingest.Run, error) {
	statuses := listing.Statuses
	if len(statuses) == 0 {
		statuses = model.Statuses
	}
	seriesIDs := s.seriesIDsOrNull(listing.Filter)
	args := []any{before, column(statuses, func(s model.Status) string { return string(s) }), listing.Limit + 1}
	// Under an OR, the planner couldn't start from the curves of a rare series, and would walk every run.
	hasResults := `(` + liveResults + ` OR ` + liveEvalsOrChangelog + `)`
	switch {
	case len(listing.Verdicts) > 0:
		hasResults = `(status <> 'published' OR EXISTS (SELECT FROM changes WHERE run_id = runs.id AND kind = 'accuracy')
			OR EXISTS (SELECT FROM curves WHERE run_id = runs.id AND verdict = ANY($4) AND ($5::integer[] IS NULL OR series_id = ANY($5))))`
		args = append(args, column(listing.Verdicts, func(v frontier.Verdict) string { return string(v) }), seriesIDs)
	case seriesIDs != nil:
		hasResults, args = `EXISTS (SELECT FROM curves WHERE run_id = runs.id AND results > 0 AND series_id = ANY($4))`, append(args, seriesIDs)
	case listing.SkipEmpty:
		hasResults = `(` + liveResults + ` OR status <> 'published' AND ` + liveEvalsOrChangelog + `)`
	}
	return s.queryRuns(ctx, `WHERE position < $1 AND status = ANY($2) AND `+hasResults+` ORDER BY position DESC LIMIT $3`, args...)
}

// RunSummary returns one run as [Snapshot.Runs] lists it with no filter.
func (s *Snapshot) RunSummary(ctx context.Context, id string) (analysis.RunSummary, error) {
	run, err := s.runNamed(ctx, id)
	if err != nil {
		return analysis.RunSummary{}, err
	}
	summaries, err := s.summarize(ctx, []*ingest.Run{run}, model.Filter{})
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

// summarize counts what runs have in the matching series. It reads marks only where no verdict is stored.
func (s *Snapshot) summarize(ctx context.Context, runs []*ingest.Run, filter model.Filter) ([]analysis.RunSummary, error) {
	seriesIDs := s.seriesIDsOrNull(filter)
	falls, err := s.fallsOf(ctx, runs, filter)
	if err != nil {
		return nil, err
	}
	summaries := column(runs, func(r *ingest.Run) analysis.RunSummary { return analysis.RunSummary{Run: &r.Run} })
	byID := make(map[int32]*analysis.RunSummary, len(runs))
	var unpublished []int32
	for i, run := range runs {
		byID[run.Key], summaries[i].Verdicts.AccuracyFell = &summaries[i], len(falls[run.Key])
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
		s.addGroup(byID[group.Run], group, falls[group.Run])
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
		byID[c.Run].Verdicts.Add(s.withAccuracy(c.Verdict, c.Series, falls[c.Run]), c.Narrowed)
	}
	return summaries, nil
}

func (r *Reference) addGroup(run *analysis.RunSummary, group curveGroup, falls analysis.Falls) {
	run.Results, run.Failed = run.Results+group.Results, run.Failed+group.Failed
	if group.AllFailed {
		run.Verdicts.AllFailed += len(group.Series)
	}
	for _, id := range group.Series {
		if group.Verdict != "" {
			run.Verdicts.Add(r.withAccuracy(group.Verdict, id, falls), group.Narrowed)
		}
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
