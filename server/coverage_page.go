package server

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/coverage"
	"paretoboard/internal/model"
	"paretoboard/store"
	"paretoboard/web"
)

func (s *Server) getCoveragePage(c echo.Context, snapshot *store.Snapshot) error {
	ctx, q := c.Request().Context(), newQuery(c)
	filter := q.filter(snapshot.Catalog)
	if err := q.err(); err != nil {
		return err
	}
	// A series that is only planned can be chosen here too.
	all := snapshot.Series(model.Filter{})
	sweeps, _, err := snapshot.Sweeps(ctx, nil, filter.AsOf)
	if err != nil {
		return err
	}
	for _, sweep := range sweeps {
		all = append(all, sweep.Series)
	}
	slices.SortFunc(all, model.Series.Compare)

	selection := web.Selection{Frame: s.frame(c, snapshot), Filter: filter, All: slices.Compact(all), Deprecations: snapshot.Deprecations}
	page := web.Coverage{Selection: selection.Fitted()}
	runs := coverage.RecentRuns
	if len(page.Filter.Models) == 0 {
		runs = 1 // The overview gives no advice.
	}
	if page.Grids, err = snapshot.Coverage(ctx, page.Filter, runs); err != nil {
		return err
	}
	if page.Plans, err = snapshot.PlansInForce(ctx, filter.AsOf); err != nil {
		return err
	}
	return render(c, pageStatus(page.Selection, len(page.Grids) > 0), page.Page())
}

func (s *Server) getPlansPage(c echo.Context, snapshot *store.Snapshot) error {
	versions, err := snapshot.PlanVersions(c.Request().Context())
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, web.PlansPage(s.frame(c, snapshot), versions))
}
