package record

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/transform"
)

const (
	// maxPath is the longest path, in bytes, under which nested values are kept.
	maxPath = 256
	// maxListFields is the size of a row past which the items of its lists are left out.
	maxListFields = MaxFields / 2
	// maxListNumbers is how much is kept of a list of numbers, which may have one for every token.
	maxListNumbers = 64
	// Of GuideLLM's list of requests only the arguments of the first are kept, as they may be all that names the model.
	requestList  = "requests.successful"
	firstRequest = requestList + ".0."
)

var (
	// rowLists are the keys under which an object holds rows instead of being one.
	rowLists = []string{"results", "benchmarks", "evals", "job_counts", "rows", "data"}
	// perRequestLists hold prompts, generated text or an entry for every request, and are never kept.
	perRequestLists = []string{"generated_texts", "errors", "requests.errored", "requests.incomplete", "requests.total"}
)

// JSON reads a file that holds one object, an array of objects or an object a line, and hands each to yield.
// An object with a list of objects under "results", "benchmarks", "data" or the like gives those. Long lists are cut short.
//
// It returns a [*SyntaxError], a [*LimitError], or the error of the reader or of yield.
func JSON(text io.Reader, yield func(*Record) error) error {
	return scanAhead(func(yield func(*Record) error) error { return scanJSON(text, yield) }, yield)
}

func scanJSON(text io.Reader, yield func(*Record) error) error {
	s, buffered := &jsonScanner{yield: yield}, bufio.NewReader(text)
	inList, err := s.flatRows(buffered)
	if err != nil {
		return err
	} else if inList {
		return s.decode(io.MultiReader(strings.NewReader("["), buffered))
	}
	return s.decode(buffered)
}

func (s *jsonScanner) decode(text io.Reader) error {
	s.start(transform.NewReader(text, &strictJSON{}))
	for {
		kind := s.decoder.PeekKind()
		err := s.document(kind)
		syntax, malformed := errors.AsType[*jsontext.SyntacticError](err)
		switch {
		case malformed:
			if err := s.recover(kind, syntax); err != nil {
				return err
			}
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
	}
}

// ErrOutside is the error of a file that has fields beside its list of rows, where they could be meant for every row.
// It comes as the Err of a record that holds those fields, after the rows.
var ErrOutside = errors.New("is outside the list of results, where it isn't read: move it into each row, or give it as a parameter")

// jsonScanner flattens the tokens of jsontext into fields. Unmarshalling into maps would allocate for every value, and
// hold prompts and per-token lists in memory.
type jsonScanner struct {
	source  io.Reader
	decoder *jsontext.Decoder
	yield   func(*Record) error

	rows     int
	inRow    bool
	enclosed bool // whether the current top-level object has given rows
	record   Record
	// The values of the row's fields lie end to end in text, so that a row costs one allocation.
	text []byte
	ends []int
	path []byte
}

func (s *jsonScanner) start(source io.Reader) {
	s.source = source
	limited := &lookaheadLimiter{source: source, limit: maxRowBytes, offset: func() int64 { return s.decoder.InputOffset() }}
	s.decoder = jsontext.NewDecoder(limited, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// document reads a top-level value.
func (s *jsonScanner) document(kind jsontext.Kind) error {
	s.enclosed = false
	switch kind {
	case '[':
		return s.list(nil)
	case '{':
		return s.row(nil)
	default:
		if _, err := s.decoder.ReadToken(); err != nil {
			return err
		}
		return &SyntaxError{Message: "a bare value follows the rows: a JSON file holds an object, an array of objects or an object a line"}
	}
}

// list reads an array of rows.
func (s *jsonScanner) list(envelope *Record) error {
	if _, err := s.decoder.ReadToken(); err != nil {
		return err
	}
	return s.rowsOfList(envelope)
}

func (s *jsonScanner) rowsOfList(envelope *Record) error {
	for {
		var err error
		switch s.decoder.PeekKind() {
		case ']', 0:
			_, err = s.decoder.ReadToken()
			return err
		case '[':
			err = s.nestedList(envelope)
		case '{':
			err = s.row(envelope)
		default:
			s.begin(envelope)
			if _, err = s.decoder.ReadToken(); err == nil {
				err = s.emit(errors.New("is not an object: each row is written as {\"name\": value, …}"))
			}
		}
		if err != nil {
			return err
		}
	}
}

// nestedList reads a list of rows within another, as jq --slurp makes of several files.
func (s *jsonScanner) nestedList(envelope *Record) error {
	if s.decoder.StackDepth() >= MaxDepth {
		return errTooDeep
	}
	return s.list(envelope)
}

func (s *jsonScanner) row(envelope *Record) error {
	s.begin(envelope)
	topLevel := s.decoder.StackDepth() == 0
	if err := s.object(false); err != nil {
		return err
	}
	if topLevel && s.enclosed {
		s.seal()
		s.record.Row, s.record.Err, s.inRow = 0, ErrOutside, false
		return s.yield(&s.record)
	}
	return s.emit(nil)
}

func (s *jsonScanner) begin(envelope *Record) {
	s.record = Record{Row: s.rows + 1, Fields: s.record.Fields[:0], Envelope: envelope}
	s.text, s.ends, s.path, s.inRow = s.text[:0], s.ends[:0], s.path[:0], true
}

// seal gives the fields their values.
func (s *jsonScanner) seal() {
	text, start := string(s.text), 0
	for i, end := range s.ends {
		s.record.Fields[i].Raw, start = text[start:end], end
	}
}

func (s *jsonScanner) emit(problem error) error {
	s.seal()
	s.rows++
	s.record.Err, s.inRow = problem, false
	return s.yield(&s.record)
}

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
	s.seal()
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

// enclosedRows reads the rows of an envelope, and then goes on with the envelope's own fields.
func (s *jsonScanner) enclosedRows() error {
	s.seal()
	envelope, text, ends := s.record, s.text, s.ends
	s.record, s.text, s.ends, s.enclosed, s.inRow = Record{}, nil, nil, true, false
	if err := s.rowsOfList(&envelope); err != nil {
		return err
	}
	s.record, s.text, s.ends = envelope, text, ends
	s.record.Fields = slices.Clone(envelope.Fields) // as rows that still wait to be read point to those
	return nil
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

// recover deals with malformed JSON. Where each row starts a line, only that row is lost, and reading goes on at the next.
func (s *jsonScanner) recover(document jsontext.Kind, cause *jsontext.SyntacticError) error {
	problem := &SyntaxError{Message: describe(cause)}
	if !s.inRow {
		s.begin(nil)
	}
	s.seal()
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
