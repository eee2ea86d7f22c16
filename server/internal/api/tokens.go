package api

import (
	"strings"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/server/internal/params"
	"paretoboard/server/internal/transport"
)

// ListTokens lists the tokens in use.
func (h *Handlers) ListTokens(c echo.Context) error {
	if err := params.FromURL(c).Err(); err != nil {
		return err
	}
	tokens, err := h.Store.Tokens(c.Request().Context())
	return reply(c, map[string]any{"tokens": tokens}, err)
}

// CreateToken makes a token, and shows its secret this once.
func (h *Handlers) CreateToken(c echo.Context) error {
	var body struct {
		Name  string      `json:"name"`
		Scope model.Scope `json:"scope"`
	}
	q, err := params.FromJSON(c, &body, `{"name": "nightly CI", "scope": "publish"}`)
	if err != nil {
		return err
	}
	q.Required("name", body.Name)
	q.Name("name", body.Name)
	model.OneOf(&q.Checks, "scope", body.Scope, model.Scopes)
	if err := q.Err(); err != nil {
		return err
	}
	token, secret, err := h.Store.CreateToken(c.Request().Context(), transport.Actor(c), strings.TrimSpace(body.Name), body.Scope)
	if err != nil {
		return err
	}
	transport.NoStore(c)
	return transport.JSON(c, struct {
		model.Token
		Secret string `json:"token"`
	}{token, secret})
}

// RevokeToken ends a token's access.
func (h *Handlers) RevokeToken(c echo.Context) error {
	id, err := params.FromURL(c).ID("token", 32)
	if err != nil {
		return err
	}
	return done(c, h.Store.RevokeToken(c.Request().Context(), transport.Actor(c), id))
}
