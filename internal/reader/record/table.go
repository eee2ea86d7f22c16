package record

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

const (
	// maxTitleRows is how many rows with text may stand above the header.
	maxTitleRows = 50
	// A table's locale is learnt from its first rows, up to either of these sizes.
	sampleRows  = 1000
	sampleBytes = 1 << 20
)

// ErrNoHeader is the error of a table in whose first rows there is no header that the caller knows.
var ErrNoHeader = errors.New("no header was found")

// IsHeader reports whether a row of a table is a header. The fields of its record have names and no values.
// It sets the Type of those known to hold a [Number] or a [Date], whose cells alone tell how the table writes these.
type IsHeader func(*Record) bool

// tableRow is a row of cells at a line of its file.
type tableRow struct {
	line  int
	cells []string
	// numbers has, in a sheet, the positions of the cells that are numbers and not text, in order.
	numbers []int
	// continues marks a row of a sheet with a cell that is merged with the one below.
	continues bool
}

// size is the bytes that the row would have as CSV.
func (r tableRow) size() (bytes int) {
	for _, cell := range r.cells {
		bytes += len(cell) + 1
	}
	return bytes
}

func (r tableRow) isNumber(cell int) bool {
	_, found := slices.BinarySearch(r.numbers, cell)
	return found
}

// table makes records of the rows of a CSV file or a sheet.
type table struct {
	// next returns the next row, or io.EOF.
	next   func() (tableRow, error)
	locale locale
	// unescape, if set, undoes what was done to text to make it safe in a cell.
	unescape func(string) string
	// ragged marks a table whose rows end at their last value.
	ragged bool

	header []Field
	// width is the number of cells of every sampled row, or 0 where they differ.
	width         int
	startsWithSum bool
	// notes are the last rows, if each is only a sentence. They are an error only if the table goes on below them.
	notes  []tableRow
	record Record
}

func (t *table) read(isHeader IsHeader, yield func(*Record) error) error {
	if err := t.findHeader(isHeader); err != nil {
		return err
	}
	return t.readRows(yield)
}

func (t *table) readRows(yield func(*Record) error) error {
	sample, err := t.sample()
	if len(sample) > 0 && !slices.ContainsFunc(sample, func(row tableRow) bool { return len(row.cells) != len(sample[0].cells) && !t.isNote(row) }) {
		t.width = len(sample[0].cells)
	}
	for _, row := range sample {
		if err := t.emit(row, yield); err != nil {
			return err
		}
	}
	for err == nil {
		var row tableRow
		if row, err = t.nextWithText(); err == nil && !t.isNotData(row.cells) {
			err = t.emit(row, yield)
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (t *table) nextWithText() (tableRow, error) {
	for {
		row, err := t.next()
		if err != nil {
			return row, err
		}
		if len(row.cells) > MaxFields {
			return row, errTooManyFields
		}
		if countFilled(row.cells) > 0 {
			return row, nil
		}
	}
}

func countFilled(cells []string) (filled int) {
	for _, cell := range cells {
		if strings.TrimSpace(cell) != "" && cell != "\x1a" { // DOS ends a file with ^Z
			filled++
		}
	}
	return filled
}

func (t *table) findHeader(isHeader IsHeader) error {
	for range maxTitleRows {
		row, err := t.nextWithText()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		if row.continues && len(slices.Compact(slices.Clone(row.cells))) > 2 { // more than a title and its margin
			if row, err = t.joinTitles(row); err != nil && !errors.Is(err, io.EOF) {
				return err
			}
		}
		if t.header = t.headerOf(row.cells); isHeader(&Record{Fields: t.header}) {
			return nil
		}
	}
	return ErrNoHeader
}

// joinTitles reads a header of two rows, such as "TTFT (ms)" merged above "p50" and "p99".
func (t *table) joinTitles(above tableRow) (tableRow, error) {
	below, err := t.next()
	for i, title := range below.cells {
		if i == len(above.cells) {
			above.cells = append(above.cells, title)
		} else if title != above.cells[i] {
			above.cells[i] += " " + title
		}
	}
	return above, err
}

func (t *table) headerOf(cells []string) []Field {
	header := make([]Field, len(cells))
	for i, cell := range cells {
		name := CleanText(t.text(cell))
		header[i] = Field{Name: name, Key: Fold(name), locale: &t.locale}
	}
	return header
}

func (t *table) text(cell string) string {
	if t.unescape == nil {
		return cell
	}
	return t.unescape(cell)
}

// sample reads the first rows, and learns the locale from them.
func (t *table) sample() (rows []tableRow, err error) {
	for size := 0; len(rows) < sampleRows && size < sampleBytes; {
		row, err := t.nextWithText()
		if err != nil {
			return rows, err
		}
		if size += row.size(); t.isNotData(row.cells) {
			continue
		}
		rows = append(rows, tableRow{line: row.line, cells: slices.Clone(row.cells), numbers: row.numbers})
		for i, cell := range row.cells[:min(len(row.cells), len(t.header))] {
			switch cell = strings.TrimSpace(cell); {
			case row.isNumber(i) || len(cell) < 2: // a sheet's numbers tell nothing of those that are typed as text
			case t.header[i].Type == Number:
				t.locale.learnNumber(cell)
			case t.header[i].Type == Date:
				t.locale.learnDate(cell)
			}
		}
	}
	return rows, nil
}

// isSum reports whether a row is labelled as a total or an average of others.
func (r tableRow) isSum() bool {
	for _, cell := range r.cells {
		if cell != "" {
			return slices.Contains([]string{"total", "totals", "subtotal", "grand total", "sum", "average", "avg", "mean"}, strings.ToLower(strings.Trim(cell, ": ")))
		}
	}
	return false
}

// isNote reports whether a row is one sentence, perhaps in cells that are merged.
func (t *table) isNote(row tableRow) bool {
	note := ""
	for _, cell := range row.cells {
		if cell = strings.TrimSpace(cell); note != "" && cell != "" && cell != note {
			return false
		}
		note = cmp.Or(note, cell)
	}
	return strings.Count(note, " ") >= 2 && !strings.ContainsAny(note, ";|\t") && strings.Count(note, ",") < len(t.header)-1
}

// emit hands on a row, but not a total, nor the notes under a table. A note between rows may be a heading that tells them apart.
func (t *table) emit(row tableRow, yield func(*Record) error) error {
	// Where the first row is labelled so too, the label is a value of its column.
	if isSum := row.isSum(); t.record.Row == 0 {
		t.startsWithSum = isSum
	} else if isSum && !t.startsWithSum {
		return nil
	}
	if t.record.Row > 0 && len(t.notes) < maxTitleRows && t.isNote(row) {
		t.notes = append(t.notes, tableRow{line: row.line, cells: slices.Clone(row.cells)})
		return nil
	}
	for _, note := range t.notes {
		if err := t.emitCells(note, yield); err != nil {
			return err
		}
	}
	t.notes = nil
	return t.emitCells(row, yield)
}

func (t *table) emitCells(row tableRow, yield func(*Record) error) error {
	t.record = Record{Row: t.record.Row + 1, Line: row.line, Fields: t.record.Fields[:0]}
	for i, field := range t.header {
		if field.Key == "" {
			continue // the index that pandas writes, or a margin
		}
		if field.Type = Null; row.isNumber(i) {
			field.Type, field.Raw = Number, row.cells[i]
		} else if i < len(row.cells) && strings.TrimSpace(row.cells[i]) != "" {
			field.Type, field.Raw = Text, t.text(row.cells[i])
		}
		t.record.Fields = append(t.record.Fields, field)
	}
	switch have, want := len(row.cells), len(t.header); {
	// An empty cell too many is a delimiter that ends every line, or else a sign that the cells have shifted.
	case have > want && !t.ragged && (have != t.width || countFilled(row.cells[want:]) > 0):
		t.record.Err = fmt.Errorf("has %d cells, but the header has %d: put quotes around a cell that holds the delimiter, such as a decimal comma", have, want)
	case have < want && !t.ragged && slices.ContainsFunc(t.header[have:], func(f Field) bool { return f.Key != "" }):
		t.record.Err = fmt.Errorf("has only %d of the header's %d cells: the file may be cut short; write a delimiter for each empty cell", have, want)
	}
	return yield(&t.record)
}

// isNotData reports whether a row is a comment, Markdown's fence or rule, or the header again, as where files were joined.
func (t *table) isNotData(cells []string) bool {
	if len(cells) == 1 && cells[0] == "```" || t.locale.delimiter == '|' && strings.Trim(strings.Join(cells, ""), "-: ") == "" {
		return true
	}
	if strings.HasPrefix(cells[0], "#") && (strings.HasPrefix(cells[0], "# ") || countFilled(cells) == 1) && countFilled(cells) <= len(t.header)/2 {
		return true
	}
	return slices.EqualFunc(cells, t.header, func(cell string, field Field) bool { return strings.EqualFold(CleanText(cell), field.Name) })
}
