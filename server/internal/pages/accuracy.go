package pages

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/internal/quality"
	"paretoboard/internal/report"
	"paretoboard/server/internal/params"
	"paretoboard/web"
)

// Accuracy is the page of accuracy and job success.
func (h *Handlers) Accuracy(c echo.Context, src report.Source) error {
	ctx, q := c.Request().Context(), params.FromURL(c)
	period := quality.Period(q.Choice("period", string(quality.Week), string(quality.Day), string(quality.Month)))
	filter := q.Filter(src.Catalog)
	if err := q.Err(); err != nil {
		return err
	}
	evaluated, err := report.GetEvaluatedSeries(ctx, src)
	if err != nil {
		return err
	}
	// The page also names the other models that have a flagged series.
	accuracy, err := report.GetAccuracy(ctx, src, report.AccuracyParams{Filter: model.Filter{AsOf: filter.AsOf}})
	if err != nil {
		return err
	}
	selection := web.Selection{Frame: h.frame(c, src), Filter: filter, All: evaluated, Deprecations: src.Deprecations}.OfEvals()
	jobs, err := report.GetJobSuccess(ctx, src, report.JobSuccessParams{JobParams: report.JobParams{Filter: selection.Filter}, Period: period})
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, web.Accuracy{Selection: selection, Board: accuracy.Board, Jobs: jobs}.Page())
}
