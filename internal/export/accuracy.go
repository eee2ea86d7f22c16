package export

import (
	"cmp"
	"slices"
	"time"

	"paretoboard/internal/model"
	"paretoboard/internal/quality"
)

// Evals is the table of evals, which can be uploaded again.
func Evals(synthetic bool) Table[*model.Eval] {
	type row = *model.Eval
	return slices.Concat(
		Table[row]{
			TextColumn("run", func(e row) string { return e.Run.ID }),
			CountColumn("attempt", func(e row) int { return e.Attempt }),
			TimeColumn("date", func(e row) time.Time { return e.Date }),
			TextColumn("status", func(e row) string { return string(e.Run.Status) }),
			TextColumn("run_url", func(e row) string { return e.Run.URL }),
			TextColumn("retraction_reason", func(e row) string { return e.Run.Reason }),
			TextColumn("retracted_from", func(e row) string { return string(e.Run.RetractedFrom) }),
		},
		evaluatedColumns(func(e row) *model.Series { return &e.Series }),
		Table[row]{TextColumn("task", func(e row) string { return e.Task })},
		scoreColumns("score", func(e row) *model.Score { return &e.Score }),
		scoreColumns("flexible_score", func(e row) *model.Score { return e.Flexible }),
		Table[row]{
			CountColumn("questions", func(e row) int { return e.Questions }),
			CountColumn("concurrency", func(e row) int { return e.Concurrency }),
		},
		LayoutColumns(func(e row) *model.Layout { return &e.Layout }),
		Table[row]{BoolColumn("synthetic", func(row) bool { return synthetic })},
	)
}

// Accuracy is the table of each series' accuracy on each task.
func Accuracy(synthetic bool) Table[*quality.Accuracy] {
	type row = *quality.Accuracy
	return slices.Concat(
		evaluatedColumns(func(a row) *model.Series { return &a.Series }),
		headlineColumns,
		Table[row]{CountColumn("evals", func(a row) int { return len(a.Evals) })},
		scoreColumns("lowest_score", func(a row) *model.Score { return &a.Lowest().Score }),
		Table[row]{
			TextColumn("lowest_layout", func(a row) string { return a.Lowest().Layout.String() }),
			CountColumn("lowest_concurrency", func(a row) int { return a.Lowest().Concurrency }),
			IntegerColumn("peers", func(a row) int64 { return int64(a.Peers) }),
			NumberColumn("typical_score", func(a row) (float64, bool) { return a.Typical.Value, a.Peers > 0 }),
			NumberColumn("margin", func(a row) (float64, bool) { return a.Margin, a.Tested }),
			TextColumn("run", func(a row) string { return a.Run.ID }),
			TimeColumn("date", func(a row) time.Time { return a.Date }),
			BoolColumn("synthetic", func(row) bool { return synthetic }),
		},
	)
}

// headlineColumns are an accuracy in short, as it stands beside a series.
var headlineColumns = slices.Concat(
	Table[*quality.Accuracy]{TextColumn("task", func(a *quality.Accuracy) string { return a.Task })},
	scoreColumns("score", func(a *quality.Accuracy) *model.Score { return &a.Score }),
	Table[*quality.Accuracy]{{Field{"low", Boolean}, func(a *quality.Accuracy) Cell {
		if !a.Tested {
			return Cell{}
		}
		return boolCell(a.Low)
	}}},
)

// evaluatedColumns are the fields of a series but its workload.
func evaluatedColumns[Row any](series func(Row) *model.Series) Table[Row] {
	return slices.DeleteFunc(SeriesColumns(series), func(c Column[Row]) bool { return c.Name == "workload" })
}

// scoreColumns are a score, which may be nil, and its standard error.
func scoreColumns[Row any](name string, score func(Row) *model.Score) Table[Row] {
	return Table[Row]{
		NumberColumn(name, func(r Row) (float64, bool) { return cmp.Or(score(r), &model.Score{}).Value, score(r) != nil }),
		NumberColumn(name+"_se", func(r Row) (float64, bool) {
			return cmp.Or(score(r), &model.Score{}).SE, score(r) != nil && score(r).HasSE()
		}),
	}
}
