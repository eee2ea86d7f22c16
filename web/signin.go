package web

import (
	"net/url"

	"paretoboard/internal/model"
)

// SignIn is what the sign-in page shows.
type SignIn struct {
	// Next is the path and query to go on to, without the server's prefix.
	Next string
	// Private is true where reading needs a token too.
	Private bool
	// Provider names the identity provider, and is empty where there is none.
	Provider string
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
