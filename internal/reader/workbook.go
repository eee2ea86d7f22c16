package reader

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"paretoboard/internal/reader/record"
)

// readWorkbook reads each visible sheet as a file of an archive. Beside a sheet named Results, as in an export,
// the others only describe it.
func (f *file) readWorkbook(source *io.SectionReader) error {
	workbook, err := record.OpenWorkbook(source)
	if err != nil {
		f.known = true
		return f.finish(err)
	}
	defer workbook.Close()
	if len(workbook.Sheets) == 1 {
		return f.readSheet(workbook, workbook.Sheets[0])
	}
	isResults := func(sheet record.Sheet) bool { return strings.EqualFold(sheet.Name, "results") }
	hasResults := slices.ContainsFunc(workbook.Sheets, isResults)
	for _, sheet := range workbook.Sheets {
		tab := &file{reader: f.reader, name: f.name + "[" + fmt.Sprintf("%.31s", record.CleanText(sheet.Name)) + "]", packed: true}
		if !isResults(sheet) && (hasResults || sheet.Hidden) {
			f.reader.ignored = append(f.reader.ignored, tab.name)
		} else if err := tab.readSheet(workbook, sheet); err != nil {
			return err
		}
	}
	return nil
}

func (f *file) readSheet(workbook *record.Workbook, sheet record.Sheet) error {
	err := workbook.Read(sheet, f.isHeader, f.readRecord)
	if _, damaged := errors.AsType[*record.SyntaxError](err); damaged {
		f.known = true // there is no telling what it held
	}
	return f.finish(err)
}
