package report

import (
	"context"
	"time"

	"paretoboard/internal/analysis"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
	"paretoboard/internal/tuning"
	"paretoboard/store"
)

// RunListParams are the parameters of [GetRuns].
type RunListParams struct {
	Filter   model.Filter
	After    string             `query:"after" doc:"The next of the page before."`
	Limit    int                `query:"limit" default:"100" max:"1000"`
	Statuses []model.Status     `query:"status" enum:"published,candidate,retracted"`
	Verdicts []frontier.Verdict `query:"verdict" enum:"regressed,mixed,incomparable,improved,new,unchanged" doc:"That of any matching series in the run."`
	// SkipEmpty leaves out the published runs that hold only evals or a changelog.
	SkipEmpty bool
}

// RunList is a page of runs.
type RunList struct {
	Synthetic bool                  `json:"synthetic"`
	Runs      []analysis.RunSummary `json:"runs"`
	Next      *string               `json:"next" doc:"The after of the next page, or null on the last."`
}

// GetRuns lists runs with their verdicts, newest first.
func GetRuns(ctx context.Context, src Source, p RunListParams) (RunList, error) {
	runs, more, err := src.Runs(ctx, store.RunListing{
		Filter: p.Filter, Statuses: p.Statuses, Verdicts: p.Verdicts, SkipEmpty: p.SkipEmpty, After: p.After, Limit: p.Limit,
	})
	list := RunList{Synthetic: src.Synthetic, Runs: runs}
	if more {
		list.Next = &runs[len(runs)-1].ID
	}
	return list, err
}

// Feed is the latest published runs.
type Feed struct {
	Runs []analysis.RunSummary
	// Verdicts holds those of each run that have something to tell, by its id.
	Verdicts map[string][]*analysis.SeriesVerdict
}

// GetFeed lists the latest published runs of the matching series.
func GetFeed(ctx context.Context, src Source, p FilterParams) (Feed, error) {
	const length = 50
	list, err := GetRuns(ctx, src, RunListParams{Filter: p.Filter, Statuses: []model.Status{model.Published}, SkipEmpty: true, Limit: length})
	if err != nil {
		return Feed{}, err
	}
	verdicts, err := src.Verdicts(ctx, list.Runs, p.Filter)
	return Feed{list.Runs, verdicts}, err
}

// RunParams are the parameters of [GetRun].
type RunParams struct {
	ID string `json:"-" path:"id" doc:"The run's id, percent-encoded: a slash is %2F."`
}

// RunDetails is all that is known of a run beside its results.
type RunDetails struct {
	analysis.RunSummary
	tuning.Hours
	Synthetic bool                   `json:"synthetic"`
	Changelog []model.ChangelogEntry `json:"changelog"`
	Uploads   []model.UploadRecord   `json:"uploads"`
	Events    []model.Event          `json:"events"`

	ChartedSeries    int     `json:"charted_series" doc:"The series in whose history the run is."`
	SupersededSeries int     `json:"superseded_series" doc:"Those of them whose current curve has none of its results."`
	SupersededBy     *string `json:"superseded_by" doc:"The latest run that made one of those curves."`
}

// GetRun returns a run with its changelog, and its latest uploads and events.
func GetRun(ctx context.Context, src Source, p RunParams) (run RunDetails, err error) {
	const latest = 200
	run.Synthetic = src.Synthetic
	if run.RunSummary, err = src.RunSummary(ctx, p.ID); err != nil {
		return run, err
	}
	if run.Hours, err = src.RunHours(ctx, p.ID); err != nil {
		return run, err
	}
	changelog, err := src.Changelog(ctx, p.ID)
	if err != nil {
		return run, err
	}
	var since map[model.Series]time.Time
	index := analysis.NewChangelog(changelog, src.Catalog)
	if index.HasDates() {
		if since, err = src.SeriesSince(ctx, p.ID); err != nil {
			return run, err
		}
	}
	run.Changelog = index.OfRun(run.Run, since)
	if run.Uploads, err = src.UploadsOf(ctx, p.ID, latest); err != nil {
		return run, err
	}
	var by string
	if run.ChartedSeries, run.SupersededSeries, by, err = src.Superseded(ctx, p.ID); err != nil {
		return run, err
	}
	run.SupersededBy = model.OrNil(by)
	run.Events, err = src.Events(ctx, store.EventListing{Noun: "run", Subject: p.ID, Limit: latest})
	return run, err
}
