// Package auth finds out who is asking, by a token or by a browser's sign-in, and checks what they may do. A browser
// signs in with a token, or through an OpenID Connect provider.
package auth

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"log/slog"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/server/internal/transport"
	"paretoboard/store"
)

// Anyone is the scope of a route that is open even on a private server.
const Anyone model.Scope = ""

// Authenticator checks tokens and sign-ins.
type Authenticator struct {
	store *store.Store
	site  transport.Site
	// adminSecret is that of the admin token in the server's settings, or empty.
	adminSecret string
	failures    *failureLimit
	// provider is nil where people can't sign in through one.
	provider *provider
	logger   *slog.Logger
}

// New returns an authenticator. The settings of OpenID Connect may be nil.
func New(st *store.Store, site transport.Site, adminSecret string, settings *OIDC, logger *slog.Logger) *Authenticator {
	a := &Authenticator{store: st, site: site, adminSecret: adminSecret, failures: newFailureLimit(site.Now), logger: logger}
	if settings != nil {
		a.provider = newProvider(*settings, site.Now)
	}
	return a
}

// HasConfiguredAdmin reports whether the server's settings hold an admin token.
func (a *Authenticator) HasConfiguredAdmin() bool { return a.adminSecret != "" }

// Require lets a request through if its actor has a scope. A browser that isn't signed in is sent to sign in.
func (a *Authenticator) Require(scope model.Scope) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		if scope == Anyone || scope == model.ScopeRead && !a.site.Private {
			return next
		}
		return func(c echo.Context) error {
			actor, err := a.authenticate(c)
			if isUnauthenticated(err) && transport.IsNavigation(c.Request()) {
				return a.RedirectToSignIn(c)
			}
			if err != nil {
				return err
			}
			transport.SetActor(c, actor)
			if !actor.Scope.Includes(scope) {
				return tooSmallScope(actor, scope)
			}
			return next(c)
		}
	}
}

func tooSmallScope(actor model.Actor, needed model.Scope) error {
	if actor.Type == model.ActorPerson {
		return model.Errorf(model.Forbidden, "you have the scope %s, and this needs %s: ask an admin for it, then sign in again", actor.Scope, needed)
	}
	return model.Errorf(model.Forbidden, "the token %q has the scope %s: this needs one of scope %s", actor.Name, actor.Scope, needed)
}

// authenticate finds a request's actor. The API accepts a sign-in for reading only, so that links to exports work in a
// browser, and no other site can make that browser write.
func (a *Authenticator) authenticate(c echo.Context) (model.Actor, error) {
	request := c.Request()
	scheme, secret, _ := strings.Cut(request.Header.Get(echo.HeaderAuthorization), " ")
	if secret = strings.TrimSpace(secret); strings.EqualFold(scheme, "Bearer") && secret != "" {
		return a.checkSecret(request, secret)
	}
	if actor := transport.Actor(c); actor.Scope != Anyone {
		return actor, nil
	}
	if transport.IsPage(request) {
		return model.Actor{}, model.Errorf(model.Unauthenticated, `this needs a token: sign in, or send the header "Authorization: Bearer TOKEN"`)
	}
	if id, key := a.signInOf(request); id != "" && transport.IsRead(request) {
		return a.store.SignedIn(request.Context(), id, key)
	}
	return model.Actor{}, model.Errorf(model.Unauthenticated, `this needs a token: send the header "Authorization: Bearer TOKEN"`)
}

// checkSecret returns the token of a secret, and counts a wrong one against its sender.
func (a *Authenticator) checkSecret(request *http.Request, secret string) (model.Actor, error) {
	if isGuessable(a.adminSecret) && isGuessable(secret) && a.failures.exceeded(request) {
		return model.Actor{}, errTooManyFailures
	}
	// Hashes are compared, so that the time taken doesn't tell the secret's length either.
	given, configured := sha256.Sum256([]byte(secret)), sha256.Sum256([]byte(a.adminSecret))
	if subtle.ConstantTimeCompare(given[:], configured[:]) == 1 && secret != "" {
		return store.ConfiguredAdmin, nil
	}
	// No secret in the database is this short. It is counted at once, or guesses sent together would all be tried.
	if isGuessable(secret) {
		a.failures.count(request)
		return model.Actor{}, store.ErrUnknownToken
	}
	actor, err := a.store.Authenticate(request.Context(), secret)
	if isUnauthenticated(err) {
		a.failures.count(request)
	}
	return actor, err
}

func isUnauthenticated(err error) bool {
	refusal, ok := errors.AsType[*model.Error](err)
	return ok && refusal.Kind == model.Unauthenticated
}
