package report

import (
	"slices"
	"time"

	"paretoboard/internal/analysis"
	"paretoboard/internal/export"
	"paretoboard/internal/model"
)

// TargetParams are those of a report that reads curves at a target interactivity.
type TargetParams struct {
	Filter  model.Filter
	Target  float64 `query:"interactivity" default:"50" doc:"The target, in tokens/s per user. It is the median, or p90 for the workload agentic."`
	Pricing model.Pricing
}

// targetColumns say what was asked for. Every row of a CSV file repeats them, so that the file explains itself.
func targetColumns[Row any](p TargetParams, view export.View) export.Table[Row] {
	return export.Table[Row]{
		export.PositiveColumn("interactivity", func(Row) float64 { return p.Target }).NotNull(),
		export.TimeColumn("as_of", func(Row) time.Time { return p.Filter.AsOf }),
		syntheticColumn[Row](view.Synthetic),
		export.TextColumn("price_book", func(Row) string { return p.Pricing.Book.Name }).NotNull(),
	}
}

// estimateColumns are a curve's numbers at a target, and the run that they come from.
var estimateColumns = func() export.Table[*analysis.Estimate] {
	type row = *analysis.Estimate
	return export.Table[row]{
		export.TextColumn("run", func(e row) string { return e.Run.ID }).NotNull().Doc("The run that made the curve."),
		export.TimeColumn("date", func(e row) time.Time { return e.Run.Date }).NotNull(),
		export.TextColumn("basis", func(e row) string { return string(e.Basis) }).NotNull().Enum("measured", "interpolated", "unreachable"),
		export.TextColumn("reason", func(e row) string { return string(e.Reason) }).Enum("too_slow", "over_ttft_cap", "no_ttft", "no_metrics", "no_price").
			Doc("Why there is no throughput or no cost. no_metrics means that no point has both TPOT and total throughput."),
		export.NumberColumn(model.CostTotal.Name, row.Cost),
		export.NumberColumn(model.TotalThroughput.Name, row.PerGPU),
		export.NumberColumn(model.TotalPerMW.Name, row.PerMegawatt),
		export.PositiveColumn("top_interactivity", func(e row) float64 { return e.Top }).Doc("That of the fastest point that counts."),
		export.BoolColumn("narrowed", func(e row) bool { return e.Narrowed }).Doc("Whether the run covers much less than the curve before it."),
	}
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
