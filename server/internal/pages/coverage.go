package pages

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/report"
	"paretoboard/server/internal/params"
	"paretoboard/web"
)

// Coverage is the page that compares results with plans.
func (h *Handlers) Coverage(c echo.Context, src report.Source) error {
	ctx, q := c.Request().Context(), params.FromURL(c)
	filter := q.Filter(src.Catalog)
	if err := q.Err(); err != nil {
		return err
	}
	all, err := report.GetPlannedOrMeasuredSeries(ctx, src, filter.AsOf)
	if err != nil {
		return err
	}
	selection := web.Selection{Frame: h.frame(c, src), Filter: filter, All: all, Deprecations: src.Deprecations}.Fitted()
	get := report.GetCoverage
	if len(selection.Filter.Models) == 0 {
		get = report.GetCoverageOverview
	}
	coverage, err := get(ctx, src, report.FilterParams{Filter: selection.Filter})
	if err != nil {
		return err
	}
	plans, err := src.PlansInForce(ctx, filter.AsOf)
	if err != nil {
		return err
	}
	return render(c, pageStatus(selection, len(coverage.Grids) > 0), web.Coverage{Selection: selection, Grids: coverage.Grids, Plans: plans}.Page())
}

// Plans is the page of the versions of plans.
func (h *Handlers) Plans(c echo.Context, src report.Source) error {
	list, err := params.Run(params.FromURL(c), src, report.GetPlans)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, web.PlansPage(h.frame(c, src), list.Plans))
}
