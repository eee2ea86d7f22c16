package reader

import (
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
	if len(workbook.Sheets) == 1 {
		return f.finish(workbook.Read(workbook.Sheets[0], f.isHeader, f.readRecord))
	}
	isResults := func(sheet record.Sheet) bool { return strings.EqualFold(sheet.Name, "results") }
	hasResults := slices.ContainsFunc(workbook.Sheets, isResults)
	for _, sheet := range workbook.Sheets {
		tab := &file{intake: f.intake, name: f.name + "[" + sheet.Name + "]", packed: true}
		err := errNotResults
		if isResults(sheet) || !hasResults && !sheet.Hidden {
			err = workbook.Read(sheet, tab.isHeader, tab.readRecord)
		}
		if err := tab.finish(err); err != nil {
			return err
		}
	}
	return nil
}
