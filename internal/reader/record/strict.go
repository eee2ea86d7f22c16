package record

import (
	"bytes"

	"golang.org/x/text/transform"
)

// strictJSON rewrites what Python and cat make into JSON: a bare NaN or Infinity becomes null, and a byte-order mark
// between values goes. It also shortens long runs of white space, which the decoder would hold in memory.
type strictJSON struct {
	inString, escaped bool
}

var bareWords = []struct{ from, to string }{
	{"NaN", "null"}, {"Infinity", "null"}, {"-Infinity", "null"}, {"\ufeff", ""}, {"\x1a", ""},
}

// startsBareWord marks the first bytes of the bare words.
var startsBareWord = [256]bool{'N': true, 'I': true, '-': true, 0xef: true, 0x1a: true}

// Reset implements [transform.Transformer].
func (s *strictJSON) Reset() { *s = strictJSON{} }

// Transform implements [transform.Transformer].
func (s *strictJSON) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	const longSpace = 256
	if len(src) >= longSpace && !s.inString && len(bytes.TrimLeft(src, " \t\r\n")) == 0 {
		read = len(src) - 1
	}
	for read < len(src) {
		room := len(dst) - written - len("null")
		if room <= 0 {
			return written, read, transform.ErrShortDst
		}
		if startsBareWord[src[read]] && !s.inString {
			from, to, cut := bareWord(src[read:])
			if cut && !atEOF {
				return written, read, transform.ErrShortSrc
			}
			if from != "" {
				written += copy(dst[written:], to)
				read += len(from)
				continue
			}
		}
		text := src[read:min(len(src), read+room)]
		text = text[:1+plainLength(text[1:])]
		s.pass(text)
		written += copy(dst[written:], text)
		read += len(text)
	}
	return written, read, nil
}

// pass notes whether a text ends within a string. No string goes on past a newline, so one that was cut short doesn't
// turn the following lines inside out.
func (s *strictJSON) pass(text []byte) {
	if bytes.IndexByte(text, '\n') >= 0 { // which, unlike a search from the end, is vectorised
		*s, text = strictJSON{}, text[bytes.LastIndexByte(text, '\n')+1:]
	}
	if !s.escaped && bytes.IndexByte(text, '\\') < 0 {
		s.inString = s.inString != (bytes.Count(text, []byte{'"'})%2 == 1)
		return
	}
	for _, c := range text {
		s.inString = s.inString != (c == '"' && !s.escaped)
		s.escaped = s.inString && c == '\\' && !s.escaped
	}
}

// plainLength is the length of the start of a text in which no bare word can begin.
func plainLength(text []byte) int {
	for _, first := range [...]byte{'N', 'I', 0xef, 0x1a} {
		if i := bytes.IndexByte(text, first); i >= 0 {
			text = text[:i]
		}
	}
	return len(bytes.TrimSuffix(text, []byte("-"))) // which may belong to an Infinity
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
