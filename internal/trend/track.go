package trend

import (
	"math"
	"slices"

	"paretoboard/internal/judge"
)

const (
	// levelRuns is the number of runs whose median is a level.
	levelRuns = 5
	// Memory is the most moves that a state remembers, and so about how many later states a curve affects.
	Memory = 20
	// driftMargin is what a drift must reach beyond the limit, as the errors of its moves add up.
	driftMargin = 0.01
)

type trackKind int

const (
	speed trackKind = iota
	ttft
	tpot
)

var trackKinds = [...]struct {
	// measure is what a shift is judged by, and index what the moves are taken from. Interactivity is blind to stalls.
	measure, index judge.Measure
	// moves is how many are remembered. unit is the logarithm that they are multiples of, so that most take one byte.
	moves int
	unit  float64
	// reach is how far from the median a point's move still counts in full.
	reach float64
}{
	speed: {judge.Speed, judge.Interactivity, Memory, 0.001, 0.03},
	ttft:  {judge.TTFT, judge.TTFT, 10, 0.02, 0.2},
	tpot:  {judge.TPOT, judge.TPOT, 6, 0.01, 0.05},
}

func kindOf(measure judge.Measure) trackKind {
	switch measure {
	case judge.TTFT:
		return ttft
	case judge.TPOT:
		return tpot
	default:
		return speed
	}
}

// track holds the last moves of a series in one measure.
type track struct {
	// moves are oldest first, in the unit of the track's kind. Only the first count are used.
	moves [Memory]int16
	count int
	// retuned has bit i set where the move i places from the end came with other flags or variables, and so is no noise.
	retuned uint32
	// level counts the moves at the end that were made since the level started.
	level int
}

func (t *track) add(kind trackKind, move float64, retuned bool) {
	if t.count == trackKinds[kind].moves {
		t.count = copy(t.moves[:], t.moves[1:t.count])
	}
	t.moves[t.count] = int16(min(max(math.Round(move/trackKinds[kind].unit), math.MinInt16), math.MaxInt16))
	t.count++
	t.level, t.retuned = min(t.level+1, t.count), t.retuned<<1&(1<<t.count-1)
	if retuned {
		t.retuned |= 1
	}
}

// values gives the runs of the level, oldest first, as logarithms over the last one.
func (t *track) values(kind trackKind) []float64 {
	values := make([]float64, t.level+1)
	for i := t.level; i > 0; i-- {
		values[i-1] = values[i] - float64(t.moves[t.count-t.level+i-1])*trackKinds[kind].unit
	}
	return values
}

// offset is how far the last run lies from the median of the last few. A suspected run is not among those.
func (t *track) offset(kind trackKind, suspected bool) float64 {
	values := t.values(kind)
	if suspected {
		values = values[:len(values)-1]
	}
	return -judge.Median(values[max(0, len(values)-levelRuns):])
}

// drift is how far the last run lies from the median of the first few that are remembered of the level.
func (t *track) drift(kind trackKind) float64 {
	if t.level <= levelRuns {
		return 0
	}
	return -judge.Median(t.values(kind)[:levelRuns])
}

// noise is 2.5 times the root mean square of the moves between reruns. Noise goes both ways, again and again,
// whereas a step, a bad night and a row of improvements don't. So no move counts as more than twice the size that
// several rises and several falls have reached.
func (t *track) noise(kind trackKind) float64 {
	var buffer [Memory]float64
	moves := buffer[:0]
	for i, move := range t.moves[:t.count] {
		if t.retuned>>(t.count-1-i)&1 == 0 {
			moves = append(moves, float64(move)*trackKinds[kind].unit)
		}
	}
	several := max(2, len(moves)/6+1)
	if len(moves) < 2*several {
		return 0
	}
	slices.Sort(moves)
	usual := max(0, min(-moves[several-1], moves[len(moves)-several]))
	var squares float64
	for _, move := range moves {
		squares += min(move*move, 4*usual*usual)
	}
	return 2.5 * math.Sqrt(squares/float64(len(moves)))
}
