package web

import (
	"net/url"
	"regexp"
	"unicode"
	"unicode/utf8"

	"paretoboard/internal/model"
)

// SignIn is what the sign-in page shows.
type SignIn struct {
	// Next is the path and query to go on to, without the server's prefix.
	Next string
	// Private is true where reading needs a token too.
	Private bool
	// Refusal says why the last try failed.
	Refusal string
}

// SignInLink links to the sign-in page, which then leads back to this one.
func (f Frame) SignInLink() string {
	if f.Path == "/signin" {
		return f.Here()
	}
	unprefixed := Frame{Path: f.Path, Query: f.Query}
	return f.Link("/signin", url.Values{"next": {unprefixed.Here()}})
}

var scopeAbilities = map[model.Scope]string{
	model.ScopeRead:      "Reads every page and export.",
	model.ScopeCandidate: "Reads, and uploads to candidate runs, which change no chart.",
	model.ScopePublish:   "Reads, uploads, and publishes, retracts and withdraws.",
	model.ScopeAdmin:     "Does everything, which includes editing the catalog and making tokens.",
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
