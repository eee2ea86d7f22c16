// Package servertest runs a real server for a test, on a database of its own, and checks every reply of the API against
// the OpenAPI document. TestMain must call postgrestest.Main.
package servertest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"paretoboard/internal/model"
	"paretoboard/server"
	"paretoboard/store"
	"paretoboard/store/storetest"
)

// AdminToken is the secret of the server's admin token.
const AdminToken = "test-admin-token-0123456789abcdef"

// Server is a running server, and a client of it that sends the admin token.
type Server struct {
	// URL has no final slash.
	URL   string
	Store *store.Store

	t      testing.TB
	header http.Header
}

// Start starts a server with an empty database, which stops when the test ends.
func Start(t testing.TB, config server.Config) *Server {
	t.Helper()
	return StartOn(t, storetest.Open(t, store.Options{Now: config.Now}), config)
}

// StartOn is [Start] for a given store.
func StartOn(t testing.TB, st *store.Store, config server.Config) *Server {
	t.Helper()
	config.AdminToken = cmp.Or(config.AdminToken, AdminToken)
	config.Logger = cmp.Or(config.Logger, Logger(t))
	running := httptest.NewServer(server.New(st, config))
	t.Cleanup(running.Close)
	return (&Server{URL: running.URL, Store: st, t: t, header: http.Header{}}).As(config.AdminToken)
}

// Logger returns a logger that shows warnings and errors in the test's output.
func Logger(t testing.TB) *slog.Logger {
	return slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
}

// As returns a client that sends another token, or none for "".
func (s *Server) As(secret string) *Server {
	if secret == "" {
		return s.With("Authorization", "")
	}
	return s.With("Authorization", "Bearer "+secret)
}

// With returns a client that sends a header, or leaves it out for "".
func (s *Server) With(name, value string) *Server {
	other := *s
	other.header = s.header.Clone()
	if other.header.Del(name); value != "" {
		other.header.Set(name, value)
	}
	return &other
}

// In returns a client that reports to a subtest.
func (s *Server) In(t testing.TB) *Server {
	other := *s
	other.t = t
	return &other
}

// Token makes a token that is named after its scope, and returns its secret.
func (s *Server) Token(scope model.Scope) string {
	s.t.Helper()
	_, secret, err := s.Store.CreateToken(s.t.Context(), storetest.Admin, string(scope), scope)
	if err != nil {
		s.t.Fatalf("create a token: %v", err)
	}
	return secret
}

// Get requests a path, which may have a query.
func (s *Server) Get(path string) *Reply {
	s.t.Helper()
	return s.Do(http.MethodGet, path, nil)
}

// Post sends a body as [Server.Do] does.
func (s *Server) Post(path string, body any) *Reply {
	s.t.Helper()
	return s.Do(http.MethodPost, path, body)
}

// Upload posts results with the parameters of a query, and fails the test unless they are stored.
func (s *Server) Upload(query string, body any) model.Receipt {
	s.t.Helper()
	var receipt model.Receipt
	s.Post("/api/v1/results?"+query, body).Want(http.StatusOK).Decode(&receipt)
	return receipt
}

// Do makes a request, and follows no redirect. A body that is neither a string nor bytes is sent as JSON.
func (s *Server) Do(method, path string, body any) *Reply {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.URL+path, bytes.NewReader(s.encode(body)))
	if err != nil {
		s.t.Fatalf("%s %s: %v", method, path, err)
	}
	request.Header = s.header.Clone()
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		s.t.Fatalf("%s %s: %v", method, path, err)
	}
	defer response.Body.Close()
	reply := &Reply{Status: response.StatusCode, Header: response.Header, t: s.t, request: method + " " + path}
	if reply.Body, err = io.ReadAll(response.Body); err != nil {
		s.t.Fatalf("%s %s: read the reply: %v", method, path, err)
	}
	if strings.HasPrefix(path, "/api/v1/") {
		s.checkAgainstOpenAPI(request, reply)
	}
	return reply
}

func (s *Server) encode(body any) []byte {
	s.t.Helper()
	switch body := body.(type) {
	case nil:
		return nil
	case []byte:
		return body
	case string:
		return []byte(body)
	}
	encoded, err := json.Marshal(body)
	if err != nil {
		s.t.Fatalf("encode the request: %v", err)
	}
	return encoded
}
