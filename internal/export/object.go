package export

import (
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Object is a row as a JSON object that can hold other values. With [Via], it lets a nested reply and its flat CSV
// twin be made of the same columns.
type Object[Row any] struct {
	table      Table[Row]
	row        Row
	nestedName string
	nested     any
}

// Object returns a row as a JSON object.
func (t Table[Row]) Object(row Row) Object[Row] { return Object[Row]{table: t, row: row} }

// Nesting returns the object with one more member, after its columns.
func (o Object[Row]) Nesting(name string, value any) Object[Row] {
	o.nestedName, o.nested = name, value
	return o
}

// MarshalJSONTo implements [json.MarshalerTo].
func (o Object[Row]) MarshalJSONTo(out *jsontext.Encoder) error {
	if err := out.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	for _, column := range o.table {
		if err := out.WriteToken(jsontext.String(column.Name)); err != nil {
			return err
		}
		if err := out.WriteToken(tokenOf(column.Kind, column.Cell(o.row))); err != nil {
			return err
		}
	}
	if o.nestedName != "" {
		if err := out.WriteToken(jsontext.String(o.nestedName)); err != nil {
			return err
		}
		if err := json.MarshalEncode(out, o.nested); err != nil {
			return err
		}
	}
	return out.WriteToken(jsontext.EndObject)
}

func tokenOf(kind Kind, cell Cell) jsontext.Token {
	switch {
	case !cell.Valid:
		return jsontext.Null
	case kind == Text:
		return jsontext.String(cell.Text)
	case kind == Integer:
		return jsontext.Int(cell.Integer)
	case kind == Boolean:
		return jsontext.Bool(cell.Integer != 0)
	case kind == Timestamp:
		return jsontext.String(cell.Time().Format(time.RFC3339Nano))
	default:
		return jsontext.Float(cell.Number)
	}
}

// Via makes the columns of a part into columns of the whole, with a prefix to their names. They are null where the
// part is nil.
func Via[Whole, Part any](prefix string, part func(Whole) *Part, columns Table[*Part]) Table[Whole] {
	table := make(Table[Whole], len(columns))
	for i, column := range columns {
		table[i] = Column[Whole]{Field{prefix + column.Name, column.Kind}, func(whole Whole) Cell {
			if p := part(whole); p != nil {
				return column.Cell(p)
			}
			return Cell{}
		}}
	}
	return table
}
