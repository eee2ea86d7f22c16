package reader

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"paretoboard/internal/charset"
	"paretoboard/internal/model"
	"paretoboard/internal/reader/record"
	"paretoboard/internal/reader/unpack"
)

// maxUnrecognizedRows is how many rows of no known format show that a file holds no results.
const maxUnrecognizedRows = model.MaxProblems

// errNotResults stops the reading of a file that holds no results.
var errNotResults = errors.New("the file holds no results")

// file is a file of an upload while it is being read.
type file struct {
	reader *uploadReader
	name   string
	// packed is true for one of several files, among which some may be logs and the like.
	packed bool
	// text is the content, in UTF-8. It is nil for a workbook.
	text *bufio.Reader

	// known is set by the first row of a known format. The problems of the unrecognized rows before it wait, as the file may
	// turn out to be none of ours.
	known        bool
	unrecognized []model.Problem
	// format is that of the last row. All the rows of a table have the same.
	format *format
	// keys are those of the JSON row in which format was recognised.
	keys []string
	// refusal says what the file is, if it is known but can't be uploaded.
	refusal  string
	accepted int

	// markdown is set while the file is read as a document with tables.
	markdown bool
	// started is set by the first row of a known format, and held while the file may be a side table.
	started bool
	held    *heldTable
	source  source
	// titles are those of the likeliest header, in a table that has none that is known.
	titles []record.Field
	// above has the last value in the table of each of groupFields.
	above [9]value
}

func (in *uploadReader) readFile(source unpack.File) error {
	if _, isParameter := parameterField(source.FormField); isParameter || slices.Contains([]string{"dry_run", "skip_invalid"}, source.FormField) {
		return model.Errorf(model.Invalid, "parameter %s: is a field of the form: put it in the address, as in ?%[1]s=…", source.FormField)
	}
	f := &file{reader: in, name: record.CleanText(source.Name), packed: source.Packed}
	if source.Workbook != nil {
		return f.readWorkbook(source.Workbook)
	}
	in.text.Reset(charset.NewReader(source.Body))
	f.text = in.text
	return f.finish(f.readText())
}

var (
	// jsonStart matches an object, or an array that isn't the time or the level on a line of a log.
	jsonStart = regexp.MustCompile(`^(?:\{|\[\s*(?:[\[\]{"]|$|null|-?\d+\s*[,\]]))`)
	laterJSON = regexp.MustCompile(`\n(?:\[\s*)?\{\s*"`)
)

func (f *file) readText() error {
	head, err := f.skipSpace()
	switch {
	case err != nil:
		return err
	case len(head) == 0:
		if !f.packed || f.isNamedJSON() {
			f.rejectFile(place{file: f.name}, "the file is empty: check that the benchmark wrote its output")
			return nil
		}
		return errNotResults
	case jsonStart.Match(head) && !f.startsAsLog():
		return record.JSON(f.text, f.readRecord)
	}
	f.markdown = true
	if err := record.Markdown(f.text, f.isHeader, f.readRecord); !errors.Is(err, record.ErrNoHeader) {
		return err
	}
	f.markdown = false
	if err := record.CSV(f.text, f.isHeader, f.readRecord); !errors.Is(err, record.ErrNoHeader) {
		return err
	}
	head, _ = f.text.Peek(f.text.Size()) // unpack reports the error
	for _, d := range documents {
		switch {
		case !d.recognizes(head[:min(len(head), 32<<10)]):
		case d.read != nil:
			f.known = true
			return d.read(f)
		case d.mayHoldResults:
			f.rejectFile(place{file: f.name}, "the file "+d.refusal)
			return nil
		default:
			f.refusal = d.refusal
			return errNotResults
		}
	}
	wrappedJSON := (f.isNamedJSON() || !f.packed && laterJSON.Match(head)) && !bytes.Contains(head, []byte{0})
	if err := f.readOtherText(head); err != nil || f.known {
		return err
	}
	if wrappedJSON && f.refusal == "" {
		f.rejectFile(place{file: f.name}, "the file doesn't start with { or [, as JSON does: take out any comment, log line or code fence around the results")
		return nil
	}
	return errNotResults
}

// skipSpace passes over a start that is nothing but white space, and returns the next bytes less their blank lines.
func (f *file) skipSpace() ([]byte, error) {
	for {
		head, err := f.text.Peek(4 << 10)
		if text := bytes.TrimLeft(head, " \t\r\n"); len(text) > 0 || errors.Is(err, io.EOF) {
			return text, nil
		} else if err != nil {
			return nil, err
		}
		_, _ = f.text.Discard(len(head)) // they are in the buffer
	}
}

// isNamedJSON reports whether the file's name says JSON, so that in an archive it is broken rather than foreign.
// The name has no other part in telling formats.
func (f *file) isNamedJSON() bool {
	return slices.Contains([]string{".json", ".jsonl", ".ndjson"}, strings.ToLower(path.Ext(f.name)))
}

// isHeader reports whether a row is the header of a table rather than its title, and notes the format of its rows and the types of its columns.
func (f *file) isHeader(header *record.Record) bool {
	if listsArguments(header) {
		return false
	}
	assigned := &record.Record{Fields: slices.Clone(header.Fields)}
	f.reader.assignColumns(assigned.Fields)
	// A document's other tables describe the machine, or the like.
	if f.format = f.recognize(assigned); f.markdown && f.format == flatFormat && !mentionsThroughput(assigned) {
		f.format = nil
	}
	if f.format == nil {
		f.noteTitles(header.Fields)
		return false
	}
	f.known = f.known || f.format.read != nil
	for i, title := range assigned.Fields {
		header.Fields[i].Type = columnType(title.Key)
	}
	return true
}

var tableName = regexp.MustCompile(`(?i)\.(?:csv|tsv|xlsx|md)(?:\[.*\])?$`)

// noteTitles keeps the widest row of a table that has only text, for the user to say what its columns hold.
func (f *file) noteTitles(cells []record.Field) {
	const fewest = 3
	titles := slices.DeleteFunc(slices.Clone(cells), func(cell record.Field) bool { return cell.Key == "" })
	if len(titles) >= max(len(f.titles)+1, fewest) && tableName.MatchString(f.name) &&
		!slices.ContainsFunc(titles, func(title record.Field) bool { return !strings.ContainsFunc(title.Key, unicode.IsLetter) }) {
		f.titles = titles
	}
}

func (f *file) recognize(r *record.Record) *format {
	format := recognize(r)
	if format != nil && format.isSettings != nil && f.packed && !f.known && format.isSettings(r) {
		return nil
	}
	return format
}

// recognizeJSON spares the search for a row that has the keys of the one before, as most do.
func (f *file) recognizeJSON(r *record.Record) *format {
	if f.known && f.format != nil && r.HasExactly(f.keys) {
		return f.format
	}
	f.format, f.keys = f.recognize(r), f.keys[:0]
	for i := range r.Fields {
		f.keys = append(f.keys, r.Fields[i].Key)
	}
	return f.format
}

func (f *file) readRecord(r *record.Record) error {
	format := f.format
	if !errors.Is(r.Err, record.ErrOutside) {
		if f.reader.assignColumns(r.Fields); r.Line == 0 {
			format = f.recognizeJSON(r)
		}
	}
	return f.readOrHold(format, r)
}

func (f *file) readAs(format *format, r *record.Record) error {
	at := place{file: f.name, row: r.Row, line: r.Line}
	if errors.Is(r.Err, record.ErrOutside) {
		f.readEnvelope(r)
		return nil
	}
	switch {
	case format != nil && format.read == nil && !f.known:
		f.refusal = format.refusal
		return errNotResults
	case format != nil && !f.known:
		f.known = true
		for _, problem := range f.unrecognized {
			f.reject(problem)
		}
	}

	switch {
	case r.Err != nil:
		return f.rejectOrHold(at.problem("", r.Err.Error()))
	case format == nil:
		return f.rejectOrHold(at.problem("", "is in no known format: "+knownFormats))
	case format.read == nil:
		return f.rejectOrHold(at.problem("", format.refusal))
	default:
		return f.readRow(at, format, r)
	}
}

// readRow has a format parse a row, and counts it as accepted or skipped.
func (f *file) readRow(at place, format *format, source *record.Record) error {
	in := f.reader
	r := &in.row
	if in.pattern != nil {
		in.given, in.patternError = in.pattern.apply(&in.parameters, f.name, in.upload.Filename)
	}
	*r = row{reader: in, file: f, record: source, format: format, place: at, extras: r.extras[:0], warnings: r.warnings[:0]}
	format.read(r)
	if r.isResult {
		in.bestSource = min(in.bestSource, f.source)
	}
	if len(r.missing) > 0 {
		in.problems.addMissing(at, r.missing)
	}
	if r.valid() {
		in.accepted++
		f.accepted++
		for _, w := range r.warnings {
			in.warnings.add(w.code, w.subject, at, w.format, w.args...)
		}
	} else {
		in.skipped++
	}
	return in.checkLimits(f.name)
}

// readEnvelope looks at what stands beside a list of rows.
func (f *file) readEnvelope(envelope *record.Record) {
	if !f.known {
		return
	}
	for _, field := range envelope.Fields {
		if _, isParameter := parameterField(field.Key); isParameter && field.Present() {
			f.rejectFile(place{file: f.name}, field.Name+" "+envelope.Err.Error())
		}
	}
	if envelope.Get("next").Present() {
		f.reader.warnings.add("partial_export", "", place{file: f.name},
			"this is one page of a longer list: upload the other pages too, or export CSV, which has no pages")
	}
}

func (f *file) reject(problem model.Problem) {
	f.reader.skipped++
	f.reader.problems.add(problem)
}

func (f *file) rejectOrHold(problem model.Problem) error {
	if f.known {
		f.reject(problem)
		return f.reader.checkLimits(f.name)
	}
	if f.unrecognized = append(f.unrecognized, problem); len(f.unrecognized) > maxUnrecognizedRows {
		return errNotResults
	}
	return nil
}

// rejectFile reports a file that can't be read to its end. It can be skipped only whole, and only among other files.
func (f *file) rejectFile(at place, message string) {
	f.known = true
	f.reader.unreadable = f.reader.unreadable || !f.packed || f.accepted > 0
	f.reject(at.problem("", message))
}

// finish sorts out how the reading of the file ended, and returns only an error that ends the upload.
func (f *file) finish(err error) error {
	if f.held != nil {
		f.held.end, f.reader.heldFiles = err, append(f.reader.heldFiles, f)
		return nil // a body that can't be read ends the walk all the same
	}
	at := place{file: f.name}
	syntax, malformed := errors.AsType[*record.SyntaxError](err)
	limit, tooLarge := errors.AsType[*record.LimitError](err)
	switch {
	case tooLarge && limit.Partial != nil && f.packed && !f.known && f.recognize(limit.Partial) == nil:
		// A tokenizer or a dump of metrics is as large as it likes.
	case tooLarge:
		return &limitError{at.problem("", limit.Message)}
	case malformed:
		if syntax.Partial != nil {
			at.row = syntax.Partial.Row
			f.known = f.known || f.recognize(syntax.Partial) != nil
		}
		if f.known || !f.packed || f.isNamedJSON() {
			f.rejectFile(at, syntax.Message)
		}
	case err == nil && len(f.unrecognized) == 0:
		f.known = true // if only as an empty list
	case err != nil && !errors.Is(err, errNotResults) && !errors.Is(err, record.ErrNoHeader):
		return err
	}

	if !f.known {
		f.reader.ignoredColumns = listColumns(f.reader.ignoredColumns, f.titles)
	}
	switch {
	case f.known:
		f.reader.readFiles++
	case f.packed:
		if f.reader.ignored = append(f.reader.ignored, f.name); f.refusal != "" && f.reader.firstRefusal == "" {
			f.reader.firstRefusal = f.name + " " + f.refusal
		}
	case f.refusal != "":
		f.rejectFile(at, "the file "+f.refusal)
	case f.titles != nil:
		f.rejectFile(at, "the file is in no known format: if it is a table of results, name its columns like concurrency, total_tok_s and tpot_median_ms, "+
			"or say what they hold with --column")
	default:
		f.rejectFile(at, "the file is in no known format: "+knownFormats)
	}
	return nil
}
