package curve

import (
	"encoding/binary"
	"errors"
	"math"

	"paretoboard/internal/model"
)

// An encoded mark is a byte of flags, then as varints those of its integers that differ from the mark before it, then
// its floats. Bit i of the flags says that integer i is present. Neighbours mostly differ in concurrency alone, so a
// mark takes about 30 bytes. A change to this needs a rebuild of the curves: see ingest.RulesVersion.
const (
	lostFlag    = 1 << 5
	stalledFlag = 1 << 6
	repeatFlag  = 1 << 7
	floatBytes  = 8 + 8 + 4 + 4
)

type integers [5]int64

var errMalformed = errors.New("a stored curve is malformed")

// Encode packs the marks, all but their result ids, which the store keeps in an array that SQL can read.
func (s Summary) Encode() []byte {
	data := make([]byte, 0, len(s)*(floatBytes+8))
	var previous integers
	for _, m := range s {
		flags := len(data)
		data = append(data, 0)
		if m.Repeat {
			data[flags] |= repeatFlag
		}
		if m.Doubts.Stalled {
			data[flags] |= stalledFlag
		}
		if m.Doubts.LostRequests {
			data[flags] |= lostFlag
		}
		current := integers{int64(m.Concurrency), m.Job - int64(m.Concurrency), m.Point ^ m.Job, int64(m.Layout), int64(m.Recipe)}
		for i, n := range current {
			if n != previous[i] {
				data[flags] |= 1 << i
				data = binary.AppendVarint(data, n)
			}
		}
		previous = current
		data = binary.LittleEndian.AppendUint64(data, math.Float64bits(m.X))
		data = binary.LittleEndian.AppendUint64(data, math.Float64bits(m.Y))
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(m.TTFT))
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(m.TPOT))
	}
	return data
}

// Decode unpacks what [Summary.Encode] made of the marks of some results.
func Decode(resultIDs []int64, data []byte) (Summary, error) {
	summary := make(Summary, len(resultIDs))
	var n integers
	for at, id := range resultIDs {
		if len(data) == 0 {
			return nil, errMalformed
		}
		flags := data[0]
		data = data[1:]
		for i := range n {
			if flags&(1<<i) != 0 {
				var size int
				if n[i], size = binary.Varint(data); size <= 0 {
					return nil, errMalformed
				}
				data = data[size:]
			}
		}
		if len(data) < floatBytes {
			return nil, errMalformed
		}
		job := n[0] + n[1]
		summary[at] = Mark{
			Result: id, Point: job ^ n[2], Job: job, Layout: int32(n[3]), Recipe: int32(n[4]), Concurrency: int32(n[0]),
			Repeat: flags&repeatFlag != 0,
			Doubts: model.Doubts{Stalled: flags&stalledFlag != 0, LostRequests: flags&lostFlag != 0},
			X:      math.Float64frombits(binary.LittleEndian.Uint64(data)),
			Y:      math.Float64frombits(binary.LittleEndian.Uint64(data[8:])),
			TTFT:   math.Float32frombits(binary.LittleEndian.Uint32(data[16:])),
			TPOT:   math.Float32frombits(binary.LittleEndian.Uint32(data[20:])),
		}
		data = data[floatBytes:]
	}
	return summary, nil
}
