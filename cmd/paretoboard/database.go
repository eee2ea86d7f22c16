package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"paretoboard/internal/postgres"
)

// The databases of the private Postgres.
const (
	mainDatabase = "paretoboard"
	demoDatabase = "paretoboard_demo"
)

// databaseFlags say where the data is.
type databaseFlags struct {
	DatabaseURL string `placeholder:"URL" help:"Postgres to use. DATABASE_URL counts too. Without either, a private Postgres runs in the data directory."`
	DataDir     string `placeholder:"DIR" type:"path" help:"Where the private Postgres keeps its data."`
	PostgresBin string `placeholder:"DIR" type:"path" help:"Where the programs of the private Postgres are, if they aren't found."`
}

// externalURL returns the URL of the Postgres to use, or "" for the private one.
// A data directory that was asked for wins over a DATABASE_URL that may have been set for another program.
func (f databaseFlags) externalURL() (string, error) {
	switch {
	case f.DataDir == "":
		return cmp.Or(f.DatabaseURL, os.Getenv("DATABASE_URL")), nil
	case f.DatabaseURL != "":
		return "", usageError{errors.New("both a database URL and a data directory are given: keep the one that holds your data")}
	default:
		return "", nil
	}
}

func (f databaseFlags) dataDir() string { return cmp.Or(f.DataDir, postgres.DefaultDataDir()) }

// requireExisting keeps a mistyped data directory from being made and then taken for the data.
func (f databaseFlags) requireExisting() error {
	url, err := f.externalURL()
	if err == nil && url == "" && !postgres.HasCluster(f.dataDir()) {
		return fmt.Errorf("there is no database in %s: give the server's --data-dir or --database-url", f.dataDir())
	}
	return err
}

// withDatabase calls use with the URL of the database: an external one, a running server's, or the private one, which
// then runs for as long as use does.
func (f databaseFlags) withDatabase(ctx context.Context, logger *slog.Logger, use func(url string) error) error {
	url, err := f.externalURL()
	if err == nil && url == "" {
		url, err = postgres.RunningURL(ctx, f.dataDir(), mainDatabase)
	}
	if err == nil {
		return use(url)
	}
	if !errors.Is(err, postgres.ErrNotRunning) {
		return err
	}
	url, stop, err := f.startPrivate(ctx, mainDatabase, logger)
	if err != nil {
		return err
	}
	return errors.Join(use(url), stop())
}

// startPrivate starts the private Postgres, and returns the URL of one of its databases. The caller must stop it.
func (f databaseFlags) startPrivate(ctx context.Context, database string, logger *slog.Logger) (url string, stop func() error, err error) {
	dataDir := f.dataDir()
	cluster, err := postgres.Start(ctx, postgres.Options{DataDir: dataDir, BinDir: f.PostgresBin, Logger: logger})
	if err != nil {
		return "", nil, err
	}
	if err := cluster.EnsureDatabase(ctx, database); err != nil {
		return "", nil, errors.Join(err, cluster.Stop())
	}
	logger.InfoContext(ctx, "running a private Postgres", "data_dir", dataDir)
	return cluster.URL(database), cluster.Stop, nil
}
