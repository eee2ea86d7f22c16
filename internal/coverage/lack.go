package coverage

import (
	"paretoboard/internal/model"
	"paretoboard/internal/plan"
)

// Lack is the planned points of one layout for which a run has no successful result.
type Lack struct {
	model.Series
	Recipe string `json:"recipe"`
	// Layout is as people write it, with its KV offloading.
	Layout string `json:"layout"`
	// Missing lists the concurrencies that have no result, and Failed those that have only failed ones.
	Missing []int `json:"missing"`
	Failed  []int `json:"failed"`
}

// Lacks lists the planned points that measured series lack. A planned series that isn't among the records lacks
// nothing: most runs measure a few recipes, and leave the curves of the others as they are.
func Lacks(records []Record, sweeps []plan.Sweep) []Lack {
	var lacks []Lack
	for _, grid := range Survey(records, sweeps, true, model.Filter{}) {
		if grid.Empty() {
			continue
		}
		for _, row := range grid.Rows {
			lack := Lack{Series: grid.Series, Layout: row.Label()}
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
				lacks = append(lacks, lack)
			}
		}
	}
	return lacks
}

// CountLacking counts the points of lacks.
func CountLacking(lacks []Lack) int {
	n := 0
	for _, lack := range lacks {
		n += len(lack.Missing) + len(lack.Failed)
	}
	return n
}
