package trend

import (
	"encoding/binary"
	"errors"
	"math"

	"paretoboard/internal/judge"
)

// An encoded state is a row of varints: each track's counts and moves, then the pending shifts and the findings.
// A quiet series takes about 50 bytes. A change to this needs a rebuild of the curves: see ingest.RulesVersion.

var errMalformed = errors.New("a stored trend is malformed")

// Encode packs the state. Equal states give equal bytes.
func (s *State) Encode() []byte {
	c := codec{data: make([]byte, 0, 64)}
	s.code(&c)
	return c.data
}

// Decode unpacks what [State.Encode] gave. No bytes at all are the zero state.
func Decode(data []byte) (s State, err error) {
	if len(data) == 0 {
		return s, nil
	}
	c := codec{data: data, reading: true}
	if s.code(&c); c.failed {
		return State{}, errMalformed
	}
	return s, nil
}

// code lists the stored fields once, for both directions.
func (s *State) code(c *codec) {
	for i := range s.tracks {
		t := &s.tracks[i]
		c.count(&t.count, trackKinds[i].moves)
		c.count(&t.level, t.count)
		codeInt(c, &t.retuned)
		for m := range t.count {
			codeInt(c, &t.moves[m])
		}
	}
	codeEach(c, &s.pending, func(p *pending) {
		c.shift(&p.Shift)
		c.flag(&p.waited)
		c.float(&p.back)
	})
	codeEach(c, &s.Findings, func(f *Finding) {
		codeInt(c, &f.Outcome)
		c.shift(&f.Shift)
		c.float(&f.Limit)
		codeInt(c, &f.LevelRuns)
		c.flag(&f.Drift)
		c.flag(&f.Implied)
		c.flag(&f.Partial)
	})
}

// codec appends values to its data, or reads them from it.
type codec struct {
	data            []byte
	reading, failed bool
}

func codeInt[T ~int | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint32](c *codec, value *T) {
	if !c.reading {
		c.data = binary.AppendVarint(c.data, int64(*value))
		return
	}
	n, size := binary.Varint(c.data)
	*value, c.data, c.failed = T(n), c.data[max(size, 0):], c.failed || size <= 0
}

func codeEach[T any](c *codec, list *[]T, code func(*T)) {
	const most = 16 // two directions of each track, seen and resolved
	count := len(*list)
	if c.count(&count, most); c.reading && count > 0 {
		*list = make([]T, count)
	}
	for i := range count {
		code(&(*list)[i])
	}
}

func (c *codec) count(n *int, most int) {
	if codeInt(c, n); *n < 0 || *n > most {
		*n, c.failed = 0, true
	}
}

func (c *codec) flag(flag *bool) {
	n := 0
	if *flag {
		n = 1
	}
	codeInt(c, &n)
	*flag = n != 0
}

func (c *codec) float(value *float64) {
	bits := int64(math.Float64bits(*value))
	codeInt(c, &bits)
	*value = math.Float64frombits(uint64(bits))
}

func (c *codec) shift(s *judge.Shift) {
	codeInt(c, &s.Measure)
	codeInt(c, &s.Scope)
	codeInt(c, &s.Layout)
	codeInt(c, &s.Points)
	c.float(&s.Move)
}
