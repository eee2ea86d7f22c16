package pages

import (
	"net/http"
	"net/url"
	"path"
	"slices"

	"github.com/labstack/echo/v4"

	"paretoboard/server/internal/auth"
	"paretoboard/server/internal/params"
	"paretoboard/server/internal/transport"
	"paretoboard/web"
)

// SignInPage offers the identity provider, and asks for a token.
func (h *Handlers) SignInPage(c echo.Context) error {
	return h.showSignIn(c, http.StatusOK, params.FromURL(c).Text("next"), "")
}

func (h *Handlers) showSignIn(c echo.Context, status int, next, refusal string) error {
	transport.NoStore(c)
	// The provider's response is in the query, and belongs in no link.
	frame := h.bareFrame(c).Only().With("next", localTarget(next))
	frame.Path = "/signin"
	return render(c, status, web.SignInPage(frame, web.SignIn{
		Next: localTarget(next), Private: h.Site.Private, Provider: h.Auth.ProviderName(), Refusal: refusal,
	}))
}

// SignIn takes the form of the sign-in page.
func (h *Handlers) SignIn(c echo.Context) error {
	form := params.FromForm(c)
	secret, next := form.Text("token"), form.Text("next")
	if err := form.Err(); err != nil {
		return err
	}
	return h.afterSignIn(c, next, h.Auth.SignIn(c, secret))
}

// SignInWithProvider sends the visitor to the identity provider.
func (h *Handlers) SignInWithProvider(c echo.Context) error {
	next := localTarget(params.FromURL(c).Text("next"))
	if err := h.Auth.RedirectToProvider(c, next); err != nil {
		return h.afterSignIn(c, next, err)
	}
	return nil
}

// SignInCallback is where the identity provider sends the visitor back to.
func (h *Handlers) SignInCallback(c echo.Context) error {
	next, err := h.Auth.FinishProviderSignIn(c)
	return h.afterSignIn(c, next, err)
}

// afterSignIn leads on to the next page, or shows the sign-in page again with the reason why not.
func (h *Handlers) afterSignIn(c echo.Context, next string, err error) error {
	if err == nil {
		return h.Site.Redirect(c, localTarget(next), nil)
	}
	p := transport.ProblemOf(err, c.Request())
	if !slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusTooManyRequests, http.StatusBadGateway}, p.Status) {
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
