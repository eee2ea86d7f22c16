package export

import (
	"slices"
	"strconv"
	"time"

	"paretoboard/internal/curve"
	"paretoboard/internal/model"
)

// View is what a request makes of results, beyond what is stored of them.
type View struct {
	// Axes are those on which the frontier is taken.
	Axes         curve.Axes
	Pricing      model.Pricing
	Deprecations model.Deprecations
	// Synthetic marks made-up data.
	Synthetic bool
}

// Result is a result as a view shows it.
type Result struct {
	*model.Result
	*seriesFacts
	standing
}

// seriesFacts is what the results of a series share.
type seriesFacts struct {
	isl, osl     int
	priceBook    string
	costs        model.Costs
	deprecatedOn model.Day
	synthetic    bool
}

// standing is a result's part in the current curve.
type standing struct {
	// repeats counts the measurements that the result stands for, itself included. It is 0 unless the result is current.
	repeats  int
	frontier bool
}

// Rows shows some results of one series. current is the series' curve, or nil.
func (v View) Rows(results []*model.Result, current *curve.Curve) []Result {
	if len(results) == 0 {
		return nil
	}
	facts := v.factsOf(results[0].Series)
	standings := map[int64]standing{}
	if current != nil {
		for _, point := range current.Points {
			standings[point.ID] = standing{repeats: 1 + len(point.Repeats)}
		}
		for _, placed := range current.Plot(v.Axes, facts.costs).Placed {
			standings[placed.ID] = standing{repeats: 1 + len(placed.Repeats), frontier: placed.OnFrontier}
		}
	}
	rows := make([]Result, len(results))
	for i, result := range results {
		rows[i] = Result{result, facts, standings[result.ID]}
	}
	return rows
}

func (v View) factsOf(series model.Series) *seriesFacts {
	facts := &seriesFacts{
		costs: v.Pricing.For(series.Hardware), priceBook: v.Pricing.Source(series.Hardware),
		deprecatedOn: v.Deprecations.DateFor(series), synthetic: v.Synthetic,
	}
	facts.isl, facts.osl, _ = model.Lengths(series.Workload)
	return facts
}

// Results is the flat table of results, with a column for each of the named extras at its end.
// Programs rely on these names: add to them, and never rename or remove one.
func Results(extras []string) Table[*Result] {
	table := slices.Concat(
		runColumns,
		SeriesColumns(func(r *Result) *model.Series { return &r.Series }),
		Table[*Result]{
			CountColumn("isl", func(r *Result) int { return r.isl }),
			CountColumn("osl", func(r *Result) int { return r.osl }),
		},
		LayoutColumns(func(r *Result) *model.Layout { return &r.Layout }),
		pointColumns, metricColumns(), viewColumns,
	)
	fixed := table
	for _, name := range extras {
		if !slices.ContainsFunc(fixed, func(c Column[*Result]) bool { return c.Name == name }) {
			table = append(table, NumberColumn(name, func(r *Result) (float64, bool) { return r.Extra(name) }))
		}
	}
	return table
}

var runColumns = Table[*Result]{
	IntegerColumn("id", func(r *Result) int64 { return r.ID }),
	TextColumn("upload", func(r *Result) string { return strconv.FormatInt(r.Upload, 10) }),
	TextColumn("run", func(r *Result) string { return r.Run.ID }),
	CountColumn("attempt", func(r *Result) int { return r.Attempt }),
	TimeColumn("date", func(r *Result) time.Time { return r.Run.Date }),
	TextColumn("status", func(r *Result) string { return string(r.Run.Status) }),
	TextColumn("mode", func(r *Result) string { return string(r.Run.Mode) }),
	TextColumn("branch", func(r *Result) string { return r.Run.Branch }),
	TextColumn("commit", func(r *Result) string { return r.Run.Commit }),
	TextColumn("run_url", func(r *Result) string { return r.Run.URL }),
	TextColumn("pr", func(r *Result) string { return r.Run.PullRequest }),
	TextColumn("note", func(r *Result) string { return r.Run.Note }),
	TextColumn("retraction_reason", func(r *Result) string { return r.Run.Reason }),
	TextColumn("retracted_from", func(r *Result) string { return string(r.Run.RetractedFrom) }),
}

var pointColumns = Table[*Result]{
	CountColumn("concurrency", func(r *Result) int { return r.Concurrency }),
	PositiveColumn("request_rate", func(r *Result) float64 { return r.RequestRate }),
	TextColumn("kv_offload", func(r *Result) string { return r.KVOffload }),
	TextColumn("fingerprint", func(r *Result) string { return r.Fingerprint }),
	TextColumn("image", func(r *Result) string { return r.Recipe.Image }),
	TextColumn("checkpoint", func(r *Result) string { return r.Recipe.Checkpoint }),
	TextColumn("flags", func(r *Result) string { return r.Recipe.Flags }),
	TextColumn("env", func(r *Result) string { return r.Recipe.Env }),
}

func metricColumns() Table[*Result] {
	var table Table[*Result]
	for _, metric := range model.Registry {
		column := NumberColumn(metric.Name, func(r *Result) (float64, bool) { return metric.Of(&r.Metrics, r.costs) })
		table = append(table, column.Doc(metric.Label+", in "+metric.Unit))
	}
	return table
}

var viewColumns = Table[*Result]{
	TextColumn("price_book", func(r *Result) string { return r.priceBook }),
	PositiveColumn("usd_per_gpu_hour", func(r *Result) float64 { return r.costs.USDPerGPUHour }),
	PositiveColumn("kw_per_gpu", func(r *Result) float64 { return r.costs.KW }),
	CountColumn("repeats", func(r *Result) int { return r.repeats }),
	BoolColumn("failed", func(r *Result) bool { return r.Failed }),
	BoolColumn("withdrawn", func(r *Result) bool { return r.Withdrawn }),
	BoolColumn("current", func(r *Result) bool { return r.repeats > 0 }),
	BoolColumn("frontier", func(r *Result) bool { return r.frontier }),
	TextColumn("deprecated_on", func(r *Result) string { return string(r.deprecatedOn) }),
	BoolColumn("synthetic", func(r *Result) bool { return r.synthetic }),
	BoolColumn("stalled", func(r *Result) bool { return r.Stalled() }).Doc("Whether it made under 75% of the throughput that its speed and load imply."),
	BoolColumn("lost_requests", func(r *Result) bool { return r.LostRequests() }).Doc("Whether over 5% of its requests failed."),
}
