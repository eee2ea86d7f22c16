package report

import (
	"context"
	"slices"

	"paretoboard/internal/coverage"
	"paretoboard/internal/export"
	"paretoboard/internal/model"
	"paretoboard/internal/tuning"
)

// Suggestions is what the next run of each series could skip, and what it should add.
type Suggestions struct {
	series    []suggested
	synthetic bool
}

type suggested struct {
	model.Series
	coverage.Suggestions
}

// GetSuggestions judges the jobs of the matching series by their recent runs.
func GetSuggestions(ctx context.Context, src Source, p FilterParams) (Suggestions, error) {
	grids, err := src.Coverage(ctx, p.Filter, coverage.History)
	all := Suggestions{synthetic: src.Synthetic}
	for _, grid := range grids {
		all.series = append(all.series, suggested{grid.Series, grid.Suggest()})
	}
	return all, err
}

// Document has an object for each series, with its two lists of jobs.
func (s Suggestions) Document() export.Document {
	job := export.Object(suggestionColumns)
	series := export.Object(
		slices.Concat(
			export.SeriesColumns(func(s suggested) *model.Series { return &s.Series }),
			hoursColumns(func(s suggested) tuning.Hours { return coverage.Hours(s.Swept) }),
			export.Table[suggested]{
				export.BoolColumn("new_image", func(s suggested) bool { return s.NewImage }).
					Doc("Whether some job would be skipped, but for having been measured on another image."),
			},
		),
		export.Rows("skip", func(s suggested) []*coverage.Suggestion { return s.Skip }, job),
		export.Rows("add", func(s suggested) []*coverage.Suggestion { return s.Run }, job),
	)
	return export.Object(export.Table[Suggestions]{syntheticColumn[Suggestions](s.synthetic)},
		export.Rows("series", func(s Suggestions) []suggested { return s.series }, series)).Document(s)
}

// Table has a row for each job.
func (s Suggestions) Table() export.Document {
	type row struct {
		series *model.Series
		advice string
		job    *coverage.Suggestion
	}
	var rows []row
	for _, one := range s.series {
		for _, job := range one.Skip {
			rows = append(rows, row{&one.Series, "skip", job})
		}
		for _, job := range one.Run {
			rows = append(rows, row{&one.Series, "add", job})
		}
	}
	return export.List("jobs", slices.Concat(
		export.SeriesColumns(func(r row) *model.Series { return r.series }),
		export.Table[row]{export.TextColumn("advice", func(r row) string { return r.advice }).NotNull().Enum("skip", "add")},
		export.Embed(func(r row) *coverage.Suggestion { return r.job }, suggestionColumns),
		export.Table[row]{syntheticColumn[row](s.synthetic)},
	), rows)
}

var suggestionColumns = func() export.Table[*coverage.Suggestion] {
	type row = *coverage.Suggestion
	return slices.Concat(
		export.LayoutColumns(func(s row) *model.Layout { return &s.Layout }),
		export.Table[row]{
			export.CountColumn("concurrency", func(s row) int { return s.Concurrency }),
			export.PositiveColumn("request_rate", func(s row) float64 { return s.RequestRate }),
			export.TextColumn("kv_offload", func(s row) string { return s.KVOffload }),
			export.BoolColumn("planned", func(s row) bool { return len(s.Sweeps) > 0 }),
		},
		hoursColumns(func(s row) tuning.Hours { return s.Hours }),
		export.Table[row]{
			export.PositiveColumn("interactivity", func(s row) float64 { return s.Expected.X }).Doc("As last measured, or else as predicted."),
			export.PositiveColumn(model.TotalThroughput.Name, func(s row) float64 { return s.Expected.Y }),
			export.BoolColumn("predicted", func(s row) bool { return s.Reason == tuning.Predicted }),
			export.PositiveColumn("gain", func(s row) float64 { return s.Gain }).Doc("How far it may move the frontier, as a fraction."),
			export.TextColumn("reason", row.Why).NotNull(),
		},
	)
}()

func hoursColumns[Row any](hours func(Row) tuning.Hours) export.Table[Row] {
	return export.Table[Row]{
		export.PositiveColumn("gpu_hours", func(r Row) float64 { return hours(r).Value }).
			Doc("The duration of the benchmarks times their GPUs, which leaves out the start of servers."),
		export.BoolColumn("gpu_hours_estimated", func(r Row) bool { return hours(r).Estimated }).
			Doc("Whether any of that doesn't come from a measured duration."),
	}
}
