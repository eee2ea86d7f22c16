package ingest

import (
	"fmt"
	"slices"
	"strings"

	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
)

// RunEdit is a change to a run's status or mode.
type RunEdit struct {
	Action model.Action
	// Force lets a run be published although it narrows a curve.
	Force bool
	// Reason is that of a retraction, and Mode the corrected one.
	Reason string
	Mode   model.Mode
}

// Apply returns the edited run, and the detail of its event.
func (e RunEdit) Apply(by model.Actor, run Run) (edited Run, detail string, err error) {
	switch e.Action {
	case model.RunPublished:
		if run.Status == model.Retracted {
			return run, "", model.Errorf(model.Conflict, "run %q is retracted (%s): restore it first", run.ID, run.Reason)
		}
		run.Status = model.Published
	case model.RunRetracted:
		if run.Status != model.Retracted {
			run.Status, run.RetractedFrom = model.Retracted, run.Status
		}
		run.Reason, detail = e.Reason, e.Reason
	case model.RunUnretracted:
		if run.Status == model.Retracted {
			run.Status, run.RetractedFrom, run.Reason = run.RetractedFrom, "", ""
		}
		detail = "to " + string(run.Status)
	case model.RunModeSet:
		if run.Status != model.Candidate && !mayPublish(by) {
			return run, "", model.Errorf(model.Forbidden,
				"run %q is %s, and this token can change candidate runs only: use a token of scope publish", run.ID, run.Status)
		}
		if !run.ModeNamed || run.Mode != e.Mode {
			run.Mode, run.ModeNamed, run.ModeSet = e.Mode, true, true
		}
		detail = "to " + string(e.Mode)
	}
	return run, detail, nil
}

// CheckNarrowing refuses to publish, unless forced, a run that narrows a curve and isn't as its plan asks. Any other
// edit that narrows one gets a warning. It returns the detail of the edit's event, with the narrowed series added.
func (e RunEdit) CheckNarrowing(change *model.RunChange, detail string) (string, error) {
	var narrowed, partial, slower []string
	for _, s := range change.Series {
		if !s.Narrowed {
			continue
		}
		switch narrowed = append(narrowed, s.String()); {
		case s.AsPlanned:
		case s.KeptPoints:
			slower = append(slower, s.String())
		default:
			partial = append(partial, s.String())
		}
	}
	if narrowed == nil {
		return detail, nil
	}
	if e.Action == model.RunPublished && !e.Force && len(partial)+len(slower) > 0 {
		return "", errNarrowing(change.Run.ID, partial, slower)
	}
	change.Warnings = append(change.Warnings, warning("narrowed", "this narrows %s", someOf(narrowed)))
	return strings.TrimPrefix(detail+"; narrows "+someOf(narrowed), "; "), nil
}

// errNarrowing names the series that lack points, and those that have them all but are much slower. Appending would
// only hide a slower sweep behind the old points.
func errNarrowing(run string, partial, slower []string) error {
	const named = 100
	var reasons []string
	if partial != nil {
		advice := ": upload the rest of the sweep, or a plan that asks for no more than the run has"
		if slower == nil {
			advice += ", or set the run's mode to append if it is meant to add points"
		}
		reasons = append(reasons, number.FirstOf(partial, named)+advice)
	}
	if slower != nil {
		reasons = append(reasons, number.FirstOf(slower, named)+": no point is missing, but the results are over 10% lower, so read the run's comparison")
	}
	return model.Errorf(model.Conflict, "publishing run %q would narrow %s; if that is intended, publish with force=true, --force or the box on its page",
		run, strings.Join(reasons, "; it would narrow "))
}

// EditedSeries is one series of a run that was edited.
type EditedSeries struct {
	Series model.Series
	// Own is the run's curve. Before and After are the series' current curve either side of the edit, or nil.
	Own, Before, After *Curve
	// CurrentRun is the id of the run of After.
	CurrentRun *string
	// AsPlanned is as in [model.SeriesChange].
	AsPlanned bool
}

// DescribeRunChange says what the charts show of a run's series after an edit. missing are the planned points that it
// has no result for.
func DescribeRunChange(run *model.Run, series []EditedSeries, missing []model.MissingPoints) *model.RunChange {
	change := &model.RunChange{Run: run, Lacks: missing}
	var superseded, allFailed []string
	for _, s := range series {
		if s.Own.Own > 0 {
			c := s.describe()
			change.Series = append(change.Series, c)
			if c.Charted < c.Points && c.CurrentRun != nil {
				superseded = append(superseded, fmt.Sprintf("%s (the curve of run %s has %d of its %d points)", c.Series, *c.CurrentRun, c.Charted, c.Points))
			}
		} else if s.Own.Failed > 0 {
			allFailed = append(allFailed, s.Series.String())
		}
	}
	if run.Status != model.Published {
		return change
	}
	if superseded != nil {
		change.Warnings = append(change.Warnings, warning("superseded",
			"run %q takes its place in history at its date, %s, and later runs supersede it on the chart: %s",
			run.ID, model.DayOf(run.Date), someOf(superseded)))
	}
	if allFailed != nil {
		change.Warnings = append(change.Warnings, warning("all_failed", "every job failed in %s, so the chart there stays as it was", someOf(allFailed)))
	}
	if len(missing) > 0 {
		change.Warnings = append(change.Warnings, missingPointsWarning(missing))
	}
	return change
}

func (s EditedSeries) describe() model.SeriesChange {
	change := model.SeriesChange{
		Series: s.Series, CurrentRun: s.CurrentRun, Points: s.Own.OwnMarks().Count(),
		Narrowed: s.Own.Narrowed, AsPlanned: s.AsPlanned, KeptPoints: s.Own.Narrowed && s.Own.KeptPoints,
	}
	if s.After == nil {
		return change
	}
	shown := make(map[int64]bool, len(s.After.Marks))
	for _, mark := range s.After.Marks {
		shown[mark.Result] = true
	}
	change.Charted = slices.DeleteFunc(slices.Clone(s.Own.OwnMarks()), func(m curve.Mark) bool { return !shown[m.Result] }).Count()
	// A run can also narrow the current curve from the past, by replacing what later runs append to.
	if s.Own.Charted && frontier.Narrowed(s.Before.Points(), s.After.Points()) {
		change.Narrowed = true
	}
	return change
}

func missingPointsWarning(missing []model.MissingPoints) model.Warning {
	const named = 10
	var list []string
	for _, points := range missing[:min(len(missing), named)] {
		list = append(list, points.String())
	}
	if len(missing) > named {
		list = append(list, "the run's page lists the rest")
	}
	return warning("lacks_planned_points", "the run lacks %s (%s)", number.Count(model.CountMissing(missing), "planned point"), strings.Join(list, "; "))
}
