package server

import (
	"maps"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/internal/quality"
	"paretoboard/store"
	"paretoboard/web"
)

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
	return render(c, http.StatusOK, page.Page())
}
