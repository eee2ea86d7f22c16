package main

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"paretoboard/internal/postgres/postgrestest"
	"paretoboard/server/browsertest"
	"paretoboard/store"
)

// TestMain makes this binary the program itself when a script runs it under that name.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "paretoboard" {
		main()
	}
	postgrestest.Main(m, browsertest.Stop)
}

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
