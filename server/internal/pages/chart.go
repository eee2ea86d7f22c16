package pages

import (
	"io"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/export"
	"paretoboard/internal/model"
	"paretoboard/internal/report"
	"paretoboard/server/internal/params"
	"paretoboard/store"
	"paretoboard/web"
	"paretoboard/web/plot"
)

// Chart is the page of frontiers.
func (h *Handlers) Chart(c echo.Context, src report.Source) error {
	chart, err := h.chart(c, src, true)
	if err != nil {
		return err
	}
	return render(c, pageStatus(chart.Selection, !chart.Empty()), chart.Page())
}

// ChartImage is the chart as an SVG file.
func (h *Handlers) ChartImage(c echo.Context, src report.Source) error {
	chart, err := h.chartWithCurves(c, src)
	if err != nil {
		return err
	}
	return renderImage(c, chart.Image())
}

// ChartCSV is the results that the chart draws, and no others.
func (h *Handlers) ChartCSV(c echo.Context, src report.Source) error {
	chart, err := h.chartWithCurves(c, src)
	if err != nil {
		return err
	}
	q := params.FromURL(c)
	options := params.Decode[export.Options](q, src)
	if err := q.Err(); err != nil {
		return err
	}
	view := export.View{Axes: chart.Axes, Pricing: chart.Pricing, Deprecations: chart.Deprecations, Synthetic: chart.Synthetic}
	var rows []*export.Result
	var drawn []*model.Result
	for current, results := range chart.Drawn() {
		drawn = append(drawn, results...)
		for _, row := range view.Rows(results, current) {
			rows = append(rows, &row)
		}
	}
	if err := src.LoadExtras(c.Request().Context(), drawn); err != nil {
		return err
	}
	h.Site.Attach(c, chart.FileName(), export.CSV)
	table := export.Results(src.ExtraNames(store.Listing{Filter: chart.Filter}))
	return options.Write(c.Response(), export.CSV, func(w io.Writer, format export.Format) error { return table.WriteAll(w, format, rows) })
}

func (h *Handlers) chartWithCurves(c echo.Context, src report.Source) (*web.Chart, error) {
	chart, err := h.chart(c, src, false)
	if err == nil && chart.Empty() {
		return nil, errNoImage
	}
	return chart, err
}

func (h *Handlers) chart(c echo.Context, src report.Source, paged bool) (*web.Chart, error) {
	q := params.FromURL(c)
	selection, err := h.selectionWithDefaults(c, q, src)
	if err != nil {
		return nil, err
	}
	options := chartOptions(q)
	chart, err := params.Run(q, src, report.GetChart)
	if err != nil {
		return nil, err
	}
	page := targetPage(selection, report.TargetParams{ReadParams: chart.ReadParams, Target: chart.Target}, src)
	return web.NewChart(web.ChartData{
		TargetPage: page, Options: options, Paged: paged, Axes: chart.Axes, ByGPU: chart.Group == report.ByHardware,
		Curves: chart.Curves, GhostDates: chart.GhostDates, Ghosts: chart.Ghosts, Run: chart.Run, Overlay: chart.Overlay,
	}), nil
}

// scale reads the scale of an axis, which is empty where the parameter is absent.
func scale(q *params.Query, name string) plot.Kind {
	return plot.Kind(q.OptionalChoice(name, string(plot.Linear), string(plot.Log)))
}

func chartOptions(q *params.Query) web.ChartOptions {
	zoom, err := plot.ParseZoom(q.Text("zoom"))
	if err != nil {
		q.Fail("zoom", "%v", err)
	}
	return web.ChartOptions{
		XScale: scale(q, "xscale"), YScale: scale(q, "yscale"), Zoom: zoom,
		Show: q.Choice("show", web.ShowAuto, web.ShowAll, web.ShowBest), Hide: q.List("hide"), Only: q.List("only"),
		Labels: q.Flag("labels"), Spread: q.Flag("spread"), FrontierOnly: q.Flag("frontier"),
	}
}
