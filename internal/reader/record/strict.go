package record

import (
	"bytes"

	"golang.org/x/text/transform"
)

// strictJSON rewrites what Python and cat make into JSON: a bare NaN or Infinity becomes null, and a byte-order mark
// between values a space. It also cuts each run of white space to a byte, so that the decoder never has to hold a long
// one. That byte is a newline only if the next value starts its line.
type strictJSON struct {
	inString, escaped bool
	// space is the byte that stands for the white space just read, or 0.
	space byte
}

var bareWords = []struct{ from, to string }{
	{"NaN", "null"}, {"Infinity", "null"}, {"-Infinity", "null"}, {"\ufeff", ""}, {"\x1a", ""},
}

// needsCare marks the bytes outside a string that can't simply be copied.
var needsCare = [256]bool{' ': true, '\t': true, '\r': true, '\n': true, '"': true, 'N': true, 'I': true, '-': true, 0xef: true, 0x1a: true}

// Reset implements [transform.Transformer].
func (s *strictJSON) Reset() { *s = strictJSON{} }

// Transform implements [transform.Transformer].
func (s *strictJSON) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for read < len(src) {
		room := len(dst) - written - len(" null")
		if room <= 0 {
			return written, read, transform.ErrShortDst
		}
		rest, c := src[read:min(len(src), read+room)], src[read]
		n := 1
		switch {
		case s.inString:
			n = s.stringLength(rest)
		case c == ' ' || c == '\t' || c == '\r':
			s.space = ' '
			read++
			continue
		case c == '\n':
			s.space = '\n'
			read++
			continue
		case s.space != 0:
			dst[written], s.space = s.space, 0
			written++
			continue
		case c == '"':
			s.inString = true
			n += s.stringLength(rest[1:])
		case needsCare[c]:
			from, to, cut := bareWord(src[read:])
			if cut && !atEOF {
				return written, read, transform.ErrShortSrc
			}
			if from != "" {
				written += copy(dst[written:], to)
				read += len(from)
				continue
			}
		default:
			n = plainLength(rest)
		}
		written += copy(dst[written:], rest[:n])
		read += n
	}
	return written, read, nil
}

// stringLength counts the bytes up to the end of the current string. No string goes on past a newline, so one that
// was cut short doesn't turn the following lines inside out.
func (s *strictJSON) stringLength(text []byte) int {
	for i, c := range text {
		switch {
		case c == '\n' || c == '"' && !s.escaped:
			s.inString, s.escaped = false, false
			return i + 1
		case c == '\\' || s.escaped:
			s.escaped = !s.escaped
		}
	}
	return len(text)
}

func plainLength(text []byte) int {
	for i, c := range text {
		if needsCare[c] {
			return i
		}
	}
	return len(text)
}

// bareWord returns the word with which a text starts and its replacement, or reports that the text ends within one.
func bareWord(text []byte) (from, to string, cut bool) {
	for _, word := range bareWords {
		if bytes.HasPrefix(text, []byte(word.from)) {
			return word.from, word.to, false
		}
		cut = cut || len(text) < len(word.from) && word.from[:len(text)] == string(text)
	}
	return "", "", cut
}
