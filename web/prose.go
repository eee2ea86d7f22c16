package web

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"paretoboard/internal/number"
)

// sentence ends a user's text with a full stop, unless it is empty or has an end already.
func sentence(text string) string {
	if text = strings.TrimSpace(text); text == "" || strings.ContainsAny(text[len(text)-1:], ".!?") {
		return text
	}
	return text + "."
}

// plainStart matches a message that doesn't start with the name of a file or a field, whose case matters.
var plainStart = regexp.MustCompile(`^[a-z]+ `)

// asSentence makes a sentence of an error's or a warning's message.
func asSentence(message string) string {
	if plainStart.MatchString(message) {
		message = capitalized(message)
	}
	return sentence(message)
}

func capitalized(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// shortList joins the first few names, and counts the rest.
func shortList(names []string) string { return number.AtMost(names, 4) }

// andMore follows the first of a list, and is empty for no others.
func andMore(others int) string {
	if others == 0 {
		return ""
	}
	return " and " + number.Count(others, "other")
}

func orMissing(text string) string {
	if strings.TrimSpace(text) == "" {
		return number.Missing
	}
	return text
}
