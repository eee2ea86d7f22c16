package main

import (
	"errors"
	"slices"
	"strings"
	"time"

	"paretoboard/server"
)

// oidcFlags set up sign-in through an OpenID Connect provider.
type oidcFlags struct {
	Issuer       string        `placeholder:"URL" help:"The provider. Register BASE-URL/signin/callback with it."`
	ClientID     string        `placeholder:"ID" help:"This server's id at the provider."`
	ClientSecret string        `placeholder:"SECRET" help:"Its secret. Prefer the variable."`
	Read         []string      `placeholder:"RULE" help:"Who gets the scope read: group:NAME, email:ADDRESS or domain:DOMAIN."`
	Candidate    []string      `placeholder:"RULE" help:"Who gets the scope candidate."`
	Publish      []string      `placeholder:"RULE" help:"Who gets the scope publish."`
	Admin        []string      `placeholder:"RULE" help:"Who gets the scope admin."`
	Lifetime     time.Duration `default:"12h" placeholder:"TIME" help:"How long a sign-in lasts (default ${default})."`
	Name         string        `placeholder:"TEXT" help:"What the sign-in page calls the provider. By default its host."`
	GroupsClaim  string        `default:"groups" placeholder:"CLAIM" help:"The claim that lists a person's groups (default ${default})."`
	Scopes       []string      `placeholder:"SCOPE" help:"OAuth scopes to ask for. By default email, profile, and groups if it is needed and offered."`
}

// settings returns nil where no provider is named.
func (f oidcFlags) settings() (*server.OIDC, error) {
	if f.Issuer+f.ClientID+f.ClientSecret == "" && len(slices.Concat(f.Read, f.Candidate, f.Publish, f.Admin)) == 0 {
		return nil, nil //nolint:nilnil // as server.Config has it
	}
	if f.Lifetime < time.Minute {
		return nil, errors.New("--oidc-lifetime must be a minute or more, such as 12h")
	}
	settings := &server.OIDC{
		Issuer: f.Issuer, ClientID: f.ClientID, ClientSecret: strings.TrimSpace(f.ClientSecret), Name: f.Name,
		Read: f.Read, Candidate: f.Candidate, Publish: f.Publish, Admin: f.Admin,
		Lifetime: f.Lifetime, GroupsClaim: f.GroupsClaim, Scopes: strings.Fields(strings.Join(f.Scopes, " ")),
	}
	return settings, settings.Check()
}
