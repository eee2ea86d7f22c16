package report

import (
	"context"
	"slices"
	"time"

	"paretoboard/internal/export"
	"paretoboard/internal/model"
	"paretoboard/internal/quality"
)

// EvalParams are the parameters of [GetEvals].
type EvalParams struct {
	Filter model.Filter
	Scope  string `query:"scope" enum:"published,all" default:"published" doc:"all adds candidate and retracted runs, and superseded attempts."`
	Run    string `query:"run" doc:"Only what this run measured, whatever its status."`
}

// Evals is a list of evals. Its CSV can be uploaded again.
type Evals struct {
	Evals     []*model.Eval
	synthetic bool
}

// GetEvals lists evals by series, task and date. Withdrawn ones are never listed.
func GetEvals(ctx context.Context, src Source, p EvalParams) (Evals, error) {
	evals, err := src.Evals(ctx, p.Filter)
	switch {
	case err != nil:
	case p.Run != "":
		_, err = src.Run(ctx, p.Run)
		evals = slices.DeleteFunc(evals, func(e *model.Eval) bool { return e.Run.ID != p.Run })
	case p.Scope != "all":
		evals = quality.Published(evals)
	}
	return Evals{evals, src.Synthetic}, err
}

// Document has a row for each eval.
func (l Evals) Document() export.Document {
	type row = *model.Eval
	return export.List("evals", slices.Concat(
		export.Table[row]{
			export.TextColumn("run", func(e row) string { return e.Run.ID }).NotNull(),
			export.CountColumn("attempt", func(e row) int { return e.Attempt }).NotNull(),
			export.TimeColumn("date", func(e row) time.Time { return e.Date }).NotNull(),
			export.TextColumn("status", func(e row) string { return string(e.Run.Status) }).NotNull().Enum("published", "candidate", "retracted"),
			export.TextColumn("run_url", func(e row) string { return e.Run.URL }),
			export.TextColumn("retraction_reason", func(e row) string { return e.Run.Reason }),
			export.TextColumn("retracted_from", func(e row) string { return string(e.Run.RetractedFrom) }),
		},
		evaluatedColumns(func(e row) *model.Series { return &e.Series }),
		export.Table[row]{export.TextColumn("task", func(e row) string { return e.Task }).NotNull()},
		scoreColumns("score", "The share of right answers.", func(e row) *model.Score { return &e.Score }),
		scoreColumns("flexible_score", "The score under a lenient reading of the answers.", func(e row) *model.Score { return e.Flexible }),
		export.Table[row]{
			export.CountColumn("questions", func(e row) int { return e.Questions }),
			export.CountColumn("concurrency", func(e row) int { return e.Concurrency }),
		},
		export.LayoutColumns(func(e row) *model.Layout { return &e.Layout }),
		export.Table[row]{syntheticColumn[row](l.synthetic)},
	), l.Evals)
}
