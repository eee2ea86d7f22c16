package reader

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"paretoboard/internal/model"
)

// place is a row of a file. Its line is 0 in JSON, and its row is 0 for the whole file.
type place struct {
	file      string
	row, line int
}

func (p place) String() string {
	switch {
	case p.row == 0:
		return p.file
	case p.file == "":
		return "row " + strconv.Itoa(p.row)
	default:
		return p.file + " row " + strconv.Itoa(p.row)
	}
}

// problem adds the line, since under a header an editor counts differently.
func (p place) problem(field, message string) model.Problem {
	if p.line > 0 {
		message += " (line " + strconv.Itoa(p.line) + ")"
	}
	return model.Problem{File: p.file, Row: p.row, Field: fmt.Sprintf("%.*s", model.MaxNameLength, field), Message: message}
}

// missingField is something that a row needs, and that a parameter can supply.
type missingField struct {
	parameter string
	// field is the name under which the row's format would state it.
	field string
	// hint is a clause that says more, or is empty.
	hint string
}

// problems gathers what is wrong with an upload.
type problems struct {
	// all has a problem for each row that lacks something, and others has only the other problems.
	all, others model.FileError
	// missing has each missing parameter once.
	missing         []missingField
	incompleteRows  int
	firstIncomplete place
	// uneven is set where the rows don't all lack the same.
	uneven bool
}

func (p *problems) add(problem model.Problem) {
	p.all.Add(problem)
	p.others.Add(problem)
}

func (p *problems) addMissing(at place, missing []missingField) {
	if p.incompleteRows++; p.incompleteRows == 1 {
		p.firstIncomplete = at
	}
	p.all.Add(missingProblem(at, "", missing))
	for _, l := range missing {
		if slices.ContainsFunc(p.missing, func(known missingField) bool { return known.parameter == l.parameter }) {
			continue
		}
		if p.incompleteRows > 1 {
			p.uneven = true
			if l.hint != "" {
				l.hint = "in " + at.String() + ", " + l.hint
			}
		}
		p.missing = append(p.missing, l)
	}
	p.uneven = p.uneven || len(missing) != len(p.missing)
}

// report returns the problems. Where no row was valid, what rows lack is a matter of the upload's parameters rather
// than of any one row, so it is said once.
func (p *problems) report(noneValid bool) *model.FileError {
	report := p.all
	if p.incompleteRows > 1 && (noneValid || p.incompleteRows > model.MaxProblems/2) {
		rows := strconv.Itoa(p.incompleteRows) + " rows"
		if p.uneven {
			rows = "some or all of " + rows
		}
		report = model.FileError{}
		report.Add(missingProblem(p.firstIncomplete, " from "+rows+", of which this is the first", p.missing))
		for _, problem := range p.others.Problems {
			report.Add(problem)
		}
		report.Total = p.others.Total + 1
	}
	for _, l := range p.missing {
		report.Missing = append(report.Missing, l.parameter)
	}
	return &report
}

func missingProblem(at place, where string, missing []missingField) model.Problem {
	var parameters, fields []string
	var hints strings.Builder
	for _, l := range missing {
		parameters, fields = append(parameters, l.parameter), append(fields, l.field)
		if l.hint != "" {
			hints.WriteString("; " + l.hint)
		}
	}
	format := "%s are missing%s: give them as upload parameters, or in the file%s"
	if len(missing) == 1 {
		format = "%s is missing%s: give it as an upload parameter, or in the file%s"
	}
	return at.problem(strings.Join(fields, ", "), fmt.Sprintf(format, listWords(parameters, "and"), where, hints.String()))
}

// listWords joins words as in a sentence: "a, b and c".
func listWords(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " " + conjunction + " " + words[len(words)-1]
}

const (
	// maxWarnings is the most warnings with one code.
	maxWarnings = 20
	// placesNamed is how many rows a warning names after the first, and filesNamed how many once it comes to other
	// files, whose paths are long.
	placesNamed = 10
	filesNamed  = 2
)

// warnings groups the warnings about an upload by code and subject, in the order in which they first came up.
type warnings struct {
	groups []*warningGroup
}

type warningGroup struct {
	code, subject, message string
	first                  place
	others                 []place
	unnamed                int
}

// add keeps the message of the first row with a code and subject, and the places of the next.
func (w *warnings) add(code, subject string, at place, format string, args ...any) {
	siblings := 0
	for _, group := range w.groups {
		if group.code != code {
			continue
		}
		if siblings++; group.subject != subject {
			continue
		}
		if named := len(group.others); named < filesNamed || named < placesNamed && at.file == group.first.file {
			group.others = append(group.others, at)
		} else {
			group.unnamed++
		}
		return
	}
	if siblings < maxWarnings {
		w.groups = append(w.groups, &warningGroup{code: code, subject: subject, first: at, message: fmt.Sprintf(format, args...)})
	}
}

func (w *warnings) list() []model.Warning {
	var list []model.Warning
	for _, group := range w.groups {
		message := group.message
		if at := group.first.String(); at != "" {
			message = at + ": " + message
		}
		var others []string
		previous := group.first
		for _, at := range group.others {
			name := at
			if at.file == previous.file && at.row > 0 {
				name.file = ""
			}
			others, previous = append(others, name.String()), at
		}
		if group.unnamed > 0 {
			others = append(others, strconv.Itoa(group.unnamed)+" more")
		}
		if len(others) > 0 {
			message += " (likewise " + listWords(others, "and") + ")"
		}
		list = append(list, model.Warning{Code: group.code, Message: message})
	}
	return list
}
