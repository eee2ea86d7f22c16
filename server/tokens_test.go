package server_test

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"paretoboard/internal/model"
	"paretoboard/server"
	"paretoboard/server/servertest"
)

func TestATokenExpiresAfterItsLastDay(t *testing.T) {
	t.Parallel()
	now, advance := stoppedClock()
	s := servertest.Start(t, server.Config{Now: now})
	s.Post("/api/v1/tokens", `{"name": "a", "scope": "admin", "expires_at": "2026-05-31"}`).Want(http.StatusBadRequest, "expires_at: is in the past")
	s.Post("/api/v1/tokens", `{"name": "a", "scope": "admin", "expires_at": "soon"}`).Want(http.StatusBadRequest, "is not a date")
	var created struct{ Token string }
	s.Post("/api/v1/tokens", `{"name": "a", "scope": "admin", "expires_at": "2026-06-02"}`).Want(http.StatusOK).Decode(&created)
	browser := s.SignIn(created.Token)

	advance(48*time.Hour - time.Second)
	s.As(created.Token).Get("/api/v1/tokens").Want(http.StatusOK, `"expired":false`)
	browser.Get("/account").Want(http.StatusOK, "2026-06-02 23:59 UTC")
	advance(time.Second)
	s.As(created.Token).Get("/api/v1/tokens").Want(http.StatusUnauthorized, "expired on 2026-06-02")
	browser.Get("/tokens").Want(http.StatusUnauthorized)
	s.Get("/api/v1/tokens").Want(http.StatusOK, `"expired":true`)
	if secret, err := s.Store.EnsureAdminToken(t.Context()); secret == "" {
		t.Errorf("a start with only an expired admin token makes no other: %v", err)
	}
}

func TestATokensUseIsNotedWithoutANewRevision(t *testing.T) {
	t.Parallel()
	now, advance := stoppedClock()
	s := servertest.Start(t, server.Config{Private: true, Now: now})
	secret := s.Token(model.ScopeRead)
	before, _ := s.Store.Revision(t.Context())
	s.Get("/api/v1/tokens").Want(http.StatusOK, `"expires_at":null`, `"last_used_at":null`)
	for _, client := range []struct {
		*servertest.Server
		wait time.Duration
		want string
	}{
		{s.As(secret), 0, "00:00:00"},
		{s.As(secret), 59 * time.Second, "00:00:00"},
		{s.As(secret), time.Second, "00:01:00"},
	} {
		advance(client.wait)
		client.Get("/api/v1/models").Want(http.StatusOK)
		s.Get("/api/v1/tokens").Want(http.StatusOK, `"last_used_at":"2026-06-01T`+client.want+`Z"`)
	}
	browser := s.SignIn(secret)
	advance(time.Hour)
	browser.Get("/models").Want(http.StatusOK)
	s.Get("/api/v1/tokens").Want(http.StatusOK, `"last_used_at":"2026-06-01T01:01:00Z"`)
	if after, err := s.Store.Revision(t.Context()); after != before || err != nil {
		t.Errorf("the revision went from %s to %s: %v", before, after, err)
	}
}

func TestTheTokensPage(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	browser := s.SignIn(s.Token(model.ScopeAdmin))
	secret := browser.Submit("/tokens", url.Values{"name": {"spare"}, "scope": {"admin"}, "expires_at": {"2999-01-31"}}).
		Want(http.StatusOK, "2999-01-31").HTML().Find("#created code").Text()
	s.As(secret).Get("/api/v1/tokens").Want(http.StatusOK)
	warnings := func() int {
		return browser.Get("/tokens").Want(http.StatusOK).HTML().Find("[name=last_admin]").Length()
	}
	if warnings() != 0 {
		t.Error("one of two admin tokens is called the last")
	}

	wantRedirect(t, browser.Submit("/tokens/2/revoke", nil), "/tokens")
	s.As(secret).Get("/api/v1/tokens").Want(http.StatusUnauthorized)
	browser.Submit("/tokens/1/revoke", nil).Want(http.StatusConflict, "last admin token")
	if warnings() != 1 {
		t.Error("the page doesn't warn of the last admin token")
	}
	wantRedirect(t, browser.Submit("/tokens/1/revoke", url.Values{"last_admin": {"true"}}), "/tokens")
	browser.Get("/tokens").Want(http.StatusUnauthorized)
}
