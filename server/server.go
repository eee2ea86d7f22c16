// Package server serves the API and the pages. routes.go lists them all, and their handlers are in internal/.
package server

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/gzhttp"
	"github.com/labstack/echo/v4"

	"paretoboard/internal/webhook"
	"paretoboard/server/internal/api"
	"paretoboard/server/internal/auth"
	"paretoboard/server/internal/delivery"
	"paretoboard/server/internal/pages"
	"paretoboard/server/internal/transport"
	"paretoboard/server/internal/upload"
	"paretoboard/store"
)

// UnguessableLength is the length from which a secret is taken to be too long to guess.
const UnguessableLength = auth.UnguessableLength

// OIDC are the settings of sign-in through an OpenID Connect provider.
type OIDC = auth.OIDC

// Config configures a server. The zero value is a public server at the root of its host.
type Config struct {
	// AdminToken is the secret of an admin token that isn't in the database. Empty means none.
	AdminToken string
	// BaseURL is the address at which users reach the server, with any path prefix. Nil means that of each request.
	BaseURL *url.URL
	// OIDC lets people sign in through a provider. Nil means with tokens alone.
	OIDC *OIDC
	// Private makes reading need a token too.
	Private bool
	// Synthetic marks every page and export as made-up data.
	Synthetic bool
	// WebhookAllowPrivate lets webhooks reach loopback and private addresses.
	WebhookAllowPrivate bool
	// SeriesMetrics serves each series to Prometheus, at /metrics/series.
	SeriesMetrics bool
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
	// prefix is the path of BaseURL, without a final slash.
	prefix     string
	router     *echo.Echo
	handler    http.Handler
	deliveries *delivery.Worker
}

// New returns a server of a store.
func New(st *store.Store, config Config) *Server {
	timeout := cmp.Or(config.StallTimeout, time.Minute)
	site := transport.Site{BaseURL: config.BaseURL, Private: config.Private, Synthetic: config.Synthetic, Version: config.Version, Now: config.Now}
	if site.Now == nil {
		site.Now = time.Now
	}
	logger := cmp.Or(config.Logger, slog.Default())
	sending := webhook.Options{AllowPrivate: config.WebhookAllowPrivate, Synthetic: config.Synthetic}
	if config.BaseURL != nil {
		sending.Site = strings.TrimRight(config.BaseURL.String(), "/")
	}
	var (
		deliveries    = &delivery.Worker{Store: st, Sender: webhook.NewSender(sending), Logger: logger}
		reader        = transport.NewReader(st, site, timeout)
		monitor       = transport.NewMonitor(st, config.Version)
		authenticator = auth.New(st, site, config.AdminToken, config.OIDC, logger)
		uploads       = upload.NewReceiver(st, monitor)
		apiHandlers   = &api.Handlers{Site: site, Store: st, Reader: reader, Uploads: uploads, Deliveries: deliveries}
		pageHandlers  = &pages.Handlers{Site: site, Store: st, Reader: reader, Uploads: uploads, Deliveries: deliveries, Auth: authenticator}
	)

	e := echo.New()
	e.HTTPErrorHandler = transport.ErrorHandler(pageHandlers.Error)
	e.Use(
		transport.LogRequests(logger, monitor, config.AdminToken), transport.RecoverPanics(),
		transport.SecureHeaders(), transport.CrossOriginReads(), site.SameOriginForms(), authenticator.Identify,
	)
	routes := slices.Concat(pageRoutes(pageHandlers, apiHandlers), apiRoutes(apiHandlers), inferenceXRoutes(apiHandlers),
		monitorRoutes(monitor, apiHandlers.SeriesMetrics(config.SeriesMetrics)))
	for _, r := range routes {
		methods := []string{r.method}
		if r.method == http.MethodGet {
			methods = append(methods, http.MethodHead)
		}
		e.Match(methods, r.path, r.handler, authenticator.Require(r.scope), pages.ReadControls, pageHandlers.KeepInput)
	}
	return &Server{prefix: site.Prefix(), router: e, handler: transport.WithDeadlines(gzhttp.GzipHandler(e), timeout), deliveries: deliveries}
}

// DeliverWebhooks sends the queued messages of webhooks until ctx ends, and returns once the attempts under way have
// finished. Messages wait in the database while no server runs it.
func (s *Server) DeliverWebhooks(ctx context.Context) { s.deliveries.Run(ctx) }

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
