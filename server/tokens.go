package server

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
)

func (s *Server) getTokens(c echo.Context) error {
	if err := newQuery(c).err(); err != nil {
		return err
	}
	tokens, err := s.store.Tokens(c.Request().Context())
	if err != nil {
		return err
	}
	return sendJSON(c, map[string]any{"tokens": tokens})
}

func (s *Server) postToken(c echo.Context) error {
	var body struct {
		Name  string      `json:"name"`
		Scope model.Scope `json:"scope"`
	}
	if err := readJSON(c, &body, `{"name": "nightly CI", "scope": "publish"}`); err != nil {
		return err
	}
	var ch checks
	ch.required("name", body.Name)
	ch.name("name", body.Name)
	oneOf(&ch, "scope", body.Scope, model.Scopes)
	if err := ch.err(); err != nil {
		return err
	}
	token, secret, err := s.store.CreateToken(c.Request().Context(), tokenOf(c), strings.TrimSpace(body.Name), body.Scope)
	if err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderCacheControl, "no-store")
	return sendJSON(c, struct {
		model.Token
		Secret string `json:"token"`
	}{token, secret})
}

func (s *Server) deleteToken(c echo.Context) error {
	id, err := pathID(c, "token", 32)
	if err != nil {
		return err
	}
	if err := newQuery(c).err(); err != nil {
		return err
	}
	if err := s.store.RevokeToken(c.Request().Context(), tokenOf(c), id); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}
