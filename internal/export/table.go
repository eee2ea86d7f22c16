// Package export writes rows as files. A [Table] says once what the columns of a row are, and every [Format] writes
// those same cells, so that no two formats can disagree. A [Shape] nests tables, for the API's JSON and its schema.
package export

import (
	"io"
	"time"
)

// Type is the type of a column.
type Type int

// The types.
const (
	Text Type = iota
	Integer
	Number
	Boolean
	Timestamp
)

// Field is the name and the type of a column.
type Field struct {
	Name string
	Type Type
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

	// These are for OpenAPI.
	doc     string
	enum    []string
	notNull bool
}

// Doc returns the column with a description.
func (c Column[Row]) Doc(text string) Column[Row] {
	c.doc = text
	return c
}

// Enum returns the column with the values that it can have.
func (c Column[Row]) Enum(values ...string) Column[Row] {
	c.enum = values
	return c
}

// NotNull returns the column with the promise that it always has a value.
func (c Column[Row]) NotNull() Column[Row] {
	c.notNull = true
	return c
}

// TextColumn is a column in which the empty text is null.
func TextColumn[Row any](name string, value func(Row) string) Column[Row] {
	return Column[Row]{Field: Field{name, Text}, Cell: func(row Row) Cell {
		text := value(row)
		return Cell{Valid: text != "", Text: text}
	}}
}

// CountColumn is a column of whole numbers in which 0 is null, as it is for a count that is unknown.
func CountColumn[Row any](name string, value func(Row) int) Column[Row] {
	return Column[Row]{Field: Field{name, Integer}, Cell: func(row Row) Cell {
		count := value(row)
		return Cell{Valid: count != 0, Integer: int64(count)}
	}}
}

// IntegerColumn is a column of whole numbers that are never null.
func IntegerColumn[Row any](name string, value func(Row) int64) Column[Row] {
	return Column[Row]{Field: Field{name, Integer}, Cell: func(row Row) Cell { return Cell{Valid: true, Integer: value(row)} }}.NotNull()
}

// NumberColumn is a column of finite numbers, which are null where value reports false.
func NumberColumn[Row any](name string, value func(Row) (float64, bool)) Column[Row] {
	return Column[Row]{Field: Field{name, Number}, Cell: func(row Row) Cell {
		number, ok := value(row)
		return Cell{Valid: ok, Number: number}
	}}
}

// BoolColumn is a column of true and false.
func BoolColumn[Row any](name string, value func(Row) bool) Column[Row] {
	return Column[Row]{Field: Field{name, Boolean}, Cell: func(row Row) Cell { return boolCell(value(row)) }}.NotNull()
}

// OptionalBoolColumn is a column of true and false, which is null where known is false.
func OptionalBoolColumn[Row any](name string, value func(Row) (value, known bool)) Column[Row] {
	return Column[Row]{Field: Field{name, Boolean}, Cell: func(row Row) Cell {
		if value, known := value(row); known {
			return boolCell(value)
		}
		return Cell{}
	}}
}

func boolCell(value bool) Cell {
	if value {
		return Cell{Valid: true, Integer: 1}
	}
	return Cell{Valid: true}
}

// PositiveColumn is a column of numbers in which 0 is null, as it is for a price or a rate that is unknown.
func PositiveColumn[Row any](name string, value func(Row) float64) Column[Row] {
	return NumberColumn(name, func(row Row) (float64, bool) {
		number := value(row)
		return number, number != 0
	})
}

// TimeColumn is a column of timestamps in which the zero time is null.
func TimeColumn[Row any](name string, value func(Row) time.Time) Column[Row] {
	return Column[Row]{Field: Field{name, Timestamp}, Cell: func(row Row) Cell {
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

func (t Table[Row]) fill(cells []Cell, row Row) {
	for i := range t {
		cells[i] = t[i].Cell(row)
	}
}

// Embed makes the columns of a part that is always there into columns of the whole.
func Embed[Whole, Part any](part func(Whole) Part, columns Table[Part]) Table[Whole] {
	table := make(Table[Whole], len(columns))
	for i, c := range columns {
		table[i] = Column[Whole]{c.Field, func(whole Whole) Cell { return c.Cell(part(whole)) }, c.doc, c.enum, c.notNull}
	}
	return table
}

// Via is [Embed] for a part that may be nil, which makes its columns null. It puts a prefix before their names.
func Via[Whole, Part any](prefix string, part func(Whole) *Part, columns Table[*Part]) Table[Whole] {
	table := Embed(part, columns)
	for i := range table {
		table[i].Name, table[i].notNull = prefix+table[i].Name, false
		table[i].Cell = func(whole Whole) Cell {
			if p := part(whole); p != nil {
				return columns[i].Cell(p)
			}
			return Cell{}
		}
	}
	return table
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
	w.table.fill(w.cells, row)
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
