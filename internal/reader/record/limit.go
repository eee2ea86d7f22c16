package record

import (
	"fmt"
	"io"
)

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
