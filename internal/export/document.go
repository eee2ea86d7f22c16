package export

import (
	"io"
	"iter"
	"reflect"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Shape declares the fields of a report once, for its JSON, its CSV and its OpenAPI schema. In JSON it is an object:
// the columns, then the members. In a table, each item of its innermost [Rows] is a row, after the columns of its parents.
type Shape[Row any] struct {
	columns Table[Row]
	members []Member[Row]
}

// Object returns the shape that has some columns and members. At most one member may be [Rows].
func Object[Row any](columns Table[Row], members ...Member[Row]) Shape[Row] {
	return Shape[Row]{columns, members}
}

// Member is a field of a [Shape] that holds more than one cell.
type Member[Row any] struct {
	name    string
	marshal func(*jsontext.Encoder, Row) error
	schema  func(Schemas) Schema
	// A member adds columns to a table, or rows, or nothing.
	columns Table[Row]
	flatten func() flatTable[Row]
}

// Rows is an array of objects.
func Rows[Row, Item any](name string, items func(Row) []Item, shape Shape[Item]) Member[Row] {
	return Member[Row]{
		name:   name,
		schema: func(schemas Schemas) Schema { return Schema{"type": "array", "items": shape.schema(schemas)} },
		marshal: func(out *jsontext.Encoder, row Row) error {
			if err := out.WriteToken(jsontext.BeginArray); err != nil {
				return err
			}
			for _, item := range items(row) {
				if err := shape.marshal(out, item); err != nil {
					return err
				}
			}
			return out.WriteToken(jsontext.EndArray)
		},
		flatten: func() flatTable[Row] {
			inner := shape.flatten(false)
			return flatTable[Row]{inner.fields, func(row Row) iter.Seq[[]Cell] {
				return func(yield func([]Cell) bool) {
					for _, item := range items(row) {
						for cells := range inner.rows(item) {
							if !yield(cells) {
								return
							}
						}
					}
				}
			}}
		},
	}
}

// Child is an object that is null where part returns nil. In a table its columns have its name as a prefix.
func Child[Row, Part any](name, doc string, part func(Row) *Part, columns Table[*Part], children ...Member[*Part]) Member[Row] {
	shape, flat := Object(columns, children...), slices.Clone(columns)
	for _, child := range children {
		flat = append(flat, child.columns...)
	}
	return Member[Row]{
		name: name, columns: Via(name+"_", part, flat),
		schema: func(schemas Schemas) Schema {
			return shape.schema(schemas).with("nullable", true).with("description", doc)
		},
		marshal: func(out *jsontext.Encoder, row Row) error {
			if p := part(row); p != nil {
				return shape.marshal(out, p)
			}
			return out.WriteToken(jsontext.Null)
		},
	}
}

// Value is any Go value, written by its struct tags. Tables leave it out.
func Value[Row, V any](name, doc string, value func(Row) V) Member[Row] {
	return Member[Row]{
		name:    name,
		schema:  func(schemas Schemas) Schema { return schemas.of(reflect.TypeFor[V]()).with("description", doc) },
		marshal: func(out *jsontext.Encoder, row Row) error { return json.MarshalEncode(out, value(row)) },
	}
}

// Document is a value with its shape.
type Document struct {
	marshal func(*jsontext.Encoder) error
	// Schema describes the JSON.
	Schema func(Schemas) Schema
	// Write writes the table as a file.
	Write func(io.Writer, Format) error
}

// Document binds the shape to a value. The shape's own columns come last in the table, as they are the same in every row.
func (s Shape[Row]) Document(row Row) Document {
	return Document{
		marshal: func(out *jsontext.Encoder) error { return s.marshal(out, row) },
		Schema:  s.schema,
		Write: func(w io.Writer, format Format) error {
			table := s.flatten(true)
			encoder, err := format.NewEncoder(w, table.fields)
			if err != nil {
				return err
			}
			for cells := range table.rows(row) {
				if err := encoder.Encode(cells); err != nil {
					return err
				}
			}
			return encoder.Close()
		},
	}
}

// List is the document that has nothing but rows, under a name.
func List[Row any](name string, columns Table[Row], rows []Row) Document {
	return Object(nil, Rows(name, func(rows []Row) []Row { return rows }, Object(columns))).Document(rows)
}

// MarshalJSONTo implements [json.MarshalerTo].
func (d Document) MarshalJSONTo(out *jsontext.Encoder) error { return d.marshal(out) }

func (s Shape[Row]) marshal(out *jsontext.Encoder, row Row) error {
	if err := out.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	for _, column := range s.columns {
		if err := out.WriteToken(jsontext.String(column.Name)); err != nil {
			return err
		}
		if err := out.WriteToken(tokenOf(column.Type, column.Cell(row))); err != nil {
			return err
		}
	}
	for _, member := range s.members {
		if err := out.WriteToken(jsontext.String(member.name)); err != nil {
			return err
		}
		if err := member.marshal(out, row); err != nil {
			return err
		}
	}
	return out.WriteToken(jsontext.EndObject)
}

func tokenOf(of Type, cell Cell) jsontext.Token {
	switch {
	case !cell.Valid:
		return jsontext.Null
	case of == Text:
		return jsontext.String(cell.Text)
	case of == Integer:
		return jsontext.Int(cell.Integer)
	case of == Boolean:
		return jsontext.Bool(cell.Integer != 0)
	case of == Timestamp:
		return jsontext.String(cell.Time().Format(time.RFC3339Nano))
	default:
		return jsontext.Float(cell.Number)
	}
}

// flatTable is a shape as a table.
type flatTable[Row any] struct {
	fields []Field
	rows   func(Row) iter.Seq[[]Cell]
}

// flatten makes a table of the shape. Where an inner column has the name of an outer one, the inner one stays.
func (s Shape[Row]) flatten(ownLast bool) flatTable[Row] {
	own := slices.Clone(s.columns)
	inner := flatTable[Row]{rows: func(Row) iter.Seq[[]Cell] { return slices.Values([][]Cell{nil}) }}
	for _, member := range s.members {
		if own = append(own, member.columns...); member.flatten != nil {
			inner = member.flatten()
		}
	}
	own = slices.DeleteFunc(own, func(c Column[Row]) bool {
		return slices.ContainsFunc(inner.fields, func(f Field) bool { return f.Name == c.Name })
	})
	return flatTable[Row]{inOrder(ownLast, own.Fields(), inner.fields), func(row Row) iter.Seq[[]Cell] {
		return func(yield func([]Cell) bool) {
			cells := make([]Cell, len(own))
			own.fill(cells, row)
			for innerCells := range inner.rows(row) {
				if !yield(inOrder(ownLast, cells, innerCells)) {
					return
				}
			}
		}
	}}
}

func inOrder[T any](ownLast bool, own, inner []T) []T {
	if ownLast {
		return slices.Concat(inner, own)
	}
	return slices.Concat(own, inner)
}
