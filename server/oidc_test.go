package server_test

import (
	"encoding/json"
	"log/slog"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"

	"paretoboard/server"
	"paretoboard/server/servertest"
	"paretoboard/store"
	"paretoboard/store/storetest"
)

type claims = map[string]any

// account is a user of the provider: the claims that its ID token adds or replaces, and those of its user info.
type account struct{ token, info claims }

func (account) ID() string { return "subject-1" }

func (a account) Userinfo([]string) ([]byte, error) {
	info := claims{"sub": a.ID()}
	maps.Copy(info, a.info)
	return json.Marshal(info)
}

func (a account) Claims(_ []string, base *mockoidc.IDTokenClaims) (jwt.Claims, error) {
	all := jwt.MapClaims{"iss": base.Issuer, "aud": base.Audience, "sub": base.Subject, "exp": base.ExpiresAt, "nonce": base.Nonce}
	maps.Copy(all, a.token)
	return all, nil
}

var ana = account{token: claims{"email": "ana@example.com", "email_verified": true, "groups": []string{"perf"}}}

// startProvider starts an identity provider, and returns settings that trust it.
func startProvider(t *testing.T) (*mockoidc.MockOIDC, *server.OIDC) {
	t.Helper()
	provider, err := mockoidc.Run()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = provider.Server.Close() })
	return provider, &server.OIDC{
		Issuer: provider.Issuer(), ClientID: provider.ClientID, ClientSecret: provider.ClientSecret, Name: "Example",
		Read: []string{"domain:example.com"}, Publish: []string{"group:perf"}, Admin: []string{"email:kim@example.com"},
	}
}

// visit is a sign-in that the provider has answered, and that the browser has yet to bring back.
type visit struct {
	request, response url.Values
	cookie            string
}

func visitProvider(t *testing.T, s *servertest.Server, provider *mockoidc.MockOIDC, user account) visit {
	t.Helper()
	provider.QueueUser(user)
	start := s.As("").Get("/signin/provider?next=%2Fruns%3Flimit%3D5").Want(http.StatusSeeOther)
	atProvider := s.As("")
	atProvider.URL = start.Header.Get("Location")
	request, _ := url.Parse(atProvider.URL)
	response, _ := url.Parse(atProvider.Get("").Want(http.StatusFound).Header.Get("Location"))
	cookie, _, _ := strings.Cut(start.Header.Get("Set-Cookie"), ";")
	return visit{request.Query(), response.Query(), cookie}
}

// finish returns the server's reply to the provider's response, and a client with any sign-in that it gave.
func (v visit) finish(s *servertest.Server) (*servertest.Reply, *servertest.Server) {
	reply := s.As("").With("Cookie", v.cookie).Get("/signin/callback?" + v.response.Encode())
	for _, line := range reply.Header.Values("Set-Cookie") {
		if cookie, _, _ := strings.Cut(line, ";"); strings.HasPrefix(cookie, "paretoboard_signin=") {
			return reply, s.As("").With("Cookie", cookie)
		}
	}
	return reply, s.As("")
}

func TestAPersonSignsInThroughTheProvider(t *testing.T) {
	t.Parallel()
	provider, settings := startProvider(t)
	now, advance := stoppedClock()
	database := storetest.URL(t)
	base, _ := url.Parse("https://results.test/board")
	start := func(settings *server.OIDC) *servertest.Server {
		st := storetest.Open(t, store.Options{URL: database, Now: now})
		return servertest.StartOn(t, st, server.Config{OIDC: settings, Private: true, BaseURL: base, Now: now})
	}
	first, second := start(settings), start(settings)
	first.Upload("run=7&status=candidate", smallSweep)

	v := visitProvider(t, first, provider, ana)
	for name, want := range map[string]string{
		"redirect_uri": "https://results.test/board/signin/callback", "code_challenge_method": "S256", "scope": "openid email profile groups",
	} {
		if got := v.request.Get(name); got != want {
			t.Errorf("the provider was sent %s=%q, want %q", name, got, want)
		}
	}
	reply, browser := v.finish(second)
	wantRedirect(t, reply, "/board/runs?limit=5")
	browser.Get("/account").Want(http.StatusOK, "ana@example.com", "publish", "2026-06-01 12:00 UTC")
	browser.Get("/api/v1/results.csv").Want(http.StatusOK)
	browser.Get("/tokens").Want(http.StatusForbidden, "you have the scope publish")
	browser.Submit("/runs/7/publish", nil).Want(http.StatusSeeOther)
	first.Get("/api/v1/events?noun=run").Want(http.StatusOK, `"token":"ana@example.com","actor_type":"person","actor_id":"subject-1"`)

	demoted := *settings
	demoted.Publish = nil
	for address, want := range map[string]int{first.URL: http.StatusOK, start(&demoted).URL: http.StatusUnauthorized, start(nil).URL: http.StatusUnauthorized} {
		elsewhere := browser.As("")
		elsewhere.URL = address
		elsewhere.Get("/account").Want(want)
	}

	_, leaving := visitProvider(t, first, provider, ana).finish(first)
	leaving.Submit("/signout", nil).Want(http.StatusSeeOther)
	leaving.Get("/account").Want(http.StatusUnauthorized)
	advance(12*time.Hour - time.Second)
	browser.Get("/account").Want(http.StatusOK)
	advance(time.Second)
	browser.Get("/account").Want(http.StatusUnauthorized)
}

func TestRulesGiveAPersonTheirScope(t *testing.T) {
	t.Parallel()
	provider, settings := startProvider(t)
	s := servertest.Start(t, server.Config{OIDC: settings, Logger: slog.New(slog.DiscardHandler)})
	verified := func(email string) claims { return claims{"email": email, "email_verified": true} }
	for _, c := range []struct {
		user account
		// want is the account's name and scope, or empty for no access.
		want string
	}{
		{account{token: verified("Bo@EXAMPLE.com")}, "Bo@EXAMPLE.com read"},
		{account{token: claims{"email": "kim@example.com", "email_verified": "true", "groups": "perf"}}, "kim@example.com admin"},
		{account{token: claims{"email": "kim@example.com", "groups": "perf", "name": "Not\x00\nKim"}}, "Not Kim publish"},
		{account{info: claims{"email": "bo@example.com", "email_verified": true, "groups": []string{"perf"}}}, "bo@example.com publish"},
		{account{}, ""},
		{account{token: claims{"email": "kim@example.com", "email_verified": false}}, ""},
		{account{token: claims{"email": "kim@example.com"}, info: verified("kim@other.test")}, ""},
		{account{token: verified("bo@sub.example.com")}, ""},
		{account{token: verified(`"bo@example.com"@other.test`)}, ""},
		{account{token: verified("\u212Aim@example.com")}, "\u212Aim@example.com read"},
		{account{token: claims{"groups": []any{"Perf", "performance", 7}}}, ""},
	} {
		reply, browser := visitProvider(t, s, provider, c.user).finish(s)
		if c.want == "" {
			reply.Want(http.StatusForbidden, "has no access")
			browser.Get("/account").Want(http.StatusSeeOther)
			continue
		}
		page := browser.Get("/account").Want(http.StatusOK).HTML()
		if got := page.Find("dd").First().Text() + " " + page.Find("dd .badge").Text(); got != c.want {
			t.Errorf("%v is %q, want %q", c.user, got, c.want)
		}
	}
}

func TestWrongResponsesSignNobodyIn(t *testing.T) {
	t.Parallel()
	provider, settings := startProvider(t)
	now, advance := stoppedClock()
	var log lockedLog
	s := servertest.Start(t, server.Config{OIDC: settings, Now: now, Logger: slog.New(slog.NewTextHandler(&log, nil))})
	refused := func(v visit, says, logs string) {
		t.Helper()
		before := len(log.String())
		reply, browser := v.finish(s)
		reply.Want(http.StatusUnauthorized, says, "Sign in with Example")
		browser.Get("/account").Want(http.StatusSeeOther)
		if logged := log.String()[before:]; !strings.Contains(logged, logs) {
			t.Errorf("the log lacks %q: %s", logs, logged)
		}
	}
	const unverified, unknown = "be verified", "was used already"

	for logs, wrong := range map[string]claims{
		"nonce of another":   {"nonce": "other"},
		"expected audience":  {"aud": "other"},
		"another client":     {"azp": "other"},
		"different provider": {"iss": "https://other.test"},
		"token is expired":   {"exp": now().Add(-time.Second).Unix()},
		"names no subject":   {"sub": ""},
	} {
		maps.Copy(wrong, ana.token)
		refused(visitProvider(t, s, provider, account{token: wrong}), unverified, logs)
	}
	refused(visitProvider(t, s, provider, account{info: claims{"sub": "other", "groups": "perf"}}), unverified, "another subject")

	v := visitProvider(t, s, provider, ana)
	reply, _ := v.finish(s)
	if reply.Want(http.StatusSeeOther); !strings.Contains(reply.Header.Get("Set-Cookie"), "Max-Age=0") {
		t.Errorf("the attempt's cookie is kept: %s", reply.Header.Get("Set-Cookie"))
	}
	refused(v, unverified, "invalid_grant")

	v, other := visitProvider(t, s, provider, ana), visitProvider(t, s, provider, ana)
	refused(visit{response: v.response}, unknown, "")
	refused(visit{response: v.response, cookie: other.cookie}, unknown, "")
	// With its state replaced too, another browser's code still fails PKCE.
	v.response.Set("state", other.response.Get("state"))
	refused(visit{response: v.response, cookie: other.cookie}, unverified, "invalid_grant")

	v = visitProvider(t, s, provider, ana)
	v.response.Set("error", "access_denied")
	refused(v, "access_denied", "refused a sign-in")

	v = visitProvider(t, s, provider, ana)
	advance(11 * time.Minute)
	refused(v, "over 10 minutes", "")

	// The provider signs with a key other than the one that it publishes.
	forged, err := mockoidc.RandomKeypair(2048)
	if err != nil {
		t.Fatal(err)
	}
	provider.Keypair.PrivateKey = forged.PrivateKey
	refused(visitProvider(t, s, provider, ana), unverified, "failed to verify signature")
	if strings.Contains(log.String(), settings.ClientSecret) {
		t.Error("the log has the client's secret")
	}
}

func TestTokensWorkWhileTheProviderIsDown(t *testing.T) {
	t.Parallel()
	provider, settings := startProvider(t)
	s := servertest.Start(t, server.Config{OIDC: settings, Logger: slog.New(slog.DiscardHandler)})
	provider.QueueError(&mockoidc.ServerError{Code: http.StatusServiceUnavailable})
	s.As("").Get("/signin/provider").Want(http.StatusBadGateway, "be reached", `name="token"`)
	s.SignIn(servertest.AdminToken).Get("/tokens").Want(http.StatusOK)

	reply, _ := visitProvider(t, s, provider, ana).finish(s)
	reply.Want(http.StatusSeeOther)
}

// lockedLog is a log that a test can read while its server writes.
type lockedLog struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *lockedLog) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *lockedLog) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}
