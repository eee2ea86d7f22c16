package record

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"

	"paretoboard/internal/spreadsheet"
)

// delimiters are tried in this order.
const delimiters = ",;\t|"

// CSV reads a table whose cells are parted by commas, semicolons, tabs or bars, and hands each row under its header to
// yield. The header must start within the reader's buffer.
//
// It returns [ErrNoHeader], a [*SyntaxError], a [*LimitError], or the error of the reader or of yield.
func CSV(text *bufio.Reader, isHeader IsHeader, yield func(*Record) error) error {
	head, _ := text.Peek(text.Size()) // an error comes again with the next read
	var source io.Reader = text
	if bytes.Contains(head, []byte("\r")) && !bytes.Contains(head, []byte("\n")) {
		source, head = macLines{text}, bytes.ReplaceAll(head, []byte("\r"), []byte("\n"))
	}
	delimiter, offset, line, found := findDelimiter(head, isHeader)
	if !found {
		return ErrNoHeader
	}
	if _, err := text.Discard(offset); err != nil {
		return err
	}

	limited := &lookaheadLimiter{source: source}
	reader := newCSVReader(limited, delimiter)
	limited.offset, limited.limit = reader.InputOffset, maxLineBytes
	t := table{locale: locale{delimiter: delimiter}, unescape: spreadsheet.Restore}
	t.next = func() (tableRow, error) {
		cells, err := reader.Read()
		if cause, malformed := errors.AsType[*csv.ParseError](err); malformed {
			return tableRow{}, &SyntaxError{Message: fmt.Sprintf(
				"line %d has a quote out of place: put quotes around the whole cell, and double those within it", line+cause.StartLine)}
		} else if err != nil {
			return tableRow{}, err
		}
		start, _ := reader.FieldPos(0)
		return tableRow{line: line + start, cells: cells}, nil
	}
	return t.read(isHeader, yield)
}

func newCSVReader(text io.Reader, delimiter rune) *csv.Reader {
	reader := csv.NewReader(text)
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = delimiter, -1, true
	reader.TrimLeadingSpace = delimiter != '\t' // it would swallow empty cells
	return reader
}

// findDelimiter returns the delimiter under which one of the first lines is a header, and the bytes and lines before it.
// It goes line by line, as a title needn't be well-formed CSV.
func findDelimiter(head []byte, isHeader IsHeader) (delimiter rune, offset, lines int, found bool) {
	titles := 0
	for line := range bytes.Lines(head) {
		for _, delimiter := range delimiters {
			if !bytes.ContainsRune(line, delimiter) {
				continue
			}
			cells, err := newCSVReader(bytes.NewReader(head[offset:]), delimiter).Read()
			if err == nil && len(cells) > 1 && isHeader(&Record{Fields: new(table).headerOf(cells)}) {
				return delimiter, offset, lines, true
			}
		}
		offset, lines = offset+len(line), lines+1
		if len(bytes.TrimSpace(line)) > 0 {
			titles++
		}
		if titles == maxTitleRows {
			break
		}
	}
	return 0, 0, 0, false
}

// macLines reads a file whose lines end in a bare carriage return, as Excel's "CSV (Macintosh)" does.
type macLines struct{ source io.Reader }

func (m macLines) Read(p []byte) (int, error) {
	n, err := m.source.Read(p)
	for i, c := range p[:n] {
		if c == '\r' {
			p[i] = '\n'
		}
	}
	return n, err
}
