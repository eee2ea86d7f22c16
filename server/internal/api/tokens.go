package api

import (
	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/internal/report"
	"paretoboard/server/internal/params"
	"paretoboard/server/internal/transport"
)

// TokenList is the tokens that aren't revoked, without their secrets.
type TokenList struct {
	Tokens []model.TokenRecord `json:"tokens"`
}

// ListTokens lists the tokens.
func (h *Handlers) ListTokens(c echo.Context, _ report.NoParams) (TokenList, error) {
	tokens, err := h.Store.TokenRecords(c.Request().Context())
	return TokenList{tokens}, err
}

// CreatedToken is a new token with its secret.
type CreatedToken struct {
	model.TokenRecord
	Secret string `json:"token" doc:"The secret, which is never shown again."`
}

// CreateToken makes a token.
func (h *Handlers) CreateToken(c echo.Context, p params.NewToken) (CreatedToken, error) {
	transport.NoStore(c)
	token, secret, err := h.Store.CreateTokenUntil(c.Request().Context(), transport.Actor(c), p.Name, p.Scope, p.Expiry())
	return CreatedToken{token, secret}, err
}

// RevokeToken ends a token's access.
func (h *Handlers) RevokeToken(c echo.Context, _ IDParams) (NoContent, error) {
	id, err := params.FromURL(c).ID("token", 32)
	if err == nil {
		err = h.Store.RevokeToken(c.Request().Context(), transport.Actor(c), id)
	}
	return NoContent{}, err
}
