package server

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/analysis"
	"paretoboard/internal/export"
	"paretoboard/internal/model"
	"paretoboard/internal/quality"
	"paretoboard/store"
	"paretoboard/web"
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
	return err
}

func (s *Server) accuracy(ctx context.Context, q *query, snapshot *store.Snapshot, filter model.Filter) (export.List[*quality.Accuracy], error) {
	list := export.List[*quality.Accuracy]{Name: "series", Table: export.Accuracy(s.config.Synthetic)}
	run, err := askedRun(ctx, q, snapshot)
	if err != nil {
		return list, err
	}
	evals, err := snapshot.Evals(ctx, model.Filter{Models: filter.Models, AsOf: filter.AsOf})
	if run == "" {
		list.Rows = quality.Current(evals).Matching(filter)
	} else {
		list.Rows = quality.OfRun(evals, run).Matching(filter)
	}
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

func (s *Server) jobCounts(ctx context.Context, q *query, snapshot *store.Snapshot, filter model.Filter) (export.List[model.JobCount], error) {
	list := export.List[model.JobCount]{Name: "job_counts", Table: export.JobCounts(s.config.Synthetic)}
	err := checkJobFilter(q)
	if err == nil {
		list.Rows, err = snapshot.JobCounts(ctx, filter)
	}
	return list, err
}

func (s *Server) jobSuccess(ctx context.Context, q *query, snapshot *store.Snapshot, filter model.Filter) (export.List[quality.Success], error) {
	list := export.List[quality.Success]{Name: "job_success", Table: export.JobSuccess(s.config.Synthetic)}
	period := q.period()
	if err := checkJobFilter(q); err != nil {
		return list, err
	}
	counts, err := snapshot.JobCounts(ctx, filter)
	list.Rows = quality.JobSuccess(counts, period)
	return list, err
}

func (q *query) period() quality.Period {
	return quality.Period(q.choice("period", string(quality.Week), string(quality.Day), string(quality.Month)))
}

// checkJobFilter ends a query, and refuses the parts of the filter that would seem to apply to job counts.
func checkJobFilter(q *query) error {
	for _, name := range []string{"model", "workload", "framework", "precision", "spec", "disagg", "variant"} {
		if q.values.Get(name) != "" {
			q.fail(name, "doesn't apply, as jobs are counted by hardware alone: leave it out")
		}
	}
	return q.err()
}

func (s *Server) getAccuracyPage(c echo.Context, snapshot *store.Snapshot) error {
	ctx, q := c.Request().Context(), newQuery(c)
	page := web.Accuracy{Period: q.period()}
	filter := q.filter(snapshot.Catalog)
	if err := q.err(); err != nil {
		return err
	}
	evals, err := snapshot.Evals(ctx, model.Filter{})
	if err != nil {
		return err
	}
	evaluated := map[model.Series]bool{}
	for _, e := range quality.Published(evals) {
		evaluated[e.Series] = true
	}
	page.Selection = web.Selection{
		Frame: s.frame(c, snapshot), Filter: filter, Deprecations: snapshot.Deprecations,
		All: slices.SortedFunc(maps.Keys(evaluated), model.Series.Compare),
	}.OfEvals()
	if !filter.AsOf.IsZero() {
		evals = slices.DeleteFunc(evals, func(e *model.Eval) bool { return e.Date.After(filter.AsOf) })
	}
	page.Board = quality.Current(evals)
	if page.JobCounts, err = snapshot.JobCounts(ctx, page.Filter); err != nil {
		return err
	}
	return render(c, http.StatusOK, web.AccuracyPage(page))
}
