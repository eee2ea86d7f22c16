package ingest

import (
	"slices"
	"time"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
)

// Upload is an upload with its id, its sender and its time.
type Upload struct {
	*model.Upload
	ID  int64
	By  model.Actor
	Now time.Time
}

// RunIDs names the runs that the upload may write to.
func (u Upload) RunIDs() []string {
	ids := idsOf(u.Runs)
	if u.Changelog.Run != nil {
		ids = append(ids, u.Changelog.Run.ID)
	}
	return ids
}

// Stored is the part of the database that an upload is planned against. Its names are the catalog's keys.
type Stored struct {
	Catalog      *catalog.Catalog
	Deprecations model.Deprecations
	// Series holds every series, with true for those that have a curve.
	Series map[model.Series]bool
	// Runs holds those of [Upload.RunIDs] that exist, and Statements what their live uploads say of them, oldest first.
	Runs       map[string]Run
	Statements map[string][]Statement
	// Results holds all that those runs have in the upload's series, withdrawn or not.
	Results []*model.Result
	// Evals are the live ones of those runs, JobCounts those of the upload's dates by id, and Changelog the entries of those
	// runs and of none.
	Evals     []*model.Eval
	JobCounts []Row[model.JobCount]
	Changelog []Row[model.ChangelogEntry]
}

// Row is a stored value with its id.
type Row[T any] struct {
	ID    int64
	Value T
}

// Table is one of the tables that uploads fill.
type Table string

// The tables.
const (
	Results   Table = "results"
	Evals     Table = "evals"
	JobCounts Table = "job_counts"
	Changelog Table = "changelog"
)

// Resent names stored rows that an upload sent again. They stay when the upload that stored them is withdrawn.
type Resent struct {
	Table Table
	// Attempt is the one that the upload gave these results, and 0 for other rows.
	Attempt int
	IDs     []int64
}

// UploadPlan is what an upload changes. New rows keep their names as uploaded.
type UploadPlan struct {
	Receipt *model.Receipt
	// Runs are those that the upload writes to, and Statements what it says of each of them.
	Runs       []RunUpdate
	Statements []Statement
	// Batches are those that add or amend a result, in the order of their series.
	Batches   []*Batch
	Evals     []*model.Eval
	JobCounts []model.JobCount
	Changelog []model.ChangelogEntry
	Resent    []Resent
}

// PlanUpload decides what an upload changes, or refuses it. It changes neither the upload nor what is stored.
func PlanUpload(u Upload, stored Stored) (*UploadPlan, error) {
	changelog, err := placeChangelog(u, stored)
	if err != nil {
		return nil, err
	}
	stated := slices.Concat(u.Runs, changelog.extraRuns)
	uploadRuns, err := findUploadRuns(u, stated, stored)
	if err != nil {
		return nil, err
	}
	jobCounts, resentCounts, err := matchJobCounts(u, stored)
	if err != nil {
		return nil, err
	}
	accepted := func(run string) bool { return uploadRuns[run] == nil || uploadRuns[run].refusal == nil }
	batches, evals := matchResults(u, stored), matchEvals(u, stored, accepted)
	entries, resentEntries := matchChangelog(changelog.entries, stored.Changelog, accepted)

	// An upload that disagrees with a run is refused only if it would add to the run, so that retrying an upload is
	// harmless whatever became of its run since. It then leaves no trace on the run.
	addedTo := runsAddedTo(batches, evals.added, entries)
	plan := &UploadPlan{Evals: evals.toStore, JobCounts: jobCounts, Changelog: entries}
	for _, run := range stated {
		if t := uploadRuns[run.ID]; t.refusal == nil {
			plan.Runs = append(plan.Runs, t.update(stored.Statements[run.ID]))
			plan.Statements = append(plan.Statements, t.statement)
		} else if addedTo[run.ID] {
			return nil, t.refusal
		}
	}
	plan.Batches = slices.DeleteFunc(slices.Clone(batches), func(b *Batch) bool { return !accepted(b.Run) })
	plan.Resent = slices.DeleteFunc(
		append(resentResults(plan.Batches), Resent{Evals, 0, evals.resent}, Resent{JobCounts, 0, resentCounts}, Resent{Changelog, 0, resentEntries}),
		func(r Resent) bool { return len(r.IDs) == 0 })
	plan.Batches = slices.DeleteFunc(plan.Batches, func(b *Batch) bool { return len(b.New)+len(b.Amended) == 0 })

	r := &model.Receipt{Runs: idsOf(stated), Evals: len(u.Evals), JobCounts: len(slices.Concat(u.JobCounts...)), Changelog: len(changelog.entries)}
	r.Added = len(evals.added) + len(jobCounts) + len(entries)
	series := countResults(r, batches)
	r.Unchanged = len(u.Results) + r.Evals + r.JobCounts + r.Changelog - r.Added
	r.Warnings = slices.Concat(changelog.warnings, warnOfNewNames(series, stored), warnOfDeprecations(series, stored.Deprecations),
		warnOfEvals(evals.series, series, stored), warnOfUndated(plan.Runs, uploadRuns), describeRepeats(r, batches))
	plan.Receipt = r
	return plan, nil
}

func runsAddedTo(batches []*Batch, evals []*model.Eval, entries []model.ChangelogEntry) map[string]bool {
	runs := map[string]bool{}
	for _, b := range batches {
		runs[b.Run] = runs[b.Run] || b.added > 0
	}
	for _, e := range evals {
		runs[e.Run.ID] = true
	}
	for _, entry := range entries {
		runs[entry.Run] = true
	}
	return runs
}

// countResults adds the results to a receipt, and returns their series.
func countResults(r *model.Receipt, batches []*Batch) (series []model.Series) {
	for _, b := range batches {
		r.Added, r.Failed = r.Added+b.added, r.Failed+b.failed
		if len(series) == 0 || series[len(series)-1] != b.Series {
			series, r.Series = append(series, b.Series), append(r.Series, model.SeriesCount{Series: b.Series})
		}
		r.Series[len(r.Series)-1].Results += b.distinct
	}
	return series
}

func idsOf(runs []*model.Run) []string {
	ids := make([]string, len(runs))
	for i, run := range runs {
		ids[i] = run.ID
	}
	return ids
}

// memoize remembers what a function gave for each argument. An upload has many rows and few names.
func memoize[K comparable, V any](f func(K) V) func(K) V {
	known := map[K]V{}
	return func(key K) V {
		value, ok := known[key]
		if !ok {
			value = f(key)
			known[key] = value
		}
		return value
	}
}
