package servertest

import (
	"net/http"
	"net/url"
)

// Submit posts a form, as a page of the server does.
func (s *Server) Submit(path string, fields url.Values) *Reply {
	s.t.Helper()
	return s.With("Content-Type", "application/x-www-form-urlencoded").Post(path, fields.Encode())
}

// SignIn returns a client that has signed in with a token, and sends its cookie instead.
func (s *Server) SignIn(secret string) *Server {
	s.t.Helper()
	browser := s.As("")
	reply := browser.Submit("/signin", url.Values{"token": {secret}}).Want(http.StatusSeeOther)
	cookie, err := http.ParseSetCookie(reply.Header.Get("Set-Cookie"))
	if err != nil {
		s.t.Fatalf("sign in: %v", err)
	}
	return browser.With("Cookie", cookie.Name+"="+cookie.Value)
}
