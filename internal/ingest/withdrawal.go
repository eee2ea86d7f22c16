package ingest

import (
	"slices"

	"paretoboard/internal/model"
)

// Withdrawal is an upload that is to be withdrawn.
type Withdrawal struct {
	Upload int64
	// Runs are those that it wrote to, and Statements what their other live uploads say of them, oldest first.
	Runs       []Run
	Statements map[string][]Statement
	// JobCounts counts those that it holds, and PublicEntries its changelog entries that aren't a candidate's.
	JobCounts, PublicEntries int
}

// Plan checks that an actor may withdraw the upload, and returns its runs as they are without it.
func (w Withdrawal) Plan(by model.Actor) ([]RunUpdate, error) {
	onlyCandidates := len(w.Runs) > 0 && !slices.ContainsFunc(w.Runs, func(r Run) bool { return r.Status != model.Candidate })
	var refusal string
	switch {
	case mayPublish(by):
	case w.JobCounts > 0:
		refusal = "has job counts, which are published"
	case w.PublicEntries > 0:
		refusal = "has changelog entries that aren't a candidate's"
	case !onlyCandidates:
		refusal = "is not of candidate runs alone"
	}
	if refusal != "" {
		return nil, model.Errorf(model.Forbidden, "upload %d %s: withdraw it with a token of scope publish", w.Upload, refusal)
	}
	updates := make([]RunUpdate, len(w.Runs))
	for i, run := range w.Runs {
		updates[i] = RunUpdate{Before: run, After: run.Derive(w.Statements[run.ID])}
	}
	return updates, nil
}
