package server

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"paretoboard/internal/model"
)

// maxProseLength is the most characters in a reason or a credit.
const maxProseLength = 2000

// checks gathers what is wrong with a request's fields, so that one reply names it all.
type checks struct{ problems []string }

func (ch *checks) fail(field, format string, args ...any) {
	ch.problems = append(ch.problems, field+": "+fmt.Sprintf(format, args...))
}

// required checks that a field is not blank.
func (ch *checks) required(field, text string) {
	if strings.TrimSpace(text) == "" {
		ch.fail(field, "is missing: give one")
	}
}

// name checks a text of one line.
func (ch *checks) name(field, text string) {
	if utf8.RuneCountInString(text) > model.MaxNameLength || strings.ContainsFunc(text, unicode.IsControl) {
		ch.fail(field, "must be one line of at most %d characters", model.MaxNameLength)
	}
}

// prose checks a longer text.
func (ch *checks) prose(field, text string) {
	if utf8.RuneCountInString(text) > maxProseLength || !isText(text) {
		ch.fail(field, "must be text of at most %d characters", maxProseLength)
	}
}

// day reads a day, or returns fallback where the text is empty.
func (ch *checks) day(field, text string, fallback model.Day) model.Day {
	if text == "" {
		return fallback
	}
	day, err := model.ParseDay(text)
	if err != nil {
		ch.fail(field, "%v", err)
	}
	return day
}

// oneOf checks that a field has one of some values.
func oneOf[T ~string](ch *checks, field string, value T, choices []T) {
	if !slices.Contains(choices, value) {
		names := make([]string, len(choices))
		for i, choice := range choices {
			names[i] = string(choice)
		}
		ch.fail(field, "%q is not one of %s", value, strings.Join(names, ", "))
	}
}

func (ch *checks) err() error {
	if len(ch.problems) == 0 {
		return nil
	}
	return model.Errorf(model.Invalid, "%s", strings.Join(ch.problems, "; "))
}

// isText reports whether Postgres can hold a string.
func isText(s string) bool { return utf8.ValidString(s) && !strings.ContainsRune(s, 0) }
