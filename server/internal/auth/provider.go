package auth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"paretoboard/internal/model"
)

// providerTimeout bounds each request to the provider.
const providerTimeout = 15 * time.Second

// provider is a client of an OpenID Connect provider.
type provider struct {
	OIDC
	now        func() time.Time
	client     *http.Client
	discovered atomic.Pointer[oidc.Provider]
}

func newProvider(settings OIDC, now func() time.Time) *provider {
	if issuer, err := url.Parse(settings.Issuer); err == nil {
		settings.Name = cmp.Or(settings.Name, issuer.Hostname())
	}
	settings.GroupsClaim = cmp.Or(settings.GroupsClaim, "groups")
	settings.Lifetime = cmp.Or(settings.Lifetime, defaultLifetime)
	return &provider{OIDC: settings, now: now, client: &http.Client{Timeout: providerTimeout}}
}

// discover reads the provider's description when it is first needed, so that a server starts, and tokens work, while
// the provider is down.
func (p *provider) discover(ctx context.Context, callback string) (*oidc.Provider, *oauth2.Config, error) {
	remote := p.discovered.Load()
	if remote == nil {
		var err error
		if remote, err = oidc.NewProvider(oidc.ClientContext(ctx, p.client), p.Issuer); err != nil {
			return nil, nil, fmt.Errorf("read the provider's discovery document: %w", err)
		}
		p.discovered.Store(remote)
	}
	scopes := p.Scopes
	if len(scopes) == 0 {
		scopes = []string{"email", "profile"}
		// Providers that have no scope for groups, such as Google, refuse a request for it.
		var offered struct {
			Scopes []string `json:"scopes_supported"`
		}
		if p.hasRule(byGroup) && remote.Claims(&offered) == nil && slices.Contains(offered.Scopes, "groups") {
			scopes = append(scopes, "groups")
		}
	}
	if !slices.Contains(scopes, oidc.ScopeOpenID) {
		scopes = append([]string{oidc.ScopeOpenID}, scopes...)
	}
	return remote, &oauth2.Config{ClientID: p.ClientID, ClientSecret: p.ClientSecret, Endpoint: remote.Endpoint(), RedirectURL: callback, Scopes: scopes}, nil
}

// authorizationURL is where the browser goes to sign in.
func (p *provider) authorizationURL(ctx context.Context, callback string, a attempt) (string, error) {
	_, config, err := p.discover(ctx, callback)
	if err != nil {
		return "", err
	}
	return config.AuthCodeURL(a.state, oidc.Nonce(a.nonce), oauth2.S256ChallengeOption(a.verifier)), nil
}

// identify trades the code of an attempt for what the provider says of the person.
func (p *provider) identify(ctx context.Context, callback string, a attempt, code string) (person, error) {
	remote, config, err := p.discover(ctx, callback)
	if err != nil {
		return person{}, err
	}
	ctx = oidc.ClientContext(ctx, p.client)
	tokens, err := config.Exchange(ctx, code, oauth2.VerifierOption(a.verifier))
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		// The rest of the reply may repeat the code or the client's secret.
		return person{}, fmt.Errorf("the provider refused the code with %s and the error %q", refusal.Response.Status, refusal.ErrorCode)
	} else if err != nil {
		return person{}, fmt.Errorf("send the code to the provider: %w", err)
	}

	signed, _ := tokens.Extra("id_token").(string)
	idToken, err := remote.Verifier(&oidc.Config{ClientID: p.ClientID, Now: p.now}).Verify(ctx, signed)
	var claims map[string]any
	if err == nil {
		err = idToken.Claims(&claims)
	}
	switch {
	case err != nil:
		return person{}, fmt.Errorf("verify the ID token: %w", err)
	case idToken.Nonce != a.nonce:
		return person{}, errors.New("the ID token has the nonce of another sign-in")
	case claims["azp"] != nil && claims["azp"] != p.ClientID:
		return person{}, errors.New("the ID token was issued to another client")
	case idToken.Subject == "" || !model.IsText(idToken.Subject):
		return person{}, errors.New("the ID token names no subject")
	}

	// In the code flow a provider may give these claims at its UserInfo endpoint alone.
	lacksGroups, lacksEmail := claims[p.GroupsClaim] == nil && p.hasRule(byGroup), claims["email"] == nil || claims["email_verified"] == nil
	if (lacksGroups || lacksEmail) && remote.UserInfoEndpoint() != "" {
		if err := p.addUserInfo(ctx, remote, tokens, claims); err != nil {
			return person{}, err
		}
	}
	return personOf(claims, p.GroupsClaim), nil
}

// addUserInfo fills in the claims that an ID token lacks.
func (p *provider) addUserInfo(ctx context.Context, remote *oidc.Provider, tokens *oauth2.Token, claims map[string]any) error {
	var more map[string]any
	info, err := remote.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	if err == nil {
		err = info.Claims(&more)
	}
	if err != nil {
		return fmt.Errorf("read the provider's user info: %w", err)
	}
	if info.Subject != claims["sub"] {
		return errors.New("the user info is of another subject than the ID token")
	}
	if more["email"] != nil && (claims["email"] == nil || claims["email_verified"] == nil) {
		// The two go together, or one address could pass for verified by the word on another.
		claims["email"], claims["email_verified"] = more["email"], more["email_verified"]
	}
	for _, name := range []string{p.GroupsClaim, "preferred_username", "name"} {
		if claims[name] == nil {
			claims[name] = more[name]
		}
	}
	return nil
}

// person is someone as the provider describes them.
type person struct {
	// subject is the provider's id of the person, and name is how events show them.
	subject, name string
	email         string
	emailVerified bool
	groups        []string
}

func personOf(claims map[string]any, groupsClaim string) person {
	text := func(name string) string {
		value, _ := claims[name].(string)
		return value
	}
	// Amazon Cognito writes its true as a string.
	p := person{subject: text("sub"), email: text("email"), emailVerified: claims["email_verified"] == true || text("email_verified") == "true"}
	switch groups := claims[groupsClaim].(type) {
	case string:
		p.groups = []string{groups}
	case []any:
		for _, group := range groups {
			if name, ok := group.(string); ok {
				p.groups = append(p.groups, name)
			}
		}
	}
	if p.name = p.email; !p.emailVerified || p.name == "" {
		p.name = cmp.Or(text("preferred_username"), text("name"), p.subject)
	}
	p.name = cmp.Or(oneLine(p.name), p.subject)
	return p
}

// oneLine makes a provider's text fit to store and show as a name.
func oneLine(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return fmt.Sprintf("%.*s", model.MaxNameLength, strings.Join(words, " "))
}
