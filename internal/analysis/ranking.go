package analysis

import (
	"slices"

	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
)

// RankOptions say what to rank by.
type RankOptions struct {
	// Target is the interactivity wanted, in tokens/s per user, by the workload's [model.DefaultX].
	Target float64
	// MaxTTFT caps the p99 TTFT of the points that count, in seconds. 0 is no cap.
	MaxTTFT float64
	Demand  Demand
	Pricing model.Pricing
}

// Ranking is the series of one model and workload: cheapest first, then those with no price, then the unreachable.
type Ranking struct {
	ModelWorkload
	Entries []*Entry
	// Leader is the cheapest entry, or nil where none has a cost.
	Leader *Entry
	// RunnerUp is the cheapest entry on other hardware than the leader's, or nil.
	RunnerUp *Entry
	// CheapestFleet is the entry that serves the demand for the least an hour, or nil. It need not be the leader, whose
	// replica may be far larger than the demand.
	CheapestFleet *Entry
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
	// Fleet serves the demand with the layout of Best. It is nil where there is no demand, or Best lacks its unit.
	Fleet *Fleet
	// Points counts all the points of the curve, and LeftOut those that took no part.
	Points  int
	LeftOut LeftOut
	// BestOfGPU is true for the first entry of its hardware.
	BestOfGPU bool

	ranking *Ranking
}

// IsRunnerUp reports whether the entry is its ranking's [Ranking.RunnerUp].
func (e *Entry) IsRunnerUp() bool { return e.ranking.RunnerUp == e }

// HasCheapestFleet reports whether the entry is its ranking's [Ranking.CheapestFleet].
func (e *Entry) HasCheapestFleet() bool { return e.ranking.CheapestFleet == e }

// LeftOut counts the points of a curve that a ranking can't use, by the reason.
type LeftOut struct{ NoMetrics, NoTTFT, OverTTFTCap int }

// Total counts all the points that are left out.
func (l LeftOut) Total() int { return l.NoMetrics + l.NoTTFT + l.OverTTFTCap }

// Rank ranks curves, which come in the order of their series. Every curve gets an entry.
func Rank(curves []*curve.Curve, options RankOptions) []Ranking {
	var rankings []Ranking
	for _, members := range consecutive(curves, func(c *curve.Curve) ModelWorkload { return modelWorkloadOf(c.Series) }) {
		ranking := Ranking{ModelWorkload: modelWorkloadOf(members[0].Series)}
		for _, c := range members {
			ranking.Entries = append(ranking.Entries, options.entryOf(c))
		}
		ranking.order()
		rankings = append(rankings, ranking)
	}
	return rankings
}

func (r *Ranking) order() {
	slices.SortFunc(r.Entries, func(a, b *Entry) int { return a.compare(&b.Estimate) })
	for _, entry := range BestOfEachGPU(r.Entries, func(e *Entry) model.Series { return e.Series }) {
		entry.BestOfGPU = true
		switch _, priced := entry.Cost(); {
		case priced && r.Leader == nil:
			r.Leader = entry
		case priced && r.RunnerUp == nil:
			r.RunnerUp = entry
		}
	}
	for i, entry := range r.Entries {
		entry.ranking = r
		if fleet := entry.Fleet; fleet != nil && fleet.USDPerHour > 0 && (r.CheapestFleet == nil || fleet.USDPerHour < r.CheapestFleet.Fleet.USDPerHour) {
			r.CheapestFleet = entry
		}
		switch cost, priced := entry.Cost(); {
		case !priced:
		case i > 0 && cost == r.Entries[i-1].costOrInfinity():
			entry.Rank = r.Entries[i-1].Rank
		default:
			entry.Rank = i + 1
		}
	}
}

func (o RankOptions) entryOf(c *curve.Curve) *Entry {
	plot := c.Plot(curve.Axes{}, model.Costs{})
	entry := &Entry{Points: len(c.Points), LeftOut: LeftOut{NoMetrics: plot.Unplaced()}}

	// The cap comes before the frontier: a point that only a capped one beats is back in play.
	var dropped []curve.Placed
	plot.Placed = slices.DeleteFunc(plot.Placed, func(point curve.Placed) bool {
		switch o.exclusionReason(point) {
		case NoTTFT:
			entry.LeftOut.NoTTFT++
		case OverTTFTCap:
			entry.LeftOut.OverTTFTCap++
		default:
			return false
		}
		dropped = append(dropped, point)
		return true
	})
	points := plot.XY()
	front := frontier.Of(points)
	outline := curve.Outline{Series: c.Series, Run: c.Run, Frontier: front, Images: c.Images(), Narrowed: c.Narrowed}
	entry.Estimate = estimateOf(outline, o.Target, o.Pricing)

	if entry.Reaches() {
		entry.Best = &plot.Placed[slices.Index(points, front[front.At(o.Target).Best])]
		entry.Fleet = o.Demand.fleetOf(entry.Best.Result, entry.Costs)
		return entry
	}
	// The cap is to blame where it took all the points, or one that meets the target.
	for _, point := range dropped {
		if (len(points) == 0 || point.X >= o.Target) && entry.Reason != NoTTFT {
			entry.Reason = o.exclusionReason(point)
		}
	}
	return entry
}

// exclusionReason says why the cap leaves a point out, and is empty where it doesn't.
func (o RankOptions) exclusionReason(point curve.Placed) Reason {
	switch ttft, known := point.Metrics.Get(model.TTFT[model.P99]); {
	case o.MaxTTFT == 0:
		return ""
	case !known:
		return NoTTFT
	case ttft > o.MaxTTFT:
		return OverTTFTCap
	default:
		return ""
	}
}

// BreakEven is the $ per GPU-hour at which the entry's tokens would cost what the leader's do. It needs no price of the
// entry's own, so it also says what hardware with none is worth.
func (e *Entry) BreakEven() (float64, bool) {
	leader := e.ranking.Leader
	if leader == nil || !e.Reaches() {
		return 0, false
	}
	return finite(leader.Costs.USDPerGPUHour*(e.Throughput/leader.Throughput), true)
}

// OverLeader is how much more the entry's tokens cost than the leader's: 0.25 is a quarter more.
func (e *Entry) OverLeader() (float64, bool) {
	cost, priced := e.Cost()
	if !priced {
		return 0, false
	}
	return finite(cost/e.ranking.Leader.costOrInfinity()-1, true)
}
