package pages

import (
	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/internal/report"
	"paretoboard/server/internal/params"
	"paretoboard/web"
)

// Matrix is the page of every model and workload on every GPU.
func (h *Handlers) Matrix(c echo.Context, src report.Source) error {
	q := params.FromURL(c)
	selection := h.selection(c, q, src)
	metric, _ := model.LookupMetric(q.Choice("y", model.CostTotal.Name, model.TotalThroughput.Name, model.TotalPerMW.Name))
	matrix, err := params.Run(q, src, report.GetMatrix)
	if err != nil {
		return err
	}
	page := web.Matrix{
		TargetPage: targetPage(selection, matrix.TargetParams, src), Metric: metric, Against: matrix.Against, Since: matrix.Since, Cells: matrix.Cells,
	}
	return render(c, pageStatus(selection, len(page.Cells) > 0), page.Page())
}
