package coverage

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

const (
	// A gap is wide where throughput and interactivity both change by at least these ratios across it.
	gapThroughput, gapInteractivity = 1.8, 1.25
	mostGaps                        = 3
	// climbing is the rise in throughput, for a doubling of concurrency, that makes another doubling worth a job.
	climbing = 0.10
)

// Kind is a kind of advice.
type Kind string

// The kinds.
const (
	// Drop is for a point that stayed well inside the frontier.
	Drop Kind = "drop"
	// Gap is for a point that may fall between two distant neighbours on the frontier.
	Gap Kind = "gap"
	// Extend is for a point past the end of a sweep whose throughput was still climbing.
	Extend Kind = "extend"
)

// Advice is one point to drop from a sweep, or to add to it.
type Advice struct {
	Kind        Kind
	Row         *Row
	Concurrency int
	// Reason is a sentence with the figures that the advice rests on.
	Reason string
	// from is the cell to drop, or the one whose layout to try.
	from *Cell
}

// Advise says which points could be dropped, and which are worth trying.
func (g *Grid) Advise() []Advice {
	advice := g.drops()
	front := slices.DeleteFunc(g.Cells(), func(cell *Cell) bool { return !cell.OnFrontier })
	slices.SortStableFunc(front, func(a, b *Cell) int { return cmp.Compare(a.Place.X, b.Place.X) })
	for _, try := range slices.Concat(gaps(front), extension(front)) {
		if !slices.ContainsFunc(advice, func(a Advice) bool { return a.Row == try.Row && a.Concurrency == try.Concurrency }) {
			advice = append(advice, try)
		}
	}
	return advice
}

// gaps proposes a point in each of the widest gaps of a frontier, whose cells are slowest first.
// A gap's width is the area of its box on logarithmic axes: all that is known is that the frontier runs through that box.
func gaps(front []*Cell) []Advice {
	type gap struct {
		slow, fast *Cell
		area       float64
	}
	var wide []gap
	for i := 1; i < len(front); i++ {
		slow, fast := front[i-1], front[i]
		if across, down := fast.Place.X/slow.Place.X, slow.Place.Y/fast.Place.Y; across >= gapInteractivity && down >= gapThroughput {
			wide = append(wide, gap{slow, fast, math.Log(across) * math.Log(down)})
		}
	}
	slices.SortStableFunc(wide, func(a, b gap) int { return cmp.Compare(b.area, a.area) })

	var advice []Advice
	for _, gap := range wide {
		if from, concurrency := bridge(gap.slow, gap.fast); concurrency > 0 && len(advice) < mostGaps {
			advice = append(advice, Advice{Kind: Gap, Row: from.Row, Concurrency: concurrency, from: from, Reason: fmt.Sprintf(
				"The frontier has no point from %.0f to %.0f tok/s per user, over which throughput falls %.1f×.",
				gap.slow.Place.X, gap.fast.Place.X, gap.slow.Place.Y/gap.fast.Place.Y)})
		}
	}
	return advice
}

// bridge picks a point between two neighbours on the frontier: the faster one's layout under more load, or the slower
// one's under less, whichever has more untried room. Its concurrency is 0 where neither has any.
func bridge(slow, fast *Cell) (from *Cell, concurrency int) {
	// Past the end of a sweep, the room is taken to be two doublings, so that its middle is the next one.
	const open = 4
	most := 1.0
	consider := func(cell *Cell, low, high int) {
		middle := between(low, high)
		if room := float64(high) / float64(low); middle > 0 && room > most && cell.plannable() {
			from, concurrency, most = cell, middle, room
		}
	}
	if above := fast.neighbour(+1); above == nil {
		consider(fast, fast.Concurrency, open*fast.Concurrency)
	} else if above.Place.X > 0 {
		consider(fast, fast.Concurrency, above.Concurrency)
	}
	if below := slow.neighbour(-1); below == nil {
		consider(slow, max(slow.Concurrency/open, 1), slow.Concurrency)
	} else if below.Place.X > 0 {
		consider(slow, below.Concurrency, slow.Concurrency)
	}
	return from, concurrency
}

// between picks a round concurrency near the geometric mean of two, or 0 where no whole number lies between them.
func between(low, high int) int {
	if low < 1 || high-low < 2 {
		return 0
	}
	mean := math.Sqrt(float64(low) * float64(high))
	// Sweeps are written in powers of two and their halfway steps: 16, 24, 32, 48.
	for step := math.Exp2(math.Floor(math.Log2(mean)) - 1); step >= 1; step /= 2 {
		if round := int(math.Round(mean/step) * step); low < round && round < high {
			return round
		}
	}
	return low + 1
}

// extension proposes to double the load at the frontier's peak, if that ends its sweep and throughput was still climbing.
func extension(front []*Cell) []Advice {
	if len(front) == 0 {
		return nil
	}
	peak := front[0]
	below := peak.neighbour(-1)
	if !peak.plannable() || peak.neighbour(+1) != nil || below == nil || below.Place.Y == 0 || below.Concurrency == 0 {
		return nil
	}
	rise, doublings := peak.Place.Y/below.Place.Y, math.Log2(float64(peak.Concurrency)/float64(below.Concurrency))
	if doublings == 0 || math.Pow(rise, 1/max(doublings, 1)) < 1+climbing {
		return nil
	}
	return []Advice{{Kind: Extend, Row: peak.Row, Concurrency: 2 * peak.Concurrency, from: peak, Reason: fmt.Sprintf(
		"Throughput still rose %.0f%% from concurrency %d to %d, where the sweep ends.", 100*(rise-1), below.Concurrency, peak.Concurrency)}}
}

// neighbour returns the cell before or after this one in its row, or nil.
func (c *Cell) neighbour(step int) *Cell {
	if i := slices.Index(c.Row.Cells, c) + step; i >= 0 && i < len(c.Row.Cells) {
		return c.Row.Cells[i]
	}
	return nil
}

// plannable reports whether a search space could hold the cell: it needs a concurrency, and a known parallelism.
func (c *Cell) plannable() bool {
	layout := c.Row.Layout
	return c.Concurrency > 0 && c.RequestRate == 0 && (c.Sweep != nil || layout.TP > 0 || layout.Prefill.TP > 0 && layout.Decode.TP > 0)
}
