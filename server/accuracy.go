package server

import (
	"context"
	"slices"
	"time"

	"paretoboard/internal/analysis"
	"paretoboard/internal/export"
	"paretoboard/internal/model"
	"paretoboard/internal/present"
	"paretoboard/internal/quality"
	"paretoboard/store"
)

// knownBoard is a board, and what it was computed for.
type knownBoard struct {
	revision string
	models   []string
	asOf     time.Time
	board    quality.Board
}

// accuracyOf returns the current accuracy of every series of the filter's models, as it takes them all to flag one.
// The last answer is kept, since a ranking asks again for each target, price and filter that is tried.
func (s *Server) accuracyOf(ctx context.Context, snapshot *store.Snapshot, filter model.Filter) (quality.Board, error) {
	if last := s.lastBoard.Load(); last != nil && last.revision == snapshot.Revision &&
		slices.Equal(last.models, filter.Models) && last.asOf.Equal(filter.AsOf) {
		return last.board, nil
	}
	evals, err := snapshot.Evals(ctx, model.Filter{Models: filter.Models, AsOf: filter.AsOf})
	if err != nil {
		return nil, err
	}
	board := quality.Current(evals)
	s.lastBoard.Store(&knownBoard{snapshot.Revision, filter.Models, filter.AsOf, board})
	return board, nil
}

// addAccuracy completes a comparison. That of a run reads only the models that the run evaluated.
func addAccuracy(ctx context.Context, snapshot *store.Snapshot, comparison *analysis.Comparison, filter model.Filter) (err error) {
	models := filter.Models
	if comparison.Run != nil {
		if models, err = snapshot.EvaluatedModels(ctx, comparison.Run.ID); len(models) == 0 {
			return err
		}
	}
	evals, err := snapshot.Evals(ctx, model.Filter{Models: models})
	comparison.AddAccuracy(evals, filter)
	for _, change := range comparison.AccuracyChanges() {
		change.Finding = present.Finding(change.Accuracy)
	}
	return err
}

func (s *Server) accuracy(ctx context.Context, q *query, snapshot *store.Snapshot, filter model.Filter) (export.List[*quality.Accuracy], error) {
	list := export.List[*quality.Accuracy]{Name: "series", Table: export.Accuracy(s.config.Synthetic)}
	run, err := askedRun(ctx, q, snapshot)
	if err != nil {
		return list, err
	}
	if run == "" {
		board, err := s.accuracyOf(ctx, snapshot, filter)
		list.Rows = board.Matching(filter)
		return list, err
	}
	evals, err := snapshot.Evals(ctx, model.Filter{Models: filter.Models, AsOf: filter.AsOf})
	list.Rows = quality.OfRun(evals, run).Matching(filter)
	return list, err
}

func (s *Server) evals(ctx context.Context, q *query, snapshot *store.Snapshot, filter model.Filter) (export.List[*model.Eval], error) {
	list := export.List[*model.Eval]{Name: "evals", Table: export.Evals(s.config.Synthetic)}
	all := q.choice("scope", "published", "all") == "all"
	run, err := askedRun(ctx, q, snapshot)
	if err != nil {
		return list, err
	}
	list.Rows, err = snapshot.Evals(ctx, filter)
	switch {
	case run != "":
		list.Rows = slices.DeleteFunc(list.Rows, func(e *model.Eval) bool { return e.Run.ID != run })
	case !all:
		list.Rows = quality.Published(list.Rows)
	}
	return list, err
}

// askedRun reads the parameter run, which must be the query's last, and may be absent.
func askedRun(ctx context.Context, q *query, snapshot *store.Snapshot) (string, error) {
	run := q.text("run")
	if err := q.err(); err != nil || run == "" {
		return "", err
	}
	_, err := snapshot.Run(ctx, run)
	return run, err
}
