package record

import (
	"slices"

	"paretoboard/internal/parallel"
)

// batch is some records with memory of their own.
type batch struct {
	records []Record
	fields  []Field
	// text counts the bytes of the fields' values.
	text int
}

// A batch is large enough to be worth handing over, and small enough to stay in the processor's cache.
const (
	batchFields = 2048
	batchText   = 256 << 10
)

// scanAhead has the effect of scan(yield), but scans the next records while yield works on the last.
func scanAhead(scan func(yield func(*Record) error) error, yield func(*Record) error) error {
	spare := make(chan *batch, 3)
	return parallel.Pipe(func(send func(*batch) error) error {
		b := &batch{}
		err := scan(func(r *Record) error {
			if b.add(r); len(b.records)+len(b.fields) < batchFields && b.text < batchText {
				return nil
			}
			full := b
			select {
			case b = <-spare:
			default:
				b = &batch{records: make([]Record, 0, cap(full.records)), fields: make([]Field, 0, cap(full.fields))}
			}
			return send(full)
		})
		if stopped := send(b); stopped != nil {
			return stopped
		}
		return err
	}, func(b *batch) error {
		for i := range b.records {
			if err := yield(&b.records[i]); err != nil {
				return err
			}
		}
		*b = batch{records: b.records[:0], fields: b.fields[:0]}
		select {
		case spare <- b:
		default:
		}
		return nil
	})
}

func (b *batch) add(r *Record) {
	b.fields = append(b.fields, r.Fields...)
	for i := range r.Fields {
		b.text += len(r.Fields[i].Raw)
	}
	kept := *r
	kept.Fields = slices.Clip(b.fields[len(b.fields)-len(r.Fields):])
	b.records = append(b.records, kept)
}
