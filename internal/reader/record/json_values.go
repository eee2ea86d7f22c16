package record

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// How the values of one JSON row become its fields.

func (s *jsonScanner) open() error {
	if s.decoder.StackDepth() >= MaxDepth {
		return errTooDeep
	}
	_, err := s.decoder.ReadToken()
	return err
}

func (s *jsonScanner) object(inList bool) error {
	if err := s.open(); err != nil {
		return err
	}
	parent := len(s.path)
	for s.decoder.PeekKind() != '}' {
		name, err := s.decoder.ReadValue()
		if err != nil {
			return err
		}
		s.path = appendUnquoted(s.child(parent), name)
		if err := s.value(inList); err != nil {
			return err
		}
	}
	_, err := s.decoder.ReadToken()
	return err
}

// child returns the path of a parent, ready for the name of a child.
func (s *jsonScanner) child(parent int) []byte {
	if parent == 0 {
		return s.path[:0]
	}
	return append(s.path[:parent], '.')
}

func (s *jsonScanner) value(inList bool) error {
	switch kind := s.decoder.PeekKind(); {
	case (kind == '{' || kind == '[') && len(s.path) > maxPath, inList && len(s.ends) >= maxListFields:
		return s.skip()
	case inList && bytes.HasPrefix(s.path, []byte(firstRequest)) && string(s.path[len(firstRequest):]) != "request_args":
		return s.skip()
	case kind == '{':
		return s.object(inList)
	case kind == '[':
		return s.array(inList)
	}
	value, err := s.decoder.ReadValue()
	if err != nil {
		return err
	}
	kind := Null
	switch value[0] {
	case '"':
		if len(value) > len(`""`) {
			kind, s.text = Text, appendUnquoted(s.text, value)
		}
	case 't', 'f':
		kind, s.text = Bool, append(s.text, value...)
	case 'n':
	default:
		kind, s.text = Number, append(s.text, value...)
	}
	return s.add(kind, inList)
}

// add ends a field, whose value is at the end of text.
func (s *jsonScanner) add(kind Type, inList bool) error {
	n := len(s.record.Fields)
	switch {
	case n >= MaxFields:
		return s.tooLarge(errTooManyFields.Message)
	case len(s.text) > maxRowBytes:
		return s.tooLarge(fmt.Sprintf("a row is over the limit of %d MiB: leave out its prompts and other long texts", maxRowBytes>>20))
	case len(s.path) > 4*maxPath:
		return s.tooLarge("the name of a field is over the limit of 200 characters: shorten it")
	}
	// Rows mostly repeat the names of the row before, which are still in place.
	s.record.Fields = slices.Grow(s.record.Fields, 1)[:n+1]
	field := &s.record.Fields[n]
	if field.Name != string(s.path) {
		field.Name = CleanText(string(s.path))
		field.Key = Fold(field.Name)
	}
	field.Type, field.InList, field.Items = kind, inList, 0
	s.ends = append(s.ends, len(s.text))
	return nil
}

func (s *jsonScanner) tooLarge(message string) error {
	s.fillValues()
	return &LimitError{Partial: &s.record, Message: message}
}

func (s *jsonScanner) array(inList bool) error {
	holdsRows := s.decoder.StackDepth() == 1 && s.record.Envelope == nil && slices.Contains(rowLists, string(s.path))
	if err := s.open(); err != nil {
		return err
	}
	first := s.decoder.PeekKind()
	if holdsRows && (first == '{' || first == ']') {
		return s.enclosedRows()
	}
	if err := s.add(List, inList); err != nil {
		return err
	}
	kept := MaxFields
	switch {
	case first == '[' || slices.Contains(perRequestLists, string(s.path)):
		kept = 0
	case string(s.path) == requestList:
		kept = 1
	case first != '{' && first != '"':
		kept = maxListNumbers
	}
	list, parent := len(s.record.Fields)-1, len(s.path)
	for i := 0; s.decoder.PeekKind() != ']'; i++ {
		s.record.Fields[list].Items++
		var err error
		if i < kept {
			s.path = strconv.AppendInt(s.child(parent), int64(i), 10)
			err = s.value(true)
		} else {
			err = s.skip()
		}
		if err != nil {
			return err
		}
	}
	_, err := s.decoder.ReadToken()
	return err
}

// skip passes over a value token by token. The decoder's own SkipValue doesn't know our limit on nesting.
func (s *jsonScanner) skip() error {
	for depth := s.decoder.StackDepth(); ; {
		if _, err := s.decoder.ReadToken(); err != nil {
			return err
		}
		switch now := s.decoder.StackDepth(); {
		case now > MaxDepth:
			return errTooDeep
		case now == depth:
			return nil
		}
	}
}

func appendUnquoted(text []byte, quoted jsontext.Value) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return append(text, quoted[1:len(quoted)-1]...)
	}
	if !utf8.Valid(quoted) {
		quoted = jsontext.Value(CleanText(string(quoted)))
	}
	text, _ = jsontext.AppendUnquote(text, quoted) // the decoder has checked all but halves of surrogate pairs, which this replaces
	return text
}
