package main

import (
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

	"paretoboard/server"
)

// writeShard writes the results of one layout, of which the larger is the faster. A scale of 0 makes its jobs fail.
func writeShard(t *testing.T, path string, tp int, scale float64) {
	t.Helper()
	lines := []string{"model,concurrency,total_tok_s_per_gpu,tpot_median_s,failed"}
	for _, concurrency := range []int{4, 16, 64} {
		throughput, tpot := scale*float64(400*concurrency/tp), float64(concurrency+16)/float64(500*tp)
		lines = append(lines, fmt.Sprintf("dsr1,%d,%g,%g,%t", concurrency, throughput, tpot, scale == 0))
	}
	writeFile(t, path, strings.Join(lines, "\n"))
}

func uploadShard(t *testing.T, tp int, scale float64, flags string) {
	t.Helper()
	writeShard(t, "shard.csv", tp, scale)
	command(t, fmt.Sprintf("upload shard.csv --framework vllm --precision fp8 --workload 8k1k --tp %d %s", tp, flags)).want(0)
}

func TestCompareNeverPassesByAccident(t *testing.T) {
	s := serveForCommands(t, server.Config{})
	for _, hardware := range []string{"h200", "b200"} {
		uploadShard(t, 4, 1, "--run main --date 2026-04-01 --hardware "+hardware)
	}
	uploadShard(t, 4, 1.2, "--status candidate --run better --hardware h200")
	uploadShard(t, 4, 0.92, "--status candidate --run worse --hardware h200")
	uploadShard(t, 4, 1, "--status candidate --run typo --hardware h20")
	uploadShard(t, 4, 1.2, "--status candidate --run crashed --hardware h200")
	uploadShard(t, 4, 0, "--status candidate --run crashed --hardware b200")
	uploadShard(t, 4, 1, "--status candidate --run flaky --hardware h200")
	uploadShard(t, 8, 0, "--status candidate --run flaky --hardware h200")

	const gate = " --fail-on regressed,mixed,narrowed"
	command(t, "compare better"+gate).want(0, "**improved** | +20.0%")
	if got, want := command(t, "compare flaky").want(0).stdout, s.Get("/api/v1/runs/flaky/comparison.md").Body; got != string(want) {
		t.Errorf("the command prints\n%s\nbut the route gives\n%s", got, want)
	}
	command(t, "compare better --base worse --json").want(0, `"base_run": "worse"`)
	command(t, "compare worse").want(0, "regressed")
	command(t, "compare worse"+gate).want(exitVerdict, "dsr1 8k1k h200 vllm fp8: regressed")
	command(t, "compare worse --threshold 0.1"+gate).want(0, "unchanged")
	command(t, "compare crashed --fail-on regressed").want(exitVerdict, "b200 vllm fp8: all jobs failed")
	command(t, "compare flaky"+gate).want(0, "3 failed jobs")
	command(t, "compare flaky --fail-on regressed --fail-on failed").want(exitVerdict, "fp8: failed")
	command(t, "compare typo"+gate).want(exitNotFound, "no series has a base", "--allow-new")
	command(t, "compare typo --allow-new"+gate).want(0)
	command(t, "compare better --hardware b200 --allow-new").want(exitNotFound, "Nothing was compared")
	command(t, "compare nope"+gate).want(exitNotFound, `no run "nope"`)
	command(t, "compare better --base nope").want(exitNotFound, `no run "nope"`)
	command(t, "compare worse --fail-on regresed").want(exitUsage, "regresed")
	command(t, "compare worse --fail-on", "").want(exitUsage, "--fail-on")
	command(t, "compare", "").want(exitUsage, "empty")
}

func TestRunCommands(t *testing.T) {
	serveForCommands(t, server.Config{})
	uploadShard(t, 4, 1, "--run main --date 2026-04-01 --hardware h200")
	uploadShard(t, 4, 0.5, "--run pr/7 --date 2026-04-02 --hardware h200 --status candidate")

	command(t, "run list --status candidate").want(0, "pr/7", "1 regressed, 1 narrowed")
	command(t, "run publish pr/7").want(exitConflict, "dsr1 8k1k h200", "--force")
	command(t, "run publish pr/7 --force").want(0, "is now published", "charts show its 1 series", "Warning: this narrows")
	command(t, "run publish pr/7").want(0, "was already published")
	command(t, "run mode pr/7 append").want(0, "in mode append")
	command(t, "run retract pr/7").want(exitUsage, "--reason")
	command(t, "run retract pr/7 --reason slow").want(0, "is now retracted", "charts show none of it")
	command(t, "run restore pr/7").want(0, "is now published")
}

// documentedSteps returns the scripts of the walk from pull request to merge, by the names of their steps.
func documentedSteps(t *testing.T) map[string]string {
	t.Helper()
	page, err := os.ReadFile("../../docs/ci.md")
	if err != nil {
		t.Fatal(err)
	}
	_, walk, _ := strings.Cut(string(page), "## From pull request to merge")
	scripts := map[string]string{}
	for _, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(walk, -1) {
		var workflow struct {
			Jobs map[string]struct{ Steps []struct{ Name, Run string } }
		}
		if err := yaml.Unmarshal([]byte(block[1]), &workflow); err != nil {
			t.Fatal(err)
		}
		for _, job := range workflow.Jobs {
			for _, step := range job.Steps {
				scripts[step.Name] = step.Run
			}
		}
	}
	return scripts
}

// runStep has a real shell expand a step's one command, and carries that out.
func runStep(t *testing.T, script string) outcome {
	t.Helper()
	shell := exec.CommandContext(t.Context(), "sh", "-euc", `paretoboard() { printf '%s\0' "$@" > arguments; }`+"\n"+script)
	output, err := shell.CombinedOutput()
	arguments, unread := os.ReadFile("arguments")
	if err := errors.Join(err, unread, os.Remove("arguments")); err != nil {
		t.Fatalf("%q: %v\n%s", script, err, output)
	}
	return command(t, "", strings.Split(strings.TrimSuffix(string(arguments), "\x00"), "\x00")...)
}

func TestFromPullRequestToMerge(t *testing.T) {
	steps := documentedSteps(t)
	s := serveForCommands(t, server.Config{})
	for _, tp := range []int{4, 8} {
		uploadShard(t, tp, 1, "--run main --date 2026-04-01 --hardware h200 --flags=--enforce-eager")
	}
	pullRequests, merges := s.Token("candidate"), s.Token("publish")
	shard := func(tp int, scale float64) {
		t.Setenv("TP", fmt.Sprint(tp))
		writeShard(t, filepath.Join("results", "bench.csv"), tp, scale)
		runStep(t, steps["Upload"]).want(0)
	}
	writeFile(t, "server-flags.txt", "--async-scheduling\n")
	setVariables(t, "GITHUB_ACTIONS=true GITHUB_RUN_ID=77 GITHUB_RUN_ATTEMPT=1 GITHUB_REF=refs/pull/7/merge PR=7 HEAD=abc PARETOBOARD_TOKEN="+pullRequests)
	setVariables(t, "GITHUB_HEAD_REF=faster GITHUB_SERVER_URL=https://github.example GITHUB_REPOSITORY=team/recipes")

	shard(4, 1.2)
	shard(8, 0)
	runStep(t, steps["Compare"]).want(exitVerdict, "narrowed, failed")
	runStep(t, steps["Publish"]).want(exitBadToken)
	t.Setenv("PARETOBOARD_TOKEN", merges)
	runStep(t, steps["Publish"]).want(exitConflict, "would narrow")

	setVariables(t, "GITHUB_RUN_ATTEMPT=2 PARETOBOARD_TOKEN="+pullRequests)
	shard(8, 1.2)
	runStep(t, steps["Compare"]).want(0, "+20.0%", "| `--async-scheduling` | not set | set |", "| `--enforce-eager` | set | not set |")
	s.Get("/api/v1/frontiers").Want(http.StatusOK, `"run":"main"`)

	t.Setenv("PARETOBOARD_TOKEN", merges)
	runStep(t, steps["Publish"]).want(0, "is now published")
	s.Get("/api/v1/frontiers").Want(http.StatusOK, `"run":"pr-7-abc"`)
	s.Get("/api/v1/runs/pr-7-abc").Want(http.StatusOK, `"branch":"faster"`, "https://github.example/team/recipes/actions/runs/77")
}
