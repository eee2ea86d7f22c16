package export

import (
	"slices"

	"paretoboard/internal/coverage"
	"paretoboard/internal/model"
)

// CoverageRow is a cell of a grid, with its series.
type CoverageRow struct {
	Series *model.Series
	*coverage.Cell
}

// CoverageRows lists the cells of grids.
func CoverageRows(grids ...*coverage.Grid) []CoverageRow {
	var rows []CoverageRow
	for _, grid := range grids {
		for _, cell := range grid.Cells() {
			rows = append(rows, CoverageRow{&grid.Series, cell})
		}
	}
	return rows
}

// CoveragePoints is what coverage knows of a point, without its series.
var CoveragePoints = slices.Concat(
	LayoutColumns(func(r CoverageRow) *model.Layout { return &r.Row.Layout }),
	Table[CoverageRow]{
		CountColumn("concurrency", func(r CoverageRow) int { return r.Concurrency }),
		NumberColumn("request_rate", func(r CoverageRow) (float64, bool) { return r.RequestRate, r.RequestRate > 0 }),
		TextColumn("kv_offload", func(r CoverageRow) string { return r.Row.KVOffload }),
		TextColumn("state", func(r CoverageRow) string { return string(r.State) }),
		BoolColumn("planned", func(r CoverageRow) bool { return r.Sweep != nil }),
		TextColumn("recipe", func(r CoverageRow) string {
			if r.Sweep == nil {
				return ""
			}
			return r.Sweep.Recipe.Key
		}),
		BoolColumn("on_frontier", func(r CoverageRow) bool { return r.OnFrontier }),
		{Field{"result", Integer}, func(r CoverageRow) Cell {
			if r.Result == nil {
				return Cell{}
			}
			return Cell{Valid: true, Integer: r.Result.ID}
		}},
		NumberColumn("interactivity", func(r CoverageRow) (float64, bool) { return r.Place.X, r.Place.X > 0 }),
		NumberColumn(model.TotalThroughput.Name, func(r CoverageRow) (float64, bool) { return r.Place.Y, r.Place.Y > 0 }),
		NumberColumn("below_frontier", func(r CoverageRow) (float64, bool) { return r.Inside, r.Place.Y > 0 }),
	},
)

// Coverage is a table of the points of many series.
func Coverage(deprecations model.Deprecations, synthetic bool) Table[CoverageRow] {
	return slices.Concat(SeriesColumns(func(r CoverageRow) *model.Series { return r.Series }), CoveragePoints, Table[CoverageRow]{
		TextColumn("deprecated_on", func(r CoverageRow) string { return string(deprecations.DateFor(*r.Series)) }),
		BoolColumn("synthetic", func(CoverageRow) bool { return synthetic }),
	})
}
