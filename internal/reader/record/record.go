// Package record turns JSON, CSV and XLSX into one shape, a [Record] of named fields, a row at a time.
//
// It knows how files are saved: delimiters, title rows, Python's NaN, and the spellings of numbers and
// dates. It knows nothing of what the fields mean.
package record

import (
	"fmt"
	"strings"
	"unicode"

	"paretoboard/internal/charset"
)

// Type is the type that a file gives to a value.
type Type uint8

// The types of value. A CSV file has only Null and Text, and a sheet Number too.
const (
	// Null is null, NaN, an infinity or an empty cell.
	Null Type = iota
	Text
	Number
	Bool
	// List is a JSON array. Its items, where they are kept, follow it as fields of their own.
	List
	// Date is the type of no value. [IsHeader] gives it to a column.
	Date
)

// Field is one value of a record.
type Field struct {
	// Name is spelled as in the file. A nested value has its path, such as "input_config.phases.0.name".
	Name string
	// Key is the name after [Fold], by which the field is looked up.
	Key  string
	Type Type
	// InList marks a value that lies within a JSON array.
	InList bool
	// Items is the length of a List, whether or not its items are kept.
	Items int
	// Raw is the value as written, without quotes. It shares memory with its whole row, so clone what is to be kept.
	Raw string

	locale *locale
}

// NewField returns a field that holds a text from outside a file, such as a parameter.
func NewField(name, text string) Field {
	return Field{Name: name, Key: Fold(name), Type: Text, Raw: text}
}

// Present reports whether the field has a value.
func (f Field) Present() bool { return f.Type != Null }

// String returns the value as trimmed, valid UTF-8 with no NUL.
func (f Field) String() string { return CleanText(f.Raw) }

// Quoted returns the start of the value, for a message.
func (f Field) Quoted() string {
	if f.Type == List {
		return "a list"
	}
	return fmt.Sprintf("%.60q", f.String())
}

// Record is one row of a file. It is valid until the next one is read.
type Record struct {
	// Row counts a file's rows of data from 1. Headers, comments and empty rows don't count.
	Row int
	// Line is the line of a CSV file or the row of a sheet, and 0 in JSON.
	Line   int
	Fields []Field
	// Envelope holds the fields that came before the list, where the row is an item of an object's "results" or "benchmarks".
	Envelope *Record
	// Err says why the row couldn't be read to its end. The rows after it can be.
	Err error
}

// Has reports whether the record names all these keys, with values or not.
func (r *Record) Has(keys ...string) bool {
	for _, key := range keys {
		if !r.has(key) {
			return false
		}
	}
	return true
}

func (r *Record) has(key string) bool {
	for i := range r.Fields {
		if r.Fields[i].Key == key {
			return true
		}
	}
	return false
}

// HasExactly reports whether the record has just these keys, in this order.
func (r *Record) HasExactly(keys []string) bool {
	if len(keys) != len(r.Fields) {
		return false
	}
	for i, key := range keys {
		if r.Fields[i].Key != key {
			return false
		}
	}
	return true
}

// HasObject reports whether the record has any field under this key.
func (r *Record) HasObject(key string) bool {
	for i := range r.Fields {
		if path := r.Fields[i].Key; len(path) > len(key) && path[len(key)] == '.' && path[:len(key)] == key {
			return true
		}
	}
	return false
}

// Get returns the field of the first of these keys that has a value, or else a Null field.
func (r *Record) Get(keys ...string) Field {
	for _, key := range keys {
		for i := range r.Fields {
			if r.Fields[i].Key == key && r.Fields[i].Present() {
				return r.Fields[i]
			}
		}
	}
	return Field{Name: keys[0], Key: keys[0]}
}

// Fold puts a name in lower case, with an underscore for each run of spaces.
func Fold(name string) string {
	return strings.Join(strings.Fields(strings.ToLower(name)), "_")
}

// CleanText trims a text and makes it fit to store.
func CleanText(text string) string {
	return strings.TrimFunc(strings.ReplaceAll(charset.Decode(text), "\x00", ""), func(r rune) bool {
		return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b'
	})
}

// SyntaxError says why the rest of a file can't be read.
type SyntaxError struct {
	// Partial is what was read of the row at fault. It is nil between rows.
	Partial *Record
	Message string
}

func (e *SyntaxError) Error() string { return e.Message }

// LimitError reports a file past a limit of this package.
type LimitError struct {
	// Partial is what was read of a JSON row that is too large.
	Partial *Record
	Message string
}

func (e *LimitError) Error() string { return e.Message }

// The limits on a file's shape.
const (
	// MaxDepth is how deep JSON may nest.
	MaxDepth = 64
	// MaxFields is the most fields of a row.
	MaxFields = 20_000
	// maxRowBytes is the most text in a JSON value, or in what is kept of a JSON row.
	maxRowBytes = 16 << 20
	// maxLineBytes is the most text in a row of a CSV file. Each cell of it, however short, takes 40 bytes of memory.
	maxLineBytes = 1 << 20
)

var (
	errTooDeep       = &LimitError{Message: fmt.Sprintf("JSON is nested over the limit of %d deep: flatten it", MaxDepth)}
	errTooManyFields = &LimitError{Message: "a row is over the limit of 20,000 fields, and a result may have 1,000 numeric ones: leave some out"}
)
