package store

import (
	"context"

	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
)

// Publish puts a candidate on the charts, at its own date. Unless forced, it refuses one that would narrow a
// curve, other than as its plan asks.
func (s *Store) Publish(ctx context.Context, by model.Actor, id string, force bool) (*model.RunChange, error) {
	return s.editRun(ctx, by, id, ingest.RunEdit{Action: model.RunPublished, Force: force})
}

// Retract takes a run off the charts, or corrects the reason of one that is retracted already.
func (s *Store) Retract(ctx context.Context, by model.Actor, id, reason string) (*model.RunChange, error) {
	return s.editRun(ctx, by, id, ingest.RunEdit{Action: model.RunRetracted, Reason: reason})
}

// Unretract gives a retracted run the status that it had.
func (s *Store) Unretract(ctx context.Context, by model.Actor, id string) (*model.RunChange, error) {
	return s.editRun(ctx, by, id, ingest.RunEdit{Action: model.RunUnretracted})
}

// Restore gives a retracted run the status that it had.
//
// Deprecated: Use [Store.Unretract]. The function [Restore] is for backups.
func (s *Store) Restore(ctx context.Context, by model.Actor, id string) (*model.RunChange, error) {
	return s.Unretract(ctx, by, id)
}

// SetMode corrects a run's mode. A token of scope candidate can do so for a candidate only.
func (s *Store) SetMode(ctx context.Context, by model.Actor, id string, mode model.Mode) (*model.RunChange, error) {
	return s.editRun(ctx, by, id, ingest.RunEdit{Action: model.RunModeSet, Mode: mode})
}

func (s *Store) editRun(ctx context.Context, by model.Actor, id string, edit ingest.RunEdit) (change *model.RunChange, err error) {
	err = s.write(ctx, by, func(w *writer) error {
		w.keepsReference = true
		w.notifiesOf = func(run *model.Run) bool { return w.isRecent(run) || run.ID == id && edit.Action == model.RunPublished }
		stored, err := w.runNamed(ctx, id)
		if err != nil {
			return err
		}
		edited, detail, err := edit.Apply(w.by, *stored)
		if err != nil {
			return err
		}
		w.discard = edited == *stored
		if change, err = w.saveEditedRun(ctx, ingest.RunUpdate{Before: *stored, After: edited}); err != nil || w.discard {
			return err
		}
		// The check looks at the updated curves, so no upload can slip in between it and the change.
		if detail, err = edit.CheckNarrowing(change, detail); err != nil {
			return err
		}
		change.Changed = true
		return w.record(ctx, edit.Action, id, detail)
	})
	if err != nil {
		return nil, err
	}
	return change, nil
}

// saveEditedRun stores a run, and says what the charts then show of its series.
func (w *writer) saveEditedRun(ctx context.Context, update ingest.RunUpdate) (*model.RunChange, error) {
	run := update.After
	own, err := w.curvesOfRuns(ctx, run.Key)
	if err != nil {
		return nil, err
	}
	seriesIDs := seriesIDsOf(own)
	before, err := w.curvesBySeries(ctx, seriesIDs, afterAllRuns())
	if err != nil {
		return nil, err
	}
	if _, _, err := w.saveRuns(ctx, update); err != nil {
		return nil, err
	}
	if own, err = w.updateCurves(ctx, own); err != nil {
		return nil, err
	}
	after, err := w.curvesBySeries(ctx, seriesIDs, afterAllRuns())
	if err != nil {
		return nil, err
	}
	if update.Before.Status == model.Candidate {
		if err := w.notifyPublished(ctx, own); err != nil {
			return nil, err
		}
	}
	var missing []model.MissingPoints
	var complete map[model.Series]bool
	if run.Status == model.Published {
		if err := w.addExtraNamesOf(ctx, keysOf(own)); err != nil {
			return nil, err
		}
		if missing, err = w.MissingPoints(ctx, run.ID); err != nil {
			return nil, err
		}
		if complete, err = w.completeSeries(ctx, run.ID); err != nil {
			return nil, err
		}
	}
	w.sortCurves(own)
	return ingest.DescribeRunChange(&run.Run, column(own, func(c *ingest.Curve) ingest.EditedSeries {
		s := ingest.EditedSeries{Series: w.seriesByID[c.Series].Series, Own: c, Before: before[c.Series], After: after[c.Series]}
		if s.AsPlanned = complete[s.Series]; s.After != nil {
			s.CurrentRun = &w.runs[s.After.Run].ID
		}
		return s
	}), missing), nil
}
