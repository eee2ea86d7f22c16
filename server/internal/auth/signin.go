package auth

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/server/internal/transport"
	"paretoboard/store"
)

const (
	// signInCookie holds the random id of a sign-in, never a token. That of a person follows personPrefix.
	signInCookie = "paretoboard_signin"
	personPrefix = "person."

	// signInEndKey holds the time at which a request's sign-in ends.
	signInEndKey = "sign-in end"
)

// Identify is middleware that gives every page the actor who is signed in. A visitor with no cookie costs no query.
//
// It also forbids storing any reply to a browser that is signed in. Back shows a stored reply without asking the server,
// even one marked no-cache, so it would outlive the sign-in.
func (a *Authenticator) Identify(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		request := c.Request()
		id, key := a.signInOf(request)
		if id == "" {
			return next(c)
		}
		transport.NoStore(c)
		if transport.IsPage(request) {
			actor, end, err := a.store.SignedInUntil(request.Context(), id, key)
			if err != nil && !isUnauthenticated(err) {
				return err
			}
			transport.SetActor(c, actor)
			c.Set(signInEndKey, end)
		}
		return next(c)
	}
}

// SignInEnd returns the time at which the sign-in of a page's visitor ends, which is zero if they have none.
func SignInEnd(c echo.Context) time.Time {
	end, _ := c.Get(signInEndKey).(time.Time)
	return end
}

// SignIn signs a browser in with the secret of a token, in place of any sign-in that it has.
func (a *Authenticator) SignIn(c echo.Context, secret string) error {
	request := c.Request()
	exceeded := a.failures.exceeded(request)
	actor, err := a.checkSecret(request, secret)
	if isUnauthenticated(err) && exceeded {
		return errTooManyFailures
	}
	if err != nil {
		return err
	}
	return a.startSignIn(c, actor, store.SignInLifetime)
}

func (a *Authenticator) startSignIn(c echo.Context, actor model.Actor, lifetime time.Duration) error {
	if err := a.endSignIn(c.Request()); err != nil {
		return err
	}
	prefix, key := "", a.adminSecret
	if actor.Type == model.ActorPerson {
		prefix, key = personPrefix, a.provider.signInKey()
	}
	id, err := a.store.SignInFor(c.Request().Context(), actor, key, lifetime)
	if err == nil {
		a.setCookie(c, signInCookie, prefix+id, "", lifetime)
	}
	return err
}

// SignOut ends a browser's sign-in, if it has one.
func (a *Authenticator) SignOut(c echo.Context) error {
	err := a.endSignIn(c.Request())
	if err == nil {
		a.setCookie(c, signInCookie, "", "", 0)
	}
	return err
}

// RedirectToSignIn sends a browser to sign in, and from there back to the page that it asked for.
func (a *Authenticator) RedirectToSignIn(c echo.Context) error {
	return a.site.Redirect(c, "/signin", url.Values{"next": {c.Request().URL.RequestURI()}})
}

func (a *Authenticator) endSignIn(request *http.Request) error {
	if id, key := a.signInOf(request); id != "" {
		return a.store.SignOut(request.Context(), id, key)
	}
	return nil
}

// signInOf returns the id in a request's cookie, or "", and the key under which the store would have that sign-in.
func (a *Authenticator) signInOf(request *http.Request) (id, key string) {
	cookie, err := request.Cookie(signInCookie)
	if err != nil {
		return "", ""
	}
	if id, isPerson := strings.CutPrefix(cookie.Value, personPrefix); isPerson && a.provider != nil {
		return id, a.provider.signInKey()
	}
	return cookie.Value, a.adminSecret
}

// setCookie gives the browser a cookie for a path of this server, or for all of it. The value "" removes the cookie.
func (a *Authenticator) setCookie(c echo.Context, name, value, path string, lifetime time.Duration) {
	cookie := &http.Cookie{
		Name: name, Value: value, Path: cmp.Or(a.site.Prefix()+path, "/"), MaxAge: int(lifetime.Seconds()),
		HttpOnly: true, Secure: strings.HasPrefix(a.site.URL(c), "https:"),
		SameSite: http.SameSiteLaxMode, // under Strict, a link from a pull request or from the provider would arrive without it
	}
	if value == "" {
		cookie.MaxAge = -1
	}
	c.SetCookie(cookie)
}
