// Package coverage compares what was measured with what was planned, and says what is worth measuring next.
//
// [NewGrids] lays each series out as a [Grid] of layouts and loads. [Grid.Suggest] has package tuning judge its jobs by the
// series' recent curves, and [Backtest] checks on history what taking that advice would have cost.
// Everything here is judged on the default axes: the workload's interactivity, and total throughput per GPU.
package coverage

import (
	"cmp"
	"maps"
	"slices"

	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
	"paretoboard/internal/plan"
	"paretoboard/internal/tuning"
)

// Record is what has been measured of a series.
type Record struct {
	Series model.Series
	// Curves holds the curve after each recent run, oldest first. The last is the one that the grid shows.
	Curves []*curve.Curve
	// Failed holds the failed results of the runs that the last curve draws on, and of later ones.
	Failed []*model.Result
	// NeverPlanned is true where no plan has ever had the series' model, so that none of its results is unplanned.
	NeverPlanned bool
}

// State says what became of a point.
type State string

// The states.
const (
	Frontier  State = "frontier"
	Dominated State = "dominated"
	// Unplaced is a result that lacks interactivity or throughput, so it is neither on the frontier nor inside it.
	Unplaced State = "unplaced"
	Failed   State = "failed"
	// Missing is a planned point with no result.
	Missing State = "missing"
	// Skipped is a planned point with no result, which the advice says isn't worth running.
	Skipped State = "skipped"
	// Unplanned is a result that no current plan asks for. A model that never had a plan has none.
	Unplanned State = "unplanned"
)

// States lists the states in the order in which they are shown.
var States = []State{Frontier, Dominated, Unplaced, Unplanned, Skipped, Failed, Missing}

// Grid is the planned and the measured points of a series.
type Grid struct {
	Record
	// Sweeps are the entries of current plans whose results land in the series.
	Sweeps []plan.Sweep
	// Rows are in the order of their layouts.
	Rows []*Row
}

// Row is the points of one layout with one kind of KV offloading.
type Row struct {
	Layout    model.Layout
	KVOffload string
	// Cells are in the order of their loads.
	Cells []*Cell
}

// Label names the row for people.
func (r *Row) Label() string { return plan.Describe(r.Layout, "", r.KVOffload) }

// Cell is one load of a row.
type Cell struct {
	Row         *Row
	Concurrency int
	RequestRate float64
	State       State
	// Sweep is the entry that plans the point, or nil.
	Sweep *plan.Sweep
	// Extra is true where another cell stands for the same planned point, as with several request rates.
	Extra bool
	// Result is nil for a missing point. Of results that differ only in their fingerprint, it is the best.
	Result *model.Result
	// Place is where the result is on the default axes, and is zero where it isn't.
	Place      frontier.Point
	OnFrontier bool
	// Inside is the share of the frontier's throughput that the result falls short by, at its own interactivity.
	Inside float64
}

// NewGrids makes a grid of each planned or measured series that a filter lets through, in the order of the series.
// With planned false there is no plan at all, so no result counts as unplanned.
func NewGrids(records []Record, sweeps []plan.Sweep, planned bool, filter model.Filter) []*Grid {
	grids := map[model.Series]*Grid{}
	for _, record := range records {
		grids[record.Series] = &Grid{Record: record}
	}
	measured := maps.Clone(grids)
	for _, sweep := range sweeps {
		series := sweep.Series
		// CI that doesn't pass a job's variant on puts the results of all the recipes in the series that they share.
		if measured[series] == nil && measured[sweep.Stated()] != nil {
			series = sweep.Stated()
		}
		if grids[series] == nil {
			grids[series] = &Grid{Record: Record{Series: series}}
		}
		grids[series].Sweeps = append(grids[series].Sweeps, sweep)
	}
	maps.DeleteFunc(grids, func(series model.Series, _ *Grid) bool { return !filter.Matches(&series) })
	for _, grid := range grids {
		grid.fill(planned)
		grid.markSkipped()
	}
	return slices.SortedFunc(maps.Values(grids), func(a, b *Grid) int { return a.Series.Compare(b.Series) })
}

// Empty reports whether the series has no result, not even a failed one.
func (r Record) Empty() bool { return len(r.Curves) == 0 && len(r.Failed) == 0 }

// Current is the curve that the grid shows, or nil where the series has none.
func (r Record) Current() *curve.Curve {
	if len(r.Curves) == 0 {
		return nil
	}
	return r.Curves[len(r.Curves)-1]
}

// Cells lists the cells row by row.
func (g *Grid) Cells() []*Cell {
	var cells []*Cell
	for _, row := range g.Rows {
		cells = append(cells, row.Cells...)
	}
	return cells
}

// Recipes lists the keys of the recipes that plan the series.
func (g *Grid) Recipes() []string {
	keys := make([]string, len(g.Sweeps))
	for i, sweep := range g.Sweeps {
		keys[i] = sweep.Recipe.Key
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Tally counts cells.
type Tally struct {
	// Planned counts those that a plan asks for, and Lacking those of them that are missing or failed.
	Planned, Lacking int
	// Shared counts the further times that plans ask for those points, in other recipes or entries of the same series.
	Shared int
	States map[State]int
	// Hours is the GPU time of their results.
	Hours tuning.Hours
}

// HasGaps reports whether a planned point has no result at all.
func (t Tally) HasGaps() bool { return t.States[Missing]+t.States[Skipped] > 0 }

// Count tallies the cells of grids.
func Count(grids ...*Grid) Tally {
	tally := Tally{States: map[State]int{}}
	for _, grid := range grids {
		for _, sweep := range grid.Sweeps {
			tally.Shared += len(sweep.Concurrencies)
		}
		for _, cell := range grid.Cells() {
			tally.States[cell.State]++
			if cell.Sweep != nil && !cell.Extra {
				tally.Planned++
				tally.Shared--
			}
			if cell.Result != nil {
				tally.Hours = tally.Hours.Plus(tuning.HoursOf(cell.Result))
			}
			if cell.Lacking() {
				tally.Lacking++
			}
		}
	}
	return tally
}

// Lacking reports whether the point is planned and has no successful result.
func (c *Cell) Lacking() bool {
	return c.Sweep != nil && !c.Extra && (c.State == Missing || c.State == Failed)
}

func (g *Grid) fill(planned bool) {
	cells := measure(g.Current())
	for _, result := range g.Failed {
		if key := slotOf(result.Point); cells[key] == nil {
			cells[key] = &Cell{Result: result, State: Failed}
		}
	}
	match(cells, g.Sweeps)

	var row *Row
	for _, key := range slices.SortedFunc(maps.Keys(cells), slot.compare) {
		if row == nil || row.Layout != key.layout || row.KVOffload != key.offload {
			row = &Row{Layout: key.layout, KVOffload: key.offload}
			g.Rows = append(g.Rows, row)
		}
		cell := cells[key]
		cell.Row, cell.Concurrency, cell.RequestRate = row, key.concurrency, key.rate
		if planned && !g.NeverPlanned && cell.Sweep == nil && cell.State != Failed {
			cell.State = Unplanned
		}
		row.Cells = append(row.Cells, cell)
	}
}

// slot is a point without its fingerprint, which no plan can know, and which changes with every flag.
type slot struct {
	layout      model.Layout
	offload     string
	concurrency int
	rate        float64
}

func slotOf(p model.Point) slot { return slot{p.Layout, p.KVOffload, p.Concurrency, p.RequestRate} }

func (s slot) compare(other slot) int {
	return cmp.Or(
		s.layout.Compare(other.layout),
		cmp.Compare(s.offload, other.offload),
		cmp.Compare(s.concurrency, other.concurrency),
		cmp.Compare(s.rate, other.rate),
	)
}

func (c *Cell) slot() slot { return slot{c.Row.Layout, c.Row.KVOffload, c.Concurrency, c.RequestRate} }

// measure places the results of a curve, which may be nil, against its frontier.
func measure(c *curve.Curve) map[slot]*Cell {
	cells := map[slot]*Cell{}
	if c == nil {
		return cells
	}
	for _, point := range c.Points {
		cells[slotOf(point.Point)] = &Cell{Result: point.Result, State: Unplaced}
	}
	plot := c.Plot(curve.Axes{}, model.Costs{})
	front := frontier.Of(plot.XY())
	for _, point := range plot.Placed {
		cell := &Cell{Result: point.Result, State: Frontier, Place: frontier.Point{X: point.X, Y: point.Y}, OnFrontier: point.OnFrontier}
		if !point.OnFrontier {
			cell.State, cell.Inside = Dominated, 1-point.Y/front.At(point.X).Y
		}
		key := slotOf(point.Point)
		if other := cells[key]; other.State == Unplaced || cell.OnFrontier || cell.Inside < other.Inside {
			cells[key] = cell
		}
	}
	return cells
}
