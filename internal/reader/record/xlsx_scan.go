package record

import (
	"archive/zip"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// excelize's row iterator takes damaged XML for the end of a sheet, and tells of neither merged cells nor whether 1.024
// is a number or a text. Its other calls hold a whole sheet in memory. So a first pass checks the XML and notes those.

// maxElements bounds what excelize decodes at once: a row of a sheet, or any other part whole.
const maxElements = 4_000_000

// decodedPart matches the parts that excelize may decode. Others, such as custom XML in UTF-16, are none of our concern.
var decodedPart = regexp.MustCompile(`^(?:xl/(?:worksheets/|theme/)?)?(?:_rels/)?[^/]*\.(?:xml|rels)$`)

// partInfo is what the first pass notes of a part of a workbook.
type partInfo struct {
	// types has the types of the cells of each row, by line.
	types map[int][]Type
	line  int
	// merges has the merged ranges by the line on which they start.
	merges map[int][]merge
	// sheets has the file names of the sheets that a list of relationships names, by id.
	sheets map[string]string
}

// scanner is the first pass.
type scanner struct {
	cells, widestRow int
	longestText      int64
}

// scanWorkbook checks the XML of a workbook, and returns what it noted of each sheet by the id of its relationship.
func scanWorkbook(archive *zip.Reader) (map[string]*partInfo, error) {
	var s scanner
	parts := map[string]*partInfo{}
	for _, part := range archive.File {
		if name := strings.ToLower(part.Name); decodedPart.MatchString(name) {
			parts[name] = &partInfo{types: map[int][]Type{}, merges: map[int][]merge{}, sheets: map[string]string{}}
			if err := s.scan(part, parts[name]); err != nil {
				return nil, err
			}
		}
	}
	list := parts["xl/_rels/workbook.xml.rels"]
	switch {
	case list == nil:
		return nil, damagedWorkbook(errors.New("it has no list of sheets"))
	case len(list.sheets) > maxSheets:
		return nil, errTooManySheets
	case s.longestText*int64(s.widestRow) > maxExpandedBytes: // each cell of a row may refer to that text
		return nil, errExpanded
	}
	sheets := map[string]*partInfo{}
	for id, name := range list.sheets {
		if sheets[id] = parts[name]; parts[name] == nil {
			return nil, damagedWorkbook(fmt.Errorf("it has no %s", name))
		}
		delete(parts, name) // so that no part is read twice
	}
	return sheets, nil
}

func (s *scanner) scan(part *zip.File, o *partInfo) error {
	file, err := part.Open()
	if err != nil {
		return damagedWorkbook(err)
	}
	defer file.Close()
	var offset, textStart int64 // the decoder's own offset moves on within a token
	decoder := xml.NewDecoder(&lookaheadLimiter{source: file, limit: maxLineBytes, offset: func() int64 { return offset }})
	for depth, elements := 0, 0; ; offset = decoder.InputOffset() {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return damagedWorkbook(err)
		}
		switch e := token.(type) {
		case xml.StartElement:
			if depth, elements = depth+1, elements+1; depth > MaxDepth || elements > maxElements {
				return &LimitError{Message: fmt.Sprintf("the workbook's XML is over the limit of %d deep or 4,000,000 elements: save it as CSV", MaxDepth)}
			}
			if e.Name.Local == "si" {
				textStart = offset
			} else if e.Name.Local == "row" && strings.Contains(part.Name, "worksheets") {
				elements = 0
			}
			if err := s.note(e, o); err != nil {
				return err
			}
		case xml.EndElement:
			if depth--; e.Name.Local == "si" {
				s.longestText = max(s.longestText, offset-textStart)
			}
		}
	}
}

func (s *scanner) note(e xml.StartElement, o *partInfo) error {
	switch {
	case e.Name.Local == "Relationship" && path.Base(attribute(e, "Type")) == "worksheet":
		target, absolute := strings.CutPrefix(strings.ToLower(attribute(e, "Target")), "/")
		if !absolute {
			target = path.Join("xl", target)
		}
		o.sheets[attribute(e, "Id")] = target
	case e.Name.Local == "row":
		line, _ := strconv.Atoi(attribute(e, "r")) // which may be left out, as may that of a cell
		if line = cmp.Or(line, o.line+1); line <= o.line || line > excelize.TotalRows {
			return damagedWorkbook(fmt.Errorf("row %d is out of place", line))
		}
		o.line = line
	case e.Name.Local == "mergeCell":
		from, to, _ := strings.Cut(attribute(e, "ref"), ":")
		left, top, _ := excelize.CellNameToCoordinates(from)
		if right, bottom, _ := excelize.CellNameToCoordinates(to); 0 < left && left <= right && top <= bottom {
			o.merges[top] = append(o.merges[top], merge{first: left - 1, last: right - 1, bottom: bottom})
		}
	case e.Name.Local == "c" && o.line > 0:
		types := o.types[o.line]
		column, _, _ := excelize.CellNameToCoordinates(attribute(e, "r"))
		if column <= 0 {
			column = len(types) + 1
		} else if column <= len(types) {
			return damagedWorkbook(fmt.Errorf("a cell of row %d is out of place", o.line))
		}
		if s.cells, s.widestRow = s.cells+column-len(types), max(s.widestRow, column); s.cells > maxExpandedBytes {
			return errExpanded
		}
		o.types[o.line] = append(append(types, make([]Type, column-1-len(types))...), cellTypes[attribute(e, "t")])
	}
	return nil
}

// cellTypes has the types of cell other than text.
var cellTypes = map[string]Type{"": Number, "n": Number, "b": Bool}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
