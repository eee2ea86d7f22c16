package ingest

import (
	"cmp"
	"time"

	"paretoboard/internal/model"
)

// Run is a run as it is stored.
type Run struct {
	// Key is the store's id of the run, or 0 before it is stored.
	Key int32
	model.Run
	// Dated and ModeNamed are false while the date and the mode are only defaults.
	Dated, ModeNamed bool
	// ModeSet is true once someone has corrected the mode, which then no longer follows from the uploads.
	ModeSet bool
}

// Statement is what one upload says of one run.
type Statement struct {
	// Run holds the id, and whichever of the date, mode, branch, commit, URL, pull request and note the upload gave.
	model.Run
	// DefaultDate stands in while no upload gives a date. It is the time of the upload, or for an upload of evals
	// without results, the date of the first eval.
	DefaultDate time.Time
	HasResults  bool
}

// Derive returns the run that follows from the statements of its live uploads, oldest first. The earliest date counts,
// and of anything else, the first that was given. A run with no live upload keeps what it had, for its withdrawn results.
func (r Run) Derive(statements []Statement) Run {
	var stated model.Run
	var firstResults, firstOther time.Time
	for _, s := range statements {
		stated.Absorb(&s.Run)
		if s.HasResults {
			firstResults = model.Earlier(firstResults, s.DefaultDate)
		} else {
			firstOther = model.Earlier(firstOther, s.DefaultDate)
		}
	}
	r.Dated, r.ModeNamed = !stated.Date.IsZero(), r.ModeSet || stated.Mode != ""
	if len(statements) == 0 {
		return r
	}
	// Results are dated just as if the run's evals and changelog had never come.
	r.Date = cmp.Or(stated.Date, firstResults, firstOther).UTC().Truncate(time.Microsecond)
	if !r.ModeSet {
		r.Mode = cmp.Or(stated.Mode, r.DefaultMode())
	}
	r.Branch, r.Commit, r.URL, r.PullRequest, r.Note = stated.Branch, stated.Commit, stated.URL, stated.PullRequest, stated.Note
	return r
}

// RunUpdate is a run before and after a write. Before is the zero run where the write makes it.
type RunUpdate struct{ Before, After Run }

// Moves reports whether the run's stored curves must be updated, as their place in history or their mode changes.
func (u RunUpdate) Moves() bool {
	return u.Before.Key != 0 && (!u.Before.Date.Equal(u.After.Date) || u.Before.Mode != u.After.Mode || u.Before.Status != u.After.Status)
}

func mayPublish(by model.Actor) bool { return by.Scope.Includes(model.ScopePublish) }
