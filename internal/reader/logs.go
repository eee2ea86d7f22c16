package reader

import (
	"bufio"
	"bytes"
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"paretoboard/internal/model"
	"paretoboard/internal/reader/record"
)

// A log holds results as a client prints them, among any other lines. A scanner for each client turns the printed values
// into the fields of that client's JSON, so that one parser reads both.

// printedResult is a result found in a log. It waits for the end of the upload, where its JSON may turn out to be too.
type printedResult struct {
	file *file
	at   place
	// format parses the record, and columns says which of its fields are metrics.
	format  *format
	columns columns
	record  record.Record
	// date is from the log's time stamps, if they have a year.
	date record.Field
	// problem says why the values can't be trusted, or is empty.
	problem string
}

// add adds a value, under its key in JSON and its label in the log.
func (p *printedResult) add(key, label, text string) {
	if old := p.record.Get(key); old.Present() {
		if old.Raw != text {
			p.problem = label + " is there twice, with different values, so the output of two benchmarks is mixed: give each a log of its own"
		}
		return
	}
	f := record.NewField(label, text)
	f.Key = key
	p.record.Fields = append(p.record.Fields, f)
}

// number returns a value, or 0. The parser reports one that is no number.
func (p *printedResult) number(key string) float64 {
	value, _, _ := p.record.Get(key).Number()
	return value
}

// logLine is a line of a log, without colours.
type logLine struct {
	number int
	text   string
}

// maxLogLine is the length at which a line is cut. A client's arguments, printed on one, take about 4 kB.
const maxLogLine = 64 << 10

var (
	// colorCode matches a terminal's escape sequence, also as a text editor spells it.
	colorCode = regexp.MustCompile(`(?:\x1b|\^\[|␛)\[[0-9;?]*[A-Za-z]`)
	timestamp = regexp.MustCompile(`\b20\d\d-[01]\d-[0-3]\d[T ][0-2]\d:[0-5]\d:[0-5]\d(?:(?:[.,]\d+)?(Z|[-+]\d\d:\d\d))?`)
	// logTitle matches the title of a printed result, unless it is quoted, as in JSON or in a client's source.
	logTitle = regexp.MustCompile(`(?m)^[^"\n]*= (?:Serving Benchmark Result =|PERFORMANCE OVERVIEW)`)
)

// startsAsLog recognises a log whose first line looks like JSON.
func (f *file) startsAsLog() bool {
	head, _ := f.text.Peek(f.text.Size()) // the error comes again with the next read
	return (bytes.Contains(head, []byte(servingTitle)) || bytes.Contains(head, []byte(trtllmOverview))) && logTitle.Match(head)
}

// listsArguments recognises a line of a log like "Namespace(seed=0, request_rate=inf, …)", which could pass for a header.
func listsArguments(line *record.Record) bool {
	assignments := 0
	for _, cell := range line.Fields {
		if strings.Contains(cell.Key, "=") {
			assignments++
		}
	}
	return 2*assignments > len(line.Fields)
}

// readLog looks for printed results, and notes them for [uploadReader.readPrinted].
func (f *file) readLog() error {
	in, count := f.reader, 0
	found := func(p *printedResult) {
		count++
		p.file, p.at.file, p.at.row = f, f.name, count
		in.printed, f.known = append(in.printed, p), true
	}
	serving, trtllm := servingScanner{found: found}, trtllmScanner{found: found}
	lines := bufio.NewScanner(f.text)
	lines.Buffer(nil, 2*maxLogLine)
	lines.Split(splitLogLines)
	line := logLine{number: 1}
	for lines.Scan() {
		if line.text = lines.Text(); strings.Contains(line.text, "[") && strings.ContainsAny(line.text, "\x1b^␛") {
			line.text = colorCode.ReplaceAllString(line.text, "")
		}
		line.text = strings.ReplaceAll(line.text, "\u00a0", " ") // as a web page or a chat leaves
		serving.scan(line)
		trtllm.scan(line)
		if strings.HasSuffix(line.text, "\n") {
			line.number++
		}
		if len(in.printed) > maxPrinted {
			return &limitError{model.Problem{File: f.name, Message: "the upload is over the limit of 20,000 results in logs: send it in parts"}}
		}
	}
	serving.end(false)
	trtllm.end()
	return cmp.Or(lines.Err(), in.ctx.Err())
}

// maxPrinted bounds the results that wait in memory, at about 5 kB each.
const maxPrinted = 20_000

// splitLogLines ends a line at a carriage return too, as progress bars do, and keeps the end.
func splitLogLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	switch end := bytes.IndexAny(data, "\r\n"); {
	case end >= 0:
		return end + 1, data[:end+1], nil
	case len(data) >= maxLogLine, atEOF && len(data) > 0:
		return len(data), data, nil
	default:
		return 0, nil, nil
	}
}

// dateIn returns the time stamp in the prefix of a line, if there is one.
func dateIn(prefix string) record.Field {
	match := timestamp.FindStringSubmatch(prefix)
	if match == nil {
		return record.Field{}
	}
	date := record.NewField("the time stamp", match[0][:len("2006-01-02 15:04:05")]+match[1])
	if _, err := date.Date(); err != nil {
		return record.Field{}
	}
	return date
}

// labels gives the key in JSON of each label that a client prints. The labels are in lower case, with single spaces.
type labels map[string]string

// find returns the value on a line like "PREFIX Label: value". The prefix may be anything, but if its last word is
// made of letters that must be prefixWord: "Peak output throughput" is no "output throughput".
func (l labels) find(line, prefixWord string) (key, label, value string, ok bool) {
	const longestLine, longestLabel = 1000, 60
	if len(line) > longestLine {
		return "", "", "", false
	}
	line = strings.Join(strings.Fields(line), " ")
	for colon, c := range line {
		if c != ':' {
			continue
		}
		for start := max(0, colon-longestLabel); start < colon; start++ {
			if start > 0 && isLetter(line[start-1]) {
				continue
			}
			label = strings.TrimRight(line[start:colon], " ")
			if key, ok = l[strings.ToLower(label)]; ok {
				word := lastWord(line[:start])
				return key, label, strings.TrimSpace(line[colon+1:]), word == "" || word == prefixWord
			}
		}
	}
	return "", "", "", false
}

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }

// lastWord returns the last word of a prefix if that is all letters, as the level INFO is, and else nothing.
func lastWord(prefix string) string {
	prefix = strings.TrimRight(prefix, " \t=")
	word := prefix[strings.LastIndexAny(prefix, " \t")+1:]
	if strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && r != '-' }) || strings.Trim(word, "-") == "" {
		return ""
	}
	return word
}

// readPrinted reads the results found in logs, less those that the upload has with all their digits.
func (in *uploadReader) readPrinted() error {
	if len(in.printed) == 0 {
		return nil
	}
	saved := indexResults(in.upload.Results)
	sideFiles := in.accepted+in.skipped > 0 || slices.ContainsFunc(in.heldFiles, func(f *file) bool { return f.source != unclearTable })
	dates := map[*file]record.Field{}
	unsaved := slices.DeleteFunc(in.printed, func(p *printedResult) bool {
		original := saved.find(p)
		if original != nil && !original.Run.Date.IsZero() {
			dates[p.file] = record.NewField("date", original.Run.Date.Format("2006-01-02T15:04:05Z07:00"))
		}
		return original != nil
	})
	for _, p := range unsaved {
		if date, ok := dates[p.file]; ok {
			p.date = date // so that a log's results stay in one run
		}
		read := p.read
		if sideFiles {
			read = p.readIfValid
		}
		if err := read(); err != nil {
			return err
		}
	}
	return nil
}

func (p *printedResult) read() error {
	format := *p.format
	format.read = func(r *row) {
		if p.problem != "" {
			r.problem("", "%s", p.problem)
			return
		}
		r.infer(fieldDate, p.date)
		p.format.read(r)
	}
	return p.file.readRow(p.at, &format, &p.record)
}

// readIfValid reads a result of a log that lies beside result files, whose upload it mustn't prevent.
func (p *printedResult) readIfValid() error {
	in := p.file.reader
	if strings.HasSuffix(strings.ToLower(p.file.name), ".md") {
		in.warnings.add("log_not_stored", "notes", p.at, "a result quoted in notes beside result files was not stored: if it is no example, upload this file alone")
		return nil
	}
	others, skipped := in.problems, in.skipped
	in.problems = problems{}
	err := p.read()
	if report := in.problems.report(false); report.Total > 0 {
		in.warnings.add("log_not_stored", "", p.at, "a result that only this log has was not stored: %s", report.Problems[0].Message)
	}
	in.problems, in.skipped = others, skipped
	return err
}

// resultIndex finds the saved result of which a printed one is the rounded copy. It has the results in order of each
// metric of matchMetrics.
type resultIndex map[*model.Metric][]*model.Result

// matchMetrics are metrics of which every format that saves a client's result has one.
var matchMetrics = []*model.Metric{model.Duration, model.TTFT[model.Mean]}

func indexResults(results []*model.Result) resultIndex {
	index := resultIndex{}
	for _, key := range matchMetrics {
		index[key] = slices.DeleteFunc(slices.Clone(results), func(r *model.Result) bool { return !r.Metrics.Has(key) })
		slices.SortStableFunc(index[key], func(a, b *model.Result) int { return cmp.Compare(valueOf(a, key), valueOf(b, key)) })
	}
	return index
}

func valueOf(r *model.Result, metric *model.Metric) float64 {
	value, _ := r.Metrics.Get(metric)
	return value
}

func (index resultIndex) find(p *printedResult) *model.Result {
	// rounded is a printed value, with the most by which rounding to two places can have moved it.
	type rounded struct{ value, error float64 }
	printed := map[*model.Metric]rounded{}
	for _, f := range p.record.Fields {
		if c := p.columns[f.Key]; c != nil && c.role == holdsMetric {
			if value, ok, _ := f.Number(); ok {
				printed[c.metric] = rounded{value / c.divisor, 0.011 / c.divisor}
			}
		}
	}
	agrees := func(r *model.Result) bool {
		for metric, want := range printed {
			if value, ok := r.Metrics.Get(metric); ok && math.Abs(value-want.value) > want.error {
				return false
			}
		}
		return true
	}
	const mostCandidates = 100 // with the same duration or TTFT to two places
	for _, key := range matchMetrics {
		want, results := printed[key], index[key]
		first, _ := slices.BinarySearchFunc(results, want.value-want.error, func(r *model.Result, low float64) int { return cmp.Compare(valueOf(r, key), low) })
		candidates := results[first:min(first+mostCandidates, len(results))]
		if i := slices.IndexFunc(candidates, agrees); i >= 0 && want.value > 0 {
			return candidates[i]
		}
	}
	return nil
}
