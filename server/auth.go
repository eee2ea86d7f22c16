package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"strings"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
)

// anyone is the scope of a route that is open even on a private server.
const anyone model.Scope = ""

const tokenKey = "token"

// configuredAdmin is the token whose secret is Config.AdminToken.
var configuredAdmin = model.Token{Name: "PARETOBOARD_ADMIN_TOKEN", Scope: model.ScopeAdmin}

// require lets a request through if its token has a scope.
func (s *Server) require(scope model.Scope) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		if scope == anyone || scope == model.ScopeRead && !s.config.Private {
			return next
		}
		return func(c echo.Context) error {
			token, err := s.authenticate(c)
			if err != nil {
				return err
			}
			if !token.Scope.Includes(scope) {
				return model.Errorf(model.Forbidden, "the token %q has the scope %s: this needs one of scope %s", token.Name, token.Scope, scope)
			}
			c.Set(tokenKey, token)
			return next(c)
		}
	}
}

func (s *Server) authenticate(c echo.Context) (model.Token, error) {
	scheme, secret, _ := strings.Cut(c.Request().Header.Get(echo.HeaderAuthorization), " ")
	secret = strings.TrimSpace(secret)
	if !strings.EqualFold(scheme, "Bearer") || secret == "" {
		return model.Token{}, model.Errorf(model.Unauthenticated, `this needs a token: send the header "Authorization: Bearer TOKEN"`)
	}
	// Hashes are compared, so that the time taken doesn't tell the secret's length either.
	given, configured := sha256.Sum256([]byte(secret)), sha256.Sum256([]byte(s.config.AdminToken))
	if subtle.ConstantTimeCompare(given[:], configured[:]) == 1 {
		return configuredAdmin, nil
	}
	return s.store.Authenticate(c.Request().Context(), secret)
}

// tokenOf returns the request's token, which is the zero token where the route needed none.
func tokenOf(c echo.Context) model.Token {
	token, _ := c.Get(tokenKey).(model.Token)
	return token
}
