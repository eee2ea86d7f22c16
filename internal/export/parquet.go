package export

import (
	"io"

	"github.com/parquet-go/parquet-go"
)

// Parquet has a nullable column of its own type for each field, in the table's order, compressed with Zstandard.
var Parquet = Format{
	Extension: "parquet", ContentType: "application/vnd.apache.parquet",
	NewEncoder: func(w io.Writer, fields []Field) (Encoder, error) {
		return newParquetEncoder(w, fields, rowGroupBytes), nil
	},
}

const (
	// rowGroupBytes bounds the cells that are held, before compression, until their row group is written.
	rowGroupBytes = 32 << 20
	// parquetPage is held for each column, of which there may be thousands.
	parquetPage = 32 << 10
	// parquetBatch is the rows that are written at once, which is several times faster than one by one.
	parquetBatch = 64
)

var parquetTypes = map[Type]parquet.Node{
	Text:      parquet.Encoded(parquet.String(), &parquet.RLEDictionary),
	Integer:   parquet.Int(64),
	Number:    parquet.Leaf(parquet.DoubleType),
	Boolean:   parquet.Leaf(parquet.BooleanType),
	Timestamp: parquet.Timestamp(parquet.Microsecond),
}

// orderedGroup keeps columns in their order, which a [parquet.Group] would sort by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

type parquetEncoder struct {
	out    *parquet.GenericWriter[any]
	fields []Field
	// batch holds the rows that are not yet written, and keeps their memory beyond its length.
	batch         []parquet.Row
	held, maxHeld int
}

func newParquetEncoder(w io.Writer, fields []Field, maxHeld int) Encoder {
	columns := orderedGroup{Group: parquet.Group{}}
	for _, field := range fields {
		columns.Group[field.Name] = parquet.Optional(parquetTypes[field.Type])
		columns.fields = append(columns.fields, parquet.Group{field.Name: columns.Group[field.Name]}.Fields()...)
	}
	// Version 1 of data pages is the one that every reader knows.
	out := parquet.NewGenericWriter[any](w, parquet.NewSchema("row", columns),
		parquet.Compression(&parquet.Zstd), parquet.PageBufferSize(parquetPage), parquet.DataPageVersion(1))
	return &parquetEncoder{out: out, fields: fields, batch: make([]parquet.Row, 0, parquetBatch), maxHeld: maxHeld}
}

func (e *parquetEncoder) Encode(cells []Cell) error {
	const bytesPerCell = 8
	e.batch = e.batch[:len(e.batch)+1]
	row := e.batch[len(e.batch)-1][:0]
	for i := range cells {
		row = append(row, parquetValue(e.fields[i].Type, &cells[i], i))
		e.held += bytesPerCell + len(cells[i].Text)
	}
	e.batch[len(e.batch)-1] = row

	switch {
	case e.held >= e.maxHeld:
		if err := e.writeBatch(); err != nil {
			return err
		}
		e.held = 0
		return e.out.Flush()
	case len(e.batch) == parquetBatch:
		return e.writeBatch()
	default:
		return nil
	}
}

func parquetValue(of Type, cell *Cell, column int) parquet.Value {
	const null, defined = 0, 1 // the definition levels of an optional column
	switch {
	case !cell.Valid:
		return parquet.NullValue().Level(0, null, column)
	case of == Text:
		return parquet.ByteArrayValue([]byte(cell.Text)).Level(0, defined, column)
	case of == Number:
		return parquet.DoubleValue(cell.Number).Level(0, defined, column)
	case of == Boolean:
		return parquet.BooleanValue(cell.Integer != 0).Level(0, defined, column)
	default:
		return parquet.Int64Value(cell.Integer).Level(0, defined, column)
	}
}

func (e *parquetEncoder) writeBatch() error {
	_, err := e.out.WriteRows(e.batch)
	e.batch = e.batch[:0]
	return err
}

func (e *parquetEncoder) Close() error {
	if err := e.writeBatch(); err != nil {
		return err
	}
	return e.out.Close()
}
