package record

import (
	"archive/zip"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

const (
	maxSheets = 1_000
	// maxExpandedBytes bounds the size that a workbook would have as CSV, since a cell can stand for a long text.
	maxExpandedBytes = 256 << 20

	// The days before 1970 on which the two systems of dates start.
	epoch1900 = 25_569
	epoch1904 = 24_107
)

var (
	errTooManySheets = &LimitError{Message: "the workbook is over the limit of 1,000 sheets: send it in parts"}
	errExpanded      = &LimitError{Message: fmt.Sprintf("the workbook is over the limit of %d MiB after decompression: send it in parts", maxExpandedBytes>>20)}
)

// Workbook is an XLSX file.
type Workbook struct {
	// Sheets are in the order of their tabs.
	Sheets []Sheet

	file     *excelize.File
	epoch    int
	expanded int
}

// Sheet is a sheet of a [Workbook].
type Sheet struct {
	Name   string
	Hidden bool

	partInfo *partInfo
}

// OpenWorkbook checks a workbook and lists its sheets. The caller limits the archive's size, and closes the workbook.
//
// It returns a [*SyntaxError] or a [*LimitError].
func OpenWorkbook(source *io.SectionReader) (*Workbook, error) {
	archive, err := zip.NewReader(source, source.Size())
	if err != nil {
		return nil, damagedWorkbook(err)
	}
	partInfos, err := scanWorkbook(archive)
	if err != nil {
		return nil, err
	}
	file, err := excelize.OpenReader(source, excelize.Options{UnzipSizeLimit: maxExpandedBytes})
	if err != nil {
		return nil, damagedWorkbook(err)
	}
	w := &Workbook{file: file, epoch: epoch1900}
	if settings := file.WorkBook.WorkbookPr; settings != nil && settings.Date1904 {
		w.epoch = epoch1904
	}
	for _, tab := range file.WorkBook.Sheets.Sheet {
		if partInfo := partInfos[tab.ID]; partInfo != nil { // a chart has none
			w.Sheets = append(w.Sheets, Sheet{Name: tab.Name, Hidden: tab.State != "" && tab.State != "visible", partInfo: partInfo})
			delete(partInfos, tab.ID)
		}
	}
	return w, nil
}

// Close removes the temporary files of large sheets.
func (w *Workbook) Close() error { return w.file.Close() }

// Read hands each row under a sheet's header to yield.
//
// It returns [ErrNoHeader], a [*SyntaxError], a [*LimitError], or the error of yield.
func (w *Workbook) Read(sheet Sheet, isHeader IsHeader, yield func(*Record) error) error {
	rows, err := w.file.Rows(sheet.Name)
	if err != nil {
		return damagedWorkbook(err)
	}
	defer rows.Close()

	t, line := table{locale: locale{serialEpoch: w.epoch}, ragged: true}, 0
	var open []merge
	t.next = func() (tableRow, error) {
		if line++; !rows.Next() {
			return tableRow{}, io.EOF
		}
		cells, err := rows.Columns(excelize.Options{RawCellValue: true}) // whatever their format shows
		if err != nil {
			return tableRow{}, damagedWorkbook(err)
		}
		row := sheet.partInfo.row(line, cells)
		open = append(slices.DeleteFunc(open, func(m merge) bool { return m.bottom < line }), row.start(sheet.partInfo.merges[line])...)
		for _, m := range open {
			if w.expanded += 1 + row.fill(m); w.expanded > maxExpandedBytes {
				return row, errExpanded
			}
		}
		if w.expanded += 1 + row.size(); len(row.cells) > 0 {
			w.expanded += len(t.header)
		}
		if w.expanded > maxExpandedBytes {
			return row, errExpanded
		}
		return row, nil
	}
	return t.read(isHeader, yield)
}

// row gives the values of a row their types.
func (o *partInfo) row(line int, cells []string) tableRow {
	row, types := tableRow{line: line, cells: cells}, o.types[line]
	for i, cell := range cells[:min(len(cells), len(types))] {
		if types[i] == Bool && cell != "" {
			cells[i] = strconv.FormatBool(cell != "0")
		} else if types[i] != Number {
			continue
		} else if number, err := strconv.ParseFloat(cell, 64); err == nil && !math.IsNaN(number) && !math.IsInf(number, 0) {
			// Excel writes 1.1 as 1.1000000000000001, which matters where a number is a name.
			if strings.ContainsAny(cell, ".E") {
				cells[i] = strconv.FormatFloat(number, 'f', -1, 64)
			}
			row.numbers = append(row.numbers, i)
		}
	}
	return row
}

// merge is a range of merged cells. A workbook has its value in the first cell only.
type merge struct {
	// first and last are positions in a row, and bottom is a line.
	first, last, bottom int
	value               string
	isNumber            bool
}

// start returns those of the ranges starting in a row that have a value.
func (r *tableRow) start(merges []merge) (started []merge) {
	for _, m := range merges {
		if m.first < len(r.cells) && r.cells[m.first] != "" {
			m.value, m.isNumber = r.cells[m.first], r.isNumber(m.first)
			started, r.continues = append(started, m), r.continues || m.bottom > r.line
		}
	}
	return started
}

// fill gives the cells of a range its value, and returns the bytes that this adds. A row with no value of its own stays empty.
func (r *tableRow) fill(m merge) (bytes int) {
	if len(r.cells) == 0 {
		return 0
	}
	r.cells = append(r.cells, make([]string, max(m.last+1-len(r.cells), 0))...)
	for i := m.first; i <= m.last; i++ {
		r.cells[i] = m.value // a cell under a merge may keep an old value, which no one sees
		if at, found := slices.BinarySearch(r.numbers, i); m.isNumber && !found {
			r.numbers = slices.Insert(r.numbers, at, i)
		} else if !m.isNumber && found {
			r.numbers = slices.Delete(r.numbers, at, at+1)
		}
	}
	return (m.last - m.first + 1) * (len(m.value) + 1)
}

func damagedWorkbook(cause error) error {
	return &SyntaxError{Message: fmt.Sprintf("the workbook is damaged (%.200s): open it and save it again, or save it as CSV", CleanText(cause.Error()))}
}
