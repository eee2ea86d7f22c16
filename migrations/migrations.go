// Package migrations holds the schema, as goose migrations. A released migration is never edited.
package migrations

import (
	"embed"
	"io/fs"
	"regexp"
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

var createTable = regexp.MustCompile(`(?m)^CREATE TABLE (\w+)`)

// Tables names the tables that any migration creates, which are those that a backup carries.
func Tables() []string {
	var tables []string
	for _, name := range fileNames() {
		text, _ := FS.ReadFile(name) // it is embedded
		for _, match := range createTable.FindAllSubmatch(text, -1) {
			tables = append(tables, string(match[1]))
		}
	}
	slices.Sort(tables)
	return slices.Compact(tables)
}

func fileNames() []string {
	names, _ := fs.Glob(FS, "*.sql") // only a malformed pattern fails
	return names
}
