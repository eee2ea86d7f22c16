package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"paretoboard/internal/model"
	"paretoboard/server"
	"paretoboard/store"
)

type serveCommand struct {
	Listen string `default:"127.0.0.1:8080" placeholder:"ADDRESS" help:"Address to listen on (default ${default})."`
	databaseFlags
	ReadDatabaseURL string `placeholder:"URL" help:"A streaming replica that serves reads."`
	Demo            bool   `help:"Serve synthetic data from a database of its own."`
	Private         bool   `help:"Ask for a token for reading too."`
	BaseURL         string `placeholder:"URL" help:"Address at which users reach the server, with any path prefix."`
	AdminToken      string `placeholder:"SECRET" help:"Secret of an admin token. Prefer the variable: other users can see a flag."`

	SeriesMetrics       bool `help:"Serve each series to Prometheus, at /metrics/series."`
	WebhookAllowPrivate bool `help:"Let webhooks reach loopback and private addresses."`

	LogFormat       string        `default:"text" enum:"text,json" placeholder:"FORMAT" help:"One of ${enum} (default ${default})."`
	LogLevel        slog.Level    `default:"info" placeholder:"LEVEL" help:"The least that is logged: debug, info, warn or error (default ${default})."`
	StallTimeout    time.Duration `default:"1m" placeholder:"TIME" help:"How long to wait for a stalled client or a hung query (default ${default})."`
	ShutdownTimeout time.Duration `default:"50s" placeholder:"TIME" help:"How long requests may take to finish after a signal to stop (default ${default})."`

	OIDC oidcFlags `embed:"" prefix:"oidc-" group:"Sign-in through an OpenID Connect provider"`
}

func (s *serveCommand) Run(ctx context.Context, c *console) (err error) {
	config, err := s.config(s.logger(c.err))
	if err != nil {
		return usageError{err}
	}
	if _, _, err := net.SplitHostPort(s.Listen); err != nil {
		return usageError{errors.New("--listen takes a host and a port: 127.0.0.1:8080 for this machine alone, or :8080 for the network")}
	}
	// Listening comes first, so that a port in use is reported before anything slow starts.
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", s.Listen)
	if err != nil {
		return fmt.Errorf("%w: choose another address with --listen", err)
	}
	defer listener.Close()

	// The collector runs whenever the heap has doubled, which for an idle server's few megabytes is several times a
	// request. These bytes count as heap, but are never touched, and so take no memory.
	const minHeap = 24 << 20
	defer runtime.KeepAlive(make([]byte, minHeap))
	// Doubling would also take the largest reports past the 1,000 MB that the manual promises.
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(800e6)
	}

	options, stopDatabase, err := s.database(ctx, config.Logger)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stopDatabase()) }()
	options.Logger = config.Logger
	st, err := store.Open(ctx, options)
	if err != nil {
		return err
	}
	defer st.Close()

	if s.Demo {
		if err := loadDemo(ctx, st); err != nil {
			return fmt.Errorf("load the demo: %w", err)
		}
	}
	debug.FreeOSMemory() // that which migrations and a rebuild have used
	if err := s.announce(ctx, c.out, st, listener); err != nil {
		return err
	}
	handler := server.New(st, config)
	ctx, stop := context.WithCancel(ctx)
	var background sync.WaitGroup
	defer background.Wait()
	defer stop()
	background.Go(func() { handler.DeliverWebhooks(ctx) })
	return s.serveUntilDone(ctx, listener, handler, config.Logger)
}

func (s *serveCommand) logger(out io.Writer) *slog.Logger {
	options := &slog.HandlerOptions{Level: s.LogLevel}
	if s.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(out, options))
	}
	return slog.New(slog.NewTextHandler(out, options))
}

func (s *serveCommand) config(logger *slog.Logger) (server.Config, error) {
	config := server.Config{
		// A secret that was read from a file often ends in a line break, which no request could send.
		AdminToken: strings.TrimSpace(s.AdminToken), Private: s.Private, Synthetic: s.Demo, Version: programVersion(),
		StallTimeout: s.StallTimeout, Logger: logger, WebhookAllowPrivate: s.WebhookAllowPrivate, SeriesMetrics: s.SeriesMetrics,
	}
	if s.AdminToken != "" && len(config.AdminToken) < model.MinSecretLength {
		return config, fmt.Errorf("the admin token is too easy to guess: use at least %d characters, such as from `openssl rand -hex 24`",
			model.MinSecretLength)
	}
	if s.AdminToken != "" && len(config.AdminToken) < server.UnguessableLength {
		logger.Warn("the admin token is short, so it is refused while wrong tokens come from the same address or proxy: use a longer one",
			"characters_needed", server.UnguessableLength)
	}
	if s.StallTimeout <= 0 {
		return config, errors.New("--stall-timeout must be above zero, such as 1m")
	}
	if s.BaseURL != "" {
		base, err := url.Parse(s.BaseURL)
		if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "" || base.User != nil || base.RawQuery+base.Fragment != "" {
			return config, errors.New("--base-url must be an address like https://example.com/paretoboard")
		}
		config.BaseURL = base
	}
	var err error
	config.OIDC, err = s.OIDC.settings()
	return config, err
}

// database finds the database to serve, starting the private Postgres if need be. The demo always has a private one.
func (s *serveCommand) database(ctx context.Context, logger *slog.Logger) (options store.Options, stop func() error, err error) {
	if s.Demo {
		if s.DatabaseURL != "" {
			logger.WarnContext(ctx, "the demo ignores the database URL, so that it never mixes with real results")
		}
		options.URL, stop, err = s.startPrivate(ctx, demoDatabase, logger)
		return options, stop, err
	}
	options.ReadURL = s.ReadDatabaseURL
	switch options.URL, err = s.externalURL(); {
	case err != nil:
		return options, nil, err
	case options.URL == "" && options.ReadURL != "":
		// Uploads would go to the private Postgres, and never show.
		return options, nil, usageError{errors.New("--read-database-url needs --database-url, the primary that it is a replica of")}
	case options.URL == "":
		options.URL, stop, err = s.startPrivate(ctx, mainDatabase, logger)
		return options, stop, err
	case s.DatabaseURL == "":
		logger.InfoContext(ctx, "using the Postgres that DATABASE_URL names; --data-dir would run a private one")
	}
	return options, func() error { return nil }, nil
}

// announce prints the server's address, and a new admin token if there is no other way in.
func (s *serveCommand) announce(ctx context.Context, out io.Writer, st *store.Store, listener net.Listener) error {
	if s.AdminToken == "" {
		secret, err := st.EnsureAdminToken(ctx)
		if err != nil {
			return err
		}
		if secret != "" {
			fmt.Fprintf(out, "This is your admin token. Keep it: it is not shown again.\n\n    export PARETOBOARD_TOKEN=%s\n\n", secret)
		}
	}
	what := "Paretoboard"
	if s.Demo {
		what = "The Paretoboard demo, with synthetic data,"
	}
	fmt.Fprintf(out, "%s is at http://%s\n", what, listener.Addr())
	return nil
}

// serveUntilDone serves until ctx ends, then lets the requests under way finish.
func (s *serveCommand) serveUntilDone(ctx context.Context, listener net.Listener, handler http.Handler, logger *slog.Logger) error {
	httpServer := &http.Server{
		Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
		ErrorLog: slog.NewLogLogger(logger.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- httpServer.Serve(listener) }()
	select {
	case err := <-failed:
		return fmt.Errorf("serve: %w", err)
	case <-ctx.Done():
	}

	logger.InfoContext(ctx, "stopping")
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.ShutdownTimeout)
	defer cancel()
	if err := httpServer.Shutdown(grace); err != nil {
		logger.WarnContext(ctx, "cutting off the requests that are still under way", "after", s.ShutdownTimeout.String())
		return httpServer.Close()
	}
	return nil
}
