package web

import (
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"paretoboard/internal/coverage"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/internal/plan"
	"paretoboard/internal/tuning"
)

// Coverage is the page that holds results against plans: an overview of all models, or the grids of the chosen ones.
type Coverage struct {
	Selection
	Grids []*coverage.Grid
	// Plans are the versions in force.
	Plans []plan.Version
}

var stateLabels = map[coverage.State]string{
	coverage.Frontier:  "On the frontier",
	coverage.Dominated: "Dominated",
	coverage.Unplaced:  "Not on both axes",
	coverage.Unplanned: "Not in the plan",
	coverage.Skipped:   "Skipped on advice",
	coverage.Failed:    "Failed",
	coverage.Missing:   "Missing",
}

// shownStates leaves out the rare states where nothing is in them, and those that need a plan where there is none.
func (c Coverage) shownStates(tally coverage.Tally) []coverage.State {
	return slices.DeleteFunc(slices.Clone(coverage.States), func(state coverage.State) bool {
		needsPlan := state == coverage.Unplanned || state == coverage.Missing
		rare := state == coverage.Unplaced || state == coverage.Skipped
		return rare && tally.States[state] == 0 || needsPlan && len(c.Plans) == 0
	})
}

// coverageGroup is the grids of one model and workload.
type coverageGroup struct {
	// series has only the model and the workload.
	series model.Series
	grids  []*coverage.Grid
}

func (c Coverage) groups() []coverageGroup {
	var groups []coverageGroup
	for _, grid := range c.Grids {
		series := model.Series{Model: grid.Series.Model, Workload: grid.Series.Workload}
		if len(groups) == 0 || groups[len(groups)-1].series != series {
			groups = append(groups, coverageGroup{series: series})
		}
		last := &groups[len(groups)-1]
		last.grids = append(last.grids, grid)
	}
	return groups
}

// advisedGrid is a series as the page shows it.
type advisedGrid struct {
	*coverage.Grid
	label  string
	advice []coverage.Advice
}

// split parts the series that have results from those that are only planned.
func (c Coverage) split() (measured, unmeasured []advisedGrid) {
	series := make([]model.Series, len(c.Grids))
	for i, grid := range c.Grids {
		series[i] = grid.Series
	}
	labels := c.Labels(series)
	for _, grid := range c.Grids {
		if advised := (advisedGrid{grid, labels[grid.Series], grid.Advise(grid.Suggest())}); grid.Empty() {
			unmeasured = append(unmeasured, advised)
		} else {
			measured = append(measured, advised)
		}
	}
	return measured, unmeasured
}

func countAdvice(grids []advisedGrid) (drops, tries int) {
	for _, grid := range grids {
		_, n := dropSummary(grid.advice)
		drops, tries = drops+n, tries+len(grid.advice)-n
	}
	return drops, tries
}

func plannedSummary(tally coverage.Tally) string {
	if tally.Planned == 0 {
		return "in no current plan"
	}
	measured := tally.Planned - tally.Lacking - tally.States[coverage.Skipped]
	summary := fmt.Sprintf("%s of %s measured", number.Fixed(float64(measured), 0), number.Count(tally.Planned, "planned point"))
	if tally.Shared > 0 {
		summary += fmt.Sprintf(". The plans list %s, but a point that recipes of one series share counts once",
			number.Fixed(float64(tally.Planned+tally.Shared), 0))
	}
	return summary
}

// segment is a part of a stacked bar, in percentages of its width.
type segment struct {
	state    coverage.State
	x, width string
}

func segments(tally coverage.Tally) []segment {
	total := 0
	for _, n := range tally.States {
		total += n
	}
	percent := func(n int) string { return svgShare(float64(n) / float64(total)) }
	var parts []segment
	before := 0
	for _, state := range coverage.States {
		if n := tally.States[state]; n > 0 {
			parts = append(parts, segment{state, percent(before), percent(n)})
			before += n
		}
	}
	return parts
}

// chip is a point as the grid draws it.
type chip struct {
	concurrency int
	text, class string
	// title says in words what the class shows.
	title  string
	result *model.Result
}

// chipRow is a row of the grid, with its chips in a column for each doubling of the concurrency. Disaggregated sweeps
// give each layout concurrencies of its own, so a column for each value would make the grid wide and nearly empty.
type chipRow struct {
	label   string
	columns [][]chip
}

func (grid advisedGrid) chipRows() []chipRow {
	chips := map[*coverage.Row][]chip{}
	dropped := map[*coverage.Row][]int{}
	for _, a := range grid.advice {
		if a.Kind == coverage.Drop {
			dropped[a.Row] = append(dropped[a.Row], a.Concurrency)
		} else {
			chips[a.Row] = append(chips[a.Row], chip{concurrency: a.Concurrency, text: strconv.Itoa(a.Concurrency), class: "try", title: "Worth trying"})
		}
	}
	var bands []int
	for _, row := range grid.Rows {
		for _, cell := range row.Cells {
			chips[row] = append(chips[row], chipOf(cell, slices.Contains(dropped[row], cell.Concurrency)))
		}
		slices.SortStableFunc(chips[row], func(a, b chip) int { return a.concurrency - b.concurrency })
		for _, c := range chips[row] {
			bands = append(bands, c.band())
		}
	}
	slices.Sort(bands)
	bands = slices.Compact(bands)

	rows := make([]chipRow, len(grid.Rows))
	for i, row := range grid.Rows {
		rows[i] = chipRow{label: row.Label(), columns: make([][]chip, len(bands))}
		for _, c := range chips[row] {
			column := slices.Index(bands, c.band())
			rows[i].columns[column] = append(rows[i].columns[column], c)
		}
	}
	return rows
}

func (c chip) band() int { return bits.Len(uint(c.concurrency)) }

func chipOf(cell *coverage.Cell, dropped bool) chip {
	classes, title := []string{string(cell.State)}, []string{stateLabels[cell.State]}
	if cell.State == coverage.Unplanned && cell.OnFrontier {
		classes, title = append(classes, "leading"), append(title, "on the frontier")
	}
	if cell.Place.Y > 0 {
		title = append(title, fmt.Sprintf("%s tok/s per GPU at %s tok/s per user", number.Format(cell.Place.Y), number.Format(cell.Place.X)))
	}
	if cell.Inside > 0 {
		title = append(title, number.Fixed(100*cell.Inside, 1)+"% below the frontier")
	}
	if cell.Result != nil {
		title = append(title, tuning.HoursOf(cell.Result).String())
	}
	if dropped {
		classes, title = append(classes, "drop"), append(title, "could be dropped")
	}
	return chip{
		concurrency: cell.Concurrency, text: Load(model.Point{Concurrency: cell.Concurrency, RequestRate: cell.RequestRate}),
		class: strings.Join(classes, " "), title: strings.Join(title, ", "), result: cell.Result,
	}
}

// dropSummary lists the points to drop by layout, such as "TP4 at 8, 16; TP8 at 32", and counts them.
func dropSummary(advice []coverage.Advice) (text string, count int) {
	var parts []string
	var row *coverage.Row
	for _, a := range advice {
		switch {
		case a.Kind != coverage.Drop:
			continue
		case a.Row != row:
			row, parts = a.Row, append(parts, a.Row.Label()+" at "+strconv.Itoa(a.Concurrency))
		default:
			parts[len(parts)-1] += ", " + strconv.Itoa(a.Concurrency)
		}
		count++
	}
	return strings.Join(parts, "; "), count
}
