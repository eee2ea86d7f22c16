package report

import (
	"slices"
	"time"

	"paretoboard/internal/analysis"
	"paretoboard/internal/export"
	"paretoboard/internal/model"
	"paretoboard/internal/present"
)

func changeColumns(synthetic bool) export.Table[*analysis.ExplainedChange] {
	type row = *analysis.ExplainedChange
	return slices.Concat(
		export.Table[row]{export.TextColumn("id", func(c row) string { return c.ID })},
		export.SeriesColumns(func(c row) *model.Series { return &c.Series }),
		export.Table[row]{
			export.TextColumn("kind", func(c row) string { return string(c.Kind) }),
			export.TextColumn("state", func(c row) string { return string(c.State) }),
			export.TextColumn("run", func(c row) string { return c.Run }),
			export.TextColumn("base_run", func(c row) string { return c.BaseRun }),
			export.TimeColumn("date", func(c row) time.Time { return c.Date }),
			optionalTextColumn("confirmed_by", func(c row) *string { return c.ConfirmedBy }),
			optionalTextColumn("recovered_by", func(c row) *string { return c.RecoveredBy }),
			optionalNumberColumn("paired_change", func(c row) *float64 { return c.PairedChange }),
			optionalNumberColumn("limit", func(c row) *float64 { return c.Limit }),
			export.BoolColumn("drift", func(c row) bool { return c.Drift }),
			optionalTextColumn("task", func(c row) *string { return c.Task }),
			optionalNumberColumn("score", func(c row) *float64 { return c.Score }),
			optionalNumberColumn("base_score", func(c row) *float64 { return c.BaseScore }),
		},
		export.Via("shift_", func(c row) *model.Shift { return c.Shift }, export.Table[*model.Shift]{
			export.TextColumn("measure", func(s *model.Shift) string { return s.Measure }),
			export.TextColumn("scope", func(s *model.Shift) string { return s.Scope }),
			optionalTextColumn("layout", func(s *model.Shift) *string { return s.Layout }),
			export.CountColumn("points", func(s *model.Shift) int { return s.Points }),
			optionalNumberColumn("change", func(s *model.Shift) *float64 { return &s.Change }),
		}),
		export.Via("accepted_", func(c row) *model.Acceptance { return c.Acceptance }, export.Table[*model.Acceptance]{
			export.TextColumn("by", func(a *model.Acceptance) string { return a.By }),
			export.TextColumn("reason", func(a *model.Acceptance) string { return a.Reason }),
		}),
		export.Table[row]{
			export.TextColumn("summary", func(c row) string { return c.Summary }),
			export.TextColumn("causes", func(c row) string { return present.Causes(c.Causes) }),
			export.TextColumn("group", func(c row) string { return c.Group }),
			export.TextColumn("url", func(c row) string { return c.URL }),
			syntheticColumn[row](synthetic),
		},
	)
}
