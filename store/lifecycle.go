package store

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
)

// Publish puts a candidate on the charts, at its own date. Unless forced, it refuses one that would narrow a curve.
func (s *Store) Publish(ctx context.Context, by model.Token, id string, force bool) (*model.RunChange, error) {
	return s.changeRun(ctx, by, id, runEdit{
		action: "run.publish", guarded: !force,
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
func (s *Store) Retract(ctx context.Context, by model.Token, id, reason string) (*model.RunChange, error) {
	return s.changeRun(ctx, by, id, runEdit{action: "run.retract", apply: func(run *runRow) (string, error) {
		if run.Status != model.Retracted {
			run.Status, run.RetractedFrom = model.Retracted, run.Status
		}
		run.Reason = reason
		return reason, nil
	}})
}

// Restore gives a retracted run the status that it had.
func (s *Store) Restore(ctx context.Context, by model.Token, id string) (*model.RunChange, error) {
	return s.changeRun(ctx, by, id, runEdit{action: "run.restore", apply: func(run *runRow) (string, error) {
		if run.Status == model.Retracted {
			run.Status, run.RetractedFrom, run.Reason = run.RetractedFrom, "", ""
		}
		return "to " + string(run.Status), nil
	}})
}

// SetMode corrects a run's mode. A token of scope candidate can do so for a candidate only.
func (s *Store) SetMode(ctx context.Context, by model.Token, id string, mode model.Mode) (*model.RunChange, error) {
	return s.changeRun(ctx, by, id, runEdit{action: "run.mode", apply: func(run *runRow) (string, error) {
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
	action string
	// apply changes the run in memory, and returns the detail of the event.
	apply func(*runRow) (detail string, err error)
	// guarded refuses the edit if it narrows a curve.
	guarded bool
}

func (s *Store) changeRun(ctx context.Context, by model.Token, id string, edit runEdit) (*model.RunChange, error) {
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
	const named = 100
	list := strings.Join(series[:min(len(series), named)], ", ")
	if len(series) > named {
		list += fmt.Sprintf(" and %d more", len(series)-named)
	}
	return model.Errorf(model.Conflict, "publishing run %q would narrow %s: upload the rest of the sweep, set the run's mode to append "+
		"if it is meant to add points, or publish with force=true (--force) if the narrower curve is intended", run, list)
}

// resettle stores an edited run, and says what the charts then show of its series.
func (w *writer) resettle(ctx context.Context, run *runRow) (*model.RunChange, error) {
	own, err := w.curvesOfRuns(ctx, run.id)
	if err != nil {
		return nil, err
	}
	seriesIDs := column(own, func(c *curveRow) int32 { return c.series })
	before, err := w.curvesBySeries(ctx, seriesIDs, positionAfter(time.Time{}))
	if err != nil {
		return nil, err
	}
	if err := w.saveRuns(ctx, []*runRow{run}); err != nil {
		return nil, err
	}
	if own, err = w.settle(ctx, nil, run.id); err != nil {
		return nil, err
	}
	after, err := w.curvesBySeries(ctx, seriesIDs, positionAfter(time.Time{}))
	if err != nil {
		return nil, err
	}

	change := &model.RunChange{Run: &run.Run}
	var allFailed []string
	w.sortCurves(own)
	for _, c := range own {
		if c.own > 0 {
			change.Series = append(change.Series, w.seriesChange(c, before[c.series], after[c.series]))
		} else if c.failed > 0 {
			allFailed = append(allFailed, w.seriesByID[c.series].String())
		}
	}
	if run.Status == model.Published {
		change.Warnings = warnOfUncharted(change, allFailed)
		err = w.nameLacks(ctx, change)
	}
	return change, err
}

// seriesChange sets a run's curve against the current one before and after a change. Either of those may be nil.
func (w *writer) seriesChange(own, before, after *curveRow) model.SeriesChange {
	change := model.SeriesChange{Series: w.seriesByID[own.series].Series, Points: own.ownMarks().Count(), Narrowed: own.narrowed}
	if after == nil {
		return change
	}
	change.CurrentRun = &w.runs[after.run].ID
	shown := make(map[int64]bool, len(after.summary))
	for _, mark := range after.summary {
		shown[mark.Result] = true
	}
	change.Charted = slices.DeleteFunc(slices.Clone(own.ownMarks()), func(m curve.Mark) bool { return !shown[m.Result] }).Count()
	// A run can also narrow the current curve from the past, by replacing what later runs append to.
	if own.charted && frontier.Compare(before.points(), after.points(), frontier.DefaultThreshold).Narrowed {
		change.Narrowed = true
	}
	return change
}

// warnOfUncharted says where a published run is not what the chart shows.
func warnOfUncharted(change *model.RunChange, allFailed []string) (warnings []model.Warning) {
	var superseded []string
	for _, s := range change.Series {
		if s.Charted < s.Points {
			superseded = append(superseded, fmt.Sprintf("%s (the curve of run %s has %d of its %d points)", s.Series, *s.CurrentRun, s.Charted, s.Points))
		}
	}
	if superseded != nil {
		warnings = append(warnings, model.Warning{Code: "superseded", Message: fmt.Sprintf(
			"run %q takes its place in history at its date, %s, and later runs supersede it on the chart: %s",
			change.Run.ID, model.DayOf(change.Run.Date), someOf(superseded))})
	}
	if allFailed != nil {
		warnings = append(warnings, model.Warning{Code: "all_failed", Message: "every job failed in " + someOf(allFailed) + ", so the chart there stays as it was"})
	}
	return warnings
}

func namesWhere(series []model.SeriesChange, wanted func(model.SeriesChange) bool) (names []string) {
	for _, s := range series {
		if wanted(s) {
			names = append(names, s.String())
		}
	}
	return names
}
