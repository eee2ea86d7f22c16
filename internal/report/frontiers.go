package report

import (
	"context"
	"time"

	"paretoboard/internal/analysis"
	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
)

// FrontierParams are the parameters of [GetFrontiers].
type FrontierParams struct {
	Filter model.Filter
	Axes   curve.Axes
	ReadParams
	GroupParams
}

// Frontiers is the current curve of each series, on two axes.
type Frontiers struct {
	PriceBook string        `json:"price_book"`
	Synthetic bool          `json:"synthetic"`
	Estimate  frontier.Rule `json:"estimate" doc:"The rule by which lines is found."`
	SLO       *string       `json:"slo"`
	Bounds    *string       `json:"bounds" doc:"Those in force, as parameters that spaces separate."`
	Series    []Curve       `json:"series"`
	Lines     []GPULine     `json:"lines" doc:"With group=hardware, the best of each GPU's series along the x axis."`
}

// GPULine is the best of the series of one model, workload and GPU.
type GPULine struct {
	Model     string        `json:"model"`
	Workload  string        `json:"workload"`
	Hardware  string        `json:"hardware"`
	Stretches []LineStretch `json:"stretches" doc:"From the worst x to the best. The recipe changes where one ends."`
}

// LineStretch is a range of x in which one series is the best of its GPU.
type LineStretch struct {
	model.Series
	From float64 `json:"from"`
	To   float64 `json:"to"`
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
	BestOfGPU    bool         `json:"best_of_gpu" doc:"Whether it has the most area under its frontier on the default axes, among the series of its GPU."`
	Unplaced     int          `json:"unplaced" doc:"The points that are left out for lack of a metric."`
	OutOfBounds  int          `json:"out_of_bounds" doc:"Those that are left out as they miss a bound, or lack its metric."`
	Points       []CurvePoint `json:"points"`
}

// CurvePoint is one point of a [Curve].
type CurvePoint struct {
	ID       int64   `json:"id"`
	X        float64 `json:"x"`
	Y        float64 `json:"y"`
	Frontier bool    `json:"frontier"`
	analysis.Place
	Image        *string `json:"image"`
	Run          string  `json:"run"`
	Repeats      int     `json:"repeats" doc:"The point's measurements, whose y runs from y_min to y_max."`
	YMin         float64 `json:"y_min"`
	YMax         float64 `json:"y_max"`
	Stalled      bool    `json:"stalled"`
	LostRequests bool    `json:"lost_requests" doc:"Whether over 5% of its requests failed."`
}

// GetFrontiers places the matching curves on two axes.
func GetFrontiers(ctx context.Context, src Source, p FrontierParams) (Frontiers, error) {
	curves, err := p.curves(ctx, src, p.Filter)
	plots := make([]curve.Plot, len(curves))
	for i, c := range curves {
		plots[i] = c.Plot(p.Axes, p.Pricing.For(c.Series.Hardware))
	}
	best := map[model.Series]bool{}
	for _, ranked := range analysis.RankByArea(plots) {
		best[ranked.Series] = ranked.BestOfGPU
	}
	frontiers := Frontiers{
		PriceBook: p.Pricing.Book.Name, Synthetic: src.Synthetic, Estimate: p.Rule, SLO: model.OrNil(p.SLO.Name), Bounds: model.OrNil(boundsText(p.SLO.Bounds)),
	}
	if p.Group == ByHardware {
		frontiers.Lines = gpuLines(plots, p.Rule)
	}
	for _, plot := range plots {
		frontiers.Series = append(frontiers.Series, Curve{
			Series: plot.Series, Run: plot.Run.ID, Date: plot.Run.Date, XMetric: plot.Axes.X.Name, YMetric: plot.Axes.Y.Name,
			Images: plot.Images(), Narrowed: plot.Narrowed, DeprecatedOn: model.OrNil(src.Deprecations.DateFor(plot.Series)),
			BestOfGPU: best[plot.Series], Unplaced: plot.Unplaced(), OutOfBounds: len(plot.Excluded), Points: curvePoints(plot),
		})
	}
	return frontiers, err
}

func gpuLines(plots []curve.Plot, rule frontier.Rule) (lines []GPULine) {
	for _, best := range analysis.BestByGPU(plots, rule) {
		gpu := best.Plots[0].Series
		line := GPULine{Model: gpu.Model, Workload: gpu.Workload, Hardware: gpu.Hardware}
		for _, stretch := range best.Stretches {
			line.Stretches = append(line.Stretches, LineStretch{best.Plots[stretch.Curve].Series, stretch.From, stretch.To})
		}
		lines = append(lines, line)
	}
	return lines
}

func curvePoints(plot curve.Plot) []CurvePoint {
	points := make([]CurvePoint, len(plot.Placed))
	for i, p := range plot.Placed {
		low, high, _ := p.Spread(plot.Axes.Y, plot.Costs)
		points[i] = CurvePoint{
			ID: p.ID, X: p.X, Y: p.Y, Frontier: p.OnFrontier, Place: analysis.PlaceOf(p.Result, p.Layout.String()),
			Image: model.OrNil(p.Recipe.Image), Run: p.Run.ID, Repeats: 1 + len(p.Repeats), YMin: low, YMax: high,
			Stalled: p.Stalled(), LostRequests: p.LostRequests(),
		}
	}
	return points
}

// ChartParams are the parameters of [GetChart].
type ChartParams struct {
	FrontierParams
	// Target is only marked.
	Target float64 `query:"interactivity" default:"50"`
	// GhostDates are the times of the curves that are drawn for comparison.
	GhostDates []time.Time `query:"ghost"`
	// Run is laid over the chart, unless it is empty.
	Run string `query:"run"`
}

// maxGhosts is more pale lines for each series than can be told apart.
const maxGhosts = 6

// Check implements the checks that tags can't state.
func (p ChartParams) Check(checks *model.Checks) {
	if len(p.GhostDates) > maxGhosts {
		checks.Fail("ghost", "is given %d dates, which is over the limit of %d", len(p.GhostDates), maxGhosts)
	}
}

// Chart is the curves that a chart draws.
type Chart struct {
	ChartParams
	// Ghosts has the curves at each of the GhostDates, and Overlay those of the Run.
	Curves, Overlay []*curve.Curve
	Ghosts          [][]*curve.Curve
}

// GetChart reads the matching curves, the same at earlier times, and those of a run.
func GetChart(ctx context.Context, src Source, p ChartParams) (chart Chart, err error) {
	chart = Chart{ChartParams: p, Ghosts: make([][]*curve.Curve, len(p.GhostDates))}
	for i, date := range p.GhostDates {
		then := p.Filter
		then.AsOf = date
		if chart.Ghosts[i], err = p.curves(ctx, src, then); err != nil {
			return chart, err
		}
	}
	if p.Run != "" {
		overlay, err := src.RunCurves(ctx, p.Run, p.Filter)
		if err != nil {
			return chart, err
		}
		chart.Overlay = curve.AllWithin(overlay, p.SLO.Bounds, p.Pricing)
	}
	chart.Curves, err = p.curves(ctx, src, p.Filter)
	return chart, err
}

// GetLaterSeries returns the series of a filter's models and workloads that had no curve yet at its date.
func GetLaterSeries(ctx context.Context, src Source, filter model.Filter) (map[model.Series]bool, error) {
	if filter.AsOf.IsZero() {
		return map[model.Series]bool{}, nil
	}
	return src.LaterSeries(ctx, model.Filter{Models: filter.Models, Workloads: filter.Workloads, AsOf: filter.AsOf})
}
