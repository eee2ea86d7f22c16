// Package server serves the API and the pages. routes.go lists them all. Each resource has a file of its own, and its
// pages have another.
//
// Handlers return errors, and one place turns an error into a reply. A handler that only reads gets a snapshot of the
// store, and its reply is cached for as long as the database's revision lasts, or streamed if it may be too long for that.
package server

import (
	"cmp"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/klauspost/compress/gzhttp"
	"github.com/labstack/echo/v4"

	"paretoboard/store"
)

// Config configures a server. The zero value is a public server at the root of its host.
type Config struct {
	// AdminToken is the secret of an admin token that isn't in the database. Empty means none.
	AdminToken string
	// BaseURL is the address at which users reach the server, with any path prefix. Nil means that of each request.
	BaseURL *url.URL
	// Private makes reading need a token too.
	Private bool
	// Synthetic marks every page and export as made-up data.
	Synthetic bool
	// StallTimeout is how long a client may neither send nor take any more of a request, and how long a page may wait
	// for the database. Zero means a minute.
	StallTimeout time.Duration
	// Version is that of the program.
	Version string
	// Logger defaults to slog's, and Now to time.Now.
	Logger *slog.Logger
	Now    func() time.Time
}

// Server is the HTTP handler of Paretoboard.
type Server struct {
	store  *store.Store
	config Config
	// prefix is the path of BaseURL, without a final slash.
	prefix  string
	handler http.Handler

	replies   *replyCache
	lastBoard atomic.Pointer[knownBoard]
	revision  *revisionReader
	gates     gates
	guesses   *guessLimit
	meters    *meters
}

// New returns a server of a store.
func New(st *store.Store, config Config) *Server {
	config.Logger = cmp.Or(config.Logger, slog.Default())
	config.StallTimeout = cmp.Or(config.StallTimeout, time.Minute)
	if config.Now == nil {
		config.Now = time.Now
	}
	s := &Server{store: st, config: config, replies: newReplyCache(), revision: &revisionReader{store: st}, gates: newGates()}
	s.guesses, s.meters = newGuessLimit(config.Now), newMeters(st, config.Version)
	if config.BaseURL != nil {
		s.prefix = strings.TrimRight(config.BaseURL.Path, "/")
	}
	s.handler = withDeadlines(gzhttp.GzipHandler(s.router()), config.StallTimeout)
	return s
}

func (s *Server) router() *echo.Echo {
	e := echo.New()
	e.HTTPErrorHandler = s.handleError
	e.Use(s.observe, recoverPanics(), secureHeaders(), crossOriginReads(), s.sameOriginForms(), s.recogniseVisitor)
	for _, r := range s.routes() {
		methods := []string{r.method}
		if r.method == http.MethodGet {
			methods = append(methods, http.MethodHead)
		}
		e.Match(methods, r.path, r.handler, s.require(r.scope))
	}
	return e
}

// ServeHTTP serves a request, whether or not a proxy has taken the path prefix off it.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch rest, prefixed := strings.CutPrefix(r.URL.Path, s.prefix); {
	case s.prefix == "" || !prefixed:
		s.handler.ServeHTTP(w, r)
	case rest == "":
		http.Redirect(w, r, (&url.URL{Path: s.prefix + "/", RawQuery: r.URL.RawQuery}).String(), http.StatusPermanentRedirect)
	case rest[0] == '/':
		http.StripPrefix(s.prefix, s.handler).ServeHTTP(w, r)
	default:
		s.handler.ServeHTTP(w, r)
	}
}

// address is the server's URL as the request's sender knows it, without a final slash.
func (s *Server) address(c echo.Context) string {
	if base := s.config.BaseURL; base != nil {
		return strings.TrimRight(base.String(), "/")
	}
	scheme := "http"
	if c.Scheme() == "https" { // which may come from a header, so it is not passed on as it is
		scheme = "https"
	}
	return scheme + "://" + c.Request().Host
}
