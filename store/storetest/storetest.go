// Package storetest gives a test a store of its own, on real Postgres. TestMain must call postgrestest.Main.
package storetest

import (
	"context"
	"testing"

	"paretoboard/internal/model"
	"paretoboard/internal/postgres/postgrestest"
	"paretoboard/store"
)

// Admin is a token that may do anything.
var Admin = model.Token{Name: "test admin", Scope: model.ScopeAdmin}

// URL returns the address of a new database that is migrated already.
func URL(t testing.TB) string {
	t.Helper()
	return postgrestest.Database(t, migrate)
}

func migrate(ctx context.Context, url string) error {
	s, err := store.Open(ctx, store.Options{URL: url})
	if err == nil {
		s.Close()
	}
	return err
}

// Open returns a store that closes when the test ends. Without a URL in the options it has a new database.
func Open(t testing.TB, options store.Options) *store.Store {
	t.Helper()
	if options.URL == "" {
		options.URL = URL(t)
	}
	s, err := store.Open(t.Context(), options)
	if err != nil {
		t.Fatalf("open the store: %v", err)
	}
	t.Cleanup(s.Close)
	return s
}
