package auth

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"
	"golang.org/x/oauth2"

	"paretoboard/internal/model"
	"paretoboard/server/internal/transport"
)

const (
	// CallbackPath is where the provider sends the browser back to.
	CallbackPath = "/signin/callback"

	// attemptCookie is followed by the attempt's state, so that tabs that sign in at once don't replace each other's.
	attemptCookie   = "paretoboard_attempt_"
	attemptLifetime = 10 * time.Minute
	// maxEscapedNext keeps a cookie well under the 4,096 bytes that browsers allow.
	maxEscapedNext = 3000
)

// attempt is a sign-in that has gone to the provider. The browser keeps it in a cookie, so any server can finish it, and
// a visitor who isn't signed in stores nothing in the database.
type attempt struct {
	state, nonce, verifier string
	// next is the path and query that the visitor goes on to.
	next    string
	started time.Time
}

func (at attempt) encode() string {
	return url.Values{
		"nonce": {at.nonce}, "verifier": {at.verifier}, "next": {at.next}, "started": {strconv.FormatInt(at.started.Unix(), 10)},
	}.Encode()
}

// attemptOf returns the attempt of a state, if the browser has it.
func attemptOf(request *http.Request, state string) (attempt, bool) {
	cookie, err := request.Cookie(attemptCookie + state)
	if err != nil {
		return attempt{}, false
	}
	fields, _ := url.ParseQuery(cookie.Value) // what is malformed is missing below
	started, err := strconv.ParseInt(fields.Get("started"), 10, 64)
	at := attempt{state, fields.Get("nonce"), fields.Get("verifier"), fields.Get("next"), time.Unix(started, 0)}
	return at, err == nil && at.nonce != "" && at.verifier != ""
}

// ProviderName is what to call the identity provider, or "" where there is none.
func (a *Authenticator) ProviderName() string {
	if a.provider == nil {
		return ""
	}
	return a.provider.Name
}

var errNoProvider = model.Errorf(model.NotFound, "this server has no identity provider: sign in with a token")

// RedirectToProvider sends the browser to the provider to sign in. It must follow a link, not a form: browsers hold a
// form's redirects to the content security policy, whose form-action allows only this server.
func (a *Authenticator) RedirectToProvider(c echo.Context, next string) error {
	if a.provider == nil {
		return errNoProvider
	}
	if len(url.QueryEscape(next)) > maxEscapedNext {
		next = "/"
	}
	at := attempt{state: rand.Text(), nonce: rand.Text(), verifier: oauth2.GenerateVerifier(), next: next, started: a.site.Now()}
	address, err := a.provider.authorizationURL(c.Request().Context(), a.site.URL(c)+CallbackPath, at)
	if err != nil {
		a.logger.ErrorContext(c.Request().Context(), "the identity provider can't be used", "error", err)
		return echo.NewHTTPError(http.StatusBadGateway, a.provider.Name+" can't be reached, and the server's log says why: try again, or use a token")
	}
	a.setCookie(c, attemptCookie+at.state, at.encode(), CallbackPath, attemptLifetime)
	transport.NoStore(c)
	return c.Redirect(http.StatusSeeOther, address)
}

// FinishProviderSignIn takes the provider's response, and signs the person in. Even with an error, it returns where they
// wanted to go if that is known.
func (a *Authenticator) FinishProviderSignIn(c echo.Context) (next string, err error) {
	if a.provider == nil {
		return "", errNoProvider
	}
	ctx := c.Request().Context()
	at, found := attemptOf(c.Request(), c.QueryParam("state"))
	if found {
		a.setCookie(c, attemptCookie+at.state, "", CallbackPath, 0)
	}
	if !found || a.site.Now().Sub(at.started) > attemptLifetime {
		return at.next, model.Errorf(model.Unauthenticated, "this sign-in took over %.0f minutes, was used already, or didn't begin in this browser at %s: try again",
			attemptLifetime.Minutes(), a.site.URL(c))
	}
	if code := c.QueryParam("error"); code != "" {
		a.logger.WarnContext(ctx, "the identity provider refused a sign-in", "error", oneLine(code), "description", oneLine(c.QueryParam("error_description")))
		return at.next, model.Errorf(model.Unauthenticated, "%s didn't sign you in (%s): try again, or ask its admin for access", a.provider.Name, oneLine(code))
	}
	who, err := a.provider.identify(ctx, a.site.URL(c)+CallbackPath, at, c.QueryParam("code"))
	if err != nil {
		a.logger.WarnContext(ctx, "a sign-in through the identity provider failed", "error", err)
		return at.next, model.Errorf(model.Unauthenticated, "the answer from %s couldn't be verified, and the server's log says why: try again", a.provider.Name)
	}

	actor := model.Actor{Type: model.ActorPerson, ID: who.subject, Name: who.name, Scope: a.provider.scopeOf(who)}
	if actor.Scope == Anyone {
		a.logger.WarnContext(ctx, "no rule gives this person access",
			"name", who.name, "email", who.email, "email_verified", who.emailVerified, "groups", who.groups)
		return at.next, a.noAccess(who)
	}
	return at.next, a.startSignIn(c, actor, a.provider.Lifetime)
}

func (a *Authenticator) noAccess(who person) error {
	reason := ""
	if who.email != "" && !who.emailVerified && a.provider.hasRule(byEmail, byDomain) {
		reason = fmt.Sprintf(", and %s hasn't verified that account's e-mail address", a.provider.Name)
	}
	return model.Errorf(model.Forbidden, "the account %s has no access to this server%s: ask the server's admin", who.name, reason)
}
