package store

import (
	"context"
	"strings"

	"paretoboard/internal/model"
	"paretoboard/internal/number"
)

// Publish puts a candidate on the charts, at its own date. Unless forced, it refuses one that would narrow a curve.
func (s *Store) Publish(ctx context.Context, by model.Actor, id string, force bool) (*model.RunChange, error) {
	return s.changeRun(ctx, by, id, runEdit{
		action: model.RunPublished, guarded: !force,
		apply: func(run *runRow) (string, error) {
			if run.Status == model.Retracted {
				return "", model.Errorf(model.Conflict, "run %q is retracted (%s): restore it first", run.ID, run.Reason)
			}
			run.Status = model.Published
			return "", nil
		},
	})
}

// Retract takes a run off the charts, or corrects the reason of one that is retracted already.
func (s *Store) Retract(ctx context.Context, by model.Actor, id, reason string) (*model.RunChange, error) {
	return s.changeRun(ctx, by, id, runEdit{action: model.RunRetracted, apply: func(run *runRow) (string, error) {
		if run.Status != model.Retracted {
			run.Status, run.RetractedFrom = model.Retracted, run.Status
		}
		run.Reason = reason
		return reason, nil
	}})
}

// Restore gives a retracted run the status that it had.
func (s *Store) Restore(ctx context.Context, by model.Actor, id string) (*model.RunChange, error) {
	return s.changeRun(ctx, by, id, runEdit{action: model.RunUnretracted, apply: func(run *runRow) (string, error) {
		if run.Status == model.Retracted {
			run.Status, run.RetractedFrom, run.Reason = run.RetractedFrom, "", ""
		}
		return "to " + string(run.Status), nil
	}})
}

// SetMode corrects a run's mode. A token of scope candidate can do so for a candidate only.
func (s *Store) SetMode(ctx context.Context, by model.Actor, id string, mode model.Mode) (*model.RunChange, error) {
	return s.changeRun(ctx, by, id, runEdit{action: model.RunModeSet, apply: func(run *runRow) (string, error) {
		if run.Status != model.Candidate && !by.Scope.Includes(model.ScopePublish) {
			return "", model.Errorf(model.Forbidden,
				"run %q is %s, and this token can change candidate runs only: use a token of scope publish", run.ID, run.Status)
		}
		run.Mode, run.modeNamed = mode, true
		return "to " + string(mode), nil
	}})
}

// runEdit is a change to a run's status or mode.
type runEdit struct {
	action model.Action
	// apply changes the run in memory, and returns the detail of the event.
	apply func(*runRow) (detail string, err error)
	// guarded refuses the edit if it narrows a curve.
	guarded bool
}

func (s *Store) changeRun(ctx context.Context, by model.Actor, id string, edit runEdit) (*model.RunChange, error) {
	var change *model.RunChange
	err := s.write(ctx, by, func(w *writer) error {
		w.keepsReference = true
		run, err := w.runNamed(ctx, id)
		if err != nil {
			return err
		}
		was := *run
		detail, err := edit.apply(run)
		if err != nil {
			return err
		}
		if change, err = w.resettle(ctx, run); err != nil {
			return err
		}
		if change.Changed = *run != was; !change.Changed {
			w.discard = true
			return nil
		}
		// The guard looks at the curves as settled, so no upload can slip in between it and the change.
		if narrowed := namesWhere(change.Series, func(s model.SeriesChange) bool { return s.Narrowed }); narrowed != nil {
			if edit.guarded {
				return errNarrowing(run.ID, narrowed)
			}
			detail = strings.TrimPrefix(detail+"; narrows "+someOf(narrowed), "; ")
			change.Warnings = append(change.Warnings, model.Warning{Code: "narrowed", Message: "this narrows " + someOf(narrowed)})
		}
		return w.record(ctx, edit.action, run.ID, detail)
	})
	if err != nil {
		return nil, err
	}
	return change, nil
}

func errNarrowing(run string, series []string) error {
	return model.Errorf(model.Conflict, "publishing run %q would narrow %s: upload the rest of the sweep, set the run's mode to append "+
		"if it is meant to add points, or publish with force=true (--force) if the narrower curve is intended", run, number.FirstOf(series, 100))
}

func namesWhere(series []model.SeriesChange, wanted func(model.SeriesChange) bool) (names []string) {
	for _, s := range series {
		if wanted(s) {
			names = append(names, s.String())
		}
	}
	return names
}
