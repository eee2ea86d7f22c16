package export

import (
	"io"
	"slices"
	"strings"
)

// StartingWith moves some columns to the start of the document's table, in the order given. White space separates their
// names. The JSON stays as it is.
func (d Document) StartingWith(names string) Document {
	first, write := strings.Fields(names), d.Write
	d.Write = func(w io.Writer, format Format) error {
		return write(w, format.picking(func(fields []Field) (picked []int) {
			for _, name := range first {
				if i := slices.IndexFunc(fields, func(f Field) bool { return f.Name == name }); i >= 0 {
					picked = append(picked, i)
				}
			}
			for i, f := range fields {
				if !slices.Contains(first, f.Name) {
					picked = append(picked, i)
				}
			}
			return picked
		}))
	}
	return d
}

// picking returns the format that writes the columns whose indexes pick gives, in that order.
func (f Format) picking(pick func([]Field) []int) Format {
	newEncoder := f.NewEncoder
	f.NewEncoder = func(w io.Writer, fields []Field) (Encoder, error) {
		picked := pick(fields)
		encoder, err := newEncoder(w, appendPicked(nil, fields, picked))
		return &pickingEncoder{Encoder: encoder, picked: picked}, err
	}
	return f
}

type pickingEncoder struct {
	Encoder
	picked []int
	cells  []Cell
}

func (e *pickingEncoder) Encode(cells []Cell) error {
	e.cells = appendPicked(e.cells[:0], cells, e.picked)
	return e.Encoder.Encode(e.cells)
}

func appendPicked[T any](list, all []T, picked []int) []T {
	for _, i := range picked {
		list = append(list, all[i])
	}
	return list
}
