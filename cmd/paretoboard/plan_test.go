package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"paretoboard/server"
)

func planRecipe(key, runner, entry string) string {
	return fmt.Sprintf(`%s:
  image: registry.example/server:1
  model: example/Heron-FP8
  runner: %s
  precision: fp8
  framework: trtllm
  seq-len-configs:
  - isl: 8192
    osl: 1024
    search-space:
    - %s
`, key, runner, entry)
}

func expandedJobs(t *testing.T, line string) (jobs []map[string]any) {
	t.Helper()
	out := command(t, "plan expand "+line).want(0).stdout
	if err := json.Unmarshal([]byte(out), &jobs); err != nil || jobs == nil || strings.Count(out, "\n") != 1 {
		t.Fatalf("%s: not a JSON array on one line (%v): %s", line, err, out)
	}
	return jobs
}

func TestPlanExpand(t *testing.T) {
	isolate(t)
	setVariables(t, "PARETOBOARD_MODEL=set-for-uploads")
	writeFile(t, "a.yaml", planRecipe("base", "b200-rack2", "{tp: 2, conc-start: 4, conc-end: 16}")+planRecipe("amd", "mi355x", "{tp: 2, conc-list: [4]}"))
	writeFile(t, "b.yaml", planRecipe("tuned", "b200", "{tp: 2, conc-list: [4, 8]}"))

	for flags, want := range map[string]int{
		"": 6, "--hardware B200": 5, "--hardware b200 --hardware mi355x": 6, "--framework trtllm --workload 8k/1k --precision FP8": 6,
		"--model Heron-FP8 --recipe t*": 2, "--model ibis": 0, "--workload agentic": 0, "--disagg False": 6, "--disagg TRUE": 0,
	} {
		if got := len(expandedJobs(t, "a.yaml b.yaml "+flags)); got != want {
			t.Errorf("%q gives %d jobs, want %d", flags, got, want)
		}
	}
	command(t, "plan expand a.yaml b.yaml --recipe tuned").want(0, "base and tuned land in one series", `"variant":"tuned"`)
	if got := command(t, "plan expand a.yaml b.yaml --hardware mi355x").want(0).stderr; got != "" {
		t.Errorf("a series that wasn't picked is warned of: %s", got)
	}

	many := planRecipe("many", "b200", "{tp: 1, conc-list: ["+strings.Repeat("1, ", 257)+"]}")
	commandWithInput(t, many, "plan expand -").want(0, "257 jobs", "at most 256")
	commandWithInput(t, planRecipe("r", "b200", "{tp: x}"), "plan expand -").want(exitBadData, "2 problems", "standard input: line 11: r.", ".tp: ", ".conc-list: ")
	command(t, "plan expand absent.yaml").want(exitFailure, "absent.yaml")
}

func TestPlanDiff(t *testing.T) {
	isolate(t)
	writeFile(t, "new.yaml", planRecipe("r", "b200", "{tp: 2, conc-list: [8]}"))
	old := planRecipe("r", "b200", "{tp: 2, conc-start: 4, conc-end: 16}")
	commandWithInput(t, old, "plan diff - new.yaml").want(0, "r: 3 → 1 point (0 added, 2 dropped)\n  - 8k1k  TP2  4, 16\n")
	commandWithInput(t, old, "plan diff - new.yaml --markdown").want(0, "| 8k1k | `TP2` |  | 4, 16 |")
	command(t, "plan diff new.yaml new.yaml").want(0, "No recipe's points or image changed.")
}

func TestPlanUpload(t *testing.T) {
	s := serveForCommands(t, server.Config{})
	writeFile(t, "master.yaml", "{}")
	writeFile(t, "deprecated/master.yaml", planRecipe("r", "b200", "{tp: 2, conc-list: [8]}"))
	writeFile(t, "bad.yaml", "[]")

	command(t, "plan upload master.yaml bad.yaml").want(exitBadData, "bad.yaml: line 1")
	command(t, "plan upload master.yaml bad.yaml --name one").want(exitUsage, "would both be the plan")
	s.Get("/api/v1/plans").Want(http.StatusOK, `{"plans":[]}`)

	const line = "plan upload master.yaml deprecated/master.yaml --date 2026-06-20"
	command(t, line).want(0, "Stored the plan master of 2026-06-20: 0 recipes", "Stored the archive deprecated/master of 2026-06-20: 1 recipe, 1 job, 1 point.")
	command(t, line).want(0, "already has the plan", "already has the archive")
	command(t, "deprecate list").want(0, "heron", "2026-06-20")

	command(t, "plan list").want(0, "2   deprecated/master  2026-06-20  archive  in force  1        1     1\n")
	command(t, "plan remove 2").want(0, "Removed version 2")
	command(t, "plan remove 2").want(exitNotFound)
	command(t, "deprecate list").want(0, "Nothing is deprecated")
}

// A job that hands its own fields to the upload of a bare result fills exactly the point that it was planned for.
func TestJobsFillTheirOwnPoints(t *testing.T) {
	s := serveForCommands(t, server.Config{})
	writeFile(t, "master.yaml", planRecipe("base", "b200", "{tp: 4, ep: 4, dp-attn: true, offloading: cpu, conc-list: [4, 8]}")+
		planRecipe("twin", "b200", "{tp: 2, pp: 2, conc-list: [4]}")+
		planRecipe("pools", "gb200", "{prefill: {num-worker: 2, tp: 4}, decode: {num-worker: 1, tp: 8}, spec-decoding: mtp, conc-list: [64]}")+
		planRecipe("no-decode", "gb200", "{prefill: {num-worker: 2, tp: 8}, decode: {num-worker: 0, tp: 8}, conc-list: [1]}")+"  disagg: true\n")
	command(t, "plan upload master.yaml").want(0)

	for _, job := range expandedJobs(t, "master.yaml") {
		query := url.Values{"run": {"1"}}
		for name, value := range job {
			if !slices.Contains([]string{"recipe", "runner", "multinode", "concurrencies", "settings"}, name) {
				query.Set(name, fmt.Sprint(value))
			}
		}
		s.Upload(query.Encode(), "total_tok_s_per_gpu,interactivity_median\n1000,50\n")
	}
	rows := s.Get("/api/v1/coverage.csv").Want(http.StatusOK).CSV()
	for _, row := range rows {
		if row["state"] != "frontier" || row["planned"] != "true" {
			t.Errorf("%s of %s is %s", row["layout"], row["recipe"], row["state"])
		}
	}
	if len(rows) != 5 {
		t.Errorf("got %d points, want 5", len(rows))
	}
}
