package report

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"paretoboard/internal/analysis"
	"paretoboard/internal/curve"
	"paretoboard/internal/export"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
)

// RuleParams are those of a report that estimates between measured points.
type RuleParams struct {
	Rule frontier.Rule `query:"estimate" enum:"layout,log,cubic,none" default:"layout" doc:"The rule for estimates between measured points."`
}

// ReadParams say which points count, how to estimate between them, and what they cost.
type ReadParams struct {
	SLO model.SLO
	RuleParams
	Pricing model.Pricing
	// Decoding Seen rewinds the snapshot.
	Seen model.Seen `query:"seen" doc:"A mark that Copy link puts in its link. Only the uploads and edits of runs until then count."`
}

// TargetParams are those of a report that reads curves at a target interactivity.
type TargetParams struct {
	Filter model.Filter
	ReadParams
	Target float64 `query:"interactivity" default:"50" doc:"The target, in tokens/s per user. It is the median, or p90 for the workload agentic."`
}

// ReadOptions returns the parameters as package analysis takes them.
func (p TargetParams) ReadOptions() analysis.ReadOptions {
	return analysis.ReadOptions{Target: p.Target, Rule: p.Rule, Pricing: p.Pricing}
}

// curves returns the curves that match a filter, within the bounds.
func (p ReadParams) curves(ctx context.Context, src Source, filter model.Filter) ([]*curve.Curve, error) {
	curves, err := src.Curves(ctx, filter)
	return curve.AllWithin(curves, p.SLO.Bounds, p.Pricing), err
}

// outlines is [ReadParams.curves] in outline. Only bounds make it read results.
func (p TargetParams) outlines(ctx context.Context, src Source) ([]curve.Outline, error) {
	if len(p.SLO.Bounds) == 0 {
		return src.Outlines(ctx, p.Filter)
	}
	curves, err := p.curves(ctx, src, p.Filter)
	return outlinesOf(curves), err
}

func outlinesOf(curves []*curve.Curve) []curve.Outline {
	outlines := make([]curve.Outline, len(curves))
	for i, c := range curves {
		outlines[i] = c.Outline()
	}
	return outlines
}

// readColumns say what was asked for. Every row of a CSV file repeats them, so that the file explains itself.
func readColumns[Row any](p ReadParams, view export.View) export.Table[Row] {
	return export.Table[Row]{
		syntheticColumn[Row](view.Synthetic),
		export.TextColumn("price_book", func(Row) string { return p.Pricing.Book.Name }).NotNull(),
		export.TextColumn("estimate", func(Row) string { return string(p.Rule) }).NotNull().Enum(texts(frontier.Rules)...),
		export.TextColumn("slo", func(Row) string { return p.SLO.Name }),
		export.TextColumn("bounds", func(Row) string { return boundsText(p.SLO.Bounds) }).Doc("Those in force, as parameters that spaces separate."),
	}
}

func boundsText(bounds model.Bounds) string {
	words := make([]string, len(bounds))
	for i, bound := range bounds {
		words[i] = bound.Name() + "=" + strconv.FormatFloat(bound.Limit, 'g', -1, 64)
	}
	return strings.Join(words, " ")
}

func texts[T ~string](values []T) []string {
	all := make([]string, len(values))
	for i, value := range values {
		all[i] = string(value)
	}
	return all
}

// targetColumns are [readColumns] with the target and the date.
func targetColumns[Row any](p TargetParams, view export.View) export.Table[Row] {
	return append(export.Table[Row]{
		export.PositiveColumn("interactivity", func(Row) float64 { return p.Target }).NotNull(),
		export.TimeColumn("as_of", func(Row) time.Time { return p.Filter.AsOf }),
	}, readColumns[Row](p.ReadParams, view)...)
}

// estimateColumns are a curve's numbers at a target, and the run that they come from.
var estimateColumns = func() export.Table[*analysis.Estimate] {
	type row = *analysis.Estimate
	table := export.Table[row]{
		export.TextColumn("run", func(e row) string { return e.Run.ID }).NotNull().Doc("The run that made the curve."),
		export.TimeColumn("date", func(e row) time.Time { return e.Run.Date }).NotNull(),
		export.TextColumn("basis", func(e row) string { return string(e.Basis) }).NotNull().Enum("measured", "interpolated", "unreachable"),
		export.TextColumn("reason", func(e row) string { return string(e.Reason) }).Enum(texts(analysis.Reasons)...).
			Doc("Why there is no throughput or no cost. no_metrics means that no point has both TPOT and total throughput."),
		export.NumberColumn(model.CostTotal.Name, row.Cost),
		export.NumberColumn(model.TotalThroughput.Name, row.PerGPU),
		export.NumberColumn(model.TotalPerMW.Name, row.PerMegawatt),
		export.PositiveColumn("top_interactivity", func(e row) float64 { return e.Top }).Doc("That of the fastest point that counts."),
		export.BoolColumn("narrowed", func(e row) bool { return e.Narrowed }).Doc("Whether the run covers much less than the curve before it."),
	}
	for _, metric := range analysis.EstimateMetrics {
		table = append(table,
			export.NumberColumn(metric.Name+"_low", func(e row) (float64, bool) {
				low, _, ok := e.Interval(metric)
				return low, ok
			}).Doc("With the next, it bounds an estimate 9 times in 10. Both equal a value that was measured."),
			export.NumberColumn(metric.Name+"_high", func(e row) (float64, bool) {
				_, high, ok := e.Interval(metric)
				return high, ok
			}))
	}
	return append(table,
		export.BoolColumn("at_least", func(e row) bool { return e.AtLeast }).
			Doc("Whether every point is faster than the target, so that a heavier load might have given more."),
		export.BoolColumn("stalled", func(e row) bool { return e.Doubts.Stalled }).Doc("Whether a result next to the target stalled."),
		export.BoolColumn("lost_requests", func(e row) bool { return e.Doubts.LostRequests }).Doc("Whether one lost over 5% of its requests."),
		export.BoolColumn("spans_violation", func(e row) bool { return e.SpansViolation }).
			Doc("Whether the estimate bridges a point that misses a bound, so that the load at the target may miss it too."),
		export.IntegerColumn("points_out_of_bounds", func(e row) int64 { return int64(e.LeftOut.OutOfBounds) }).Doc("The points that miss a bound."),
		export.IntegerColumn("points_without_bounded_metric", func(e row) int64 { return int64(e.LeftOut.NoBoundedMetric) }),
	)
}()

// pricedSeriesColumns are a series, with the metric that a target refers to and the prices that a view gives it.
func pricedSeriesColumns[Row any](view export.View, series func(Row) *model.Series) export.Table[Row] {
	costs := func(r Row) model.Costs { return view.Pricing.For(series(r).Hardware) }
	return slices.Concat(export.SeriesColumns(series), export.Table[Row]{
		export.TextColumn("interactivity_metric", func(r Row) string { return model.DefaultX(series(r).Workload).Name }).NotNull().
			Doc("The metric that the target refers to."),
		export.TextColumn("price_book", func(r Row) string { return view.Pricing.Source(series(r).Hardware) }).
			Doc("The book, or override, or null for hardware with no price."),
		export.PositiveColumn("usd_per_gpu_hour", func(r Row) float64 { return costs(r).USDPerGPUHour }),
		export.PositiveColumn("kw_per_gpu", func(r Row) float64 { return costs(r).KW }),
		export.TextColumn("deprecated_on", func(r Row) string { return string(view.Deprecations.DateFor(*series(r))) }),
	})
}

// pricedEstimateColumns are an estimate after its series.
func pricedEstimateColumns(view export.View) export.Table[*analysis.Estimate] {
	return slices.Concat(pricedSeriesColumns(view, func(e *analysis.Estimate) *model.Series { return &e.Series }), estimateColumns)
}

// SLOs is the saved SLOs, in the order of their names.
type SLOs struct {
	SLOs []model.SLOFields `json:"slos"`
}

// GetSLOs lists the saved SLOs.
func GetSLOs(_ context.Context, src Source, _ NoParams) (list SLOs, _ error) {
	for _, slo := range src.SLOs {
		list.SLOs = append(list.SLOs, slo.Fields())
	}
	return list, nil
}
