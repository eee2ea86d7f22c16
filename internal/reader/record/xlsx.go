package record

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// The workbook is read here, and not by excelize, whose row iterator takes damaged XML for the end of the sheet and
// which holds the archive and most of its parts in memory.

const (
	// maxSharedBytes bounds the table of texts that cells refer to, which is held in memory. Each entry counts 4 bytes more.
	maxSharedBytes = 64 << 20
	maxSheets      = 1_000
	// maxExpandedBytes bounds the size that a workbook would have as CSV, since a cell can stand for a long text.
	maxExpandedBytes = 256 << 20
	maxColumns       = 16_384

	// The days before 1970 on which the two systems of dates start.
	epoch1900 = 25_569
	epoch1904 = 24_107
)

// Workbook is an XLSX file.
type Workbook struct {
	// Sheets are in the order of their tabs.
	Sheets []Sheet

	parts map[string]*zip.File
	epoch int
	// The shared texts lie end to end.
	shared     string
	sharedEnds []int32
	expanded   int
}

// Sheet is a sheet of a [Workbook].
type Sheet struct {
	Name   string
	Hidden bool

	part string
}

// OpenWorkbook reads the list of a workbook's sheets and its shared texts. The size of the archive is the caller's to limit.
//
// It returns a [*SyntaxError] or a [*LimitError].
func OpenWorkbook(file *io.SectionReader) (*Workbook, error) {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil, damagedWorkbook(err)
	}
	w := &Workbook{parts: map[string]*zip.File{}, epoch: epoch1900}
	for _, part := range archive.File {
		w.parts[strings.ToLower(part.Name)] = part
	}
	sharedPart, sheetParts := "", map[string]string{}
	err = w.eachElement("xl/_rels/workbook.xml.rels", func(_ *xmlPart, e xml.StartElement) error {
		target, absolute := strings.CutPrefix(attribute(e, "Target"), "/")
		if !absolute {
			target = path.Join("xl", target)
		}
		switch kind := path.Base(attribute(e, "Type")); {
		case kind == "sharedStrings":
			sharedPart = target
		case kind == "worksheet" && len(sheetParts) == maxSheets:
			return errTooManySheets
		case kind == "worksheet":
			sheetParts[attribute(e, "Id")] = target
		}
		return nil
	})
	if err == nil {
		err = w.listSheets(sheetParts)
	}
	if err == nil && sharedPart != "" {
		err = w.readShared(sharedPart)
	}
	return w, err
}

var errTooManySheets = &LimitError{Message: "the workbook is over the limit of 1,000 sheets: send it in parts"}

func (w *Workbook) listSheets(parts map[string]string) error {
	return w.eachElement("xl/workbook.xml", func(_ *xmlPart, e xml.StartElement) error {
		switch id := attribute(e, "id"); {
		case e.Name.Local == "workbookPr" && (attribute(e, "date1904") == "1" || attribute(e, "date1904") == "true"):
			w.epoch = epoch1904
		case e.Name.Local == "sheet" && parts[id] != "":
			state := attribute(e, "state")
			w.Sheets = append(w.Sheets, Sheet{Name: fmt.Sprintf("%.31s", CleanText(attribute(e, "name"))), Hidden: state != "" && state != "visible", part: parts[id]})
			delete(parts, id)
		}
		return nil
	})
}

func (w *Workbook) readShared(name string) error {
	var shared strings.Builder
	err := w.eachElement(name, func(part *xmlPart, e xml.StartElement) error {
		if e.Name.Local != "si" {
			return nil
		}
		text, err := part.text()
		shared.WriteString(unescapeCell(text))
		w.sharedEnds = append(w.sharedEnds, int32(shared.Len()))
		if shared.Len()+4*len(w.sharedEnds) > maxSharedBytes {
			return &LimitError{Message: fmt.Sprintf("the workbook is over the limit of %d MiB of distinct text: send it in parts", maxSharedBytes>>20)}
		}
		return err
	})
	w.shared = shared.String()
	return err
}

// Read hands each row under a sheet's header to yield.
//
// It returns [ErrNoHeader], a [*SyntaxError], a [*LimitError], or the error of yield.
func (w *Workbook) Read(sheet Sheet, isHeader IsHeader, yield func(*Record) error) error {
	part, err := w.open(sheet.part)
	if err != nil {
		return err
	}
	defer part.file.Close()

	t := table{locale: locale{serialEpoch: w.epoch}, ragged: true}
	var row tableRow
	t.next = func() (tableRow, error) {
		for {
			e, err := part.next(0)
			if err != nil {
				return row, err
			}
			if e.Name.Local == "row" {
				line, _ := strconv.Atoi(attribute(e, "r"))
				row = tableRow{line: max(line, row.line+1), cells: row.cells[:0], numbers: row.numbers[:0]}
				err := w.readCells(part, &row, len(t.header))
				return row, err
			}
		}
	}
	return t.read(isHeader, yield)
}

func (w *Workbook) readCells(part *xmlPart, row *tableRow, width int) error {
	depth, size := part.depth, 0
	for column := 0; ; {
		e, err := part.next(depth)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		if e.Name.Local != "c" {
			continue
		}
		column = max(columnOf(attribute(e, "r")), column+1)
		cell, isNumber, err := w.readCell(part, attribute(e, "t"))
		switch size += len(cell); {
		case err != nil:
			return err
		case column > maxColumns || size > maxLineBytes:
			return damagedWorkbook(fmt.Errorf("row %d is too long", row.line))
		case cell != "":
			row.cells = append(append(row.cells, make([]string, column-1-len(row.cells))...), cell)
			if isNumber {
				row.numbers = append(row.numbers, column-1)
			}
		}
	}
	if len(row.cells) > 0 {
		w.expanded += size + max(width, len(row.cells))
	}
	if w.expanded > maxExpandedBytes {
		return &LimitError{Message: fmt.Sprintf("the workbook is over the limit of %d MiB after decompression: send it in parts", maxExpandedBytes>>20)}
	}
	return nil
}

// readCell returns a cell's value, whatever its format shows. That of a formula is the last one computed.
func (w *Workbook) readCell(part *xmlPart, kind string) (value string, isNumber bool, err error) {
	text, err := part.text()
	if err != nil || text == "" {
		return "", false, err
	}
	switch kind {
	case "s":
		text, err = w.sharedText(text)
		return text, false, err
	case "b":
		return strconv.FormatBool(text != "0"), false, nil
	case "", "n":
		if number, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(number) && !math.IsInf(number, 0) {
			// Excel writes 1.1 as 1.1000000000000001, which matters where a number is a name.
			if strings.ContainsAny(text, ".E") {
				text = strconv.FormatFloat(number, 'f', -1, 64)
			}
			return text, true, nil
		}
	}
	return unescapeCell(text), false, nil
}

func (w *Workbook) sharedText(index string) (string, error) {
	switch i, err := strconv.Atoi(strings.TrimSpace(index)); {
	case err != nil || i < 0 || i >= len(w.sharedEnds):
		return "", damagedWorkbook(errors.New("a cell refers to a text that isn't there"))
	case i == 0:
		return w.shared[:w.sharedEnds[0]], nil
	default:
		return w.shared[w.sharedEnds[i-1]:w.sharedEnds[i]], nil
	}
}

// columnOf returns the column of a reference such as "AB12", from 1.
func columnOf(reference string) (column int) {
	for _, letter := range reference {
		if letter < 'A' || letter > 'Z' || column > maxColumns {
			break
		}
		column = column*26 + int(letter-'A') + 1
	}
	return column
}

// escapedCharacter is how a workbook writes a character that XML can't hold.
var escapedCharacter = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

func unescapeCell(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapedCharacter.ReplaceAllStringFunc(text, func(escape string) string {
		code, _ := strconv.ParseUint(escape[2:6], 16, 16) // the pattern has checked it
		return string(rune(code))
	})
}
