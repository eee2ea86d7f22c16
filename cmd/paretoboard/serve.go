package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"time"

	"paretoboard/server"
	"paretoboard/store"
)

const (
	minAdminTokenLength = 16
	// shutdownGrace is how long the requests under way may take to finish after a signal.
	shutdownGrace = 60 * time.Second
)

type serveCommand struct {
	Listen string `default:"127.0.0.1:8080" placeholder:"ADDRESS" help:"Address to listen on (default ${default})."`
	databaseFlags
	ReadDatabaseURL string `placeholder:"URL" help:"A streaming replica that serves reads."`
	Demo            bool   `help:"Serve synthetic data from a database of its own."`
	Private         bool   `help:"Ask for a token for reading too."`
	BaseURL         string `placeholder:"URL" help:"Address at which users reach the server, with any path prefix."`
	AdminToken      string `placeholder:"SECRET" help:"Secret of an admin token. Prefer the variable: other users can see a flag."`
}

func (c *serveCommand) Run(ctx context.Context) (err error) {
	config, err := c.config()
	if err != nil {
		return err
	}
	// Listening comes first, so that a port in use is reported before anything slow starts.
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", c.Listen)
	if err != nil {
		return fmt.Errorf("%w: choose another address with --listen", err)
	}
	defer listener.Close()

	options, stopDatabase, err := c.database(ctx, config.Logger)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stopDatabase()) }()
	st, err := store.Open(ctx, options)
	if err != nil {
		return err
	}
	defer st.Close()

	if c.Demo {
		if err := loadDemo(ctx, st); err != nil {
			return fmt.Errorf("load the demo: %w", err)
		}
	}
	if err := c.announce(ctx, st, listener); err != nil {
		return err
	}
	return serveUntilDone(ctx, listener, server.New(st, config), config.Logger)
}

func (c *serveCommand) config() (server.Config, error) {
	config := server.Config{
		AdminToken: c.AdminToken, Private: c.Private, Synthetic: c.Demo, Version: programVersion(),
		Logger: slog.New(slog.NewTextHandler(os.Stderr, nil)),
	}
	if c.AdminToken != "" && len(c.AdminToken) < minAdminTokenLength {
		return config, fmt.Errorf("the admin token is too easy to guess: use at least %d characters, such as from `openssl rand -hex 24`",
			minAdminTokenLength)
	}
	if c.BaseURL != "" {
		base, err := url.Parse(c.BaseURL)
		if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "" || base.RawQuery+base.Fragment != "" {
			return config, errors.New("--base-url must be an address like https://example.com/paretoboard")
		}
		config.BaseURL = base
	}
	return config, nil
}

// database finds the database to serve, starting the private Postgres if need be. The demo always has a private one.
func (c *serveCommand) database(ctx context.Context, logger *slog.Logger) (options store.Options, stop func() error, err error) {
	if c.Demo {
		if c.DatabaseURL != "" {
			logger.WarnContext(ctx, "the demo ignores the database URL, so that it never mixes with real results")
		}
		options.URL, stop, err = c.startPrivate(ctx, demoDatabase, logger)
		return options, stop, err
	}
	options.ReadURL = c.ReadDatabaseURL
	if options.URL, err = c.externalURL(); err != nil || options.URL != "" {
		return options, func() error { return nil }, err
	}
	options.URL, stop, err = c.startPrivate(ctx, mainDatabase, logger)
	return options, stop, err
}

// announce prints the server's address, and a new admin token if there is no other way in.
func (c *serveCommand) announce(ctx context.Context, st *store.Store, listener net.Listener) error {
	if c.AdminToken == "" {
		secret, err := st.EnsureAdminToken(ctx)
		if err != nil {
			return err
		}
		if secret != "" {
			fmt.Printf("This is your admin token. Keep it: it is not shown again.\n\n    export PARETOBOARD_TOKEN=%s\n\n", secret)
		}
	}
	what := "Paretoboard"
	if c.Demo {
		what = "The Paretoboard demo, with synthetic data,"
	}
	fmt.Printf("%s is at http://%s\n", what, listener.Addr())
	return nil
}

// serveUntilDone serves until ctx ends, then lets the requests under way finish.
func serveUntilDone(ctx context.Context, listener net.Listener, handler http.Handler, logger *slog.Logger) error {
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
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if err := httpServer.Shutdown(grace); err != nil {
		logger.WarnContext(ctx, "cutting off the requests that are still under way", "after", shutdownGrace)
		return httpServer.Close()
	}
	return nil
}
