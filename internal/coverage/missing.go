package coverage

import (
	"slices"

	"paretoboard/internal/model"
	"paretoboard/internal/plan"
)

// MissingPoints lists the planned points that measured series lack. A planned series that isn't among the records lacks
// nothing: most runs measure a few recipes, and leave the curves of the others as they are.
func MissingPoints(records []Record, sweeps []plan.Sweep) []model.MissingPoints {
	var missing []model.MissingPoints
	for _, grid := range NewGrids(records, sweeps, true, model.Filter{}) {
		if grid.Empty() {
			continue
		}
		for _, row := range grid.Rows {
			lack := model.MissingPoints{Series: grid.Series, Layout: row.Label()}
			for _, cell := range row.Cells {
				switch {
				case !cell.Lacking():
					continue
				case cell.State == Failed:
					lack.Failed = append(lack.Failed, cell.Concurrency)
				default:
					lack.Missing = append(lack.Missing, cell.Concurrency)
				}
				lack.Recipe = cell.Sweep.Recipe.Key
			}
			if lack.Recipe != "" {
				missing = append(missing, lack)
			}
		}
	}
	return missing
}

// CompleteSeries lists the measured series that a plan asks for, and that have every point that it does.
func CompleteSeries(records []Record, sweeps []plan.Sweep) (complete []model.Series) {
	for _, grid := range NewGrids(records, sweeps, true, model.Filter{}) {
		lacking := func(row *Row) bool { return slices.ContainsFunc(row.Cells, (*Cell).Lacking) }
		if len(grid.Sweeps) > 0 && !grid.Empty() && !slices.ContainsFunc(grid.Rows, lacking) {
			complete = append(complete, grid.Series)
		}
	}
	return complete
}
