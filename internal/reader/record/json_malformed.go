package record

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// skipBadRow deals with malformed JSON. Where each row starts a line, only that row is lost, and reading goes on at the next.
func (s *jsonScanner) skipBadRow(document jsontext.Kind, cause *jsontext.SyntacticError) error {
	problem := &SyntaxError{Message: describe(cause)}
	if !s.inRow {
		s.begin(nil)
	}
	s.fillValues()
	problem.Partial = &s.record
	if document == '[' || s.enclosed {
		return problem
	}
	rest, found, err := nextLineObject(bytes.Clone(s.decoder.UnreadBuffer()), s.source)
	if err != nil {
		return err
	}
	if !found && s.rows == 0 {
		return problem
	}
	s.start(rest)
	return s.emit(problem)
}

// nextLineObject returns the text from the next brace that starts a line.
func nextLineObject(buffer []byte, source io.Reader) (rest io.Reader, found bool, err error) {
	chunk := make([]byte, 512)
	for {
		if i := bytes.Index(buffer, []byte("\n{")); i >= 0 {
			return io.MultiReader(bytes.NewReader(buffer[i+1:]), source), true, nil
		}
		n, err := source.Read(chunk)
		if n == 0 && errors.Is(err, io.EOF) {
			return strings.NewReader(""), false, nil
		} else if n == 0 && err != nil {
			return nil, false, err
		}
		buffer = append(buffer[max(len(buffer)-1, 0):], chunk[:n]...)
	}
}

func describe(cause *jsontext.SyntacticError) string {
	if errors.Is(cause, io.ErrUnexpectedEOF) {
		return "the JSON ends too soon: the file was cut short, so write or copy it again"
	}
	place := ""
	if name := cause.JSONPointer.LastToken(); strings.Trim(name, "0123456789") != "" {
		place = fmt.Sprintf(" near %.60q", name)
	}
	return fmt.Sprintf("this is not valid JSON%s (%s): JSON has no comments, trailing commas or single quotes", place, CleanText(cause.Err.Error()))
}
