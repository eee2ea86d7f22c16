package model

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxProseLength is the most characters in a reason or a credit.
const maxProseLength = 2000

// Checks gathers what is wrong with a request's fields, so that one reply names it all.
type Checks struct{ problems []string }

// Fail notes a problem.
func (c *Checks) Fail(field, format string, args ...any) {
	c.problems = append(c.problems, field+": "+fmt.Sprintf(format, args...))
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
	return Errorf(Invalid, "%s", strings.Join(c.problems, "; "))
}

// IsText reports whether Postgres can hold a string.
func IsText(s string) bool { return utf8.ValidString(s) && !strings.ContainsRune(s, 0) }
