package export

import (
	"slices"
	"time"

	"paretoboard/internal/analysis"
	"paretoboard/internal/model"
)

// estimateColumns are a curve's numbers at a target, and the run that they come from.
var estimateColumns = Table[*analysis.Estimate]{
	TextColumn("run", func(e *analysis.Estimate) string { return e.Run.ID }),
	TimeColumn("date", func(e *analysis.Estimate) time.Time { return e.Run.Date }),
	TextColumn("basis", func(e *analysis.Estimate) string { return string(e.Basis) }),
	TextColumn("reason", func(e *analysis.Estimate) string { return string(e.Reason) }),
	NumberColumn(model.CostTotal.Name, (*analysis.Estimate).Cost),
	NumberColumn(model.TotalThroughput.Name, (*analysis.Estimate).PerGPU),
	NumberColumn(model.TotalPerMW.Name, (*analysis.Estimate).PerMegawatt),
	NumberColumn("top_interactivity", func(e *analysis.Estimate) (float64, bool) { return known(e.Top) }),
	BoolColumn("narrowed", func(e *analysis.Estimate) bool { return e.Narrowed }),
}

// pricedSeriesColumns are a series, with the metric that a target refers to and the prices that the view gives it.
func (v View) pricedSeriesColumns() Table[*model.Series] {
	return slices.Concat(
		SeriesColumns(func(s *model.Series) *model.Series { return s }),
		Table[*model.Series]{
			TextColumn("interactivity_metric", func(s *model.Series) string { return model.DefaultX(s.Workload).Name }),
			TextColumn("price_book", func(s *model.Series) string { return v.Pricing.Source(s.Hardware) }),
			NumberColumn("usd_per_gpu_hour", func(s *model.Series) (float64, bool) { return known(v.Pricing.For(s.Hardware).USDPerGPUHour) }),
			NumberColumn("kw_per_gpu", func(s *model.Series) (float64, bool) { return known(v.Pricing.For(s.Hardware).KW) }),
			TextColumn("deprecated_on", func(s *model.Series) string { return string(v.Deprecations.DateFor(*s)) }),
		},
	)
}

// Terms is what a reading was asked for. Every row of a CSV file repeats it, so that the file explains itself.
type Terms struct {
	View
	Target float64
	// AsOf is the latest date of the runs that count, or zero for all runs.
	AsOf time.Time
}

func termColumns[Row any](terms Terms) Table[Row] {
	return Table[Row]{
		NumberColumn("interactivity", func(Row) (float64, bool) { return terms.Target, true }),
		TimeColumn("as_of", func(Row) time.Time { return terms.AsOf }),
		BoolColumn("synthetic", func(Row) bool { return terms.Synthetic }),
	}
}

// replyColumns head a JSON reply.
func replyColumns(terms Terms) Table[Terms] {
	return append(termColumns[Terms](terms), TextColumn("price_book", func(t Terms) string { return t.Pricing.Book.Name }))
}
