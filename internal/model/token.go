package model

import (
	"regexp"
	"slices"
	"strings"
	"time"
)

// Scope says what a token may do. Each scope includes the ones before it in [Scopes].
type Scope string

// The scopes.
const (
	ScopeRead Scope = "read"
	// ScopeCandidate can write to candidate runs only, which makes it safe to give to pull-request CI.
	ScopeCandidate Scope = "candidate"
	ScopePublish   Scope = "publish"
	ScopeAdmin     Scope = "admin"
)

// Scopes lists the scopes, smallest first.
var Scopes = []Scope{ScopeRead, ScopeCandidate, ScopePublish, ScopeAdmin}

// Includes reports whether the scope is enough for what needs another. The empty scope includes none.
func (s Scope) Includes(needed Scope) bool {
	return slices.Index(Scopes, s) >= max(slices.Index(Scopes, needed), 0)
}

// MinSecretLength is the fewest characters in the secret of a token that an operator chooses.
const MinSecretLength = 16

// Token is a named right of access. Its secret is shown once, and only a hash of it is kept.
type Token = Actor

// Actor is whoever makes a request or a change.
type Actor struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Scope     Scope     `json:"scope"`
	CreatedAt time.Time `json:"created_at"`
}

// issuedSecret matches the secrets that a server makes.
var issuedSecret = regexp.MustCompile(`pb_[A-Z2-7]{26,}`)

// HideTokens takes out of a text every secret that a server made, and any others that are given.
func HideTokens(text string, secrets ...string) string {
	for _, secret := range secrets {
		// No server takes a secret so short that it could be an ordinary word of the text.
		if secret = strings.TrimSpace(secret); len(secret) >= MinSecretLength {
			text = strings.ReplaceAll(text, secret, "[token]")
		}
	}
	return issuedSecret.ReplaceAllString(text, "[token]")
}
