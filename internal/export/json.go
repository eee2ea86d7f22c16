package export

import (
	"bufio"
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

// JSON is an array with an object for each row. Every object has every field.
var JSON = Format{Extension: "json", ContentType: "application/json", NewEncoder: jsonFraming{"[", ",\n", "", "]"}.newEncoder}

// JSONLines is an object on each line.
var JSONLines = Format{Extension: "jsonl", ContentType: "application/jsonl", NewEncoder: jsonFraming{afterEach: "\n"}.newEncoder}

// jsonFraming is what surrounds the objects of a file.
type jsonFraming struct{ open, between, afterEach, close string }

type jsonEncoder struct {
	jsonFraming
	out    *bufio.Writer
	fields []Field
	// keys holds, for each field, the punctuation and the name that go before its value.
	keys   [][]byte
	object []byte
	rows   int
}

func (f jsonFraming) newEncoder(w io.Writer, fields []Field) (Encoder, error) {
	e := &jsonEncoder{jsonFraming: f, out: bufio.NewWriterSize(w, bufferSize), fields: fields}
	before := "{"
	for _, field := range fields {
		e.keys = append(e.keys, append(appendJSONText([]byte(before), field.Name), ':'))
		before = ","
	}
	_, err := e.out.WriteString(f.open)
	return e, err
}

func (e *jsonEncoder) Encode(cells []Cell) error {
	object := e.object[:0]
	if e.rows++; e.rows > 1 {
		object = append(object, e.between...)
	}
	for i := range cells {
		object = append(object, e.keys[i]...)
		switch cell, of := &cells[i], e.fields[i].Type; {
		case !cell.Valid:
			object = append(object, "null"...)
		case of == Text:
			object = appendJSONText(object, cell.Text)
		case of == Timestamp:
			object = append(appendLiteral(append(object, '"'), of, cell), '"')
		default:
			object = appendLiteral(object, of, cell)
		}
	}
	e.object = append(append(object, '}'), e.afterEach...)
	_, err := e.out.Write(e.object)
	return err
}

func (e *jsonEncoder) Close() error {
	if _, err := e.out.WriteString(e.close); err != nil {
		return err
	}
	return e.out.Flush()
}

func appendJSONText(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // the only error is invalid UTF-8, which it replaces
	return out
}
