// Package charset turns the bytes of users' files into UTF-8, for every format.
package charset

import (
	"bufio"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns a text in UTF-8. One that isn't UTF-8 is UTF-16 if it has a byte-order mark, and otherwise
// Windows-1252, which Excel saves.
func Decode(text string) string {
	if text = strings.TrimPrefix(text, "\ufeff"); utf8.ValidString(text) {
		return text
	}
	text, _, _ = transform.String(unicode.BOMOverride(charmap.Windows1252.NewDecoder()), strings.TrimLeft(text, "\ufeff")) // neither decoder fails
	return text
}

// NewReader is for a file that is parsed as it streams by. It decodes UTF-16 and drops a byte-order mark. Windows-1252
// can't be told from a file's start, so the parser passes each value to [Decode].
func NewReader(file *bufio.Reader) io.Reader {
	var unmarked transform.Transformer = transform.Nop
	switch head, _ := file.Peek(4); { // an error comes again with the first read
	case len(head) < 4:
	case head[0] != 0 && head[1] == 0 && head[2] != 0 && head[3] == 0:
		unmarked = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	case head[0] == 0 && head[1] != 0 && head[2] == 0 && head[3] != 0:
		unmarked = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	case head[0] < utf8.RuneSelf: // no mark
		return file
	}
	return transform.NewReader(file, unicode.BOMOverride(unmarked))
}
