package coverage

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
)

const (
	// RecentRuns is the number of a series' runs that advice looks back over.
	RecentRuns = 5
	// leastRuns is how many of those must have measured a point before it is called useless.
	leastRuns = 2
	// noise is what reruns differ by at p90, and margin how far below the frontier's throughput "well inside" is.
	noise  = frontier.DefaultThreshold
	margin = 2 * noise
)

// DropRule says in a sentence why a point could be dropped.
var DropRule = fmt.Sprintf("Measured in %d or more of the last %d runs, and always at least %.0f%% below the frontier.", leastRuns, RecentRuns, 100*margin)

// drops advises dropping the points that stayed well inside the frontier.
func (g *Grid) drops() []Advice {
	// What no plan asks for has been dropped already, so it can't stand in for another point.
	// With no plan for the series, its last run stands in for one.
	swept := slices.DeleteFunc(g.Cells(), func(cell *Cell) bool { return cell.Sweep == nil && len(g.Sweeps) > 0 })
	sweep := map[slot]bool{}
	for _, cell := range swept {
		sweep[cell.slot()] = true
	}

	var advice []Advice
	useless := wellInside(g.Curves, sweep)
	for _, cell := range swept {
		if stay, ok := useless[cell.slot()]; ok && cell.Concurrency > 0 {
			advice = append(advice, Advice{Kind: Drop, Row: cell.Row, Concurrency: cell.Concurrency, from: cell, Reason: fmt.Sprintf(
				"At least %.0f%% below the frontier in each of its last %d runs.", math.Floor(100*stay.least), stay.runs)})
		}
	}
	return advice
}

// stay is how a point has kept inside the frontier.
type stay struct {
	runs  int
	least float64
	// counted is the run of the result that was counted last.
	counted string
}

// wellInside finds the points of the last curve that were well inside the frontier in all the recent ones that hold them.
// Only the points of a sweep make up those frontiers.
func wellInside(curves []*curve.Curve, sweep map[slot]bool) map[slot]stay {
	stays := map[slot]stay{}
	for age := range min(RecentRuns, len(curves)) {
		swept := *curves[len(curves)-1-age]
		swept.Points = slices.DeleteFunc(slices.Clone(swept.Points), func(p curve.Standing) bool { return !sweep[slotOf(p.Point)] })
		cells := measure(&swept)
		faults := faulty(cells)
		for key, cell := range cells {
			s, ok := stays[key]
			if age == 0 {
				s.least = 1
			} else if !ok {
				continue
			}
			// A curve in mode append inherits results, and one result is one piece of evidence however long it stands.
			if run := cell.Result.Run.ID; s.counted != run {
				s.counted = run
				s.runs++
			}
			if s.least = min(s.least, cell.Inside); faults[key] {
				s.least = 0
			}
			stays[key] = s
		}
	}
	maps.DeleteFunc(stays, func(_ slot, s stay) bool { return s.runs < leastRuns || s.least < margin })
	return stays
}

// faulty finds the points that are slower, beyond noise, than their own layout under a higher concurrency. Load doesn't
// speed a sound server up, so such a point is inside because of a fault, and is likely to return once that is fixed.
func faulty(cells map[slot]*Cell) map[slot]bool {
	found, fastest := map[slot]bool{}, map[slot]float64{}
	for _, key := range slices.Backward(slices.SortedFunc(maps.Keys(cells), slot.compare)) {
		row, speed := key, cells[key].Place.X
		row.concurrency = 0
		found[key] = speed < (1-noise)*fastest[row]
		fastest[row] = max(fastest[row], speed)
	}
	return found
}
