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

// Actor is whoever makes a request or a change. Names are for people and may be shared: Type and ID tell actors apart.
type Actor struct {
	// Type is taken to be [ActorToken] where it is empty.
	Type      ActorType `json:"-"`
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Scope     Scope     `json:"scope"`
	CreatedAt time.Time `json:"created_at"`
}

// TokenRecord is a token as an admin sees it.
type TokenRecord struct {
	Token
	ExpiresAt  *time.Time `json:"expires_at" doc:"When it stops working, or null for never."`
	Expired    bool       `json:"expired"`
	LastUsedAt *time.Time `json:"last_used_at" doc:"Up to a minute behind. Null if no use has been recorded."`
}

// LastAdminToken returns the id of the only admin token that works, or "" if there are more or none.
func LastAdminToken(tokens []TokenRecord) string {
	admins := slices.DeleteFunc(slices.Clone(tokens), func(t TokenRecord) bool { return t.Scope != ScopeAdmin || t.Expired })
	if len(admins) != 1 {
		return ""
	}
	return admins[0].ID
}

// ActorType says how an actor came by its scope.
type ActorType string

// The types of actor.
const (
	// ActorToken is a token in the database.
	ActorToken ActorType = "token"
	// ActorConfiguredAdmin is the admin token in a server's settings. It has no id.
	ActorConfiguredAdmin ActorType = "configured_admin"
	// ActorPerson is someone who signed in through an identity provider.
	ActorPerson ActorType = "person"
	// ActorServer is the server acting by itself, as when it makes the first admin token. It has no id.
	ActorServer ActorType = "server"
)

// Author is what is recorded of the actor who made a change.
type Author struct {
	// Token is the actor's name, whatever its type.
	Token     string    `json:"token"`
	ActorType ActorType `json:"actor_type"`
	ActorID   string    `json:"actor_id"`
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
