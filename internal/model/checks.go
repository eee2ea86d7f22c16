package model

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxProseLength is the most characters in a reason or a credit.
const maxProseLength = 2000

// FieldProblem is what is wrong with one field of a request.
type FieldProblem struct{ Field, Message string }

// fieldError is an error that a page can show at its fields.
type fieldError struct {
	error
	problems []FieldProblem
}

func (e *fieldError) Unwrap() error { return e.error }

// AtField makes a page show an error at one of its fields. The message stays as it is.
func AtField(field string, err error) error {
	return &fieldError{err, []FieldProblem{{field, err.Error()}}}
}

// startsWithField matches a message that names its field as those of [Checks] do.
var startsWithField = regexp.MustCompile(`(?s)^([a-z_]+): (.+)$`)

// FieldProblems lists what an error says of each field. It is empty for one that is about no field.
func FieldProblems(err error) []FieldProblem {
	if found, ok := errors.AsType[*fieldError](err); ok {
		return found.problems
	}
	if parts := startsWithField.FindStringSubmatch(err.Error()); parts != nil {
		return []FieldProblem{{parts[1], parts[2]}}
	}
	return nil
}

// Checks gathers what is wrong with a request's fields, so that one reply names it all.
type Checks struct{ problems []FieldProblem }

// Fail records a problem.
func (c *Checks) Fail(field, format string, args ...any) {
	c.problems = append(c.problems, FieldProblem{field, fmt.Sprintf(format, args...)})
}

// Full reports whether there are as many problems as a reply lists.
func (c *Checks) Full() bool { return len(c.problems) >= MaxProblems }

// Required checks that a field is not blank.
func (c *Checks) Required(field, text string) {
	if strings.TrimSpace(text) == "" {
		c.Fail(field, "is missing: give one")
	}
}

// Name checks a text of one line.
func (c *Checks) Name(field, text string) {
	if utf8.RuneCountInString(text) > MaxNameLength || strings.ContainsFunc(text, unicode.IsControl) {
		c.Fail(field, "must be one line of at most %d characters", MaxNameLength)
	}
}

// Prose checks a longer text.
func (c *Checks) Prose(field, text string) {
	if utf8.RuneCountInString(text) > maxProseLength || !IsText(text) {
		c.Fail(field, "must be text of at most %d characters", maxProseLength)
	}
}

// Day reads a day, which may be empty.
func (c *Checks) Day(field, text string) Day {
	if text == "" {
		return ""
	}
	day, err := ParseDay(text)
	if err != nil {
		c.Fail(field, "%v", err)
	}
	return day
}

// OneOf checks that a field has one of some values.
func OneOf[T ~string](c *Checks, field string, value T, choices []T) {
	if !slices.Contains(choices, value) {
		names := make([]string, len(choices))
		for i, choice := range choices {
			names[i] = string(choice)
		}
		c.Fail(field, "%q is not one of %s", value, strings.Join(names, ", "))
	}
}

// Err reports all the problems, or nil.
func (c *Checks) Err() error {
	if len(c.problems) == 0 {
		return nil
	}
	messages := make([]string, len(c.problems))
	for i, p := range c.problems {
		messages[i] = p.Field + ": " + p.Message
	}
	return &fieldError{Errorf(Invalid, "%s", strings.Join(messages, "; ")), c.problems}
}

// IsText reports whether Postgres can hold a string.
func IsText(s string) bool { return utf8.ValidString(s) && !strings.ContainsRune(s, 0) }
