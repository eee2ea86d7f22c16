package report

import (
	"cmp"
	"context"
	"slices"
	"time"

	"paretoboard/internal/export"
	"paretoboard/internal/model"
	"paretoboard/internal/quality"
)

// AccuracyParams are the parameters of [GetAccuracy].
type AccuracyParams struct {
	Filter model.Filter
	Run    string `query:"run" doc:"Only what this run measured, whatever its status."`
}

// Accuracy is each series' accuracy on each task.
type Accuracy struct {
	Board     quality.Board
	synthetic bool
}

// GetAccuracy gives the accuracies of a run, or else those of each series' latest published run.
func GetAccuracy(ctx context.Context, src Source, p AccuracyParams) (_ Accuracy, err error) {
	var board quality.Board
	if p.Run == "" {
		board, err = src.CurrentAccuracy(ctx, p.Filter)
	} else {
		board, err = src.RunAccuracy(ctx, p.Run, p.Filter)
	}
	return Accuracy{board.Matching(p.Filter), src.Synthetic}, err
}

// GetEvaluatedSeries lists in order the series that have a published eval, at any date.
func GetEvaluatedSeries(ctx context.Context, src Source) ([]model.Series, error) {
	return src.EvaluatedSeries(ctx)
}

// Document has a row for each series and task.
func (a Accuracy) Document() export.Document {
	type row = *quality.Accuracy
	return export.List("series", slices.Concat(
		evaluatedColumns(func(a row) *model.Series { return &a.Series }),
		headlineColumns,
		export.Table[row]{export.IntegerColumn("evals", func(a row) int64 { return int64(len(a.Evals)) }).Doc("The evals of which score is the mean.")},
		scoreColumns("lowest_score", "That of the lowest eval.", func(a row) *model.Score { return &a.Lowest().Score }),
		export.Table[row]{
			export.TextColumn("lowest_layout", func(a row) string { return a.Lowest().Layout.String() }),
			export.CountColumn("lowest_concurrency", func(a row) int { return a.Lowest().Concurrency }),
			export.IntegerColumn("peers", func(a row) int64 { return int64(a.Peers) }).Doc("The model's other series with this task."),
			export.NumberColumn("typical_score", func(a row) (float64, bool) { return a.Typical.Value, a.Peers > 0 }).Doc("The median of their scores."),
			export.NumberColumn("margin", func(a row) (float64, bool) { return a.Margin, a.Tested }),
			export.TextColumn("run", func(a row) string { return a.Run.ID }).NotNull(),
			export.TimeColumn("date", func(a row) time.Time { return a.Date }).NotNull(),
			syntheticColumn[row](a.synthetic),
		},
	), a.Board).StartingWith(releasedAccuracyColumns)
}

// headlineColumns are an accuracy in short, as it stands beside a series.
var headlineColumns = slices.Concat(
	export.Table[*quality.Accuracy]{export.TextColumn("task", func(a *quality.Accuracy) string { return a.Task }).NotNull()},
	scoreColumns("score", "The share of right answers.", func(a *quality.Accuracy) *model.Score { return &a.Score }),
	export.Table[*quality.Accuracy]{
		export.OptionalBoolColumn("low", func(a *quality.Accuracy) (low, known bool) { return a.Low, a.Tested }).
			Doc("Whether the lowest eval is more than the margin below the model's other series. Null where that can't be tested."),
		export.BoolColumn("fell", func(a *quality.Accuracy) bool { return a.Fall != nil }).
			Doc("Whether it fell from the series' own earlier score by more than the standard errors allow, and has not recovered."),
	},
)

// evaluatedColumns are the fields of a series but its workload.
func evaluatedColumns[Row any](series func(Row) *model.Series) export.Table[Row] {
	return slices.DeleteFunc(export.SeriesColumns(series), func(c export.Column[Row]) bool { return c.Name == string(model.DimWorkload) })
}

// scoreColumns are a score, which may be nil, and its standard error.
func scoreColumns[Row any](name, doc string, score func(Row) *model.Score) export.Table[Row] {
	return export.Table[Row]{
		export.NumberColumn(name, func(r Row) (float64, bool) { return cmp.Or(score(r), &model.Score{}).Value, score(r) != nil }).Doc(doc),
		export.NumberColumn(name+"_se", func(r Row) (float64, bool) {
			return cmp.Or(score(r), &model.Score{}).SE, score(r) != nil && score(r).HasSE()
		}).Doc("Its standard error."),
	}
}
