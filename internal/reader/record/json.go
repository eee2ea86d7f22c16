package record

import (
	"bufio"
	"errors"
	"io"
	"slices"
	"strings"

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
			if err := s.skipBadRow(kind, syntax); err != nil {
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
	if err := s.open(); err != nil {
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
			err = s.list(envelope) // as jq --slurp makes of several files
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

func (s *jsonScanner) row(envelope *Record) error {
	s.begin(envelope)
	topLevel := s.decoder.StackDepth() == 0
	if err := s.object(false); err != nil {
		return err
	}
	if topLevel && s.enclosed {
		s.fillValues()
		s.record.Row, s.record.Err, s.inRow = 0, ErrOutside, false
		return s.yield(&s.record)
	}
	return s.emit(nil)
}

func (s *jsonScanner) begin(envelope *Record) {
	s.record = Record{Row: s.rows + 1, Fields: s.record.Fields[:0], Envelope: envelope}
	s.text, s.ends, s.path, s.inRow = s.text[:0], s.ends[:0], s.path[:0], true
}

// fillValues gives the fields their values.
func (s *jsonScanner) fillValues() {
	text, start := string(s.text), 0
	for i, end := range s.ends {
		s.record.Fields[i].Raw, start = text[start:end], end
	}
}

func (s *jsonScanner) emit(problem error) error {
	s.fillValues()
	s.rows++
	s.record.Err, s.inRow = problem, false
	return s.yield(&s.record)
}

// enclosedRows reads the rows of an envelope, and then goes on with the envelope's own fields.
func (s *jsonScanner) enclosedRows() error {
	s.fillValues()
	envelope, text, ends := s.record, s.text, s.ends
	s.record, s.text, s.ends, s.enclosed, s.inRow = Record{}, nil, nil, true, false
	if err := s.rowsOfList(&envelope); err != nil {
		return err
	}
	s.record, s.text, s.ends = envelope, text, ends
	s.record.Fields = slices.Clone(envelope.Fields) // as rows that still wait to be read point to those
	return nil
}
