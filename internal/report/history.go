package report

import (
	"context"
	"slices"
	"strings"

	"paretoboard/internal/analysis"
	"paretoboard/internal/export"
	"paretoboard/internal/model"
)

// History is each series at a target, after each of its published runs.
type History struct {
	TargetParams
	Series []analysis.History

	view export.View
}

// GetHistory reads every curve that the matching series have had.
func GetHistory(ctx context.Context, src Source, p TargetParams) (History, error) {
	outlines, err := src.History(ctx, p.Filter)
	return History{p, analysis.Histories(outlines, p.Target, p.Pricing), src.view(p.Pricing)}, err
}

// GetHistoryNotes gathers the notes and changelog entries of a history's runs and series.
func GetHistoryNotes(ctx context.Context, src Source, h History) ([]analysis.RunNotes, error) {
	var runs []string
	for _, series := range h.Series {
		for _, step := range series.Steps {
			runs = append(runs, step.Run.ID)
		}
	}
	slices.Sort(runs)
	changelog, err := src.Changelog(ctx, slices.Compact(runs)...)
	return analysis.Annotate(h.Series, changelog, src.Catalog), err
}

// Document has a row for each step.
func (h History) Document() export.Document {
	type series = analysis.History
	columns := append(
		pricedSeriesColumns(h.view, func(s series) *model.Series { return &s.Steps[0].Series }),
		export.NumberColumn("gain", series.Gain).Doc("The latest throughput over the first that reached the target, minus 1."),
	)
	steps := export.Rows("steps", func(s series) []*analysis.Step { return pointers(s.Steps) }, export.Object(stepColumns))
	rows := export.Rows("series", func(h History) []series { return h.Series }, export.Object(columns, steps))
	return export.Object(targetColumns[History](h.TargetParams, h.view), rows).Document(h)
}

var stepColumns = append(
	export.Embed(func(s *analysis.Step) *analysis.Estimate { return &s.Estimate }, estimateColumns),
	export.TextColumn("image", func(s *analysis.Step) string { return strings.Join(s.Images, " ") }).Doc("Several images are separated by spaces."),
	export.BoolColumn("image_changed", func(s *analysis.Step) bool { return s.ImageChanged }),
)

func pointers[T any](values []T) []*T {
	all := make([]*T, len(values))
	for i := range values {
		all[i] = &values[i]
	}
	return all
}
