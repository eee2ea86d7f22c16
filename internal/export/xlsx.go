package export

import (
	"bufio"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"

	"paretoboard/internal/model"
	"paretoboard/internal/spreadsheet"
)

// XLSX is an Excel workbook with typed cells and no formulas. Rows past a sheet's limit go on to further sheets.
//
// The workbook is written here, and not by excelize, whose stream writer cuts numbers to 15 digits, keeps sheets in
// temporary files, and assembles the whole archive in memory. This one holds a row at a time.
var XLSX = Format{
	Extension: "xlsx", ContentType: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
	NewEncoder: func(w io.Writer, fields []Field) (Encoder, error) { return newXLSXEncoder(w, fields, excelRows) },
}

// Excel's limits.
const (
	excelRows    = 1 << 20
	excelColumns = 1 << 14
	// excelText is in UTF-16 code units.
	excelText = 32_767
	// maxSheetBytes keeps a sheet from needing ZIP64, which Excel misreads in a streamed archive.
	maxSheetBytes = 3 << 30
)

type xlsxEncoder struct {
	archive *zip.Writer
	fields  []Field
	// letters names each column: A to Z, then AA.
	letters []string
	maxRows int

	sheet      *bufio.Writer
	sheetBytes int64
	// rows counts the rows of each sheet so far, headers included.
	rows []int
	line []byte
}

func newXLSXEncoder(w io.Writer, fields []Field, maxRows int) (Encoder, error) {
	if len(fields) > excelColumns {
		return nil, model.Errorf(model.Invalid, "this export has %d columns, and Excel takes %d: narrow the filter, or ask for CSV or Parquet",
			len(fields), excelColumns)
	}
	e := &xlsxEncoder{archive: zip.NewWriter(w), fields: fields, maxRows: maxRows}
	e.archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	for i := range fields {
		letters := ""
		for n := i + 1; n > 0; n = (n - 1) / 26 {
			letters = string(rune('A'+(n-1)%26)) + letters
		}
		e.letters = append(e.letters, letters)
	}
	return e, e.startSheet()
}

func (e *xlsxEncoder) startSheet() error {
	e.rows = append(e.rows, 0)
	part, err := e.archive.Create("xl/" + sheetPart(len(e.rows)))
	if err != nil {
		return err
	}
	e.sheet, e.sheetBytes = bufio.NewWriterSize(part, bufferSize), 0
	e.line = append(e.line[:0], sheetStart...)
	for i, field := range e.fields {
		e.line = fmt.Appendf(e.line, `<col min="%d" max="%[1]d" width="%d" customWidth="1"/>`, i+1, columnWidth(field))
	}
	e.line = append(e.line, `</cols><sheetData><row r="1">`...)
	for i, field := range e.fields {
		e.line = appendXLSXText(e.appendCellStart(e.line, i, "1"), field.Name, styleHeader)
	}
	return e.endRow()
}

// columnWidth is in characters, with room for the filter's button. Excel shows a date that doesn't fit as ####.
func columnWidth(field Field) int {
	least := 10
	if field.Type == Timestamp || field.Type == Text {
		least = 20
	}
	return min(max(least, len(field.Name)+4), 60)
}

func (e *xlsxEncoder) Encode(cells []Cell) error {
	if e.rows[len(e.rows)-1] == e.maxRows || e.sheetBytes > maxSheetBytes {
		if err := e.endSheet(); err != nil {
			return err
		}
		if err := e.startSheet(); err != nil {
			return err
		}
	}
	row := strconv.Itoa(e.rows[len(e.rows)-1] + 1)
	e.line = append(append(append(e.line[:0], `<row r="`...), row...), `">`...)
	for i := range cells {
		cell := &cells[i]
		if !cell.Valid {
			continue
		}
		if len(cell.Text) > excelText && len(utf16.Encode([]rune(cell.Text))) > excelText {
			return model.Errorf(model.Invalid, "a text in the column %s is over Excel's limit of %d characters: ask for CSV or Parquet",
				e.fields[i].Name, excelText)
		}
		e.line = appendXLSXValue(e.appendCellStart(e.line, i, row), e.fields[i].Type, cell)
	}
	return e.endRow()
}

// appendCellStart leaves the cell's tag open for its type and style.
func (e *xlsxEncoder) appendCellStart(line []byte, column int, row string) []byte {
	return append(append(append(append(line, `<c r="`...), e.letters[column]...), row...), '"')
}

func appendXLSXValue(line []byte, of Type, cell *Cell) []byte {
	switch of {
	case Text:
		if spreadsheet.Defuse(cell.Text) != cell.Text {
			return appendXLSXText(line, cell.Text, styleQuoted)
		}
		return appendXLSXText(line, cell.Text, "")
	case Boolean:
		line = strconv.AppendInt(append(line, ` t="b"><v>`...), cell.Integer, 10)
	case Timestamp:
		// Excel counts days, of which 1970 starts at this one.
		const epoch, microsecondsPerDay = 25_569, 24 * 60 * 60 * 1e6
		line = strconv.AppendFloat(append(line, styleDate+`><v>`...), float64(cell.Integer+epoch*microsecondsPerDay)/microsecondsPerDay, 'f', -1, 64)
	default:
		line = appendLiteral(append(line, `><v>`...), of, cell)
	}
	return append(line, `</v></c>`...)
}

// escapeLookalike starts what a reader would take for an escaped character.
var escapeLookalike = regexp.MustCompile(`^_x[0-9A-Fa-f]{4}_`)

// appendXLSXText writes an inline string, which unlike a cell of CSV is never taken for a formula, a number or a date.
func appendXLSXText(line []byte, text, style string) []byte {
	line = append(append(line, style...), ` t="inlineStr"><is><t`...)
	if strings.TrimSpace(text) != text || strings.Contains(text, "\n") {
		line = append(line, ` xml:space="preserve"`...)
	}
	line = append(line, '>')
	for i, r := range text {
		switch {
		case r == '<':
			line = append(line, "&lt;"...)
		case r == '>':
			line = append(line, "&gt;"...)
		case r == '&':
			line = append(line, "&amp;"...)
		case r < ' ' && r != '\n' && r != '\t', r == 0xFFFE, r == 0xFFFF, // XML can't hold these
			r == '_' && strings.HasPrefix(text[i:], "_x") && escapeLookalike.MatchString(text[i:]):
			line = fmt.Appendf(line, "_x%04X_", r)
		default:
			line = utf8.AppendRune(line, r)
		}
	}
	return append(line, `</t></is></c>`...)
}

func (e *xlsxEncoder) endRow() error {
	e.line = append(e.line, `</row>`...)
	e.rows[len(e.rows)-1]++
	e.sheetBytes += int64(len(e.line))
	_, err := e.sheet.Write(e.line)
	return err
}

func (e *xlsxEncoder) lastColumn() string { return e.letters[len(e.letters)-1] }

func (e *xlsxEncoder) endSheet() error {
	if _, err := fmt.Fprintf(e.sheet, `</sheetData><autoFilter ref="A1:%s%d"/></worksheet>`, e.lastColumn(), e.rows[len(e.rows)-1]); err != nil {
		return err
	}
	return e.sheet.Flush()
}

func (e *xlsxEncoder) Close() error {
	if err := e.endSheet(); err != nil {
		return err
	}
	for _, part := range workbookParts(e.rows, e.lastColumn()) {
		file, err := e.archive.Create(part.name)
		if err != nil {
			return err
		}
		if _, err := io.WriteString(file, part.xml); err != nil {
			return err
		}
	}
	return e.archive.Close()
}
