package server

import (
	"time"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/curve"
	"paretoboard/internal/model"
	"paretoboard/store"
)

type frontierSeries struct {
	model.Series
	Run          string     `json:"run"`
	Date         time.Time  `json:"date"`
	XMetric      string     `json:"x_metric"`
	YMetric      string     `json:"y_metric"`
	Images       []string   `json:"images"`
	Narrowed     bool       `json:"narrowed"`
	DeprecatedOn *model.Day `json:"deprecated_on"`
	// Unplaced counts the points that lack one of the two metrics.
	Unplaced int             `json:"unplaced"`
	Points   []frontierPoint `json:"points"`
}

type frontierPoint struct {
	ID          int64    `json:"id"`
	X           float64  `json:"x"`
	Y           float64  `json:"y"`
	Frontier    bool     `json:"frontier"`
	Layout      string   `json:"layout"`
	GPUs        int      `json:"gpus"`
	Concurrency *int     `json:"concurrency"`
	RequestRate *float64 `json:"request_rate"`
	KVOffload   *string  `json:"kv_offload"`
	Image       *string  `json:"image"`
	Run         string   `json:"run"`
	// Repeats counts the point's measurements, and YMin and YMax are their spread.
	Repeats int     `json:"repeats"`
	YMin    float64 `json:"y_min"`
	YMax    float64 `json:"y_max"`
}

func (s *Server) getFrontiers(c echo.Context, snapshot *store.Snapshot) error {
	q := newQuery(c)
	filter, view := q.filter(snapshot.Catalog), s.view(q, snapshot)
	if err := q.err(); err != nil {
		return err
	}
	curves, err := snapshot.Curves(c.Request().Context(), filter)
	if err != nil {
		return err
	}
	series := make([]frontierSeries, len(curves))
	for i, current := range curves {
		series[i] = frontierOf(current.Plot(view.Axes, view.Pricing.For(current.Series.Hardware)))
		series[i].DeprecatedOn = model.OrNil(snapshot.Deprecations.DateFor(current.Series))
	}
	return sendJSON(c, struct {
		PriceBook string           `json:"price_book"`
		Synthetic bool             `json:"synthetic"`
		Series    []frontierSeries `json:"series"`
	}{view.Pricing.Book.Name, view.Synthetic, series})
}

func frontierOf(plot curve.Plot) frontierSeries {
	series := frontierSeries{
		Series: plot.Series, Run: plot.Run.ID, Date: plot.Run.Date, XMetric: plot.Axes.X.Name, YMetric: plot.Axes.Y.Name,
		Images: plot.Images(), Narrowed: plot.Narrowed, Unplaced: plot.Unplaced(),
	}
	for _, p := range plot.Placed {
		low, high, _ := p.Spread(plot.Axes.Y, plot.Costs)
		series.Points = append(series.Points, frontierPoint{
			ID: p.ID, X: p.X, Y: p.Y, Frontier: p.OnFrontier, Layout: p.Layout.String(), GPUs: p.Layout.GPUs,
			Concurrency: model.OrNil(p.Concurrency), RequestRate: model.OrNil(p.RequestRate), KVOffload: model.OrNil(p.KVOffload),
			Image: model.OrNil(p.Recipe.Image), Run: p.Run.ID, Repeats: 1 + len(p.Repeats), YMin: low, YMax: high,
		})
	}
	return series
}
