package pages

import (
	"cmp"
	"net/http"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/internal/report"
	"paretoboard/server/internal/params"
	"paretoboard/web"
)

// DateComparison is the page that compares two dates.
func (h *Handlers) DateComparison(c echo.Context, src report.Source) error {
	q := params.FromURL(c)
	selection := h.selection(c, q, src)
	if q.Text("from") == "" {
		filter := selection.Filter
		filter.AsOf = cmp.Or(params.FromURL(c).AsOf("to"), filter.AsOf) // a wrong one is reported below
		from, err := report.GetDefaultFrom(c.Request().Context(), src, filter)
		if err != nil {
			return err
		}
		q.Values.Set("from", string(from))
	}
	comparison, err := params.Run(q, src, report.CompareDates)
	if err != nil {
		return err
	}
	selection.Frame = selection.With("from", q.Text("from"))
	return render(c, http.StatusOK, web.ComparisonView{Selection: selection, Comparison: comparison.Comparison}.DatesPage())
}

// DateComparisonImage draws one series of a comparison of two dates.
func (h *Handlers) DateComparisonImage(c echo.Context, src report.Source) error {
	return comparisonImage(h, c, src, report.CompareDates)
}

// RunComparisonImage draws one series of a run's comparison.
func (h *Handlers) RunComparisonImage(c echo.Context, src report.Source) error {
	return comparisonImage(h, c, src, report.CompareRun)
}

func comparisonView[P any](h *Handlers, c echo.Context, src report.Source, compare report.Func[P, report.Comparison]) (web.ComparisonView, error) {
	q := params.FromURL(c)
	selection := h.selection(c, q, src)
	comparison, err := params.Run(q, src, compare)
	return web.ComparisonView{Selection: selection, Comparison: comparison.Comparison}, err
}

func comparisonImage[P any](h *Handlers, c echo.Context, src report.Source, compare report.Func[P, report.Comparison]) error {
	view, err := comparisonView(h, c, src, compare)
	if err != nil {
		return err
	}
	series := view.Focused()
	if series == nil || series.Head == nil {
		return model.Errorf(model.NotFound, "an image shows one series that has a frontier: narrow the filter to one, "+
			"or take the SVG link beside its chart on the comparison's page")
	}
	return renderImage(c, view.Image(series))
}
