package report

import (
	"context"
	"time"

	"paretoboard/internal/analysis"
	"paretoboard/internal/curve"
	"paretoboard/internal/model"
)

// FrontierParams are the parameters of [GetFrontiers].
type FrontierParams struct {
	Filter  model.Filter
	Axes    curve.Axes
	Pricing model.Pricing
}

// Frontiers is the current curve of each series, on two axes.
type Frontiers struct {
	PriceBook string  `json:"price_book"`
	Synthetic bool    `json:"synthetic"`
	Series    []Curve `json:"series"`
}

// Curve is one series of [Frontiers].
type Curve struct {
	model.Series
	Run          string       `json:"run"`
	Date         time.Time    `json:"date"`
	XMetric      string       `json:"x_metric"`
	YMetric      string       `json:"y_metric"`
	Images       []string     `json:"images" doc:"More than one means that the curve mixes images."`
	Narrowed     bool         `json:"narrowed" doc:"Whether the run narrowed the curve before it."`
	DeprecatedOn *model.Day   `json:"deprecated_on"`
	BestOfGPU    bool         `json:"best_of_gpu" doc:"Whether it has the most area under its frontier, among the series of its GPU."`
	Unplaced     int          `json:"unplaced" doc:"The points that are left out for lack of a metric."`
	Points       []CurvePoint `json:"points"`
}

// CurvePoint is one point of a [Curve].
type CurvePoint struct {
	ID       int64   `json:"id"`
	X        float64 `json:"x"`
	Y        float64 `json:"y"`
	Frontier bool    `json:"frontier"`
	analysis.Place
	Image   *string `json:"image"`
	Run     string  `json:"run"`
	Repeats int     `json:"repeats" doc:"The point's measurements, whose y runs from y_min to y_max."`
	YMin    float64 `json:"y_min"`
	YMax    float64 `json:"y_max"`
}

// GetFrontiers places the matching curves on two axes.
func GetFrontiers(ctx context.Context, src Source, p FrontierParams) (Frontiers, error) {
	curves, err := src.Curves(ctx, p.Filter)
	plots := make([]curve.Plot, len(curves))
	for i, c := range curves {
		plots[i] = c.Plot(p.Axes, p.Pricing.For(c.Series.Hardware))
	}
	best := map[model.Series]bool{}
	for _, ranked := range analysis.RankByArea(plots) {
		best[ranked.Series] = ranked.BestOfGPU
	}
	frontiers := Frontiers{PriceBook: p.Pricing.Book.Name, Synthetic: src.Synthetic}
	for _, plot := range plots {
		frontiers.Series = append(frontiers.Series, Curve{
			Series: plot.Series, Run: plot.Run.ID, Date: plot.Run.Date, XMetric: plot.Axes.X.Name, YMetric: plot.Axes.Y.Name,
			Images: plot.Images(), Narrowed: plot.Narrowed, DeprecatedOn: model.OrNil(src.Deprecations.DateFor(plot.Series)),
			BestOfGPU: best[plot.Series], Unplaced: plot.Unplaced(), Points: curvePoints(plot),
		})
	}
	return frontiers, err
}

func curvePoints(plot curve.Plot) []CurvePoint {
	points := make([]CurvePoint, len(plot.Placed))
	for i, p := range plot.Placed {
		low, high, _ := p.Spread(plot.Axes.Y, plot.Costs)
		points[i] = CurvePoint{
			ID: p.ID, X: p.X, Y: p.Y, Frontier: p.OnFrontier, Place: analysis.PlaceOf(p.Result, p.Layout.String()),
			Image: model.OrNil(p.Recipe.Image), Run: p.Run.ID, Repeats: 1 + len(p.Repeats), YMin: low, YMax: high,
		}
	}
	return points
}

// ChartParams are the parameters of [GetChart].
type ChartParams struct {
	FrontierParams
	// Ghost is the time of the curves that are drawn for comparison, or zero.
	Ghost time.Time `query:"ghost"`
}

// Chart is the curves that a chart draws.
type Chart struct {
	ChartParams
	Curves, Ghosts []*curve.Curve
}

// GetChart reads the matching curves, and the same at an earlier time.
func GetChart(ctx context.Context, src Source, p ChartParams) (Chart, error) {
	chart, then := Chart{ChartParams: p}, p.Filter
	var err error
	if chart.Curves, err = src.Curves(ctx, p.Filter); err == nil && !p.Ghost.IsZero() {
		then.AsOf = p.Ghost
		chart.Ghosts, err = src.Curves(ctx, then)
	}
	return chart, err
}

// GetLaterSeries returns the series of a filter's models and workloads that had no curve yet at its date.
func GetLaterSeries(ctx context.Context, src Source, filter model.Filter) (map[model.Series]bool, error) {
	later := map[model.Series]bool{}
	if filter.AsOf.IsZero() {
		return later, nil
	}
	filter = model.Filter{Models: filter.Models, Workloads: filter.Workloads, AsOf: filter.AsOf}
	for _, series := range src.Series(filter) {
		later[series] = true
	}
	outlines, err := src.Outlines(ctx, filter)
	for _, outline := range outlines {
		delete(later, outline.Series)
	}
	return later, err
}
