package main

import (
	"io"
	"os"
	"slices"
	"testing"

	"go.yaml.in/yaml/v4"
)

// A setting that Compose keeps back is ignored in silence, which for --private leaves the server public.
func TestComposePassesOnEverySetting(t *testing.T) {
	var compose struct {
		Services map[string]struct{ Environment map[string]any }
	}
	text, err := os.ReadFile("../../docker-compose.yml")
	if err == nil {
		err = yaml.Unmarshal(text, &compose)
	}
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := newParser(t.Context(), newConsole(nil, io.Discard, io.Discard)).Parse([]string{"serve"})
	if err != nil {
		t.Fatal(err)
	}
	// The image fixes its address, and has no private Postgres.
	notInTheImage := []string{"listen", "data-dir", "postgres-bin", "demo"}
	for _, flag := range parsed.Selected().Flags {
		if _, passed := compose.Services["paretoboard"].Environment[flag.Envs[0]]; !passed && !slices.Contains(notInTheImage, flag.Name) {
			t.Errorf("docker-compose.yml lacks the line %q under environment", flag.Envs[0]+":")
		}
	}
}
