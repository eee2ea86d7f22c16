package reader

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"paretoboard/internal/reader/record"
)

// pathPattern takes parameters from the path of each file, as "{hardware}/tp{tp}" does from "runs/h200/tp4_c8.json".
type pathPattern struct {
	text   string
	regexp *regexp.Regexp
	// fields has the field of each group of the regexp.
	fields []field

	// The rest is of the last file.
	file   string
	values *values
	err    error
}

// patternPart matches a field in braces, a star, a stray brace, or plain text.
var patternPart = regexp.MustCompile(`\{[^{}]*\}|\*+|[{}]|[^{}*]+`)

func parsePathPattern(text string) (*pathPattern, error) {
	p := &pathPattern{text: text}
	var expression strings.Builder
	// The pattern may match anywhere, and the last match counts. It starts at a whole name, word or number, and so it ends.
	start, end := `(?:.*/)?`, ""
	for i, part := range patternPart.FindAllString(strings.ReplaceAll(text, `\`, "/"), -1) {
		first := start
		switch {
		case part[0] == '*':
			part, end = `[^/]*`, `(?:/|$)`
		case part[0] != '{' && part[0] != '}':
			if first, end = `.*`, ""; unicode.IsLetter([]rune(part)[0]) {
				first = `(?:.*\PL)?` // so that tp{tp} doesn't match mtp3
			}
			part = regexp.QuoteMeta(part)
		default:
			f, known := parameterField(strings.ReplaceAll(strings.ToLower(strings.Trim(part, "{} ")), "-", "_"))
			if !known || f == fieldFlags || f == fieldEnv || slices.Contains(p.fields, f) {
				return nil, fmt.Errorf("%.60s is not a field, or comes twice: write one like {tp}, and * for text to pass over", part)
			}
			switch p.fields = append(p.fields, f); {
			case f == fieldRequestRate:
				part, first, end = `(\d+(?:\.\d+)?|inf)`, `(?:.*[^\d.])?`, `(?:\D|$)`
			case definitions[f].numeric:
				part, first, end = `(\d+k?)`, `(?:.*\D)?`, `(?:\D|$)`
			default:
				part, end = `([^/]+?)`, `(?:/|(?:\.[a-z]{2,6})?$)`
			}
		}
		if i == 0 {
			start = first
		}
		expression.WriteString(part)
	}
	if len(p.fields) == 0 {
		return nil, errors.New("names no field: put one in braces, like tp{tp}")
	}
	var err error
	p.regexp, err = regexp.Compile(`(?i)^` + start + expression.String() + end)
	return p, err
}

// apply returns the upload's parameters, overridden by what a file's path says. A file of an archive may take that from
// the archive's name.
func (p *pathPattern) apply(parameters *values, file, archive string) (*values, error) {
	if p.values != nil && file == p.file {
		return p.values, p.err
	}
	p.file, p.values, p.err = file, new(*parameters), nil
	match := p.regexp.FindStringSubmatch(file)
	if match == nil && archive != file {
		match = p.regexp.FindStringSubmatch(archive + "/" + file)
	}
	if match == nil {
		p.err = fmt.Errorf("the file's path doesn't match the pattern %q: rename the file, or upload it apart", p.text)
		return p.values, p.err
	}
	for i, f := range p.fields {
		if err := p.values.give(f, record.NewField(f.String(), match[i+1])); err != nil {
			p.err = fmt.Errorf("the pattern takes %s from the file's path, but %w", f, err)
		}
	}
	return p.values, p.err
}

// layoutInName finds a degree of tensor parallelism among the words of a path.
var layoutInName = regexp.MustCompile(`(?i)^(?:.*\PL)?(tp[-_=]?)(\d{1,4})(?:\D|$)`)

// tpInName returns the TP that the file's path seems to name, or 0, and a pattern that would read it.
func (r *row) tpInName() (tp int, pattern string) {
	if match := layoutInName.FindStringSubmatch(r.place.file); match != nil {
		tp, _ = strconv.Atoi(match[2])
		return tp, match[1] + "{tp}"
	}
	return 0, ""
}

// checkTPInPath warns where one parameter has given its TP to a file that is named for another.
func (r *row) checkTPInPath() {
	if tp := &r.values[fieldTP]; tp.origin == given && r.reader.pattern == nil && r.place.row <= 1 {
		if named, pattern := r.tpInName(); named > 0 && named != tp.count() {
			r.warn("name_differs", "", "the path says TP%d, but the parameter tp is %d: if the path is right, withdraw the upload, "+
				"and give the pattern %s in place of tp", named, tp.count(), pattern)
		}
	}
}
