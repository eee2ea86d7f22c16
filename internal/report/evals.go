package report

import (
	"context"
	"io"
	"slices"
	"time"

	"paretoboard/internal/export"
	"paretoboard/internal/model"
	"paretoboard/store"
)

// EvalParams are the parameters of [WriteEvals].
type EvalParams struct {
	Filter model.Filter
	Scope  string `query:"scope" enum:"published,all" default:"published" doc:"all adds candidate and retracted runs, and superseded attempts."`
	Run    string `query:"run" doc:"Only what this run measured, whatever its status."`
}

// EvalPage picks a part of a list of evals. The zero value is the whole list.
type EvalPage struct {
	Limit int `query:"limit" max:"10000" doc:"By default there is none."`
	After int `query:"after" doc:"The next of the page before."`
}

// WriteEvals streams evals by series, task and date, as there may be too many to hold. If the page leaves some out, it
// returns the id of the last one written.
func WriteEvals(ctx context.Context, src Source, p EvalParams, page EvalPage, w io.Writer, format export.Format) (last int64, err error) {
	file, err := EvalColumns(src.Synthetic).NewWriter(w, format)
	if err != nil {
		return 0, err
	}
	listing, written := store.EvalListing{Filter: p.Filter, All: p.Scope == "all", Run: p.Run, After: int64(page.After)}, 0
	err = src.VisitEvals(ctx, listing, func(e *model.Eval) error {
		if written == page.Limit && page.Limit > 0 {
			return errPageFull
		}
		written, last = written+1, e.ID
		return file.Write(e)
	})
	return closePage(file, last, err)
}

// EvalColumns are the fields of an eval. A CSV of them can be uploaded again.
func EvalColumns(synthetic bool) export.Table[*model.Eval] {
	type row = *model.Eval
	return slices.Concat(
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
		export.Table[row]{syntheticColumn[row](synthetic)},
	)
}
