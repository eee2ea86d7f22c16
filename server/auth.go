package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/store"
)

// anyone is the scope of a route that is open even on a private server.
const anyone model.Scope = ""

const tokenKey = "token"

// require lets a request through if its token has a scope. A browser that has none is sent to sign in.
func (s *Server) require(scope model.Scope) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		if scope == anyone || scope == model.ScopeRead && !s.config.Private {
			return next
		}
		return func(c echo.Context) error {
			token, err := s.authenticate(c)
			if isUnauthenticated(err) && isNavigation(c.Request()) {
				return s.sendToSignIn(c)
			}
			if err != nil {
				return err
			}
			c.Set(tokenKey, token)
			if !token.Scope.Includes(scope) {
				return model.Errorf(model.Forbidden, "the token %q has the scope %s: this needs one of scope %s", token.Name, token.Scope, scope)
			}
			return next(c)
		}
	}
}

// authenticate finds a request's token. The API takes a sign-in for reading only, so that links to exports work in a
// browser, and no other site can make that browser write.
func (s *Server) authenticate(c echo.Context) (model.Token, error) {
	request := c.Request()
	scheme, secret, _ := strings.Cut(request.Header.Get(echo.HeaderAuthorization), " ")
	if secret = strings.TrimSpace(secret); strings.EqualFold(scheme, "Bearer") && secret != "" {
		return s.tokenOfSecret(request, secret)
	}
	if token := tokenOf(c); token.Scope != anyone {
		return token, nil
	}
	if isPage(request) {
		return model.Token{}, model.Errorf(model.Unauthenticated, `this needs a token: sign in, or send the header "Authorization: Bearer TOKEN"`)
	}
	if id := signInID(request); id != "" && isRead(request) {
		return s.store.SignedIn(request.Context(), id, s.config.AdminToken)
	}
	return model.Token{}, model.Errorf(model.Unauthenticated, `this needs a token: send the header "Authorization: Bearer TOKEN"`)
}

// tokenOfSecret returns the token of a secret, and counts a wrong one against its sender.
func (s *Server) tokenOfSecret(request *http.Request, secret string) (model.Token, error) {
	if isGuessable(s.config.AdminToken) && isGuessable(secret) && s.guesses.spent(request) {
		return model.Token{}, errTooManyGuesses
	}
	// Hashes are compared, so that the time taken doesn't tell the secret's length either.
	given, configured := sha256.Sum256([]byte(secret)), sha256.Sum256([]byte(s.config.AdminToken))
	if subtle.ConstantTimeCompare(given[:], configured[:]) == 1 && secret != "" {
		return store.ConfiguredAdmin, nil
	}
	if isGuessable(secret) { // and so none of the database's. It is counted at once, or guesses sent together would all pass.
		s.guesses.count(request)
		return model.Token{}, store.ErrUnknownToken
	}
	token, err := s.store.Authenticate(request.Context(), secret)
	if isUnauthenticated(err) {
		s.guesses.count(request)
	}
	return token, err
}

// tokenOf returns the request's token: the one that its route needed, or on any page the one that is signed in.
// Otherwise it is the zero token.
func tokenOf(c echo.Context) model.Token {
	token, _ := c.Get(tokenKey).(model.Token)
	return token
}

func isUnauthenticated(err error) bool {
	mistake, ok := errors.AsType[*model.Error](err)
	return ok && mistake.Kind == model.Unauthenticated
}

func isRead(request *http.Request) bool {
	return request.Method == http.MethodGet || request.Method == http.MethodHead
}

// isPage reports whether a request is for a page, one of its files or one of its forms.
func isPage(request *http.Request) bool {
	return !isRoutine(request) && !isUnder(request, "api", "inferencex")
}

// isRoutine reports whether a request is a monitor's, or for an asset.
func isRoutine(request *http.Request) bool {
	return isUnder(request, "healthz", "livez", "metrics", "assets")
}

func isUnder(request *http.Request, folders ...string) bool {
	first, _, _ := strings.Cut(strings.TrimPrefix(request.URL.Path, "/"), "/")
	return slices.Contains(folders, first)
}

// isNavigation reports whether a browser is asking for a page to show.
func isNavigation(request *http.Request) bool {
	return isPage(request) && isRead(request) && strings.Contains(request.Header.Get(echo.HeaderAccept), echo.MIMETextHTML)
}
