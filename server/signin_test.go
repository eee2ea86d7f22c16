package server_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"paretoboard/internal/model"
	"paretoboard/server"
	"paretoboard/server/servertest"
	"paretoboard/store"
	"paretoboard/store/storetest"
)

// stoppedClock returns a clock, and a function that moves it on.
func stoppedClock() (now func() time.Time, advance func(time.Duration)) {
	var elapsed atomic.Int64
	start := time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)
	return func() time.Time { return start.Add(time.Duration(elapsed.Load())) }, func(d time.Duration) { elapsed.Add(int64(d)) }
}

func TestSignInCookie(t *testing.T) {
	t.Parallel()
	for base, want := range map[string]http.Cookie{
		"http://results.test":         {Path: "/"},
		"https://results.test/board/": {Path: "/board", Secure: true},
	} {
		baseURL, _ := url.Parse(base)
		s := servertest.Start(t, server.Config{BaseURL: baseURL})
		secret := s.Token(model.ScopeRead)
		reply := s.As("").Submit("/signin", url.Values{"token": {" " + secret + "\n"}, "next": {"/runs?limit=5"}})
		wantRedirect(t, reply, strings.TrimSuffix(want.Path, "/")+"/runs?limit=5")

		got, err := http.ParseSetCookie(reply.Header.Get("Set-Cookie"))
		if err != nil || !got.HttpOnly || got.SameSite != http.SameSiteLaxMode || got.Secure != want.Secure || got.Path != want.Path {
			t.Fatalf("%s: cookie %v, %v", base, got, err)
		}
		if strings.Contains(secret, got.Value) || strings.Contains(got.Value, secret) {
			t.Errorf("the cookie holds the token")
		}
		s.As(got.Value).Post("/api/v1/results", "").Want(http.StatusUnauthorized)
	}
}

func TestSignInEnds(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(admin, browser *servertest.Server, advance func(time.Duration)){
		"on signing out": func(_, browser *servertest.Server, _ func(time.Duration)) { browser.Submit("/signout", nil) },
		"with its token": func(admin, _ *servertest.Server, _ func(time.Duration)) {
			admin.Do(http.MethodDelete, "/api/v1/tokens/1", nil)
		},
		"when it expires": func(_, _ *servertest.Server, advance func(time.Duration)) { advance(store.SignInLifetime) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			now, advance := stoppedClock()
			s := servertest.Start(t, server.Config{Private: true, Now: now})
			browser := s.SignIn(s.Token(model.ScopePublish))
			browser.Get("/account").Want(http.StatusOK, "publish")
			browser.Get("/api/v1/results.csv").Want(http.StatusOK)

			end(s, browser, advance)
			wantRedirect(t, browser.With("Accept", "text/html").Get("/account"), "/signin?next=%2Faccount")
			browser.Get("/api/v1/results.csv").Want(http.StatusUnauthorized, "sign in again")
		})
	}
}

func TestServersShareSignInsUntilTheAdminTokenChanges(t *testing.T) {
	t.Parallel()
	database := storetest.URL(t)
	start := func(adminToken string) *servertest.Server {
		return servertest.StartOn(t, storetest.Open(t, store.Options{URL: database}), server.Config{AdminToken: adminToken})
	}
	first, second, changed := start(servertest.AdminToken), start(servertest.AdminToken), start("another-admin-token-0123456789")
	admin, reader := first.SignIn(servertest.AdminToken), first.SignIn(first.Token(model.ScopeRead))

	admin.URL = second.URL
	admin.Get("/account").Want(http.StatusOK, "PARETOBOARD_ADMIN_TOKEN")
	admin.URL, reader.URL = changed.URL, changed.URL
	admin.Get("/account").Want(http.StatusSeeOther)
	reader.Get("/account").Want(http.StatusOK)
}

func TestSignInLeadsOnlyToThisServer(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{}).As("")
	for next, want := range map[string]string{
		"/runs/a%2Fb?base=7":   "/runs/a%2Fb?base=7",
		"":                     "/",
		"runs":                 "/",
		"https://other.test/":  "/",
		"//other.test":         "/",
		"///other.test":        "/",
		"/./../other":          "/",
		"/\t/other.test":       "/",
		"javascript:alert(1)":  "/",
		`/\other.test`:         "/%5Cother.test",
		"/\r\nSet-Cookie: a=b": "/",
	} {
		wantRedirect(t, s.Submit("/signin", url.Values{"token": {servertest.AdminToken}, "next": {next}}), want)
	}
}

func TestWrongTokensAreLimitedWithoutLockingAnyoneOut(t *testing.T) {
	t.Parallel()
	now, advance := stoppedClock()
	s := servertest.Start(t, server.Config{Now: now})
	valid, wrong := s.Token(model.ScopeRead), url.Values{"token": {"pb_" + strings.Repeat("A", 26)}}
	from := func(i int) *servertest.Server {
		return s.As("").With("X-Forwarded-For", fmt.Sprint("192.0.2.", i)).With("X-Real-Ip", fmt.Sprint("192.0.2.", i))
	}
	for i := range 10 {
		from(i).Submit("/signin", wrong).Want(http.StatusUnauthorized, "unknown or revoked")
	}
	if from(10).Submit("/signin", wrong).Want(http.StatusTooManyRequests, "Too many wrong tokens").Header.Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
	s.SignIn(valid)
	s.SignIn(servertest.AdminToken)
	s.As("wrong").Get("/api/v1/tokens").Want(http.StatusUnauthorized)

	advance(5 * time.Second)
	from(11).Submit("/signin", wrong).Want(http.StatusUnauthorized)
	from(12).Submit("/signin", wrong).Want(http.StatusTooManyRequests)
}

func TestAShortAdminTokenCannotBeGuessedThroughTheAPI(t *testing.T) {
	t.Parallel()
	const short = "sixteen-letters!"
	now, _ := stoppedClock()
	handler := server.New(storetest.Open(t, store.Options{}), server.Config{AdminToken: short, Now: now, Logger: servertest.Logger(t)})
	try := func(peer, secret string, want int) {
		t.Helper()
		request, reply := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/api/v1/tokens", nil), httptest.NewRecorder()
		request.RemoteAddr = peer
		request.Header.Set("Authorization", "Bearer "+secret)
		if handler.ServeHTTP(reply, request); reply.Code != want {
			t.Fatalf("%s from %s: status %d, want %d", secret, peer, reply.Code, want)
		}
	}
	try("[2001:db8::1]:1", short, http.StatusOK)
	for i := range 10 {
		try(fmt.Sprintf("[2001:db8::%d]:%d", i, i), "wrong", http.StatusUnauthorized)
	}
	try("[2001:db8::ffff]:1", short, http.StatusTooManyRequests)
}

func TestNothingThatASignInShowsMayBeStored(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{Private: true})
	s.Upload("run=1", smallSweep)
	browser := s.SignIn(servertest.AdminToken)
	for _, route := range server.New(nil, server.Config{}).RegisteredRoutes() {
		if path, isRead := strings.CutPrefix(route, "GET "); isRead {
			if got := browser.Get(pathParameter.ReplaceAllString(path, "1")).Header.Get("Cache-Control"); got != "no-store" {
				t.Errorf("%s has Cache-Control: %s", route, got)
			}
		}
	}
	stylesheet, _ := browser.Get("/").HTML().Find("link[rel=stylesheet]").Attr("href")
	for reply, want := range map[*servertest.Reply]string{browser.Get(stylesheet): "immutable", s.Get("/api/v1/models"): "no-cache"} {
		if got := reply.Header.Get("Cache-Control"); !strings.Contains(got, want) {
			t.Errorf("Cache-Control: %s, want %s", got, want)
		}
	}
}
