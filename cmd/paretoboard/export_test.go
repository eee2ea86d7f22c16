package main

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"paretoboard/server"
)

func wantFile(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
	if others, _ := filepath.Glob("*"); len(others) != 1 {
		t.Errorf("the folder holds %v", others)
	}
}

func TestExportGivesWhatTheRouteDoes(t *testing.T) {
	s := serveForCommands(t, server.Config{})
	s.Upload("run=1", twoPoints)
	s.Upload("run=1&variant=other", twoPoints)
	// These are for uploads, and filter nothing.
	setVariables(t, "PARETOBOARD_MODEL=other PARETOBOARD_RUN=2 PARETOBOARD_DISAGG=true")

	for flags, route := range map[string]string{
		"":                                 "results.csv",
		"--format jsonl --scope all":       "results.jsonl?scope=all",
		"--variant other --price h200=9.5": "results.csv?variant=other&price.h200=9.5",
		"--hardware b200,h200 --model x":   "results.csv?hardware=b200&hardware=h200&model=x",
	} {
		if got, want := command(t, "export "+flags).want(0).stdout, s.Get("/api/v1/"+route).Want(http.StatusOK).Body; got != string(want) {
			t.Errorf("export %s gives\n%s\nbut %s gives\n%s", flags, got, route, want)
		}
	}
	for flags, empty := range map[string]bool{"": false, "--model x": true, "--format jsonl": false, "--format jsonl --model x": true} {
		if got := command(t, "export "+flags).want(0).stderr; strings.Contains(got, "is empty") != empty {
			t.Errorf("export %s: remarks %q", flags, got)
		}
	}
	command(t, "export -o results.JSONL").want(0, "Wrote results.JSONL")
	wantFile(t, "results.JSONL", string(s.Get("/api/v1/results.jsonl").Body))

	command(t, "export -o results.pdf").want(exitUsage, "csv, jsonl, parquet, xlsx")
	command(t, "export -o results.xlsx --format csv").want(exitUsage, "change one of them")
	command(t, "export -o nowhere/results.csv").want(exitFailure, "can't write nowhere/results.csv")
}

func TestAFailedExportLeavesNoHalf(t *testing.T) {
	s := serveForCommands(t, server.Config{})
	s.Upload("run=1", twoPoints)
	writeFile(t, "results.csv", "yesterday's")

	command(t, "export -o results.csv --as-of soon").want(exitBadData, "as_of")
	cutFirstReply(t, s)
	command(t, "export -o results.csv --retries 0").want(exitUnavailable, "broke off")
	wantFile(t, "results.csv", "yesterday's")

	cutFirstReply(t, s)
	if got := command(t, "export --retries 0").want(exitUnavailable); got.stdout != "" {
		t.Errorf("wrote %q", got.stdout)
	}
	cutFirstReply(t, s)
	command(t, "export -o results.csv").want(0, "trying again")
	wantFile(t, "results.csv", string(s.Get("/api/v1/results.csv").Body))
}
