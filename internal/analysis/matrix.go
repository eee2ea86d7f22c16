package analysis

import (
	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
)

// Cell is the best series of one model, workload and GPU at a target.
type Cell struct {
	Estimate
	// SeriesCount counts the series that it is the best of.
	SeriesCount int
	// Base is what the cell is compared with, or nil: another GPU's cell in its row, or its own at an earlier date.
	Base *Estimate
}

// Change is the ratio of one of the [EstimateMetrics] to the base's.
func (c *Cell) Change(metric *model.Metric) (frontier.Ratio, bool) {
	if c.Base == nil {
		return frontier.Ratio{}, false
	}
	return c.Ratio(c.Base, metric)
}

// Cells reads outlines, which come in the order of their series, and keeps the highest throughput of each GPU.
func Cells(outlines []curve.Outline, options ReadOptions) []*Cell {
	var cells []*Cell
	for _, group := range consecutive(outlines, func(o curve.Outline) model.Series { return GPUOf(o.Series) }) {
		cell := &Cell{SeriesCount: len(group)}
		for i, outline := range group {
			if e := options.estimateOf(outline); i == 0 || e.compareThroughput(&cell.Estimate) < 0 {
				cell.Estimate = e
			}
		}
		cells = append(cells, cell)
	}
	return cells
}

// SetBases gives each cell the base of its model and workload that is on some hardware, or on its own if that is empty.
func SetBases(cells, bases []*Cell, hardware string) {
	byGPU := make(map[model.Series]*Estimate, len(bases))
	for _, base := range bases {
		byGPU[GPUOf(base.Series)] = &base.Estimate
	}
	for _, cell := range cells {
		gpu := GPUOf(cell.Series)
		if hardware != "" {
			gpu.Hardware = hardware
		}
		cell.Base = byGPU[gpu]
	}
}

// MatrixRows cuts cells into those of each model and workload.
func MatrixRows(cells []*Cell) [][]*Cell {
	return consecutive(cells, func(c *Cell) ModelWorkload { return modelWorkloadOf(c.Series) })
}
