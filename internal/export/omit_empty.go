package export

import "io"

// WriteFunc writes a whole file in a format.
type WriteFunc func(io.Writer, Format) error

// Options are what a request can ask of any download.
type Options struct {
	OmitEmpty bool `query:"omit_empty" doc:"Leaves out the columns that are empty in every row."`
}

// Write writes a file with the options.
func (o Options) Write(w io.Writer, format Format, write WriteFunc) error {
	if o.OmitEmpty {
		write = omitEmpty(write)
	}
	return write(w, format)
}

// omitEmpty leaves out the columns that are null or blank in every row, unless there are no rows. So that it holds no rows, it
// calls write twice: once to see which columns those are, and once for the file.
func omitEmpty(write WriteFunc) WriteFunc {
	return func(w io.Writer, format Format) error {
		seen := &usedColumns{}
		scan := Format{NewEncoder: func(_ io.Writer, fields []Field) (Encoder, error) {
			seen.fields = fields
			return seen, nil
		}}
		if err := write(io.Discard, scan); err != nil {
			return err
		}
		if seen.used == nil {
			return write(w, format)
		}
		return write(w, format.picking(func([]Field) (picked []int) {
			for i, used := range seen.used {
				if used {
					picked = append(picked, i)
				}
			}
			return picked
		}))
	}
}

// usedColumns is an encoder that only records which columns have a value.
type usedColumns struct {
	fields []Field
	used   []bool
}

func (u *usedColumns) Encode(cells []Cell) error {
	if u.used == nil {
		u.used = make([]bool, len(cells))
	}
	for i := range cells {
		u.used[i] = u.used[i] || cells[i].Valid && (u.fields[i].Type != Text || cells[i].Text != "")
	}
	return nil
}

func (*usedColumns) Close() error { return nil }
