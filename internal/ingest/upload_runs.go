package ingest

import (
	"cmp"
	"slices"

	"paretoboard/internal/model"
)

// uploadRun is a run that an upload names.
type uploadRun struct {
	// stored is the zero run where the run is new, and base is the run before its uploads' statements are applied.
	stored, base Run
	statement    Statement
	// refusal says why the upload may not change the run, or is nil.
	refusal                   error
	hasEvals, hasUndatedEvals bool
}

// findUploadRuns compares what an upload states of each run with what is stored of it.
func findUploadRuns(u Upload, stated []*model.Run, stored Stored) (map[string]*uploadRun, error) {
	uploadRuns := make(map[string]*uploadRun, len(stated))
	for _, run := range stated {
		status, err := statusOf(u.By, run)
		if err != nil {
			return nil, err
		}
		t := &uploadRun{stored: stored.Runs[run.ID], base: newRun(run, status), statement: Statement{Run: *run, DefaultDate: u.Now}}
		if len(stored.Statements[run.ID]) > 0 {
			t.base, t.refusal = t.stored, checkMayChange(u.By, run, status, t.stored)
		} else { // a run whose uploads are all withdrawn starts again, and keeps only a correction of its mode
			t.base.Key, t.base.Mode, t.base.ModeSet = t.stored.Key, t.stored.Mode, t.stored.ModeSet && run.Mode == ""
		}
		uploadRuns[run.ID] = t
	}
	for _, r := range u.Results {
		uploadRuns[r.Run.ID].statement.HasResults = true
	}
	for _, e := range u.Evals {
		t, date := uploadRuns[e.Run.ID], cmp.Or(e.Date, u.Now)
		if !t.statement.HasResults && (!t.hasEvals || date.Before(t.statement.DefaultDate)) {
			t.statement.DefaultDate = date
		}
		t.hasEvals, t.hasUndatedEvals = true, t.hasUndatedEvals || e.Date.IsZero()
	}
	return uploadRuns, nil
}

func (t *uploadRun) update(earlier []Statement) RunUpdate {
	return RunUpdate{Before: t.stored, After: t.base.Derive(append(slices.Clip(earlier), t.statement))}
}

// statusOf returns the status that an upload means for a run.
func statusOf(by model.Actor, stated *model.Run) (model.Status, error) {
	status := stated.Status
	switch {
	case status == "" && mayPublish(by):
		status = model.Published
	case status == "":
		status = model.Candidate
	case status != model.Candidate && !mayPublish(by):
		return "", model.Errorf(model.Forbidden,
			"this token can upload candidate runs only: leave out the status, or use a token of scope publish")
	}
	if status == model.Candidate && stated.IsDayRun() {
		return "", model.Errorf(model.Invalid,
			"run: a candidate needs a run of its own, and these results would join the day run %s: name one, such as run=pr-123", stated.ID)
	}
	return status, nil
}

// newRun holds what the first upload of a run decides, and later ones must agree with.
func newRun(stated *model.Run, status model.Status) Run {
	run := model.Run{ID: stated.ID, Status: status}
	if status == model.Retracted {
		// Where the upload doesn't say, restoring the run must not be what publishes it.
		run.Reason, run.RetractedFrom = stated.Reason, cmp.Or(stated.RetractedFrom, model.Candidate)
		if run.IsDayRun() {
			run.RetractedFrom = model.Published
		}
	}
	return Run{Run: run}
}

func checkMayChange(by model.Actor, stated *model.Run, status model.Status, run Run) error {
	switch {
	case run.Status != model.Candidate && !mayPublish(by):
		return model.Errorf(model.Forbidden,
			"run %q is %s, and this token can add to candidate runs only: upload under another run id", run.ID, run.Status)
	case run.Status == model.Retracted && status != model.Retracted:
		return model.Errorf(model.Conflict,
			"run %q is retracted, and an upload never changes a status: restore it first, or upload under another run id", run.ID)
	case run.Status != status:
		return model.Errorf(model.Conflict,
			"run %q has the status %s, and an upload never changes that: pass status=%s, or upload under another run id",
			run.ID, run.Status, run.Status)
	case run.ModeNamed && stated.Mode != "" && stated.Mode != run.Mode:
		return model.Errorf(model.Conflict,
			"run %q is in mode %s, and an upload never changes that: pass mode=%s, or correct the run's mode first",
			run.ID, run.Mode, run.Mode)
	default:
		return nil
	}
}
