package export

import (
	"bufio"
	"io"
	"math"
	"strconv"
	"strings"
	"time"

	"paretoboard/internal/spreadsheet"
)

const bufferSize = 64 << 10

// CSV is RFC 4180 text in UTF-8, with its header on line 1, empty cells for null, and numbers that read back exactly.
// Text that a spreadsheet would run as a formula is defused.
var CSV = Format{Extension: "csv", ContentType: "text/csv; charset=utf-8", NewEncoder: newCSVEncoder}

// csvEncoder appends cells straight to its buffer. encoding/csv would need a string made for each of them.
type csvEncoder struct {
	out    *bufio.Writer
	fields []Field
	line   []byte
}

func newCSVEncoder(w io.Writer, fields []Field) (Encoder, error) {
	e := &csvEncoder{out: bufio.NewWriterSize(w, bufferSize), fields: fields}
	for _, field := range fields {
		e.line = append(appendCSVText(e.line, field.Name), ',')
	}
	return e, e.endLine()
}

func (e *csvEncoder) Encode(cells []Cell) error {
	for i := range cells {
		switch cell, of := &cells[i], e.fields[i].Type; {
		case !cell.Valid:
		case of == Text:
			e.line = appendCSVText(e.line, cell.Text)
		default:
			e.line = appendLiteral(e.line, of, cell)
		}
		e.line = append(e.line, ',')
	}
	return e.endLine()
}

func (e *csvEncoder) endLine() error {
	e.line[len(e.line)-1] = '\n'
	_, err := e.out.Write(e.line)
	e.line = e.line[:0]
	return err
}

func (e *csvEncoder) Close() error { return e.out.Flush() }

func appendCSVText(line []byte, text string) []byte {
	text = spreadsheet.Defuse(text)
	// A semicolon or a tab is quoted too, or a spreadsheet that splits on it would start a new cell there.
	if !strings.ContainsAny(text, ",\"\r\n;\t") && strings.TrimSpace(text) == text {
		return append(line, text...)
	}
	line = append(line, '"')
	line = append(line, strings.ReplaceAll(text, `"`, `""`)...)
	return append(line, '"')
}

// appendLiteral spells a cell that isn't text, in the way that CSV and JSON share.
func appendLiteral(out []byte, of Type, cell *Cell) []byte {
	switch of {
	case Integer:
		return strconv.AppendInt(out, cell.Integer, 10)
	case Boolean:
		return strconv.AppendBool(out, cell.Integer != 0)
	case Timestamp:
		return cell.Time().AppendFormat(out, time.RFC3339Nano)
	default:
		format := byte('f')
		if size := math.Abs(cell.Number); size != 0 && (size < 1e-6 || size >= 1e21) {
			format = 'e'
		}
		return strconv.AppendFloat(out, cell.Number, format, -1, 64)
	}
}
