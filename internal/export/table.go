// Package export writes rows as files. A [Table] says once what the columns of a row are, and every [Format] writes
// those same cells, so that no two formats can disagree. The API's JSON of the same rows is made of those columns too.
package export

import (
	"io"
	"time"
)

// Kind is the type of a column.
type Kind int

// The kinds.
const (
	Text Kind = iota
	Integer
	Number
	Boolean
	Timestamp
)

// Field is the name and the type of a column.
type Field struct {
	Name string
	Kind Kind
}

// Cell is a value of a column. The zero cell is null.
type Cell struct {
	Valid bool
	// Text holds a Text, and Number a Number.
	Text   string
	Number float64
	// Integer holds an Integer, a Boolean as 0 or 1, and a Timestamp in microseconds since 1970.
	Integer int64
}

// Time returns the value of a Timestamp, in UTC.
func (c Cell) Time() time.Time { return time.UnixMicro(c.Integer).UTC() }

// Column is a field, and how to get its cell from a row.
type Column[Row any] struct {
	Field
	Cell func(Row) Cell
}

// TextColumn is a column in which the empty text is null.
func TextColumn[Row any](name string, value func(Row) string) Column[Row] {
	return Column[Row]{Field{name, Text}, func(row Row) Cell {
		text := value(row)
		return Cell{Valid: text != "", Text: text}
	}}
}

// CountColumn is a column of whole numbers in which 0 is null, as it is for a count that is unknown.
func CountColumn[Row any](name string, value func(Row) int) Column[Row] {
	return Column[Row]{Field{name, Integer}, func(row Row) Cell {
		count := value(row)
		return Cell{Valid: count != 0, Integer: int64(count)}
	}}
}

// IntegerColumn is a column of whole numbers that are never null.
func IntegerColumn[Row any](name string, value func(Row) int64) Column[Row] {
	return Column[Row]{Field{name, Integer}, func(row Row) Cell { return Cell{Valid: true, Integer: value(row)} }}
}

// NumberColumn is a column of finite numbers, which are null where value reports false.
func NumberColumn[Row any](name string, value func(Row) (float64, bool)) Column[Row] {
	return Column[Row]{Field{name, Number}, func(row Row) Cell {
		number, ok := value(row)
		return Cell{Valid: ok, Number: number}
	}}
}

// BoolColumn is a column of true and false.
func BoolColumn[Row any](name string, value func(Row) bool) Column[Row] {
	return Column[Row]{Field{name, Boolean}, func(row Row) Cell { return boolCell(value(row)) }}
}

func boolCell(value bool) Cell {
	if value {
		return Cell{Valid: true, Integer: 1}
	}
	return Cell{Valid: true}
}

// TimeColumn is a column of timestamps in which the zero time is null.
func TimeColumn[Row any](name string, value func(Row) time.Time) Column[Row] {
	return Column[Row]{Field{name, Timestamp}, func(row Row) Cell {
		t := value(row)
		return Cell{Valid: !t.IsZero(), Integer: t.UnixMicro()}
	}}
}

// Table is the columns of a kind of row.
type Table[Row any] []Column[Row]

// Fields lists the names and types of the columns.
func (t Table[Row]) Fields() []Field {
	fields := make([]Field, len(t))
	for i, column := range t {
		fields[i] = column.Field
	}
	return fields
}

// Format is a kind of file.
type Format struct {
	// Extension has no dot.
	Extension   string
	ContentType string
	NewEncoder  func(io.Writer, []Field) (Encoder, error)
}

// Encoder writes rows of cells in some format.
type Encoder interface {
	// Encode writes a row. It doesn't keep the cells.
	Encode(cells []Cell) error
	// Close finishes the file. A file that isn't closed is incomplete.
	Close() error
}

// Writer writes rows to a file, one at a time.
type Writer[Row any] struct {
	table   Table[Row]
	encoder Encoder
	cells   []Cell
}

// NewWriter starts a file of the table's rows.
func (t Table[Row]) NewWriter(w io.Writer, format Format) (*Writer[Row], error) {
	encoder, err := format.NewEncoder(w, t.Fields())
	if err != nil {
		return nil, err
	}
	return &Writer[Row]{table: t, encoder: encoder, cells: make([]Cell, len(t))}, nil
}

// Write adds a row.
func (w *Writer[Row]) Write(row Row) error {
	for i := range w.table {
		w.cells[i] = w.table[i].Cell(row)
	}
	return w.encoder.Encode(w.cells)
}

// Close finishes the file.
func (w *Writer[Row]) Close() error { return w.encoder.Close() }

// WriteAll writes a whole file.
func (t Table[Row]) WriteAll(w io.Writer, format Format, rows []Row) error {
	writer, err := t.NewWriter(w, format)
	if err != nil {
		return err
	}
	for _, row := range rows {
		if err := writer.Write(row); err != nil {
			return err
		}
	}
	return writer.Close()
}
