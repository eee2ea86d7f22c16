package report

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"paretoboard/internal/analysis"
	"paretoboard/internal/export"
	"paretoboard/internal/model"
	"paretoboard/internal/present"
	"paretoboard/internal/quality"
	"paretoboard/internal/recipe"
)

// Share is a number that isn't negative.
type Share float64

// UnmarshalText implements [encoding.TextUnmarshaler].
func (s *Share) UnmarshalText(text []byte) error {
	value, err := strconv.ParseFloat(string(text), 64)
	if err != nil || !(value >= 0) {
		return fmt.Errorf("%q is not a share: write 0.25 for a quarter", text)
	}
	*s = Share(value)
	return nil
}

// RankingParams are the parameters of [GetRanking].
type RankingParams struct {
	TargetParams
	Demand     float64             `query:"demand" doc:"A load to size a fleet for, in demand_unit."`
	DemandUnit analysis.DemandUnit `query:"demand_unit" enum:"total_tok_s,output_tok_s,requests_s,concurrency" default:"total_tok_s"`
	Headroom   Share               `query:"headroom" doc:"Spare capacity: 0.25 sizes for a quarter more than the demand."`
	GPUs       int                 `query:"gpus" max:"100000000" doc:"In place of a demand: finds the most that so many GPUs can serve."`
	Megawatts  float64             `query:"megawatts" doc:"In place of a demand: finds the most that so much all-in power can serve."`
}

const (
	// maxDemand is more tokens a second than the world serves, and maxMegawatts more than any data centre draws.
	maxDemand    = 1e10
	maxMegawatts = 1e5
	// maxHeadroom lets through any spare capacity that is likely, and no percentage.
	maxHeadroom = 4
)

// Check makes the checks that tags can't state.
func (p RankingParams) Check(checks *model.Checks) {
	if p.Demand > maxDemand {
		checks.Fail("demand", "is over the limit of %.0f: it counts tokens or requests a second, or requests at once", maxDemand)
	}
	if p.Megawatts > maxMegawatts {
		checks.Fail("megawatts", "is over the limit of %.0f", maxMegawatts)
	}
	if p.Headroom > maxHeadroom {
		checks.Fail("headroom", "is over the limit of %d. It is a share of the demand: write %v for %v%%", maxHeadroom, p.Headroom/100, p.Headroom)
	}
	if asked := slices.DeleteFunc([]float64{p.Demand, float64(p.GPUs), p.Megawatts}, func(v float64) bool { return v == 0 }); len(asked) > 1 {
		checks.Fail("demand", "give only one of demand, gpus and megawatts")
	}
}

// Sizing returns what the parameters ask of a fleet.
func (p RankingParams) Sizing() analysis.Sizing {
	return analysis.Sizing{Demand: p.Demand, GPUs: float64(p.GPUs), Megawatts: p.Megawatts, Unit: p.DemandUnit, Headroom: float64(p.Headroom)}
}

// Ranking is what each series costs at a target.
type Ranking struct {
	RankingParams
	// Groups has a ranking for each model and workload.
	Groups     []analysis.Ranking
	Accuracy   quality.Board
	Unmeasured []Unmeasured

	view export.View
}

// Unmeasured is a pair of lengths that was asked for, and that a model has no results at.
type Unmeasured struct {
	Model    string  `json:"model"`
	Workload string  `json:"workload"`
	Nearest  *string `json:"nearest_workload" doc:"The measured workload of the nearest lengths."`
	Command  string  `json:"benchmark_command" doc:"A shell loop that measures these lengths on a running server."`
}

// GetRanking ranks the matching series, cheapest first.
func GetRanking(ctx context.Context, src Source, p RankingParams) (Ranking, error) {
	curves, err := p.curves(ctx, src, p.Filter)
	if err != nil {
		return Ranking{}, err
	}
	accuracy, err := src.CurrentAccuracy(ctx, p.Filter)
	groups := analysis.Rank(curves, analysis.RankOptions{ReadOptions: p.ReadOptions(), Sizing: p.Sizing()})
	return Ranking{p, groups, accuracy, unmeasured(src, p.Filter), src.view(p.Pricing)}, err
}

// unmeasured lists the lengths that a model has no results at. It gives no estimate, as one from other lengths can be off by 250%.
func unmeasured(src Source, filter model.Filter) (all []Unmeasured) {
	for _, key := range filter.Models {
		series := src.Series(model.Filter{Models: []string{key}})
		for _, workload := range filter.Workloads {
			isl, osl, fixed := model.Lengths(workload)
			if fixed && len(series) > 0 && !slices.ContainsFunc(series, func(s model.Series) bool { return s.Workload == workload }) {
				all = append(all, Unmeasured{key, workload, model.OrNil(analysis.NearestWorkload(workload, series)), present.BenchmarkCommand(isl, osl)})
			}
		}
	}
	return all
}

// Document has a row for each series.
func (r Ranking) Document() export.Document {
	head := slices.Concat(export.Table[Ranking]{
		export.PositiveColumn("max_ttft_s", func(Ranking) float64 { return r.SLO.Bounds.Limits()[model.MaxPrefix+model.TTFT[model.P99].Name] }),
		export.PositiveColumn("demand", func(Ranking) float64 { return r.Demand }),
		export.TextColumn("demand_unit", func(Ranking) string {
			if !r.Sizing().Asked() {
				return ""
			}
			return string(r.DemandUnit)
		}),
	}, targetColumns[Ranking](r.TargetParams, r.view), export.Table[Ranking]{
		export.PositiveColumn("headroom", func(Ranking) float64 { return float64(r.Headroom) }),
		export.CountColumn("gpus", func(Ranking) int { return r.GPUs }),
		export.PositiveColumn("megawatts", func(Ranking) float64 { return r.Megawatts }),
	})
	type row = *analysis.Entry
	columns := slices.Concat(
		entryColumns(r.view),
		export.Table[row]{export.BoolColumn("best_fleet", row.HasBestFleet).
			Doc("Whether its fleet serves the demand for the least an hour, or serves the most with the gpus or megawatts.")},
		export.Via("fleet_", func(e row) *analysis.Fleet { return e.Fleet }, fleetColumns),
		export.Via("accuracy_", func(e row) *quality.Accuracy { return r.Accuracy.Headline(e.Series) }, headlineColumns),
	)
	return export.Object(head,
		export.Rows("series", func(r Ranking) []row { return analysis.Entries(r.Groups) }, export.Object(columns, bestMeasured)),
		export.Value("unmeasured", "The lengths asked for that a model was never measured at.", func(r Ranking) []Unmeasured { return r.Unmeasured }),
	).Document(r).StartingWith(releasedRankingColumns)
}

func entryColumns(view export.View) export.Table[*analysis.Entry] {
	type row = *analysis.Entry
	return slices.Concat(
		export.Table[row]{export.CountColumn("rank", func(e row) int { return e.Rank }).Doc("By cost, within the model and workload. 1 is the leader.")},
		export.Embed(func(e row) *analysis.Estimate { return &e.Estimate }, pricedEstimateColumns(view)),
		export.Table[row]{
			export.NumberColumn("cost_over_leader", row.OverLeader).Doc("0.25 is a quarter dearer than the leader."),
			export.NumberColumn("break_even_usd_per_gpu_hour", row.BreakEven).Doc("The price at which it would tie with the leader."),
			export.IntegerColumn("points", func(e row) int64 { return int64(e.Points) }).Doc("All the points of the curve, with those that are left out."),
			export.IntegerColumn("points_over_ttft_cap", func(e row) int64 { return int64(e.LeftOut.OverTTFTCap) }).Doc("A part of points_out_of_bounds."),
			export.IntegerColumn("points_without_ttft", func(e row) int64 { return int64(e.LeftOut.NoTTFT) }).Doc("A part of points_without_bounded_metric."),
			export.IntegerColumn("points_without_metrics", func(e row) int64 { return int64(e.LeftOut.NoMetrics) }),
			export.BoolColumn("best_of_gpu", func(e row) bool { return e.BestOfGPU }).Doc("Whether it ranks first among the series of its GPU."),
			export.BoolColumn("runner_up", row.IsRunnerUp).Doc("Whether it is the cheapest on other hardware than the leader's."),
			export.BoolColumn("too_close_to_call", row.TooCloseToCall).Doc("Whether it is one of two or more that may each be the cheapest, given their intervals."),
		},
	)
}

var fleetColumns = func() export.Table[*analysis.Fleet] {
	type row = *analysis.Fleet
	return slices.Concat(export.Table[row]{
		export.CountColumn("replicas", func(f row) int { return f.Replicas }).Doc("Whole copies of one measured point, which need not be best_measured."),
		export.CountColumn("gpus", func(f row) int { return f.GPUs }),
		export.PositiveColumn("utilization", func(f row) float64 { return f.Utilization }).Doc("The demand as a share of what they can do at most."),
		export.PositiveColumn("usd_per_hour", func(f row) float64 { return f.USDPerHour }),
		export.PositiveColumn("kw", func(f row) float64 { return f.KW }),
		export.PositiveColumn("serves", func(f row) float64 { return f.Serves }).Doc("The most demand that they can take with the headroom, in demand_unit."),
		export.IntegerColumn("result", func(f row) int64 { return f.Point.ID }).Doc("The id of that point's result."),
		export.TextColumn("layout", func(f row) string { return f.Point.Layout.String() }),
		export.CountColumn("concurrency", func(f row) int { return f.Point.Concurrency }),
		export.PositiveColumn("request_rate", func(f row) float64 { return f.Point.RequestRate }),
		export.PositiveColumn("interactivity", func(f row) float64 { return f.Point.X }),
		export.TextColumn("image", func(f row) string { return f.Point.Recipe.Image }),
		export.TextColumn("serve_command", func(f row) string { return recipe.CommandOf(f.Point.Result).Text }).Doc("Null where nothing is known of it."),
	}, doubtColumns(func(f row) *model.Result { return f.Point.Result }))
}()

func doubtColumns[Row any](result func(Row) *model.Result) export.Table[Row] {
	return export.Table[Row]{
		export.BoolColumn("stalled", func(r Row) bool { return result(r).Stalled() }),
		export.BoolColumn("lost_requests", func(r Row) bool { return result(r).LostRequests() }),
	}
}

// bestMeasured is the best measured point of an entry that has one.
var bestMeasured = func() export.Member[*analysis.Entry] {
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
	return export.Child("best_measured", "The measured point of the highest throughput that meets the target and the bounds.",
		func(e row) row {
			if e.Best == nil {
				return nil
			}
			return e
		}, append(table, doubtColumns(func(e row) *model.Result { return e.Best.Result })...))
}()
