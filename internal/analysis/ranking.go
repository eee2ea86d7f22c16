package analysis

import (
	"slices"
	"time"

	"paretoboard/internal/curve"
	"paretoboard/internal/model"
)

// RankOptions say what to rank by.
type RankOptions struct {
	ReadOptions
	Sizing Sizing
}

// Ranking is the series of one model and workload: cheapest first, then those with no price, then the unreachable.
type Ranking struct {
	ModelWorkload
	Entries []*Entry
	// Newest is the date of the latest of their runs.
	Newest time.Time
	// Leader is the cheapest entry, or nil where none has a cost.
	Leader *Entry
	// RunnerUp is the cheapest entry on other hardware than the leader's, or nil.
	RunnerUp *Entry
	// TooClose holds the other entries that may well be as cheap as the leader, given the intervals of both.
	TooClose []*Entry
	// BestFleet is the entry that serves the demand for the least an hour, or the most with the GPUs or the power that
	// were given. It may be nil, and need not be the leader, whose replica may be far larger than is needed.
	BestFleet *Entry
}

// Entries lists the entries of some rankings, in order.
func Entries(rankings []Ranking) []*Entry {
	var entries []*Entry
	for _, ranking := range rankings {
		entries = append(entries, ranking.Entries...)
	}
	return entries
}

// Entry is a series in a ranking.
type Entry struct {
	Estimate
	// Rank counts from 1, and is shared by equal costs. It is 0 for an entry with no cost.
	Rank int
	// Best is the measured point of the highest throughput that meets the target, or nil where none does.
	Best *curve.Placed
	// Fleet is the best of the fleets of all the points that meet the target, or nil where none can be sized.
	Fleet *Fleet
	// BestOfGPU is true for the first entry of its hardware.
	BestOfGPU bool

	ranking *Ranking
}

// IsRunnerUp reports whether the entry is its ranking's [Ranking.RunnerUp].
func (e *Entry) IsRunnerUp() bool { return e.ranking.RunnerUp == e }

// HasBestFleet reports whether the entry is its ranking's [Ranking.BestFleet].
func (e *Entry) HasBestFleet() bool { return e.ranking.BestFleet == e }

// TooCloseToCall reports whether the entry is one of two or more that may each be the cheapest.
func (e *Entry) TooCloseToCall() bool {
	return len(e.ranking.TooClose) > 0 && e.ranking.Leader.tooClose(&e.Estimate)
}

// Rank ranks curves, which come in the order of their series. Every curve gets an entry.
func Rank(curves []*curve.Curve, options RankOptions) []Ranking {
	var rankings []Ranking
	for _, group := range consecutive(curves, func(c *curve.Curve) ModelWorkload { return modelWorkloadOf(c.Series) }) {
		entries := make([]*Entry, len(group))
		for i, c := range group {
			entries[i] = options.entryOf(c)
		}
		rankings = append(rankings, *options.order(entries))
	}
	return rankings
}

// order sorts entries in place, and relates them to each other.
func (o RankOptions) order(entries []*Entry) *Ranking {
	slices.SortFunc(entries, func(a, b *Entry) int { return a.compare(&b.Estimate) })
	r := &Ranking{ModelWorkload: modelWorkloadOf(entries[0].Series), Entries: entries}
	for _, entry := range BestOfEachGPU(entries, func(e *Entry) model.Series { return e.Series }) {
		entry.BestOfGPU = true
		switch _, priced := entry.Cost(); {
		case priced && r.Leader == nil:
			r.Leader = entry
		case priced && r.RunnerUp == nil:
			r.RunnerUp = entry
		}
	}
	for i, entry := range entries {
		if entry.ranking = r; entry.Run.Date.After(r.Newest) {
			r.Newest = entry.Run.Date
		}
		if o.Sizing.competes(entry.Fleet) && (r.BestFleet == nil || o.Sizing.compare(entry.Fleet, r.BestFleet.Fleet) < 0) {
			r.BestFleet = entry
		}
		switch cost, priced := entry.Cost(); {
		case !priced:
			continue
		case i > 0 && cost == entries[i-1].costOrInfinity():
			entry.Rank = entries[i-1].Rank
		default:
			entry.Rank = i + 1
		}
		if i > 0 && r.Leader.tooClose(&entry.Estimate) {
			r.TooClose = append(r.TooClose, entry)
		}
	}
	return r
}

func (o RankOptions) entryOf(c *curve.Curve) *Entry {
	entry := &Entry{Estimate: o.estimateOf(c.Outline())}
	placed := c.Plot(curve.Axes{}, model.Costs{}).Placed
	for i := range placed {
		point := &placed[i]
		if point.X < o.Target {
			continue
		}
		if entry.Best == nil && point.X == entry.Measured.X && point.Y == entry.Measured.Y {
			entry.Best = point
		}
		if fleet := o.Sizing.fleetOf(point, entry.Costs); fleet != nil && (entry.Fleet == nil || o.Sizing.compare(fleet, entry.Fleet) < 0) {
			entry.Fleet = fleet
		}
	}
	return entry
}

// BreakEven is the $ per GPU-hour at which the entry's tokens would cost what the leader's do. It needs no price of the
// entry's own, so it also says what hardware with none is worth.
func (e *Entry) BreakEven() (float64, bool) {
	if e.ranking.Leader == nil {
		return 0, false
	}
	return e.BreakEvenWith(&e.ranking.Leader.Estimate)
}

// BreakEvenWith is the $ per GPU-hour at which the estimate's tokens would cost what another's do.
func (e *Estimate) BreakEvenWith(other *Estimate) (float64, bool) {
	_, priced := other.Cost()
	return finite(other.Costs.USDPerGPUHour*(e.Y/other.Y), priced && e.Reaches())
}

// OverLeader is how much more the entry's tokens cost than the leader's: 0.25 is a quarter more.
func (e *Entry) OverLeader() (float64, bool) {
	cost, priced := e.Cost()
	if !priced {
		return 0, false
	}
	return finite(cost/e.ranking.Leader.costOrInfinity()-1, true)
}
