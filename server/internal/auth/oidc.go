package auth

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"paretoboard/internal/model"
)

// OIDC are the settings of sign-in through an OpenID Connect provider.
type OIDC struct {
	// Issuer is the provider's URL, exactly as its discovery document gives it.
	Issuer                 string
	ClientID, ClientSecret string
	// Name is what the sign-in page calls the provider. Empty means the issuer's host.
	Name string
	// Scopes are the OAuth scopes to ask for beside openid. Empty means email and profile, and groups if a rule names a
	// group and the provider offers that scope.
	Scopes []string
	// GroupsClaim is the claim that lists a person's groups. Empty means "groups".
	GroupsClaim string
	// Read, Candidate, Publish and Admin hold the rules that give each scope: group:NAME, email:ADDRESS or domain:DOMAIN.
	// A person gets the largest scope with a rule that matches, and with none can't sign in.
	Read, Candidate, Publish, Admin []string
	// Lifetime is how long a sign-in lasts. Zero means 12 hours.
	Lifetime time.Duration
}

const defaultLifetime = 12 * time.Hour

// The kinds of rule.
const (
	byGroup  = "group"
	byEmail  = "email"
	byDomain = "domain"
)

type rule struct {
	scope       model.Scope
	kind, value string
}

// rules lists the rules, those of the largest scope first.
func (o *OIDC) rules() (rules []rule) {
	texts := map[model.Scope][]string{model.ScopeRead: o.Read, model.ScopeCandidate: o.Candidate, model.ScopePublish: o.Publish, model.ScopeAdmin: o.Admin}
	for _, scope := range slices.Backward(model.Scopes) {
		for _, text := range texts[scope] {
			kind, value, _ := strings.Cut(text, ":")
			rules = append(rules, rule{scope, strings.TrimSpace(kind), strings.TrimSpace(value)})
		}
	}
	return rules
}

// Check reports the first mistake in the settings, by the name of its flag.
func (o *OIDC) Check() error {
	issuer, err := url.Parse(o.Issuer)
	switch {
	case err != nil || issuer.Host == "" || issuer.Scheme != "https" && (issuer.Scheme != "http" || !isLoopback(issuer.Hostname())):
		return errors.New("--oidc-issuer must be the provider's https address, such as https://accounts.google.com")
	case o.ClientID == "":
		return errors.New("--oidc-client-id is missing: register this server with the provider, which gives one")
	case o.Lifetime < 0:
		return errors.New("--oidc-lifetime must be above zero, such as 12h")
	case len(o.rules()) == 0:
		return errors.New("nobody could sign in through the provider: give --oidc-read, --oidc-candidate, --oidc-publish or --oidc-admin a rule, " +
			"such as domain:example.com")
	}
	for _, r := range o.rules() {
		if !r.isWellFormed() {
			return fmt.Errorf("--oidc-%s: %q is no rule: write group:NAME, email:ana@example.com or domain:example.com",
				r.scope, strings.TrimSuffix(r.kind+":"+r.value, ":"))
		}
	}
	return nil
}

func isLoopback(host string) bool {
	address, _ := netip.ParseAddr(host) // a name gives the zero address, which is not loopback
	return host == "localhost" || address.IsLoopback()
}

func (r rule) isWellFormed() bool {
	switch r.kind {
	case byGroup:
		return r.value != ""
	case byEmail:
		return domainOf(r.value) != "" && !strings.ContainsAny(r.value, "* ")
	case byDomain:
		return r.value != "" && !strings.ContainsAny(r.value, "@* ")
	default:
		return false
	}
}

func (r rule) matches(p person) bool {
	switch r.kind {
	case byGroup:
		return slices.Contains(p.groups, r.value)
	case byEmail:
		return p.emailVerified && sameAddress(p.email, r.value)
	case byDomain:
		return p.emailVerified && sameAddress(domainOf(p.email), r.value)
	default:
		return false
	}
}

func domainOf(email string) string {
	if at := strings.LastIndex(email, "@"); at > 0 {
		return email[at+1:]
	}
	return ""
}

// sameAddress ignores letter case. The lengths keep the Kelvin sign from passing for a k, as Unicode's folding would have it.
func sameAddress(given, wanted string) bool {
	return given != "" && len(given) == len(wanted) && strings.EqualFold(given, wanted)
}

// scopeOf returns the scope that the rules give a person, which is empty for none.
func (o *OIDC) scopeOf(p person) model.Scope {
	for _, r := range o.rules() {
		if r.matches(p) {
			return r.scope
		}
	}
	return ""
}

func (o *OIDC) hasRule(kinds ...string) bool {
	return slices.ContainsFunc(o.rules(), func(r rule) bool { return slices.Contains(kinds, r.kind) })
}

// signInKey stands for the settings that decide access, so that a change to them ends the sign-ins made before.
func (o *OIDC) signInKey() string {
	return fmt.Sprintf("%q", []any{o.Issuer, o.ClientID, o.GroupsClaim, o.Read, o.Candidate, o.Publish, o.Admin, o.Lifetime})
}
