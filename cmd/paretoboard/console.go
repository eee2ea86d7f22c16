package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"text/tabwriter"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/term"

	"paretoboard/internal/model"
)

// console is a command's standard streams. What a script may want goes to out, and remarks go to err.
type console struct {
	in       io.Reader
	out, err io.Writer
	// interactive is true where err is a terminal, on which a status line can be redrawn.
	interactive bool

	mu         sync.Mutex // guards err and statusLine, as an upload reports its progress from another goroutine
	statusLine string
}

func newConsole(in io.Reader, out, err io.Writer) *console {
	return &console{in: in, out: out, err: err, interactive: isTerminal(err) && os.Getenv("TERM") != "dumb"}
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// printf writes a line of output.
func (c *console) printf(format string, args ...any) {
	fmt.Fprintln(c.out, printable(fmt.Sprintf(format, args...)))
}

// print writes a text of many lines.
func (c *console) print(text string) {
	for line := range strings.Lines(text) {
		c.printf("%s", strings.TrimRight(line, " \n"))
	}
}

// warn writes warnings as remarks.
func (c *console) warn(warnings []model.Warning) {
	for _, warning := range warnings {
		c.notef("Warning: %s", warning.Message)
	}
}

// notef writes a line of remark.
func (c *console) notef(format string, args ...any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.redraw("")
	fmt.Fprintln(c.err, printable(fmt.Sprintf(format, args...)))
}

// status shows, on a terminal only, a line that the next one replaces. The empty line clears it.
func (c *console) status(line string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.redraw(line)
}

func (c *console) redraw(line string) {
	if c.interactive && line != c.statusLine {
		fmt.Fprintf(c.err, "\r%*s\r%s", len(c.statusLine), "", line)
		c.statusLine = line
	}
}

// table writes rows in aligned columns.
func (c *console) table(rows [][]string) error {
	var text bytes.Buffer
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for _, cell := range row {
			fmt.Fprint(columns, printable(cell), "\t")
		}
		fmt.Fprintln(columns)
	}
	if err := columns.Flush(); err != nil {
		return err
	}
	c.print(text.String())
	return nil
}

// list writes rows under their titles, or remarks that there are none.
func (c *console) list(none string, titles []string, rows [][]string) error {
	if len(rows) == 0 {
		c.notef("%s", none)
		return nil
	}
	return c.table(append([][]string{titles}, rows...))
}

// json writes a document, indented.
func (c *console) json(document jsontext.Value) error {
	return jsontext.NewEncoder(c.out, jsontext.WithIndent("  ")).WriteValue(document)
}

// printable keeps a name from an uploaded file from moving a terminal's cursor, or from starting a line of a CI log.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		default:
			return r
		}
	}, text)
}

// byteSize gives a size as people read it, such as "1.2 MB".
func byteSize(bytes int64) string {
	switch {
	case bytes < 1000:
		return fmt.Sprintf("%d bytes", bytes)
	case bytes < 999_500:
		return fmt.Sprintf("%.0f kB", float64(bytes)/1e3)
	default:
		return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
	}
}
