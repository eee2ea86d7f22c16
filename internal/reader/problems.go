package reader

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"paretoboard/internal/model"
	"paretoboard/internal/number"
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

// maxListed is the most rows with one problem that get a line each. More share one line.
const maxListed = 5

// problems gathers what is wrong with an upload.
type problems struct {
	// groups has the first kinds of problem, and unlisted counts the problems of other kinds.
	groups   []*problemGroup
	unlisted int
	added    int

	// incomplete has the rows that lack something, and missing each parameter that they lack.
	incomplete      problemGroup
	firstIncomplete place
	missing         []missingField
	// uneven is set where the rows don't all lack the same.
	uneven bool
	// caution, if set, says why a parameter may be the wrong way to supply what is missing.
	caution string
}

// problemGroup has the problems that differ only in their place and in the values that they quote.
type problemGroup struct {
	field, kind string
	first       []numberedProblem
	count       int
}

// numberedProblem has its number among all the problems, by which they are listed.
type numberedProblem struct {
	model.Problem
	number int
}

func (p *problems) addTo(group *problemGroup, problem model.Problem) {
	if p.added++; group.count < maxListed {
		group.first = append(group.first, numberedProblem{problem, p.added})
	}
	group.count++
}

func (p *problems) add(problem model.Problem) {
	kind := withoutValues(problem.Message)
	i := slices.IndexFunc(p.groups, func(g *problemGroup) bool { return g.field == problem.Field && g.kind == kind })
	switch {
	case i >= 0:
		p.addTo(p.groups[i], problem)
	case len(p.groups) < model.MaxProblems:
		p.groups = append(p.groups, &problemGroup{field: problem.Field, kind: kind})
		p.addTo(p.groups[len(p.groups)-1], problem)
	default:
		p.unlisted++
	}
}

// withoutValues returns a message less its numbers and what it quotes.
func withoutValues(message string) string {
	var quoted, escaped bool
	return strings.Map(func(r rune) rune {
		quoted, escaped = quoted != (r == '"' && !escaped), r == '\\' && !escaped
		if quoted || '0' <= r && r <= '9' || r == '.' || r == '-' {
			return -1
		}
		return r
	}, message)
}

func (p *problems) addMissing(at place, missing []missingField) {
	if p.incomplete.count == 0 {
		p.firstIncomplete = at
	}
	p.addTo(&p.incomplete, missingProblem(at, "", missing))
	for _, m := range missing {
		if slices.ContainsFunc(p.missing, func(known missingField) bool { return known.parameter == m.parameter }) {
			continue
		}
		if p.incomplete.count > 1 {
			p.uneven = true
			if m.hint != "" {
				m.hint = "in " + at.String() + ", " + m.hint
			}
		}
		p.missing = append(p.missing, m)
	}
	p.uneven = p.uneven || len(missing) != len(p.missing)
}

// report returns the problems. Where no row was valid, what they have in common is a matter of the whole upload, so
// it is said once.
func (p *problems) report(noneValid bool) *model.FileError {
	lines := slices.Clone(p.incomplete.first)
	if count := p.incomplete.count; count > maxListed || count > 1 && noneValid {
		rows := number.Count(count, "row")
		if p.uneven {
			rows = "some or all of " + rows
		}
		lines = []numberedProblem{{Problem: missingProblem(p.firstIncomplete, " from "+rows+", of which this is the first", p.missing)}}
	}
	if p.caution != "" {
		lines[0].Message += "; " + p.caution
	}
	for _, group := range p.groups {
		lines = append(lines, group.lines(noneValid)...)
	}
	slices.SortFunc(lines, func(a, b numberedProblem) int { return a.number - b.number })

	report := &model.FileError{Total: p.unlisted}
	for _, line := range lines {
		report.Add(line.Problem)
	}
	for _, m := range p.missing {
		report.Missing = append(report.Missing, m.parameter)
	}
	return report
}

func (g *problemGroup) lines(noneValid bool) []numberedProblem {
	if g.count <= maxListed && !noneValid {
		return g.first
	}
	line := g.first[0]
	var others []place
	for _, other := range g.first[1:] {
		others = append(others, place{file: other.File, row: other.Row})
	}
	line.Message += otherPlacesText(place{file: line.File}, others, g.count-len(g.first))
	return []numberedProblem{line}
}

// otherPlacesText names the other places that a message holds for, and counts the rest.
func otherPlacesText(previous place, others []place, unnamed int) string {
	var names []string
	for _, at := range others {
		name := at
		if at.file == previous.file && at.row > 0 {
			name.file = ""
		}
		if name != (place{}) {
			names, previous = append(names, name.String()), at
		}
	}
	if unnamed > 0 {
		names = append(names, number.Fixed(float64(unnamed), 0)+" more")
	}
	if len(names) == 0 {
		return ""
	}
	return " (likewise " + listWords(names, "and") + ")"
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
		message += otherPlacesText(group.first, group.others, group.unnamed)
		list = append(list, model.Warning{Code: group.code, Message: message})
	}
	return list
}
