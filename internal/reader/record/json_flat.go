package record

import (
	"bufio"
	"bytes"
)

// Large uploads are lists of flat objects, such as InferenceX's. Reading those token by token with jsontext would take a
// third of an upload's time. So they are read here, straight from the buffer, for as long as
// they are plain and valid. The decoder takes over at the first row that is anything else, and reports all errors.

// flatRows reads the leading flat rows of a text. It reports whether it has read the bracket that opens their list.
func (s *jsonScanner) flatRows(text *bufio.Reader) (inList bool, err error) {
	for {
		window, _ := text.Peek(text.Size()) // an error comes again with the next read
		rest, list := skipSpace(window), inList
		if s.rows == 0 && len(rest) > 0 && rest[0] == '[' {
			rest, list = skipSpace(rest[1:]), true
		}
		before := s.rows
		for next := s.flatRow(rest, list); next != nil; next = s.flatRow(rest, list) {
			if err := s.emit(nil); err != nil {
				return inList, err
			}
			rest, inList = next, list
		}
		if s.inRow = false; s.rows == before {
			return inList, nil
		}
		_, _ = text.Discard(len(window) - len(rest)) // they are in the buffer
	}
}

// flatRow reads an object of scalars, and returns the text from the start of the next object. It returns nil for any
// other row, and for one that no object follows.
func (s *jsonScanner) flatRow(text []byte, inList bool) []byte {
	s.begin(nil)
	for separator := byte('{'); len(text) > 0 && text[0] == separator; separator = ',' {
		name, rest := plainString(skipSpace(text[1:]))
		if rest = skipSpace(rest); len(rest) == 0 || rest[0] != ':' {
			return nil
		}
		value, kind, rest := plainValue(skipSpace(rest[1:]))
		s.path, s.text = append(s.path[:0], name...), append(s.text, value...)
		if rest == nil || s.add(kind, false) != nil {
			return nil
		}
		text = skipSpace(rest)
	}
	if len(s.ends) == 0 || len(text) == 0 || text[0] != '}' {
		return nil
	}
	if text = skipSpace(text[1:]); inList {
		rest, comma := bytes.CutPrefix(text, []byte{','})
		if text = skipSpace(rest); !comma {
			return nil
		}
	}
	if len(text) == 0 || text[0] != '{' {
		return nil
	}
	return text
}

func skipSpace(text []byte) []byte {
	for len(text) > 0 && text[0] <= ' ' && (text[0] == ' ' || text[0] == '\n' || text[0] == '\r' || text[0] == '\t') {
		text = text[1:]
	}
	return text
}

// plainString splits off a string with no escapes. Here and below, rest is nil where the text starts with anything else.
func plainString(text []byte) (value, rest []byte) {
	if len(text) == 0 || text[0] != '"' {
		return nil, nil
	}
	for i, c := range text[1:] {
		if c == '"' {
			return text[1 : i+1], text[i+2:]
		} else if c < ' ' || c == '\\' {
			break
		}
	}
	return nil, nil
}

// plainValue splits off a scalar.
func plainValue(text []byte) (value []byte, kind Type, rest []byte) {
	if end := numberLength(text); end > 0 {
		return text[:end], Number, text[end:]
	}
	if value, rest = plainString(text); len(value) > 0 {
		return value, Text, rest
	}
	for _, word := range [...]string{"false", "true"} {
		if bytes.HasPrefix(text, []byte(word)) {
			return text[:len(word)], Bool, text[len(word):]
		}
	}
	if after, isNull := bytes.CutPrefix(text, []byte("null")); isNull {
		rest = after
	}
	return nil, Null, rest
}

// numberLength is the length of the JSON number that starts a text, or 0.
func numberLength(text []byte) int {
	at := func(i int, a, b byte) bool { return i < len(text) && (text[i] == a || text[i] == b) }
	start := 0
	if at(0, '-', '-') {
		start++
	}
	end := digitsEnd(text, start)
	if end == 0 || text[start] == '0' && end > start+1 {
		return 0
	}
	if at(end, '.', '.') {
		end = digitsEnd(text, end+1)
	}
	if end > 0 && at(end, 'e', 'E') {
		if at(end+1, '+', '-') {
			end++
		}
		end = digitsEnd(text, end+1)
	}
	return end
}

// digitsEnd returns the end of the digits at an offset, or 0 if there are none.
func digitsEnd(text []byte, start int) int {
	end := start
	for end < len(text) && text[end]-'0' <= 9 {
		end++
	}
	if end == start {
		return 0
	}
	return end
}
