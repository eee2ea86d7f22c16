package export

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"
)

// The fields are out of alphabetical order, which Parquet's library would like to impose.
var typedFields = []Field{{"run", Text}, {"gpus", Integer}, {"=rate", Number}, {"failed", Boolean}, {"date", Timestamp}}

var typedRows = [][]Cell{
	{
		{Valid: true, Text: "00123456789012345678"},
		{Valid: true, Integer: 8},
		{Valid: true, Number: 0.30000000000000004},
		{Valid: true, Integer: 1},
		{Valid: true, Integer: time.Date(2026, 6, 2, 18, 0, 0, 0, time.UTC).UnixMicro()},
	},
	{{Valid: true, Text: "=SUM(1)<&> _x0041_\x1b\r\n "}, {}, {}, {Valid: true}, {}},
}

func encode(t *testing.T, e Encoder, rows ...[]Cell) {
	t.Helper()
	for _, row := range rows {
		if err := e.Encode(row); err != nil {
			t.Fatal(err)
		}
	}
	if err := e.Close(); err != nil {
		t.Fatal(err)
	}
}

// workbookOf writes rows, and opens the file with a library that had no part in writing it.
func workbookOf(t *testing.T, maxRows int, rows ...[]Cell) *excelize.File {
	t.Helper()
	var file bytes.Buffer
	e, err := newXLSXEncoder(&file, typedFields, maxRows)
	if err != nil {
		t.Fatal(err)
	}
	encode(t, e, rows...)
	book, err := excelize.OpenReader(&file)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = book.Close() })
	return book
}

func TestXLSXCellsAreTypedAndExact(t *testing.T) {
	book := workbookOf(t, excelRows, typedRows...)
	for _, c := range []struct {
		cell, want string
		kind       excelize.CellType
	}{
		{"C1", "=rate", excelize.CellTypeInlineString},
		{"A2", "00123456789012345678", excelize.CellTypeInlineString},
		{"B2", "8", excelize.CellTypeUnset}, // a cell with no type is a number
		{"C2", "0.30000000000000004", excelize.CellTypeUnset},
		{"D2", "1", excelize.CellTypeBool},
		{"E2", "46175.75", excelize.CellTypeUnset},
		{"A3", typedRows[1][0].Text, excelize.CellTypeInlineString},
		{"C3", "", excelize.CellTypeUnset},
		{"D3", "0", excelize.CellTypeBool},
	} {
		got, valueErr := book.GetCellValue("Results", c.cell, excelize.Options{RawCellValue: true})
		kind, kindErr := book.GetCellType("Results", c.cell)
		formula, formulaErr := book.GetCellFormula("Results", c.cell)
		if err := errors.Join(valueErr, kindErr, formulaErr); err != nil || got != c.want || kind != c.kind || formula != "" {
			t.Errorf("%s is %q of type %d with formula %q (%v), want %q of type %d", c.cell, got, kind, formula, err, c.want, c.kind)
		}
	}
	if shown, err := book.GetCellValue("Results", "E2"); err != nil || shown != "2026-06-02 18:00:00" {
		t.Errorf("the date shows as %q (%v)", shown, err)
	}
}

func TestXLSXRowsGoOnToFurtherSheets(t *testing.T) {
	for count, want := range map[int][]string{0: {"Results 1"}, 2: {"Results 3"}, 5: {"Results 3", "Results 2 3", "Results 3 2"}} {
		book := workbookOf(t, 3, slices.Repeat(typedRows[:1], count)...)
		var got []string
		for _, sheet := range book.GetSheetList() {
			rows, err := book.GetRows(sheet)
			if err != nil || rows[0][0] != "run" {
				t.Fatalf("%s has no header: %v, %v", sheet, rows, err)
			}
			got = append(got, fmt.Sprintf("%s %d", sheet, len(rows)))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%d rows gave the sheets and heights %q, want %q", count, got, want)
		}
	}
}

func TestXLSXRefusesWhatExcelWouldCut(t *testing.T) {
	var file bytes.Buffer
	if _, err := XLSX.NewEncoder(&file, make([]Field, excelColumns+1)); err == nil || !strings.Contains(err.Error(), "16384") || file.Len() > 0 {
		t.Errorf("too many columns gave %v after %d bytes", err, file.Len())
	}
	// An emoji counts twice in Excel, and é once.
	for text, fits := range map[string]bool{strings.Repeat("é", excelText): true, strings.Repeat("😀", excelText/2+1): false} {
		e, err := XLSX.NewEncoder(io.Discard, typedFields[:1])
		if err != nil {
			t.Fatal(err)
		}
		if err := e.Encode([]Cell{{Valid: true, Text: text}}); (err == nil) != fits {
			t.Errorf("a text of %d bytes gave %v", len(text), err)
		}
	}
}

func TestXLSXColumnsHaveExcelsNames(t *testing.T) {
	encoder, err := newXLSXEncoder(io.Discard, make([]Field, excelColumns), excelRows)
	if err != nil {
		t.Fatal(err)
	}
	e, _ := encoder.(*xlsxEncoder)
	got := []string{e.letters[0], e.letters[25], e.letters[26], e.letters[701], e.letters[702], e.lastColumn()}
	if want := []string{"A", "Z", "AA", "ZZ", "AAA", "XFD"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestParquetKeepsOrderTypesAndNulls(t *testing.T) {
	var out bytes.Buffer
	rows := slices.Repeat(typedRows, 150)
	encode(t, newParquetEncoder(&out, typedFields, 5000), rows...)
	file, err := parquet.OpenFile(bytes.NewReader(out.Bytes()), int64(out.Len()))
	if err != nil {
		t.Fatal(err)
	}

	var columns []string
	for _, field := range file.Schema().Fields() {
		columns = append(columns, field.Name()+" "+field.Type().String())
	}
	want := []string{"run STRING", "gpus INT(64,true)", "=rate DOUBLE", "failed BOOLEAN", "date TIMESTAMP(isAdjustedToUTC=true,unit=MICROS)"}
	if diff := cmp.Diff(want, columns); diff != "" {
		t.Errorf("the schema (-want +got):\n%s", diff)
	}
	if groups := len(file.RowGroups()); groups < 3 {
		t.Errorf("%d row groups, want the rows written as they come", groups)
	}

	var read [][]Cell
	reader := parquet.NewReader(file)
	for batch := make([]parquet.Row, 1); ; {
		if n, _ := reader.ReadRows(batch); n == 0 {
			break
		}
		read = append(read, cellsOf(batch[0]))
	}
	if diff := cmp.Diff(rows, read); diff != "" {
		t.Errorf("the rows (-want +got):\n%.2000s", diff)
	}
}

func cellsOf(row parquet.Row) []Cell {
	cells := make([]Cell, len(row))
	for i, value := range row {
		switch {
		case value.IsNull():
		case value.Kind() == parquet.ByteArray:
			cells[i] = Cell{Valid: true, Text: string(value.ByteArray())}
		case value.Kind() == parquet.Double:
			cells[i] = Cell{Valid: true, Number: value.Double()}
		case value.Kind() == parquet.Boolean:
			cells[i] = boolCell(value.Boolean())
		default:
			cells[i] = Cell{Valid: true, Integer: value.Int64()}
		}
	}
	return cells
}

// A file that is kept until Close would never meet the broken pipe.
func TestBinaryFormatsStopWhenTheReaderHangsUp(t *testing.T) {
	for name, start := range map[string]func(io.Writer) (Encoder, error){
		"xlsx":    func(w io.Writer) (Encoder, error) { return XLSX.NewEncoder(w, typedFields[2:3]) },
		"parquet": func(w io.Writer) (Encoder, error) { return newParquetEncoder(w, typedFields[2:3], 64<<10), nil },
	} {
		reader, writer := io.Pipe()
		_ = reader.Close()
		random := rand.New(rand.NewPCG(1, 2))
		e, err := start(writer)
		for rows := 0; err == nil && rows < 50_000; rows++ {
			err = e.Encode([]Cell{{Valid: true, Number: random.Float64()}})
		}
		if !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s: got %v, want the pipe's error", name, err)
		}
	}
}
