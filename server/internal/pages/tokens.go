package pages

import (
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/server/internal/params"
	"paretoboard/server/internal/transport"
	"paretoboard/web"
)

// Tokens is the page of tokens. It is never cached, as a token's use leaves the revision as it is.
func (h *Handlers) Tokens(c echo.Context) error { return h.showTokens(c, web.Tokens{}) }

func (h *Handlers) showTokens(c echo.Context, page web.Tokens) (err error) {
	if page.Tokens, err = h.Store.TokenRecords(c.Request().Context()); err != nil {
		return err
	}
	page.Frame, page.Today, page.HasConfiguredAdmin = h.bareFrame(c), h.Site.Today(), h.Auth.HasConfiguredAdmin()
	transport.NoStore(c)
	return render(c, http.StatusOK, page.Page())
}

// CreateToken makes a token, and shows its secret.
func (h *Handlers) CreateToken(c echo.Context) error {
	p, err := params.ReadForm[params.NewToken](c)
	if err != nil {
		return err
	}
	token, secret, err := h.Store.CreateTokenUntil(c.Request().Context(), transport.Actor(c), p.Name, p.Scope, p.Expiry())
	if err != nil {
		return err
	}
	return h.showTokens(c, web.Tokens{CreatedName: token.Name, CreatedSecret: secret})
}

// RevokeToken takes the form that revokes a token. For the last admin token, that form must have warned of it.
func (h *Handlers) RevokeToken(c echo.Context) error {
	form := params.FromForm(c)
	warned := form.Flag("last_admin")
	id, err := form.ID("token", 32)
	if err != nil {
		return err
	}
	tokens, err := h.Store.TokenRecords(c.Request().Context())
	if err != nil {
		return err
	}
	if !warned && model.LastAdminToken(tokens) == strconv.FormatInt(id, 10) {
		return model.Errorf(model.Conflict, "that is now the last admin token, so it was kept: make another first, or revoke it again to confirm")
	}
	if err := h.Store.RevokeToken(c.Request().Context(), transport.Actor(c), id); err != nil {
		return err
	}
	return h.Site.Redirect(c, "/tokens", nil)
}
