package catalog

import (
	_ "embed"
	"fmt"
	"sync"

	"paretoboard/internal/model"

	"go.yaml.in/yaml/v4"
)

//go:embed seed.yaml
var seedFile []byte

// Seed is the catalog that a new database starts with, and the one that commands use where they have no server.
var Seed = sync.OnceValue(func() *Catalog {
	var byKind map[model.Dimension][]Entry
	if err := yaml.Unmarshal(seedFile, &byKind); err != nil {
		panic(fmt.Sprintf("the embedded catalog is malformed: %v", err))
	}
	var entries []Entry
	for kind, ofKind := range byKind {
		for _, entry := range ofKind {
			entry.Kind = kind
			entries = append(entries, entry)
		}
	}
	return New(entries)
})
