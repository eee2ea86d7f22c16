package record

import (
	"bufio"
	"bytes"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns a file's text without its byte-order mark, and in UTF-8 if it was saved in UTF-16.
// The reader returned can peek as far as the one given.
func Decode(file *bufio.Reader) *bufio.Reader {
	head, _ := file.Peek(4) // an error comes again with the first read
	var order unicode.Endianness
	switch {
	case bytes.HasPrefix(head, []byte("\ufeff")):
		_, _ = file.Discard(len("\ufeff"))
		return file
	case len(head) < 4:
		return file
	case head[0] == 0xff && head[1] == 0xfe, head[0] != 0 && head[1] == 0 && head[2] != 0 && head[3] == 0:
		order = unicode.LittleEndian
	case head[0] == 0xfe && head[1] == 0xff, head[0] == 0 && head[1] != 0 && head[2] == 0 && head[3] != 0:
		order = unicode.BigEndian
	default:
		return file
	}
	return bufio.NewReaderSize(transform.NewReader(file, unicode.UTF16(order, unicode.UseBOM).NewDecoder()), file.Size())
}

// lookaheadLimiter stops a decoder that reads far ahead of what it has handed over, since it holds all that in memory.
type lookaheadLimiter struct {
	source io.Reader
	read   int64
	// offset is how far the decoder has got.
	offset func() int64
	// limit is how many bytes it may read past that.
	limit int64
}

func (l *lookaheadLimiter) Read(p []byte) (int, error) {
	if l.read-l.offset() > l.limit {
		return 0, &SyntaxError{Message: fmt.Sprintf("a row or a value is over the limit of %d MiB: look for a quote that isn't closed", l.limit>>20)}
	}
	n, err := l.source.Read(p)
	l.read += int64(n)
	return n, err
}
