package record

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"
	"strings"
)

var (
	// markdownRule is the line under the header of a table.
	markdownRule = regexp.MustCompile(`^\s*\|?(?:\s*:?-+:?\s*\|)+(?:\s*:?-+:?)?\s*$`)
	// emphasis matches a cell in bold, in italics or as code.
	emphasis = regexp.MustCompile("^(?:\\*{1,3}([^*]+)\\*{1,3}|__(.+)__|`([^`]+)`)$")
)

// Markdown hands to yield the rows of each table of a document whose header the caller knows, and passes over the
// rest. The first such header must be within the reader's buffer, or else nothing is read and the error is [ErrNoHeader].
//
// It also returns a [*LimitError], or the error of the reader or of yield.
func Markdown(text *bufio.Reader, isHeader IsHeader, yield func(*Record) error) error {
	head, _ := text.Peek(text.Size()) // an error comes again with the next read
	if !bytes.Contains(head, []byte("|")) || !hasMarkdownHeader(head, isHeader) {
		return ErrNoHeader
	}
	d := &document{lines: bufio.NewScanner(text)}
	d.lines.Buffer(nil, maxLineBytes)
	rows := 0
	for d.advance(); d.advance(); {
		for d.atHeader() {
			t := table{locale: locale{delimiter: '|'}, record: Record{Row: rows}}
			t.header = t.headerOf(markdownCells(d.line))
			if d.advance(); !isHeader(&Record{Fields: t.header}) {
				break
			}
			t.next = d.rows(len(t.header))
			if err := t.readRows(yield); err != nil && !errors.Is(err, bufio.ErrTooLong) {
				return err
			}
			rows = t.record.Row
		}
	}
	if errors.Is(d.lines.Err(), bufio.ErrTooLong) {
		return &LimitError{Message: "a line is over the limit of 1 MiB: leave out its images and other long texts"}
	}
	return d.lines.Err()
}

func hasMarkdownHeader(head []byte, isHeader IsHeader) bool {
	var previous []byte
	for line := range bytes.Lines(head) {
		if bytes.Contains(line, []byte("-")) && markdownRule.Match(line) && isHeader(&Record{Fields: new(table).headerOf(markdownCells(string(previous)))}) {
			return true
		}
		previous = line
	}
	return false
}

// document reads lines, and looks one ahead, since only the rule under it tells a header.
type document struct {
	lines            *bufio.Scanner
	line, next       string
	hasLine, hasNext bool
	number           int
}

func (d *document) advance() bool {
	if d.line, d.hasLine = d.next, d.hasNext; d.hasLine {
		d.number++
	}
	d.hasNext = d.lines.Scan()
	d.next = strings.TrimSpace(d.lines.Text())
	return d.hasLine
}

func (d *document) atHeader() bool {
	return d.hasLine && strings.Contains(d.line, "|") && strings.Contains(d.next, "-") && markdownRule.MatchString(d.next)
}

// rows returns a function that gives each row of a table, up to the next header.
func (d *document) rows(width int) func() (tableRow, error) {
	adjacent := true
	return func() (tableRow, error) {
		for d.advance() && !d.atHeader() {
			// Past a gap, a bar may be part of a sentence.
			adjacent = adjacent && strings.Contains(d.line, "|")
			if cells := markdownCells(d.line); adjacent || strings.HasPrefix(d.line, "|") || len(cells) == width && len(cells) > 1 {
				return tableRow{line: d.number, cells: cells}, nil
			}
		}
		return tableRow{}, cmp.Or(d.lines.Err(), io.EOF)
	}
}

func markdownCells(line string) []string {
	line = strings.ReplaceAll(strings.TrimSpace(line), `\|`, "\n") // which no line holds
	cells := strings.Split(strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|"), "|")
	for i, cell := range cells {
		if cell = strings.TrimSpace(cell); strings.ContainsAny(cell, "*_`") {
			cell = strings.ReplaceAll(emphasis.ReplaceAllString(cell, "$1$2$3"), `\_`, "_")
		}
		cells[i] = strings.ReplaceAll(strings.ReplaceAll(cell, "\n", "|"), "<br>", " ")
	}
	return cells
}
