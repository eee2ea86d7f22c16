// Package migrations holds the schema, as goose migrations. A released migration is never edited.
package migrations

import "embed"

// FS holds the migrations.
//
//go:embed *.sql
var FS embed.FS
