package report

import (
	"context"
	"slices"

	"paretoboard/internal/analysis"
	"paretoboard/internal/export"
	"paretoboard/internal/model"
	"paretoboard/internal/quality"
)

// RankingParams are the parameters of [GetRanking].
type RankingParams struct {
	TargetParams
	MaxTTFT    float64             `query:"max_ttft_s" doc:"Drops the points whose p99 TTFT is over this or unknown, before the frontier is taken."`
	Demand     float64             `query:"demand" doc:"A load to size a fleet for, in demand_unit: tokens a second, or requests at once."`
	DemandUnit analysis.DemandUnit `query:"demand_unit" enum:"total_tok_s,output_tok_s,concurrency" default:"total_tok_s"`
}

// maxDemand is more tokens a second than the world serves.
const maxDemand = 1e10

// Check makes the checks that tags can't state.
func (p RankingParams) Check(checks *model.Checks) {
	if p.Demand > maxDemand {
		checks.Fail("demand", "is over the limit of %.0f: it counts tokens a second, or requests at once", maxDemand)
	}
}

// Options returns the parameters as [analysis.Rank] takes them.
func (p RankingParams) Options() analysis.RankOptions {
	return analysis.RankOptions{
		Target: p.Target, Pricing: p.Pricing, MaxTTFT: p.MaxTTFT, Demand: analysis.Demand{Amount: p.Demand, Unit: p.DemandUnit},
	}
}

// Ranking is what each series costs at a target.
type Ranking struct {
	RankingParams
	// Groups has a ranking for each model and workload.
	Groups   []analysis.Ranking
	Accuracy quality.Board

	view export.View
}

// GetRanking ranks the matching series, cheapest first.
func GetRanking(ctx context.Context, src Source, p RankingParams) (Ranking, error) {
	curves, err := src.Curves(ctx, p.Filter)
	if err != nil {
		return Ranking{}, err
	}
	accuracy, err := currentAccuracy(ctx, src, p.Filter)
	return Ranking{p, analysis.Rank(curves, p.Options()), accuracy, src.view(p.Pricing)}, err
}

// Document has a row for each series.
func (r Ranking) Document() export.Document {
	head := slices.Concat(export.Table[Ranking]{
		export.PositiveColumn("max_ttft_s", func(Ranking) float64 { return r.MaxTTFT }),
		export.PositiveColumn("demand", func(Ranking) float64 { return r.Demand }),
		export.TextColumn("demand_unit", func(Ranking) string {
			if r.Demand == 0 {
				return ""
			}
			return string(r.DemandUnit)
		}),
	}, targetColumns[Ranking](r.TargetParams, r.view))
	best := export.Child("best_measured", "The measured point of the highest throughput that meets the target and the cap.",
		func(e *analysis.Entry) *analysis.Entry {
			if e.Best == nil {
				return nil
			}
			return e
		}, bestColumns())
	entries := func(r Ranking) []*analysis.Entry { return analysis.Entries(r.Groups) }
	return export.Object(head, export.Rows("series", entries, export.Object(r.entryColumns(), best))).Document(r)
}

func (r Ranking) entryColumns() export.Table[*analysis.Entry] {
	type row = *analysis.Entry
	return slices.Concat(
		export.Table[row]{export.CountColumn("rank", func(e row) int { return e.Rank }).Doc("By cost, within the model and workload. 1 is the leader.")},
		pricedSeriesColumns(r.view, func(e row) *model.Series { return &e.Series }),
		export.Embed(func(e row) *analysis.Estimate { return &e.Estimate }, estimateColumns),
		export.Table[row]{
			export.NumberColumn("cost_over_leader", row.OverLeader).Doc("0.25 is a quarter dearer than the leader."),
			export.NumberColumn("break_even_usd_per_gpu_hour", row.BreakEven).Doc("The price at which it would tie with the leader."),
			export.IntegerColumn("points", func(e row) int64 { return int64(e.Points) }).
				Doc("All the points of the curve, with those that the next three count as left out."),
			export.IntegerColumn("points_over_ttft_cap", func(e row) int64 { return int64(e.LeftOut.OverTTFTCap) }),
			export.IntegerColumn("points_without_ttft", func(e row) int64 { return int64(e.LeftOut.NoTTFT) }),
			export.IntegerColumn("points_without_metrics", func(e row) int64 { return int64(e.LeftOut.NoMetrics) }),
			export.BoolColumn("best_of_gpu", func(e row) bool { return e.BestOfGPU }).Doc("Whether it ranks first among the series of its GPU."),
			export.BoolColumn("runner_up", row.IsRunnerUp).Doc("Whether it is the cheapest on other hardware than the leader's."),
			export.BoolColumn("cheapest_fleet", row.HasCheapestFleet).Doc("Whether its fleet serves the demand for the least an hour."),
		},
		export.Via("fleet_", func(e row) *analysis.Fleet { return e.Fleet }, fleetColumns),
		export.Via("accuracy_", func(e row) *quality.Accuracy { return r.Accuracy.Headline(e.Series) }, headlineColumns),
	)
}

var fleetColumns = export.Table[*analysis.Fleet]{
	export.CountColumn("replicas", func(f *analysis.Fleet) int { return f.Replicas }).Doc("The whole copies of best_measured that serve the demand."),
	export.CountColumn("gpus", func(f *analysis.Fleet) int { return f.GPUs }),
	export.PositiveColumn("utilization", func(f *analysis.Fleet) float64 { return f.Utilization }).Doc("The demand as a share of what they can serve."),
	export.PositiveColumn("usd_per_hour", func(f *analysis.Fleet) float64 { return f.USDPerHour }),
}

// bestColumns are the best measured point of an entry that has one.
func bestColumns() export.Table[*analysis.Entry] {
	type row = *analysis.Entry
	table := export.Table[row]{
		export.IntegerColumn("id", func(e row) int64 { return e.Best.ID }),
		export.TextColumn("run", func(e row) string { return e.Best.Run.ID }).NotNull(),
		export.TextColumn("layout", func(e row) string { return e.Best.Layout.String() }).NotNull(),
		export.CountColumn("gpus", func(e row) int { return e.Best.Layout.GPUs }).NotNull(),
		export.CountColumn("concurrency", func(e row) int { return e.Best.Concurrency }),
		export.PositiveColumn("request_rate", func(e row) float64 { return e.Best.RequestRate }),
		export.TextColumn("kv_offload", func(e row) string { return e.Best.KVOffload }),
		export.TextColumn("image", func(e row) string { return e.Best.Recipe.Image }),
		export.PositiveColumn("interactivity", func(e row) float64 { return e.Best.X }).NotNull(),
	}
	for _, metric := range []*model.Metric{model.TTFT[model.P99], model.TotalThroughput, model.OutputThroughput, model.CostTotal, model.CostOutput} {
		table = append(table, export.NumberColumn(metric.Name, func(e row) (float64, bool) { return metric.Of(&e.Best.Metrics, e.Costs) }))
	}
	return table
}
