package pages

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/report"
	"paretoboard/server/internal/params"
	"paretoboard/web"
)

// Result is the permanent page of a result.
func (h *Handlers) Result(c echo.Context, src report.Source) error {
	q := params.FromURL(c)
	pricing, rule := q.Pricing(src.Reference), params.Decode[report.RuleParams](q, src).Rule
	id, err := q.ID("result", 64)
	if err != nil {
		return err
	}
	details, err := report.GetResult(c.Request().Context(), src, id)
	if err != nil {
		return err
	}
	series := details.Result.Series
	frame := h.frame(c, src).With("model", series.Model).With("workload", series.Workload) // for the navigation to carry
	return render(c, http.StatusOK, web.ResultView{Frame: frame, ResultDetails: details, Pricing: pricing, Rule: rule, Deprecations: src.Deprecations}.Page())
}
