package server

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/store"
	"paretoboard/web"
)

func (s *Server) getResultPage(c echo.Context, snapshot *store.Snapshot) error {
	ctx, q := c.Request().Context(), newQuery(c)
	id, err := pathID(c, "result", 64)
	if err != nil {
		return err
	}
	view := web.ResultView{Frame: s.frame(c, snapshot), Pricing: q.pricing(snapshot.Reference), Deprecations: snapshot.Deprecations}
	if err := q.err(); err != nil {
		return err
	}
	if view.Result, view.UploadedAs, err = snapshot.Result(ctx, id); err != nil {
		return err
	}
	if view.Siblings, err = snapshot.Siblings(ctx, id); err != nil {
		return err
	}
	series := view.Result.Series
	curves, err := snapshot.Curves(ctx, model.Filter{
		Models: []string{series.Model}, Workloads: []string{series.Workload}, Hardware: []string{series.Hardware}, Frameworks: []string{series.Framework},
	})
	if err != nil {
		return err
	}
	for _, current := range curves {
		if current.Series == series {
			view.Current = current
		}
	}
	view.Frame = view.With("model", series.Model).With("workload", series.Workload) // for the navigation to carry
	return render(c, http.StatusOK, view.Page())
}
