package report

import (
	"context"
	"slices"
	"time"

	"paretoboard/internal/coverage"
	"paretoboard/internal/export"
	"paretoboard/internal/model"
	"paretoboard/internal/tuning"
)

// Coverage is the planned and the measured points of each series.
type Coverage struct {
	Grids []*coverage.Grid
	view  export.View
}

// GetCoverage compares the matching series with the plans in force. Its grids have enough history to give advice.
func GetCoverage(ctx context.Context, src Source, p FilterParams) (Coverage, error) {
	grids, err := src.Coverage(ctx, p.Filter, coverage.History)
	return Coverage{grids, src.view(model.Pricing{})}, err
}

// GetCoverageOverview is [GetCoverage] with the current curves alone, which is quicker and gives no advice.
func GetCoverageOverview(ctx context.Context, src Source, p FilterParams) (Coverage, error) {
	grids, err := src.Coverage(ctx, p.Filter, 1)
	return Coverage{grids, src.view(model.Pricing{})}, err
}

// GetPlannedOrMeasuredSeries lists in order the series that have a curve, or are in a plan that is in force at a time.
func GetPlannedOrMeasuredSeries(ctx context.Context, src Source, asOf time.Time) ([]model.Series, error) {
	all := src.Series(model.Filter{})
	sweeps, _, err := src.Sweeps(ctx, nil, asOf)
	for _, sweep := range sweeps {
		all = append(all, sweep.Series)
	}
	slices.SortFunc(all, model.Series.Compare)
	return slices.Compact(all), err
}

// Advice is one point to drop from a sweep, or to add to it.
type Advice struct {
	Kind        string  `json:"kind" enum:"drop,gap,extend"`
	Layout      string  `json:"layout"`
	KVOffload   *string `json:"kv_offload"`
	Concurrency int     `json:"concurrency"`
	Reason      string  `json:"reason"`
}

// advisedGrid is a grid with what is worked out from it once.
type advisedGrid struct {
	*coverage.Grid
	counts coverage.Tally
	advice []coverage.Advice
}

// Document has an object for each series, with its points and advice.
func (c Coverage) Document() export.Document {
	type row = advisedGrid
	columns := slices.Concat(
		export.SeriesColumns(func(g row) *model.Series { return &g.Series }),
		export.Via("", func(g row) *model.Run {
			if current := g.Current(); current != nil {
				return current.Run
			}
			return nil
		}, export.Table[*model.Run]{
			export.TextColumn("run", func(r *model.Run) string { return r.ID }).Doc("The run of the current curve."),
			export.TimeColumn("date", func(r *model.Run) time.Time { return r.Date }),
		}),
		export.Table[row]{
			export.IntegerColumn("planned", func(g row) int64 { return int64(g.counts.Planned) }),
			export.IntegerColumn("lacking", func(g row) int64 { return int64(g.counts.Lacking) }).Doc("The planned points that are missing or failed."),
			export.IntegerColumn("shared", func(g row) int64 { return int64(g.counts.Shared) }).
				Doc("The further times that the plans list a planned point, which counts once."),
		},
		hoursColumns(func(g row) tuning.Hours { return g.counts.Hours }),
	)
	series := export.Object(columns,
		export.Value("recipes", "The keys of the recipes that plan the series.", row.Recipes),
		export.Rows("points", row.Cells, export.Object(slices.Concat(cellColumns, cellHours))),
		export.Value("advice", "", func(g row) (advice []Advice) {
			for _, a := range g.advice {
				advice = append(advice, Advice{string(a.Kind), a.Row.Layout.String(), model.OrNil(a.Row.KVOffload), a.Concurrency, a.Reason})
			}
			return advice
		}),
		export.Value("lines", "The entries of the search space that the advice changes, as YAML.", func(g row) []string { return g.Lines(g.advice) }),
	)
	advised := func(c Coverage) (grids []row) {
		for _, grid := range c.Grids {
			grids = append(grids, row{grid, coverage.Count(grid), grid.Advise(grid.Suggest())})
		}
		return grids
	}
	return export.Object(export.Table[Coverage]{syntheticColumn[Coverage](c.view.Synthetic)}, export.Rows("series", advised, series)).Document(c)
}

// Table has a row for each point.
func (c Coverage) Table() export.Document {
	type row struct {
		series *model.Series
		cell   *coverage.Cell
	}
	var rows []row
	for _, grid := range c.Grids {
		for _, cell := range grid.Cells() {
			rows = append(rows, row{&grid.Series, cell})
		}
	}
	return export.List("points", slices.Concat(
		export.SeriesColumns(func(r row) *model.Series { return r.series }),
		export.Embed(func(r row) *coverage.Cell { return r.cell }, cellColumns),
		export.Table[row]{
			export.TextColumn("deprecated_on", func(r row) string { return string(c.view.Deprecations.DateFor(*r.series)) }),
			syntheticColumn[row](c.view.Synthetic),
		},
		export.Embed(func(r row) *coverage.Cell { return r.cell }, cellHours),
	), rows)
}

var cellHours = hoursColumns(func(c *coverage.Cell) tuning.Hours {
	if c.Result == nil {
		return tuning.Hours{}
	}
	return tuning.HoursOf(c.Result)
})

var cellColumns = func() export.Table[*coverage.Cell] {
	type row = *coverage.Cell
	return slices.Concat(
		export.LayoutColumns(func(c row) *model.Layout { return &c.Row.Layout }),
		export.Table[row]{
			export.CountColumn("concurrency", func(c row) int { return c.Concurrency }),
			export.PositiveColumn("request_rate", func(c row) float64 { return c.RequestRate }),
			export.TextColumn("kv_offload", func(c row) string { return c.Row.KVOffload }),
			export.TextColumn("state", func(c row) string { return string(c.State) }).NotNull().
				Enum("frontier", "dominated", "unplaced", "unplanned", "skipped", "failed", "missing"),
			export.BoolColumn("planned", func(c row) bool { return c.Sweep != nil }),
			export.TextColumn("recipe", func(c row) string {
				if c.Sweep == nil {
					return ""
				}
				return c.Sweep.Recipe.Key
			}),
			export.BoolColumn("on_frontier", func(c row) bool { return c.OnFrontier }),
		},
		export.Via("", func(c row) *model.Result { return c.Result }, export.Table[*model.Result]{
			export.IntegerColumn("result", func(r *model.Result) int64 { return r.ID }).Doc("The id of its result."),
		}),
		export.Table[row]{
			export.PositiveColumn("interactivity", func(c row) float64 { return c.Place.X }).Doc("interactivity_median, or interactivity_p90 for agentic."),
			export.PositiveColumn(model.TotalThroughput.Name, func(c row) float64 { return c.Place.Y }),
			export.NumberColumn("below_frontier", func(c row) (float64, bool) { return c.Inside, c.Place.Y > 0 }).
				Doc("The share of the frontier's throughput that it falls short by."),
		},
	)
}()

// Backtest is what later runs would have lost, had the advice always been taken.
type Backtest struct {
	coverage.Backtest
	Synthetic bool `json:"synthetic"`
}

// GetBacktest tests the advice on the whole history of the matching series.
func GetBacktest(ctx context.Context, src Source, p FilterParams) (Backtest, error) {
	backtest, err := src.Backtest(ctx, p.Filter)
	return Backtest{backtest, src.Synthetic}, err
}
