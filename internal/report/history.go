package report

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"paretoboard/internal/analysis"
	"paretoboard/internal/export"
	"paretoboard/internal/model"
)

// ByHardware is the value of the parameter group that merges the series of each GPU.
const ByHardware = "hardware"

// GroupParams are those of a report that can merge series.
type GroupParams struct {
	Group string `query:"group" enum:"series,hardware" default:"series" doc:"With hardware, the series of each GPU become one line: the best of them."`
}

// HistoryParams are the parameters of [GetHistory].
type HistoryParams struct {
	TargetParams
	GroupParams
	From model.Day `query:"from" doc:"The first day. The history starts with the step that stood then, and ends at as_of."`
	Y    string    `query:"y" default:"total_tok_s_per_gpu" doc:"Also usd_per_m_total_tokens, total_tok_s_per_mw, or a latency of the best measured point."`
}

// Metric is the one that Y names, or nil.
func (p HistoryParams) Metric() *model.Metric {
	metric, _ := model.LookupMetric(strings.ToLower(p.Y))
	return metric
}

// Check implements the checks that tags can't state.
func (p HistoryParams) Check(checks *model.Checks) {
	if metric := p.Metric(); metric == nil || !slices.Contains(analysis.EstimateMetrics, metric) && metric.Axis != model.AxisX {
		checks.Fail("y", "%q is not one of %s, %s and %s, nor a latency such as ttft_p99_s",
			p.Y, model.TotalThroughput.Name, model.CostTotal.Name, model.TotalPerMW.Name)
	}
	if from := checks.Day("from", string(p.From)); from != "" && !p.Filter.AsOf.IsZero() && from.Start().After(p.Filter.AsOf) {
		checks.Fail("from", "is after as_of: give an earlier day")
	}
}

// Start is the time of From, or zero.
func (p HistoryParams) Start() time.Time {
	if day, err := model.ParseDay(string(p.From)); err == nil {
		return day.Start()
	}
	return time.Time{}
}

// History is each series, or the best of each GPU, at a target after each published run.
type History struct {
	HistoryParams
	Lines []analysis.History
	// Series has the history of each series, even where the Lines merge them.
	Series []analysis.History

	view export.View
}

// GetHistory reads every curve that the matching series have had.
func GetHistory(ctx context.Context, src Source, p HistoryParams) (History, error) {
	outlines, err := src.HistoryWithin(ctx, p.Filter, p.SLO.Bounds, p.Pricing)
	if err != nil {
		return History{}, err
	}
	h := History{HistoryParams: p, Series: analysis.Histories(outlines, p.ReadOptions()), view: src.view(p.Pricing)}
	if h.Lines = h.Series; p.Group == ByHardware {
		h.Lines = analysis.HistoriesByGPU(h.Series)
	}
	for _, histories := range [][]analysis.History{h.Series, h.Lines} {
		for i := range histories {
			histories[i] = histories[i].Since(p.Start())
		}
	}
	if !slices.Contains(analysis.EstimateMetrics, p.Metric()) {
		err = h.readMetric(ctx, src)
	}
	return h, err
}

// readMetric gives each step the chosen metric of its best measured point.
func (h History) readMetric(ctx context.Context, src Source) error {
	for _, line := range h.Lines {
		ids := make([]int64, len(line.Steps))
		for i := range line.Steps {
			ids[i] = line.Steps[i].Measured.Result
		}
		results, err := src.ResultsByID(ctx, ids)
		if err != nil {
			return err
		}
		for i, id := range ids {
			if result := results[id]; result != nil {
				line.Steps[i].Latency, _ = h.Metric().Of(&result.Metrics, model.Costs{})
			}
		}
	}
	return nil
}

// GetHistoryNotes gathers the notes and changelog entries of a history's runs and series.
func GetHistoryNotes(ctx context.Context, src Source, h History) ([]analysis.RunNotes, error) {
	var runs []string
	for _, series := range h.Series {
		for i := range series.Steps {
			runs = append(runs, series.Steps[i].Run.ID)
		}
	}
	slices.Sort(runs)
	changelog, err := src.Changelog(ctx, slices.Compact(runs)...)
	return analysis.Annotate(h.Series, changelog, src.Catalog), err
}

// Document has a row for each step.
func (h History) Document() export.Document {
	type line = analysis.History
	columns := append(
		pricedSeriesColumns(h.view, func(l line) *model.Series { return &l.Latest().Series }),
		export.NumberColumn("gain", line.Gain).
			Doc("The latest throughput over the first that reached the target and isn't partial, minus 1. It is read as a step's change is."),
	)
	steps := export.Rows("steps", func(l line) []historyStep {
		steps := make([]historyStep, len(l.Steps))
		for i := range steps {
			steps[i] = historyStep{&l.Steps[i], l, i}
		}
		return steps
	}, export.Object(h.stepColumns()))
	head := append(targetColumns[History](h.TargetParams, h.view),
		export.TextColumn("group", func(History) string { return h.Group }).NotNull().
			Doc("With hardware, a line has the series of its latest step, and a step is made by any run of the GPU's series."),
		export.TimeColumn("from", History.Start),
		export.TextColumn("y_metric", func(History) string { return h.Metric().Name }).NotNull(),
	)
	lines := export.Rows("series", func(h History) []line { return h.Lines }, export.Object(columns, steps))
	return export.Object(head, lines).Document(h).StartingWith(releasedHistoryColumns)
}

type historyStep struct {
	*analysis.Step
	line  analysis.History
	index int
}

func (h History) stepColumns() export.Table[historyStep] {
	type row = historyStep
	return slices.Concat(
		export.Embed(func(s row) *analysis.Estimate { return &s.Estimate }, estimateColumns),
		export.Table[row]{
			export.TextColumn("image", func(s row) string { return strings.Join(s.Images, " ") }).Doc("Several images are separated by spaces."),
			export.BoolColumn("image_changed", func(s row) bool { return s.ImageChanged }),
			export.NumberColumn("y", func(s row) (float64, bool) { return s.Of(h.Metric()) }).Doc("The value of y_metric."),
			export.NumberColumn("change", func(s row) (float64, bool) { return s.line.Change(s.index) }).
				Doc("In throughput since the step before. Where either is partial, or the change is within their intervals, only the jobs that both ran count."),
			export.BoolColumn("partial", func(s row) bool { return s.Partial }).Doc("Whether it is low only because its run measured less than those around it."),
			export.CountColumn("best_measured_id", func(s row) int { return int(s.Measured.Result) }),
			export.PositiveColumn("best_measured_"+model.TotalThroughput.Name, func(s row) float64 { return s.Measured.Y }),
			export.TextColumn("curve_run", func(s row) string { return s.MadeBy.ID }).NotNull().
				Doc("The run that made the curve. Only in a group can it differ from run."),
			export.BoolColumn("recipe_changed", func(s row) bool { return s.RecipeChanged }).Doc("Whether another series than before is the best of its GPU."),
		},
		// The model, workload and hardware are those of the line.
		export.SeriesColumns(func(s row) *model.Series { return &s.Series })[3:],
	)
}

// PointHistoryParams are the parameters of [GetPointHistory].
type PointHistoryParams struct {
	ID string `path:"id" doc:"The id of a result."`
}

// PointHistory is the measurements of one layout, load and offloading in a series, oldest first.
type PointHistory struct{ Measurements []analysis.PointResult }

// GetPointHistory follows a result's point through the published runs of its series.
func GetPointHistory(ctx context.Context, src Source, p PointHistoryParams) (PointHistory, error) {
	id, err := strconv.ParseInt(p.ID, 10, 64)
	if err != nil {
		return PointHistory{}, model.Errorf(model.NotFound, "there is no result %q: its id is a whole number", p.ID)
	}
	result, _, err := src.Result(ctx, id)
	if err != nil {
		return PointHistory{}, err
	}
	return pointHistory(ctx, src, result)
}

func pointHistory(ctx context.Context, src Source, result *model.Result) (PointHistory, error) {
	outlines, err := src.History(ctx, model.FilterOf(result.Series))
	return PointHistory{analysis.PointHistory(result, outlines)}, err
}

// Document has a row for each measurement.
func (h PointHistory) Document() export.Document {
	type row = analysis.PointResult
	return export.List("results", export.Table[row]{
		export.IntegerColumn("id", func(m row) int64 { return m.Result }),
		export.TextColumn("run", func(m row) string { return m.Run.ID }).NotNull(),
		export.TimeColumn("date", func(m row) time.Time { return m.Run.Date }).NotNull(),
		export.TextColumn("status", func(m row) string { return string(m.Run.Status) }).NotNull().
			Doc("Only the result that was asked for can be other than published."),
		export.PositiveColumn(model.TotalThroughput.Name, func(m row) float64 { return m.Y }),
		export.PositiveColumn("interactivity", func(m row) float64 { return m.X }).Doc("The median, or p90 for the workload agentic."),
		export.BoolColumn("recipe_changed", func(m row) bool { return m.RecipeChanged }).
			Doc("Whether its image, checkpoint, flags or variables differ from those before."),
		export.BoolColumn("stalled", func(m row) bool { return m.Doubts.Stalled }),
		export.BoolColumn("lost_requests", func(m row) bool { return m.Doubts.LostRequests }),
	}, h.Measurements)
}
