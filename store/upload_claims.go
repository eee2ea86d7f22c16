package store

import (
	"cmp"
	"context"
	"time"

	"paretoboard/internal/model"
)

// claim is what an upload says of one run, set against what is stored of it.
type claim struct {
	stated *model.Run
	run    *runRow
	isNew  bool
	// objection says why the upload may not change this run. It is raised only if the upload would add to the run,
	// so that retrying an upload is harmless whatever became of its run since.
	objection error
	adds      bool
	// onlyEvals is true where the upload has evals in the run, and no results.
	onlyEvals bool
	// moved is true where the upload changed the date or the mode of a stored run.
	moved bool
}

// claimRuns finds the upload's runs, and stores the new ones.
func (u *uploader) claimRuns(ctx context.Context) error {
	names := column(u.upload.Runs, func(r *model.Run) string { return r.ID })
	u.receipt.Runs = names
	found, err := u.queryRuns(ctx, `WHERE name = ANY($1)`, names)
	if err != nil {
		return err
	}
	stored := make(map[string]*runRow, len(found))
	for _, run := range found {
		stored[run.ID] = run
	}

	u.claims = make(map[string]*claim, len(names))
	var fresh []*runRow
	for _, stated := range u.upload.Runs {
		status, err := u.statusOf(stated)
		if err != nil {
			return err
		}
		c := &claim{stated: stated, run: stored[stated.ID]}
		if c.run == nil {
			c.run, c.isNew = newRun(stated, status, u.now), true
			fresh = append(fresh, c.run)
		} else {
			c.objection = u.objectTo(stated, status, c.run)
		}
		u.claims[stated.ID] = c
	}
	return u.saveRuns(ctx, fresh)
}

// statusOf returns the status that the upload means for a run.
func (u *uploader) statusOf(stated *model.Run) (model.Status, error) {
	mayPublish := u.by.Scope.Includes(model.ScopePublish)
	status := stated.Status
	switch {
	case status == "" && mayPublish:
		status = model.Published
	case status == "":
		status = model.Candidate
	case status != model.Candidate && !mayPublish:
		return "", model.Errorf(model.Forbidden,
			"this token can upload candidate runs only: leave out the status, or use a token of scope publish")
	}
	if status == model.Candidate && stated.IsDayRun() {
		return "", model.Errorf(model.Invalid,
			"run: a candidate needs a run of its own, and these results would join the day run %s: name one, such as run=pr-123", stated.ID)
	}
	return status, nil
}

func newRun(stated *model.Run, status model.Status, now time.Time) *runRow {
	run := &runRow{Run: *stated, dated: !stated.Date.IsZero(), modeNamed: stated.Mode != ""}
	run.Status, run.Mode = status, cmp.Or(stated.Mode, stated.DefaultMode())
	run.Date = stated.Date.UTC().Truncate(time.Microsecond)
	if !run.dated {
		run.Date = now
	}
	switch {
	case status != model.Retracted:
		run.Reason, run.RetractedFrom = "", ""
	case run.IsDayRun():
		run.RetractedFrom = model.Published
	default: // where the upload doesn't say, restoring the run must not be what publishes it
		run.RetractedFrom = cmp.Or(run.RetractedFrom, model.Candidate)
	}
	return run
}

func (u *uploader) objectTo(stated *model.Run, status model.Status, run *runRow) error {
	switch {
	case run.Status != model.Candidate && !u.by.Scope.Includes(model.ScopePublish):
		return model.Errorf(model.Forbidden,
			"run %q is %s, and this token can add to candidate runs only: upload under another run id", run.ID, run.Status)
	case run.Status == model.Retracted && status != model.Retracted:
		return model.Errorf(model.Conflict,
			"run %q is retracted, and an upload never changes a status: restore it first, or upload under another run id", run.ID)
	case run.Status != status:
		return model.Errorf(model.Conflict,
			"run %q has the status %s, and an upload never changes that: pass status=%s, or upload under another run id",
			run.ID, run.Status, run.Status)
	case run.modeNamed && stated.Mode != "" && stated.Mode != run.Mode:
		return model.Errorf(model.Conflict,
			"run %q is in mode %s, and an upload never changes that: pass mode=%s, or correct the run's mode first",
			run.ID, run.Mode, run.Mode)
	default:
		return nil
	}
}

// saveClaims raises the objections that stand, and stores what the upload adds to its runs.
func (u *uploader) saveClaims(ctx context.Context) error {
	var accepted []*claim
	var changed []*runRow
	for _, stated := range u.upload.Runs {
		c := u.claims[stated.ID]
		if c.objection != nil {
			if c.adds {
				return c.objection
			}
			continue
		}
		accepted = append(accepted, c)
		before := *c.run
		c.run.absorb(stated)
		if *c.run != before {
			changed = append(changed, c.run)
			c.moved = !c.run.Date.Equal(before.Date) || c.run.Mode != before.Mode
		}
	}
	u.warnOfUndated(accepted)
	if err := u.saveRuns(ctx, changed); err != nil {
		return err
	}
	return u.exec(ctx, "link the upload to its runs", `
		INSERT INTO upload_runs (upload_id, run_id, date) SELECT $1, * FROM unnest($2::integer[], $3::timestamptz[])`,
		u.id,
		column(accepted, func(c *claim) int32 { return c.run.id }),
		column(accepted, func(c *claim) *time.Time { return model.OrNil(c.stated.Date) }))
}

// absorb takes what an upload states in place of the run's defaults, and the earlier of two stated dates.
func (r *runRow) absorb(stated *model.Run) {
	claimed := *stated
	claimed.Date, claimed.Reason, claimed.RetractedFrom = stated.Date.UTC().Truncate(time.Microsecond), "", ""
	if !r.dated && !stated.Date.IsZero() {
		r.Date, r.dated = claimed.Date, true
	}
	if !r.modeNamed && stated.Mode != "" {
		r.Mode, r.modeNamed = stated.Mode, true
	}
	r.Absorb(&claimed)
}
