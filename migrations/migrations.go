// Package migrations holds the schema, as goose migrations. A released migration is never edited.
package migrations

import (
	"embed"
	"io/fs"
	"slices"
	"strconv"
	"strings"
)

// FS holds the migrations.
//
//go:embed *.sql
var FS embed.FS

// Latest returns the version of the schema that all the migrations make.
func Latest() int64 {
	names := fileNames()
	number, _, _ := strings.Cut(names[len(names)-1], "_")
	version, _ := strconv.ParseInt(number, 10, 64) // goose would refuse any other name
	return version
}

// tables lists every table that a migration creates, even if a later one drops it. A test holds it equal to the schema.
var tables = []string{
	"acceptances", "accuracies", "aliases", "catalog", "changelog", "changes", "curves", "deprecations", "eval_spellings", "evals", "events", "job_counts",
	"layouts", "plan_recipes", "plan_scopes", "plan_versions", "price_books", "recipes", "resent_rows", "results", "revision", "runs", "series", "sign_ins",
	"slos", "spellings", "tokens", "upload_attempts", "upload_runs", "uploads", "webhook_deliveries", "webhook_events", "webhooks",
}

// Tables names the tables that any migration creates. A backup carries those of them that its database has.
func Tables() []string { return slices.Sorted(slices.Values(tables)) }

func fileNames() []string {
	names, _ := fs.Glob(FS, "*.sql") // only a malformed pattern fails
	return names
}
