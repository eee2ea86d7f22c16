package judge

import (
	"math"
	"slices"

	"paretoboard/internal/curve"
)

// Measure is something of a point that can move.
type Measure uint8

// The measures. Their numbers are stored.
const (
	// Speed is the throughput where interactivity confirms it, by moving the same way by half as much. Otherwise it is
	// the interactivity: a server that pauses loses throughput while its requests run as fast as ever, and under a load
	// set by rate, throughput can't move at all.
	Speed Measure = iota
	Throughput
	Interactivity
	// TTFT and TPOT are at p99.
	TTFT
	TPOT
)

func (m Measure) String() string {
	return [...]string{"speed", "throughput", "interactivity", "ttft_p99", "tpot_p99"}[m]
}

// IsLatency reports whether the measure is better when it is lower.
func (m Measure) IsLatency() bool { return m >= TTFT }

// Pair is a point that a run measured again.
type Pair struct {
	Base, Head *curve.Mark
	// Fresh is false where the base inherited its result from an earlier run.
	Fresh bool
	// moves holds log(head/base) of each measure but Speed, or NaN where either is missing.
	moves [TPOT + 1]float64
}

func newPair(base, head *curve.Mark, fresh bool) Pair {
	move := func(before, after float64) float64 {
		if log := math.Log(after / before); !math.IsInf(log, 0) {
			return log
		}
		return math.NaN()
	}
	return Pair{Base: base, Head: head, Fresh: fresh, moves: [...]float64{
		Throughput: move(base.Y, head.Y), Interactivity: move(base.X, head.X),
		TTFT: move(float64(base.TTFT), float64(head.TTFT)), TPOT: move(float64(base.TPOT), float64(head.TPOT)),
	}}
}

// Move is the logarithm of head over base, or NaN where either lacks the measure.
func (p Pair) Move(measure Measure) float64 {
	if measure != Speed {
		return p.moves[measure]
	}
	throughput, interactivity := p.moves[Throughput], p.moves[Interactivity]
	if p.Head.Concurrency > 0 && throughput*interactivity > 0 && 2*math.Abs(interactivity) >= math.Abs(throughput) {
		return throughput
	}
	return interactivity
}

// Add adds to the move of a measure, as if the base had been that much lower. A move of Speed is one of both its parts.
func (p *Pair) Add(measure Measure, move float64) {
	if measure == Speed {
		p.moves[Throughput] += move
		measure = Interactivity
	}
	p.moves[measure] += move
}

// stallGap is how much further than interactivity the throughput of a job must move to suggest a stall, as a logarithm.
const stallGap = 0.1

// Stalls reports whether the throughput of one side is far below that of the other with no like fall in interactivity.
func (p Pair) Stalls() (base, head bool) {
	throughput := p.moves[Throughput]
	if p.Head.Concurrency == 0 || p.Move(Speed) == throughput {
		return false, false
	}
	gap := throughput - p.moves[Interactivity]
	return min(gap, throughput) > stallGap, max(gap, throughput) < -stallGap
}

func (p Pair) stalled() bool {
	base, head := p.Stalls()
	return base || head
}

// Pairs are the points that a run measured again, in the order of the head's marks.
type Pairs []Pair

// Moves lists the moves of a measure, for the pairs that have it.
func (pairs Pairs) Moves(measure Measure) []float64 {
	moves := make([]float64, 0, len(pairs))
	for i := range pairs {
		if move := pairs[i].Move(measure); !math.IsNaN(move) {
			moves = append(moves, move)
		}
	}
	return moves
}

// Change is the median change of a measure, as a fraction of the base. It is false where no pair has the measure.
func (pairs Pairs) Change(measure Measure) (float64, bool) {
	changes := pairs.Moves(measure)
	for i, move := range changes {
		changes[i] = math.Expm1(move)
	}
	return Median(changes), len(changes) > 0
}

// Median sorts values in place. It gives 0 for none.
func Median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[(len(values)-1)/2]/2 + values[len(values)/2]/2
}

// Match pairs the points that a run measured again with those of a base.
func Match(base, head Curve) Pairs { return match(base, head).pairs }

// matching lines up the standing marks of two curves that have both metrics.
type matching struct {
	pairs Pairs
	// kept holds the head's marks at the jobs that the base has too, whether measured again or inherited.
	kept []*curve.Mark
	// added counts the head's other marks, and dropped holds the base's that nothing in the head stands for.
	added   int
	dropped []*curve.Mark
}

func (m matching) samePoints() bool { return m.added == 0 && len(m.dropped) == 0 }

// markKey finds a mark by its point and recipe, by its point alone, or by its job.
type markKey struct {
	point  int64
	recipe int32
}

// keysOf lists a mark's keys, the most exact first.
func keysOf(m *curve.Mark) [3]markKey {
	const anyRecipe, anyFingerprint = -1, -2
	return [...]markKey{{m.Point, m.Recipe}, {m.Point, anyRecipe}, {m.Job, anyFingerprint}}
}

// markIndex holds, for each key, the position of the mark with the highest throughput.
type markIndex map[markKey]int

func indexMarks(marks curve.Summary) markIndex {
	best := make(markIndex, 3*len(marks))
	for i := range marks {
		if mark := &marks[i]; mark.Placed() {
			for _, key := range keysOf(mark) {
				if other, seen := best[key]; !seen || mark.Y > marks[other].Y {
					best[key] = i
				}
			}
		}
	}
	return best
}

func (index markIndex) find(mark *curve.Mark) (at int, found bool) {
	for _, key := range keysOf(mark) {
		if at, found = index[key]; found {
			break
		}
	}
	return at, found
}

// match finds for each mark of the head the base's at the same job: that of the same recipe, or else the best.
func match(base, head Curve) matching {
	index := indexMarks(base.Marks)
	m := matching{pairs: make(Pairs, 0, head.Own), kept: make([]*curve.Mark, 0, len(head.Marks))}
	matched := make([]bool, len(base.Marks))
	for i := range head.Marks {
		mark := &head.Marks[i]
		if !mark.Placed() {
			continue
		}
		at, found := index.find(mark)
		if !found {
			m.added++
			continue
		}
		m.kept, matched[at] = append(m.kept, mark), true
		if was := &base.Marks[at]; i < head.Own && was.Result != mark.Result {
			if pair := newPair(was, mark, at < base.Own); !math.IsNaN(pair.moves[Throughput] + pair.moves[Interactivity]) {
				m.pairs = append(m.pairs, pair)
			}
		}
	}
	for i := range base.Marks {
		if mark := &base.Marks[i]; mark.Placed() && !matched[i] {
			m.dropped = append(m.dropped, mark)
		}
	}
	return m
}
