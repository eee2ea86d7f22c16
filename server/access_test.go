package server_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"paretoboard/internal/model"
	"paretoboard/server"
	"paretoboard/server/servertest"
)

const noTokenNeeded model.Scope = "none"

// policy is kept apart from the server's own table, so that opening a route takes a decision in both.
// A route that isn't listed must need the scope read if it is a GET, and otherwise admin.
var policy = map[string]model.Scope{
	"GET /healthz":         noTokenNeeded,
	"GET /livez":           noTokenNeeded,
	"GET /assets/:name":    noTokenNeeded,
	"GET /signin":          noTokenNeeded,
	"POST /signin":         noTokenNeeded,
	"GET /signin/provider": noTokenNeeded,
	"GET /signin/callback": noTokenNeeded,
	"POST /signout":        noTokenNeeded,

	"POST /runs/:id/mode":               model.ScopeCandidate,
	"POST /upload":                      model.ScopeCandidate,
	"POST /uploads/:id/withdraw":        model.ScopeCandidate,
	"POST /api/v1/results":              model.ScopeCandidate,
	"POST /api/v1/uploads/:id/withdraw": model.ScopeCandidate,
	"POST /api/v1/runs/:id/mode":        model.ScopeCandidate,

	"POST /runs/:id/publish":          model.ScopePublish,
	"POST /runs/:id/retract":          model.ScopePublish,
	"POST /runs/:id/restore":          model.ScopePublish,
	"POST /api/v1/runs/:id/publish":   model.ScopePublish,
	"POST /api/v1/runs/:id/retract":   model.ScopePublish,
	"POST /api/v1/runs/:id/restore":   model.ScopePublish,
	"POST /api/v1/suggestions":        model.ScopeCandidate,
	"POST /api/v1/plans":              model.ScopePublish,
	"POST /changes/accept":            model.ScopePublish,
	"POST /changes/reopen":            model.ScopePublish,
	"POST /api/v1/changes/:id/accept": model.ScopePublish,
	"POST /api/v1/changes/:id/reopen": model.ScopePublish,

	"GET /catalog":       model.ScopeAdmin,
	"GET /tokens":        model.ScopeAdmin,
	"GET /catalog/entry": model.ScopeAdmin,
	"GET /events":        model.ScopeAdmin,
	"GET /api/v1/tokens": model.ScopeAdmin,
	"GET /api/v1/events": model.ScopeAdmin,

	"GET /webhooks":                       model.ScopeAdmin,
	"GET /api/v1/webhooks":                model.ScopeAdmin,
	"GET /api/v1/webhooks/:id/deliveries": model.ScopeAdmin,
}

// caller is one way of presenting a token. Its scope is empty if the token is no good.
type caller struct {
	name          string
	scope         model.Scope
	header, value string
}

// wantedRefusal is the status that the policy gives a caller, or 0 if it lets them in.
func wantedRefusal(method, path string, who caller, private bool) int {
	isRead := method == http.MethodGet || method == http.MethodHead
	needed, listed := policy[strings.Replace(method, http.MethodHead, http.MethodGet, 1)+" "+path]
	if !listed {
		needed = map[bool]model.Scope{true: model.ScopeRead, false: model.ScopeAdmin}[isRead]
	}
	switch {
	case needed == noTokenNeeded, needed == model.ScopeRead && !private:
		return 0
	case who.scope == "", who.header == "Cookie" && !isRead && strings.Contains(path, "/api/"):
		return http.StatusUnauthorized
	case !who.scope.Includes(needed):
		return http.StatusForbidden
	default:
		return 0
	}
}

// everyCaller starts with the admin, whose replies must then not reach the others from the cache.
func everyCaller(t *testing.T, s *servertest.Server) []caller {
	t.Helper()
	present := func(name, secret string, scope model.Scope) []caller {
		cookie := s.As("").Submit("/signin", url.Values{"token": {secret}}).Want(http.StatusSeeOther).Header.Get("Set-Cookie")
		return []caller{{name + " token", scope, "Authorization", "Bearer " + secret}, {name + " sign-in", scope, "Cookie", cookie}}
	}
	revoked := present("revoked", s.Token(model.ScopeAdmin), "")
	s.Do(http.MethodDelete, "/api/v1/tokens/1", nil).Want(http.StatusNoContent)

	callers := present("configured", servertest.AdminToken, model.ScopeAdmin)
	for _, scope := range slices.Backward(model.Scopes) {
		callers = append(callers, present(string(scope), s.Token(scope), scope)...)
	}
	return slices.Concat(callers, revoked, []caller{{"wrong token", "", "Authorization", "Bearer wrong"}, {"no token", "", "Accept", "*/*"}})
}

var pathParameter = regexp.MustCompile(`:\w+|\*`)

// callRoute makes a request that names nothing that exists, and so changes nothing if it is let in.
func callRoute(t *testing.T, handler http.Handler, method, path string, header http.Header) int {
	t.Helper()
	request := httptest.NewRequestWithContext(t.Context(), method, pathParameter.ReplaceAllString(path, "0"), nil)
	if path == "/signin" {
		request = httptest.NewRequestWithContext(t.Context(), method, path, strings.NewReader("token="+servertest.AdminToken))
	}
	request.Header = header
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	if path == "/signin" || path == "/signout" {
		request.Header.Del("Cookie") // or that sign-in would end
	}
	reply := httptest.NewRecorder()
	handler.ServeHTTP(reply, request)
	return reply.Code
}

func TestEveryRouteAsksForItsScope(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	callers := everyCaller(t, s)
	for _, private := range []bool{false, true} {
		handler := server.New(s.Store, server.Config{AdminToken: servertest.AdminToken, Private: private, Logger: servertest.Logger(t)})
		for _, route := range handler.RegisteredRoutes() {
			method, path, _ := strings.Cut(route, " ")
			for _, who := range callers {
				status := callRoute(t, handler, method, path, http.Header{who.header: {who.value}})
				refusal := status
				if status != http.StatusUnauthorized && status != http.StatusForbidden && status < http.StatusInternalServerError {
					refusal = 0
				}
				if want := wantedRefusal(method, path, who, private); refusal != want {
					t.Errorf("%s with %s, private %t: status %d, but the policy says %d (0 lets in)", route, who.name, private, status, want)
				}
			}
		}
	}
}

func TestThePolicyNamesRealRoutes(t *testing.T) {
	t.Parallel()
	routes := server.New(nil, server.Config{}).RegisteredRoutes()
	for route := range policy {
		if !slices.Contains(routes, route) {
			t.Errorf("there is no route %s", route)
		}
	}
}

func TestEveryFormIsRefusedFromAnotherSite(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	admin := everyCaller(t, s)[1]
	base, _ := url.Parse("http://results.test")
	handler := server.New(s.Store, server.Config{AdminToken: servertest.AdminToken, BaseURL: base, Logger: servertest.Logger(t)})
	for _, route := range handler.RegisteredRoutes() {
		method, path, _ := strings.Cut(route, " ")
		if method == http.MethodGet || method == http.MethodHead || strings.Contains(path, "/api/") {
			continue
		}
		for _, sent := range []struct {
			header, value string
			refused       bool
		}{
			{"Sec-Fetch-Site", "cross-site", true},
			{"Sec-Fetch-Site", "same-site", true},
			{"Origin", "http://other.test", true},
			{"Origin", "null", true},
			{"Sec-Fetch-Site", "same-origin", false},
			{"Origin", "http://results.test", false}, // through a proxy that replaces Host
		} {
			status := callRoute(t, handler, method, path, http.Header{admin.header: {admin.value}, sent.header: {sent.value}})
			if (status == http.StatusForbidden) != sent.refused {
				t.Errorf("%s with %s: %s: status %d", route, sent.header, sent.value, status)
			}
		}
	}
}
