package export

import (
	"io"
	"slices"

	"paretoboard/internal/analysis"
	"paretoboard/internal/model"
	"paretoboard/internal/quality"
)

// Ranking is rankings as JSON and as a table, with a row for each series.
type Ranking struct {
	Terms
	Question analysis.RankOptions
	Rankings []analysis.Ranking
	Accuracy quality.Board
}

// JSON is the reply of the API.
func (r Ranking) JSON() any {
	entries, best := r.entryColumns(), bestColumns()
	var series []Object[*analysis.Entry]
	for _, entry := range r.entries() {
		var measured any
		if entry.Best != nil {
			measured = best.Object(entry)
		}
		series = append(series, entries.Object(entry).Nesting("best_measured", measured))
	}
	return slices.Concat(replyColumns(r.Terms), questionColumns[Terms](r.Question)).Object(r.Terms).Nesting("series", series)
}

// Write writes the same numbers flat.
func (r Ranking) Write(w io.Writer, format Format) error {
	measured := func(e *analysis.Entry) *analysis.Entry {
		if e.Best == nil {
			return nil
		}
		return e
	}
	return slices.Concat(
		r.entryColumns(), Via("best_measured_", measured, bestColumns()),
		questionColumns[*analysis.Entry](r.Question), termColumns[*analysis.Entry](r.Terms),
	).WriteAll(w, format, r.entries())
}

func (r Ranking) entries() []*analysis.Entry {
	var entries []*analysis.Entry
	for _, ranking := range r.Rankings {
		entries = append(entries, ranking.Entries...)
	}
	return entries
}

func (r Ranking) entryColumns() Table[*analysis.Entry] {
	type entry = *analysis.Entry
	return slices.Concat(
		Table[entry]{CountColumn("rank", func(e entry) int { return e.Rank })},
		Via("", func(e entry) *model.Series { return &e.Series }, r.pricedSeriesColumns()),
		Via("", func(e entry) *analysis.Estimate { return &e.Estimate }, estimateColumns),
		Table[entry]{
			NumberColumn("cost_over_leader", entry.OverLeader),
			NumberColumn("break_even_usd_per_gpu_hour", entry.BreakEven),
			IntegerColumn("points", func(e entry) int64 { return int64(e.Points) }),
			IntegerColumn("points_over_ttft_cap", func(e entry) int64 { return int64(e.LeftOut.OverTTFTCap) }),
			IntegerColumn("points_without_ttft", func(e entry) int64 { return int64(e.LeftOut.NoTTFT) }),
			IntegerColumn("points_without_metrics", func(e entry) int64 { return int64(e.LeftOut.NoMetrics) }),
		},
		Via("fleet_", func(e entry) *analysis.Fleet { return e.Fleet }, fleetColumns),
		Via("accuracy_", func(e entry) *quality.Accuracy { return r.Accuracy.Headline(e.Series) }, headlineColumns),
	)
}

var fleetColumns = Table[*analysis.Fleet]{
	CountColumn("replicas", func(f *analysis.Fleet) int { return f.Replicas }),
	CountColumn("gpus", func(f *analysis.Fleet) int { return f.GPUs }),
	NumberColumn("utilization", func(f *analysis.Fleet) (float64, bool) { return f.Utilization, true }),
	NumberColumn("usd_per_hour", func(f *analysis.Fleet) (float64, bool) { return known(f.USDPerHour) }),
}

// bestColumns are the best measured point of an entry that has one.
func bestColumns() Table[*analysis.Entry] {
	type entry = *analysis.Entry
	table := Table[entry]{
		IntegerColumn("id", func(e entry) int64 { return e.Best.ID }),
		TextColumn("run", func(e entry) string { return e.Best.Run.ID }),
		TextColumn("layout", func(e entry) string { return e.Best.Layout.String() }),
		CountColumn("gpus", func(e entry) int { return e.Best.Layout.GPUs }),
		CountColumn("concurrency", func(e entry) int { return e.Best.Concurrency }),
		NumberColumn("request_rate", func(e entry) (float64, bool) { return known(e.Best.RequestRate) }),
		TextColumn("kv_offload", func(e entry) string { return e.Best.KVOffload }),
		TextColumn("image", func(e entry) string { return e.Best.Recipe.Image }),
		NumberColumn("interactivity", func(e entry) (float64, bool) { return e.Best.X, true }),
	}
	for _, metric := range []*model.Metric{model.TTFT[model.P99], model.TotalThroughput, model.OutputThroughput, model.CostTotal, model.CostOutput} {
		table = append(table, NumberColumn(metric.Name, func(e entry) (float64, bool) { return metric.Of(&e.Best.Metrics, e.Costs) }))
	}
	return table
}

func questionColumns[Row any](q analysis.RankOptions) Table[Row] {
	return Table[Row]{
		NumberColumn("max_ttft_s", func(Row) (float64, bool) { return known(q.MaxTTFT) }),
		NumberColumn("demand", func(Row) (float64, bool) { return known(q.Demand.Amount) }),
		TextColumn("demand_unit", func(Row) string {
			if q.Demand.Amount == 0 {
				return ""
			}
			return string(q.Demand.Unit)
		}),
	}
}
