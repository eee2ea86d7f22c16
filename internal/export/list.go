package export

import "io"

// List is the rows of one table, as a file or as a JSON object.
type List[Row any] struct {
	// Name is the member of the JSON object that holds the rows.
	Name  string
	Table Table[Row]
	Rows  []Row
}

// JSON returns the list as a value to be encoded.
func (l List[Row]) JSON() any {
	objects := make([]Object[Row], len(l.Rows))
	for i, row := range l.Rows {
		objects[i] = l.Table.Object(row)
	}
	return map[string]any{l.Name: objects}
}

// Write writes the list as a file.
func (l List[Row]) Write(w io.Writer, format Format) error {
	return l.Table.WriteAll(w, format, l.Rows)
}
