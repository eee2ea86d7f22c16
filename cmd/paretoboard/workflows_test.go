package main

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"paretoboard/internal/prerequisite"
	"paretoboard/server"
	"paretoboard/server/servertest"
)

// workflow is a GitHub Actions workflow of the manual.
type workflow struct {
	Name string
	On   any
	Jobs map[string]struct{ Steps []struct{ Name, Run string } }
}

// standInForGH answers the API from files under api/, and keeps comments in a file.
const standInForGH = `#!/bin/sh -eu
case "$1 $3 ${4-} ${6-}" in
  "api --jq "*) jq --raw-output "$4" "api/$2" ;;
  "pr "*" --repo --body-file") { echo "$2 on $5#$3"; cat "$7"; } >> comments ;;
  *) exit 2 ;;
esac
`

// startRunner makes the test's folder a runner's, with a server to talk to, and returns the manual's workflows by name.
func startRunner(t *testing.T) (*servertest.Server, map[string]workflow) {
	t.Helper()
	workflows := map[string]workflow{}
	for _, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(readManual(t)[filepath.Clean("../../docs/ci.md")], -1) {
		var w workflow
		if err := yaml.Unmarshal([]byte(block[1]), &w); err != nil {
			t.Fatal(err)
		}
		workflows[w.Name] = w
	}
	s := serveForCommands(t, server.Config{})
	bin := t.TempDir()
	self, err := os.Executable()
	err = errors.Join(err,
		os.Symlink(self, filepath.Join(bin, "paretoboard")),
		os.Symlink(prerequisite.Program(t, "jq"), filepath.Join(bin, "jq")),
		os.WriteFile(filepath.Join(bin, "gh"), []byte(standInForGH), 0o700),
		os.WriteFile("bench.sh", []byte("#!/bin/sh\nmkdir -p \"$1\" && cp measured.csv \"$1\"\n"), 0o700))
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	setVariables(t, "GORACE=atexit_sleep_ms=0 GITHUB_ACTIONS=true GITHUB_SERVER_URL=https://github.example GITHUB_REPOSITORY=team/recipes")
	return s, workflows
}

// step runs the script of a step as GitHub does.
func (w workflow) step(t *testing.T, name string) outcome {
	t.Helper()
	for _, job := range w.Jobs {
		for _, step := range job.Steps {
			if step.Name == name {
				var stdout, stderr bytes.Buffer
				shell := exec.CommandContext(t.Context(), "bash", "-e", "-c", step.Run)
				shell.Stdout, shell.Stderr = &stdout, &stderr
				if err := shell.Run(); shell.ProcessState == nil {
					t.Fatal(err)
				}
				return outcome{t, name, shell.ProcessState.ExitCode(), stdout.String(), stderr.String()}
			}
		}
	}
	t.Fatalf("the workflow %q has no step %q", w.Name, name)
	return outcome{}
}

// sweep runs the steps that measure and upload one layout.
func (w workflow) sweep(t *testing.T, tp int, scale float64) {
	t.Helper()
	t.Setenv("TP", fmt.Sprint(tp))
	writeShard(t, "measured.csv", tp, scale)
	w.step(t, "Benchmark").want(0)
	w.step(t, "Upload").want(0)
}

// pushed describes a push to the main branch, of commits that each belong to one pull request.
func pushed(t *testing.T, pullRequests ...string) {
	t.Helper()
	var commits []string
	for i, pullRequest := range pullRequests {
		commits = append(commits, fmt.Sprint("c", i))
		writeFile(t, "api/repos/team/recipes/commits/"+commits[i]+"/pulls", "["+pullRequest+"]")
	}
	t.Setenv("COMMITS", strings.Join(commits, " "))
	setVariables(t, "GITHUB_REF=refs/heads/main GITHUB_REF_NAME=main GITHUB_HEAD_REF=")
}

func TestFromPullRequestToMerge(t *testing.T) {
	s, workflows := startRunner(t)
	benchmark, judge, merge := workflows["Benchmark"], workflows["Benchmark a pull request"], workflows["Publish a merged pull request"]
	pullRequests, merges := s.Token("candidate"), s.Token("publish")
	if on := fmt.Sprint(merge.On); on != "map[push:map[branches:[main]]]" {
		t.Errorf("runs are published on %s, want only on a push to main", on)
	}

	setVariables(t, "GITHUB_RUN_ID=70 GITHUB_RUN_ATTEMPT=1 GITHUB_REF=refs/heads/main SERVER_FLAGS=--enforce-eager PARETOBOARD_TOKEN="+merges)
	benchmark.sweep(t, 4, 1)
	benchmark.sweep(t, 8, 1)

	writeFile(t, "server-flags.txt", "--async-scheduling\n")
	const onPullRequest = "GITHUB_RUN_ID=77 GITHUB_REF=refs/pull/7/merge GITHUB_HEAD_REF=faster PR=7 HEAD=abc PARETOBOARD_TOKEN="
	setVariables(t, onPullRequest+pullRequests)
	judge.sweep(t, 4, 1.2)
	judge.sweep(t, 8, 0)
	judge.step(t, "Compare").want(exitVerdict, "fp8: failed")

	const merged = `{"number": 7, "merged_at": "2026-06-02T10:00:00Z", "base": {"ref": "main"}, "head": {"sha": "abc"}}`
	pushed(t, merged)
	merge.step(t, "Publish").want(exitBadToken)
	t.Setenv("PARETOBOARD_TOKEN", merges)
	merge.step(t, "Publish").want(exitConflict, "would narrow")

	setVariables(t, "GITHUB_RUN_ATTEMPT=2 "+onPullRequest+pullRequests)
	judge.sweep(t, 8, 1.2)
	judge.step(t, "Compare").want(0)
	judge.step(t, "Comment").want(0)
	comments, _ := os.ReadFile("comments")
	outcome{t: t, line: "the comment", stdout: string(comments)}.
		want(0, "comment on team/recipes#7", "**+20.0%**", "| `--async-scheduling` | not set | set |", "| `--enforce-eager` | set | not set |")

	// Neither a direct push, nor an open pull request, nor one that was merged into another branch publishes.
	t.Setenv("PARETOBOARD_TOKEN", merges)
	pushed(t, "", strings.Replace(merged, `"2026-06-02T10:00:00Z"`, "null", 1), strings.Replace(merged, "main", "release", 1))
	merge.step(t, "Publish").want(0)
	t.Setenv("COMMITS", "unknown c0")
	if merge.step(t, "Publish").code == 0 {
		t.Error("the step passed although gh failed")
	}
	s.Get("/api/v1/frontiers").Want(http.StatusOK, `"run":"70"`)

	// A pull request that has no run fails the step, and doesn't hold back the next one.
	pushed(t, strings.Replace(merged, "7", "6", 1), merged, merged)
	merge.step(t, "Publish").want(exitNotFound, "pr-6-abc", "is now published")
	s.Get("/api/v1/frontiers").Want(http.StatusOK, `"run":"pr-7-abc"`)
	s.Get("/api/v1/runs/pr-7-abc").Want(http.StatusOK, `"branch":"faster"`, "https://github.example/team/recipes/actions/runs/77")
}
