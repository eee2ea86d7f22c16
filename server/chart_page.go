package server

import (
	"github.com/labstack/echo/v4"

	"paretoboard/internal/export"
	"paretoboard/store"
	"paretoboard/web"
	"paretoboard/web/plot"
)

func (s *Server) getChartPage(c echo.Context, snapshot *store.Snapshot) error {
	chart, err := s.chart(c, snapshot)
	if err != nil {
		return err
	}
	return render(c, pageStatus(chart.Selection, len(chart.Curves) > 0), chart.Page())
}

func (s *Server) getChartImage(c echo.Context, snapshot *store.Snapshot) error {
	chart, err := s.chartWithCurves(c, snapshot)
	if err != nil {
		return err
	}
	return renderSheet(c, chart.Image())
}

// getChartCSV writes the results that the chart draws, and no others.
func (s *Server) getChartCSV(c echo.Context, snapshot *store.Snapshot) error {
	chart, err := s.chartWithCurves(c, snapshot)
	if err != nil {
		return err
	}
	s.attach(c, chart.FileName(), export.CSV)
	file, err := export.Results(snapshot.ExtraNames(store.Listing{Filter: chart.Filter})).NewWriter(c.Response(), export.CSV)
	if err != nil {
		return err
	}
	view := export.View{Axes: chart.Axes, Pricing: chart.Pricing, Deprecations: chart.Deprecations, Synthetic: chart.Synthetic}
	for of, results := range chart.Drawn() {
		rows := view.Rows(results, of)
		for i := range rows {
			if err := file.Write(&rows[i]); err != nil {
				return err
			}
		}
	}
	return file.Close()
}

func (s *Server) chartWithCurves(c echo.Context, snapshot *store.Snapshot) (*web.Chart, error) {
	chart, err := s.chart(c, snapshot)
	if err == nil && len(chart.Curves) == 0 {
		return nil, errNoImage
	}
	return chart, err
}

func (s *Server) chart(c echo.Context, snapshot *store.Snapshot) (*web.Chart, error) {
	ctx, q := c.Request().Context(), newQuery(c)
	selection, err := s.focusedSelection(c, q, snapshot)
	if err != nil {
		return nil, err
	}
	data := web.ChartData{
		Selection: selection, Options: q.chartOptions(), Axes: q.axes(), Pricing: q.pricing(snapshot.Reference), Books: snapshot.PriceBooks,
	}
	if err := q.err(); err != nil {
		return nil, err
	}
	if data.Curves, err = snapshot.Curves(ctx, selection.Filter); err != nil {
		return nil, err
	}
	if then := selection.Filter; !data.Options.Ghost.IsZero() {
		then.AsOf = data.Options.Ghost
		if data.Ghosts, err = snapshot.Curves(ctx, then); err != nil {
			return nil, err
		}
	}
	return web.NewChart(data), nil
}

// scale reads the kind of an axis, which is empty where the parameter is absent.
func (q *query) scale(name string) plot.Kind {
	if q.text(name) == "" {
		return ""
	}
	return plot.Kind(q.choice(name, string(plot.Linear), string(plot.Log)))
}

func (q *query) chartOptions() web.ChartOptions {
	zoom, err := plot.ParseZoom(q.text("zoom"))
	if err != nil {
		q.fail("zoom", "%v", err)
	}
	return web.ChartOptions{
		XScale: q.scale("xscale"), YScale: q.scale("yscale"), Zoom: zoom,
		Show: q.choice("show", web.ShowAuto, web.ShowAll, web.ShowBest), Hide: q.list("hide"), Only: q.list("only"),
		Ghost: q.asOf("ghost"), Labels: q.flag("labels"), Spread: q.flag("spread"), FrontierOnly: q.flag("frontier"),
	}
}
