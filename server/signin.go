package server

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/store"
	"paretoboard/web"
)

// signInCookie holds the random id of a sign-in, never a token.
const signInCookie = "paretoboard_signin"

// recogniseVisitor gives every page the token that is signed in. A visitor with no cookie costs no query.
func (s *Server) recogniseVisitor(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		request := c.Request()
		id := signInID(request)
		if id == "" || !isPage(request) {
			return next(c)
		}
		token, err := s.store.SignedIn(request.Context(), id, s.config.AdminToken)
		if err != nil && !isUnauthenticated(err) {
			return err
		}
		c.Set(tokenKey, token)
		return next(c)
	}
}

func signInID(request *http.Request) string {
	cookie, err := request.Cookie(signInCookie)
	if err != nil {
		return ""
	}
	return cookie.Value
}

// setSignInID sets the browser's cookie, or removes it for "".
func (s *Server) setSignInID(c echo.Context, id string) {
	cookie := &http.Cookie{
		Name: signInCookie, Value: id, Path: cmp.Or(s.prefix, "/"), MaxAge: int(store.SignInLifetime.Seconds()),
		HttpOnly: true, Secure: strings.HasPrefix(s.address(c), "https:"),
		SameSite: http.SameSiteLaxMode, // under Strict, a link from a pull request would find its reader signed out
	}
	if id == "" {
		cookie.MaxAge = -1
	}
	c.SetCookie(cookie)
}

// sendToSignIn sends a browser to sign in, and from there back to the page that it asked for.
func (s *Server) sendToSignIn(c echo.Context) error {
	return s.seeOther(c, "/signin", url.Values{"next": {c.Request().URL.RequestURI()}})
}

// localTarget returns the path and query of a link if it leads to this server, and otherwise those of the chart.
func localTarget(link string) string {
	target, err := url.Parse(link)
	if err != nil || target.Scheme != "" || target.Host != "" {
		return "/"
	}
	// Escaped and clean, a path has neither the backslash nor the second slash that a browser would read as a host.
	if escaped := target.EscapedPath(); !path.IsAbs(escaped) || path.Clean(escaped) != escaped {
		return "/"
	}
	return target.RequestURI()
}

func (s *Server) getSignIn(c echo.Context) error {
	return s.showSignIn(c, http.StatusOK, newQuery(c).text("next"), "")
}

func (s *Server) showSignIn(c echo.Context, status int, next, refusal string) error {
	c.Response().Header().Set(echo.HeaderCacheControl, "no-store")
	return render(c, status, web.SignInPage(s.bareFrame(c), web.SignIn{Next: localTarget(next), Private: s.config.Private, Refusal: refusal}))
}

func (s *Server) postSignIn(c echo.Context) error {
	request, form := c.Request(), newForm(c)
	secret, next := form.text("token"), form.text("next")
	if err := form.err(); err != nil {
		return err
	}
	spent := s.guesses.spent(request)
	token, err := s.tokenOfSecret(request, secret)
	if isUnauthenticated(err) && spent {
		err = errTooManyGuesses
	}
	if err != nil {
		p := problemOf(err, request)
		if p.Status != http.StatusUnauthorized && p.Status != http.StatusTooManyRequests {
			return err
		}
		adviseClient(c.Response().Header(), p.Status)
		return s.showSignIn(c, p.Status, next, p.Detail)
	}

	if err := s.signOut(request); err != nil {
		return err
	}
	id, err := s.store.SignIn(request.Context(), token, s.config.AdminToken)
	if err != nil {
		return err
	}
	s.setSignInID(c, id)
	return s.seeOther(c, localTarget(next), nil)
}

func (s *Server) postSignOut(c echo.Context) error {
	if err := s.signOut(c.Request()); err != nil {
		return err
	}
	s.setSignInID(c, "")
	return s.seeOther(c, "/", nil)
}

// signOut ends the request's sign-in, if it has one.
func (s *Server) signOut(request *http.Request) error {
	id := signInID(request)
	if id == "" {
		return nil
	}
	return s.store.SignOut(request.Context(), id, s.config.AdminToken)
}

func (s *Server) getAccount(c echo.Context) error {
	if tokenOf(c) == (model.Token{}) {
		return s.sendToSignIn(c)
	}
	c.Response().Header().Set(echo.HeaderCacheControl, "no-store")
	return render(c, http.StatusOK, web.AccountPage(s.bareFrame(c)))
}
