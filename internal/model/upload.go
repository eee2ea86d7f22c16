package model

import (
	"slices"
	"strconv"
	"time"
)

// Upload is one request's worth of results, read and checked, on its way to the store.
type Upload struct {
	// Filename names the file for people. It may be empty.
	Filename string
	// Runs holds what the upload states of each run that its results and evals belong to, once for each id.
	Runs    []*Run
	Results []*Result
	Evals   []*Eval
	// JobCounts holds a list for each file. Equal rows of one file are separate counts, and those of two files are one.
	JobCounts [][]JobCount
	Changelog Changelog
	// Silent turns off webhooks for everything that the upload causes.
	Silent bool
}

// UploadRecord is what is kept of an upload.
type UploadRecord struct {
	ID        string    `json:"id"`
	CreatedAt time.Time `json:"created_at"`
	Author
	Filename  string   `json:"filename"`
	Added     int      `json:"added"`
	Unchanged int      `json:"unchanged"`
	Withdrawn bool     `json:"withdrawn"`
	Runs      []string `json:"runs"`
	// OnlyCandidates is true where it has runs, and they are all candidates.
	OnlyCandidates bool `json:"-"`
}

// Withdrawal says what withdrawing an upload did.
type Withdrawal struct {
	Upload    string   `json:"upload"`
	Withdrawn int      `json:"withdrawn" doc:"The results, evals, job counts and changelog entries that stopped counting."`
	Kept      int      `json:"kept" doc:"Its rows that go on counting, as another live upload sent them too."`
	KeptBy    []string `json:"kept_by" doc:"The first ten uploads that those belong to."`
}

// Keep counts some rows that belong to another upload.
func (w *Withdrawal) Keep(rows int, upload int64) {
	const named = 10
	w.Kept += rows
	if id := strconv.FormatInt(upload, 10); len(w.KeptBy) < named && !slices.Contains(w.KeptBy, id) {
		w.KeptBy = append(w.KeptBy, id)
	}
}

// Receipt says what an upload did.
type Receipt struct {
	// Upload is the id by which the upload can be withdrawn. A dry run has none.
	Upload string `json:"upload"`
	DryRun bool   `json:"dry_run"`
	Added  int    `json:"added"`
	// Unchanged counts the rows that were stored already.
	Unchanged int `json:"unchanged"`
	// Failed counts the failed results among the added.
	Failed int `json:"failed"`
	// Repeats counts the results, of this upload or an earlier one, that repeat each other at the points that it sent,
	// and RepeatedPoints those points.
	Repeats        int `json:"repeats" doc:"The results that repeat each other at the points that the upload sent."`
	RepeatedPoints int `json:"repeated_points"`
	// Evals and JobCounts count the rows of those kinds among the added and the unchanged.
	Evals     int `json:"evals"`
	JobCounts int `json:"job_counts"`
	// Changelog counts the entries of changelogs among the added and the unchanged.
	Changelog int `json:"changelog"`
	// Skipped counts the invalid rows that were left out on request, and Problems says what was wrong with them.
	Skipped  int       `json:"skipped"`
	Problems []Problem `json:"problems"`
	// Ignored names the files of an archive that hold no results.
	Ignored []string `json:"ignored"`
	Runs    []string `json:"runs"`
	// Series counts the upload's results under their names in the catalog.
	Series   []SeriesCount `json:"series"`
	Warnings []Warning     `json:"warnings"`
	// Link is the path and query of the page that shows the upload, relative to the server's address, or "" if none does.
	Link string `json:"link"`
}

// SeriesCount is the number of different results that an upload has in one series.
type SeriesCount struct {
	Series
	Results int `json:"results"`
}

// Warning is a doubt about data that was stored all the same.
type Warning struct {
	// Code is a stable word for programs, such as "no_date".
	Code    string `json:"code"`
	Message string `json:"message"`
}
