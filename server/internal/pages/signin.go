package pages

import (
	"net/http"
	"net/url"
	"path"

	"github.com/labstack/echo/v4"

	"paretoboard/server/internal/auth"
	"paretoboard/server/internal/params"
	"paretoboard/server/internal/transport"
	"paretoboard/web"
)

// SignInPage asks for a token.
func (h *Handlers) SignInPage(c echo.Context) error {
	return h.showSignIn(c, http.StatusOK, params.FromURL(c).Text("next"), "")
}

func (h *Handlers) showSignIn(c echo.Context, status int, next, refusal string) error {
	transport.NoStore(c)
	return render(c, status, web.SignInPage(h.bareFrame(c), web.SignIn{Next: localTarget(next), Private: h.Site.Private, Refusal: refusal}))
}

// SignIn takes the form of the sign-in page.
func (h *Handlers) SignIn(c echo.Context) error {
	form := params.FromForm(c)
	secret, next := form.Text("token"), form.Text("next")
	if err := form.Err(); err != nil {
		return err
	}
	err := h.Auth.SignIn(c, secret)
	if err == nil {
		return h.Site.Redirect(c, localTarget(next), nil)
	}
	p := transport.ProblemOf(err, c.Request())
	if p.Status != http.StatusUnauthorized && p.Status != http.StatusTooManyRequests {
		return err
	}
	transport.SetStatusHeaders(c.Response().Header(), p.Status)
	return h.showSignIn(c, p.Status, next, p.Detail)
}

// SignOut ends the visitor's sign-in.
func (h *Handlers) SignOut(c echo.Context) error {
	if err := h.Auth.SignOut(c); err != nil {
		return err
	}
	return h.Site.Redirect(c, "/", nil)
}

// Account shows who is signed in.
func (h *Handlers) Account(c echo.Context) error {
	if transport.Actor(c).Scope == auth.Anyone {
		return h.Auth.RedirectToSignIn(c)
	}
	transport.NoStore(c)
	return render(c, http.StatusOK, web.AccountPage(h.bareFrame(c)))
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
