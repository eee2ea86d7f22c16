package export

import (
	"io"
	"slices"
	"strings"

	"paretoboard/internal/analysis"
	"paretoboard/internal/model"
)

// History is histories as JSON and as a table, with a row for each step.
type History struct {
	Terms
	Histories []analysis.History
}

// JSON is the reply of the API.
func (h History) JSON() any {
	columns := h.seriesColumns()
	series := make([]Object[*analysis.History], len(h.Histories))
	for i := range h.Histories {
		history := &h.Histories[i]
		steps := make([]Object[*analysis.Step], len(history.Steps))
		for j := range history.Steps {
			steps[j] = stepColumns.Object(&history.Steps[j])
		}
		series[i] = columns.Object(history).Nesting("steps", steps)
	}
	return replyColumns(h.Terms).Object(h.Terms).Nesting("series", series)
}

// Write writes the same numbers flat.
func (h History) Write(w io.Writer, format Format) error {
	type row struct {
		history *analysis.History
		step    *analysis.Step
	}
	var rows []row
	for i := range h.Histories {
		for j := range h.Histories[i].Steps {
			rows = append(rows, row{&h.Histories[i], &h.Histories[i].Steps[j]})
		}
	}
	return slices.Concat(
		Via("", func(r row) *analysis.History { return r.history }, h.seriesColumns()),
		Via("", func(r row) *analysis.Step { return r.step }, stepColumns),
		termColumns[row](h.Terms),
	).WriteAll(w, format, rows)
}

func (h History) seriesColumns() Table[*analysis.History] {
	return append(
		Via("", func(h *analysis.History) *model.Series { return &h.Series }, h.pricedSeriesColumns()),
		NumberColumn("gain", (*analysis.History).Gain),
	)
}

var stepColumns = append(
	Via("", func(s *analysis.Step) *analysis.Estimate { return &s.Estimate }, estimateColumns),
	TextColumn("image", func(s *analysis.Step) string { return strings.Join(s.Images, " ") }),
	BoolColumn("image_changed", func(s *analysis.Step) bool { return s.ImageChanged }),
)
