package main

import (
	"context"
	"testing"

	"paretoboard/internal/postgres/postgrestest"
	"paretoboard/store"
)

func TestMain(m *testing.M) { postgrestest.Main(m) }

// demoURL returns the address of a new database that holds the demo. It is a copy, since loading takes far longer.
func demoURL(t *testing.T) string {
	t.Helper()
	return postgrestest.Database(t, func(ctx context.Context, url string) error {
		st, err := store.Open(ctx, store.Options{URL: url})
		if err != nil {
			return err
		}
		defer st.Close()
		return loadDemo(ctx, st)
	})
}
