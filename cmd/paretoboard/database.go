package main

import (
	"cmp"
	"context"
	"errors"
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
		return "", errors.New("both a database URL and a data directory are given: keep the one that holds your data")
	default:
		return "", nil
	}
}

// startPrivate starts the private Postgres, and returns the URL of one of its databases. The caller must stop it.
func (f databaseFlags) startPrivate(ctx context.Context, database string, logger *slog.Logger) (url string, stop func() error, err error) {
	dataDir := cmp.Or(f.DataDir, postgres.DefaultDataDir())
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
