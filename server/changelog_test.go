package server_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"paretoboard/internal/model"
	"paretoboard/server"
	"paretoboard/server/servertest"
)

const (
	runChangelog = `{"base_ref": "main", "head_ref": "abc", "entries": [
		{"config-keys": ["dsr1-fp8-b200-vllm"], "description": ["Swap the <kernel>"], "pr-link": "https://example.com/a/b/pull/7", "scenario-type": null}]}`
	projectChangelog = `# Newest last.
- config-keys: [deepseek-r1-fp8-*-vllm]
  description: [Raise the batch size]
  pr-link: https://example.com/a/b/pull/8
- description: 1.10
  config-keys: [dsr1*]
  pr-link: https://example.com/a/b/pull/9
- config-keys: [dsr1-fp8-b200-vllm-mtp, "*-h200-*"]
  description: [Of other series]
  pr-link: https://example.com/a/b/pull/10
`
)

func wantChangelog(t *testing.T, s *servertest.Server, run string, want ...string) {
	t.Helper()
	var reply struct{ Changelog []model.ChangelogEntry }
	s.Get("/api/v1/runs/" + run).Want(http.StatusOK).Decode(&reply)
	var got []string
	for _, entry := range reply.Changelog {
		got = append(got, entry.Description...)
	}
	if !slices.Equal(got, want) {
		t.Errorf("the changelog of run %s is %q, want %q", run, got, want)
	}
}

func TestAChangelogFindsItsRunInAnyOrder(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	early := s.Upload("run=first", runChangelog)
	s.Upload("run=first&status=candidate", runSweep(1, nil))
	s.Upload("run=second&status=candidate", runSweep(1, nil))
	receipt := s.Upload("run=second", runChangelog)
	if early.Link != "" || receipt.Link != "/runs/second" {
		t.Errorf("the link is %q before its run and %q after, want none and the run's page", early.Link, receipt.Link)
	}
	wantChangelog(t, s, "first", "Swap the <kernel>")
	wantChangelog(t, s, "second", "Swap the <kernel>")
	if got := s.Get("/runs/second").HTML().Find(".changelog-entry li").Text(); got != "Swap the <kernel>" {
		t.Errorf("the page shows %q", got)
	}

	again := s.Upload("run=second", runChangelog)
	if again.Added != 0 || again.Unchanged != 1 {
		t.Errorf("the same again gave %+v", again)
	}
	s.Post("/api/v1/uploads/"+receipt.Upload+"/withdraw", nil).Want(http.StatusOK, `"withdrawn":0`)
	s.Post("/api/v1/uploads/"+again.Upload+"/withdraw", nil).Want(http.StatusOK, `"withdrawn":1`)
	wantChangelog(t, s, "second")
	s.Upload("run=second", runChangelog)
	wantChangelog(t, s, "second", "Swap the <kernel>")
}

func TestAProjectsChangelogAttachesByPullRequestAndConfigKey(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Upload("run=1&date=2026-04-01&note=The+first+sweep&pr=https://example.com/other/project/pull/8", runSweep(1, nil))
	if receipt := s.Upload("run=1", projectChangelog); receipt.Added != 3 {
		t.Errorf("receipt: %+v", receipt)
	}
	s.Upload("run=2&date=2026-04-02&pr=8", runSweep(2, nil))
	wantChangelog(t, s, "1")
	wantChangelog(t, s, "2", "Raise the batch size")

	page := s.Get("/history").Want(http.StatusOK).HTML().Find("#what-changed")
	if got := page.Find(".run-notes li, .run-note").Text(); got != "Raise the batch sizeThe first sweep" {
		t.Errorf("the history's runs say %q", got)
	}
	if got := page.Find("details li").Text(); got != "1.10" {
		t.Errorf("the entries with no run are %q", got)
	}
}

func TestACandidateTokenAddsEntriesToItsCandidateAlone(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	pullRequest := s.As(s.Token(model.ScopeCandidate))
	s.Upload("run=main&pr=8", runSweep(1, nil))
	pullRequest.Post("/api/v1/results?run=main", runChangelog).Want(http.StatusForbidden)
	pullRequest.Post("/api/v1/results", projectChangelog).Want(http.StatusForbidden)
	if receipt := pullRequest.Upload("run=pr&pr=8", projectChangelog); receipt.Added != 1 || receipt.Warnings[0].Code != "changelog_left_out" {
		t.Errorf("receipt: %+v", receipt)
	}
	wantChangelog(t, s, "pr", "Raise the batch size")
	wantChangelog(t, s, "main")

	shared := s.Upload("", projectChangelog)
	pullRequest.Post("/api/v1/uploads/"+shared.Upload+"/withdraw", nil).Want(http.StatusForbidden)
	wantChangelog(t, s, "pr", "Raise the batch size")
}

func TestAFaultyChangelogIsRefusedWhole(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	for body, want := range map[string]string{
		projectChangelog + "- config-keys: [a]\n  description:\n    - Image: v2\n": "line 13 is not plain text",
		projectChangelog + "- config-keys: [a]\n":                                  "description",
		projectChangelog + "- config-keys: [a\n":                                   "not valid YAML",
		"config-keys: [a]\n":                                                       "not a list",
		projectChangelog + strings.Repeat("#\n", 3<<20):                            "4 MiB",
		`{"head_ref": "abc", "entries": [{"config-keys": ["a"]}]}`:                 "description",
	} {
		s.Post("/api/v1/results", body).Want(http.StatusUnprocessableEntity, want)
	}
	s.Upload("run=1&pr=8", runSweep(1, nil))
	wantChangelog(t, s, "1")
}
