package auth

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"paretoboard/server/internal/transport"
	"paretoboard/store"
)

// signInCookie holds the random id of a sign-in, never a token.
const signInCookie = "paretoboard_signin"

// Identify is middleware that gives every page the actor who is signed in. A visitor with no cookie costs no query.
func (a *Authenticator) Identify(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		request := c.Request()
		id := signInID(request)
		if id == "" || !transport.IsPage(request) {
			return next(c)
		}
		actor, err := a.store.SignedIn(request.Context(), id, a.adminSecret)
		if err != nil && !isUnauthenticated(err) {
			return err
		}
		transport.SetActor(c, actor)
		return next(c)
	}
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
	if err := a.endSignIn(request); err != nil {
		return err
	}
	id, err := a.store.SignIn(request.Context(), actor, a.adminSecret)
	if err == nil {
		a.setCookie(c, id)
	}
	return err
}

// SignOut ends a browser's sign-in, if it has one.
func (a *Authenticator) SignOut(c echo.Context) error {
	err := a.endSignIn(c.Request())
	if err == nil {
		a.setCookie(c, "")
	}
	return err
}

// RedirectToSignIn sends a browser to sign in, and from there back to the page that it asked for.
func (a *Authenticator) RedirectToSignIn(c echo.Context) error {
	return a.site.Redirect(c, "/signin", url.Values{"next": {c.Request().URL.RequestURI()}})
}

func (a *Authenticator) endSignIn(request *http.Request) error {
	if id := signInID(request); id != "" {
		return a.store.SignOut(request.Context(), id, a.adminSecret)
	}
	return nil
}

func signInID(request *http.Request) string {
	cookie, err := request.Cookie(signInCookie)
	if err != nil {
		return ""
	}
	return cookie.Value
}

// setCookie gives the browser the id of its sign-in, or removes it for "".
func (a *Authenticator) setCookie(c echo.Context, id string) {
	cookie := &http.Cookie{
		Name: signInCookie, Value: id, Path: cmp.Or(a.site.Prefix(), "/"), MaxAge: int(store.SignInLifetime.Seconds()),
		HttpOnly: true, Secure: strings.HasPrefix(a.site.URL(c), "https:"),
		SameSite: http.SameSiteLaxMode, // under Strict, a link from a pull request would find its reader signed out
	}
	if id == "" {
		cookie.MaxAge = -1
	}
	c.SetCookie(cookie)
}
