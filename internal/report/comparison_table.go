package report

import (
	"slices"

	"paretoboard/internal/analysis"
	"paretoboard/internal/export"
	"paretoboard/internal/model"
)

// Table has a row for each series.
func (c Comparison) Table() export.Document {
	type row = *analysis.SeriesComparison
	number := optionalNumberColumn[row]
	count := func(name string, value func(row) int) export.Column[row] {
		return export.IntegerColumn(name, func(s row) int64 { return int64(value(s)) })
	}
	third := func(name string, i int) export.Column[row] {
		return export.NumberColumn(name, func(s row) (float64, bool) {
			if s.Thirds == nil {
				return 0, false
			}
			return s.Thirds[i], true
		})
	}
	return export.List("series", slices.Concat(
		export.SeriesColumns(func(s row) *model.Series { return &s.Series }),
		export.Table[row]{
			export.TextColumn("run", func(s row) string { return s.Run }),
			optionalTextColumn("base_run", func(s row) *string { return s.BaseRun }),
			export.TextColumn("verdict", func(s row) string { return string(s.Verdict) }),
			export.TextColumn("summary", func(s row) string { return s.Summary }),
			export.TextColumn("performance", func(s row) string { return string(s.Performance) }),
			count("paired_points", func(s row) int { return s.PairedPoints }),
			number("paired_change", func(s row) *float64 { return s.PairedChange }),
			number("speed_change", func(s row) *float64 { return s.SpeedChange }),
			number("limit", func(s row) *float64 { return &s.Limits.Speed }),
			export.TextColumn("latency", func(s row) string { return string(s.Latency) }),
			number("ttft_p99_change", func(s row) *float64 { return s.TTFTChange }),
			number("tpot_p99_change", func(s row) *float64 { return s.TPOTChange }),
			export.TextColumn("sweep", func(s row) string { return string(s.Sweep) }),
			count("added_points", func(s row) int { return s.AddedPoints }),
			count("dropped_points", func(s row) int { return s.DroppedPoints }),
			export.BoolColumn("accuracy_fell", func(s row) bool { return s.AccuracyFell }),
			export.BoolColumn("narrowed", func(s row) bool { return s.Narrowed }),
			export.BoolColumn("all_failed", func(s row) bool { return s.AllFailed }),
			count("failed_jobs", row.Unrecovered),
			count("stalled_jobs", func(s row) int { return len(s.StalledJobs) }),
			count("missing_jobs", func(s row) int { return s.MissingJobs }),
			number("change", func(s row) *float64 { return s.Change }),
			third("slow_third", 0), third("middle_third", 1), third("fast_third", 2),
			number("interactivity", func(row) *float64 { return &c.Interactivity }),
		},
		export.Via("", func(s row) *analysis.TargetChange { return s.Target }, targetChangeColumns),
		export.Table[row]{
			export.TextColumn("estimate", func(row) string { return string(c.Estimate) }),
			number("threshold", func(row) *float64 { return &c.Threshold }),
			syntheticColumn[row](c.Synthetic),
		},
		export.Via("slo_", func(s row) *analysis.SLOChange { return s.SLO }, export.Table[*analysis.SLOChange]{
			optionalNumberColumn("change", func(s *analysis.SLOChange) *float64 { return s.Change }),
			export.BoolColumn("fell", func(s *analysis.SLOChange) bool { return s.Fell }),
		}),
	), c.Series)
}

var targetChangeColumns = func() export.Table[*analysis.TargetChange] {
	type reading = *analysis.TargetReading
	columns := export.Table[reading]{
		export.TextColumn("basis", func(r reading) string { return string(r.Basis) }),
		optionalNumberColumn(model.TotalThroughput.Name, func(r reading) *float64 { return r.Throughput }),
		optionalNumberColumn(model.TotalThroughput.Name+"_low", func(r reading) *float64 { return r.Low }),
		optionalNumberColumn(model.TotalThroughput.Name+"_high", func(r reading) *float64 { return r.High }),
	}
	return slices.Concat(
		export.Via("base_", func(t *analysis.TargetChange) reading { return &t.Base }, columns),
		export.Via("head_", func(t *analysis.TargetChange) reading { return &t.Head }, columns),
		export.Table[*analysis.TargetChange]{optionalNumberColumn("target_change", func(t *analysis.TargetChange) *float64 { return t.Change })},
	)
}()
