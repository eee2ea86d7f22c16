package plan

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
	"paretoboard/internal/prerequisite"
)

func TestJobsUseTheNamesOfUploadParameters(t *testing.T) {
	source := recipeWith("single", "- {tp: 4, ep: 4, conc-list: [4]}") + `
multi:
  model-prefix: gptoss
  runner: gb200-nv
  precision: nvfp4
  framework: dynamo-trtllm
  multinode: true
  scenarios:
    fixed-seq-len:
    - isl: 512
      osl: 128
      search-space:
      - &entry
        conc-list: [8, 16]
        prefill: {num-worker: 1, tp: 4, additional-settings: [NODES=1]}
        decode: {num-worker: 2, tp: 8, dp-attn: true}
    agentic-coding:
    - {duration: 1800, search-space: [*entry]}
`
	jobs := Jobs(Sweeps(mustParse(t, source).Recipes, catalog.Seed()))
	if len(jobs) != 4 {
		t.Fatalf("got %d jobs, want one single, one for the multi-node entry, and one for each agentic concurrency", len(jobs))
	}
	const pools = `"prefill_tp":4, "prefill_pp":1, "prefill_ep":1, "prefill_dp":1, "prefill_dcp":1, "prefill_pcp":1, "prefill_dp_attention":false,
		"prefill_workers":1, "decode_tp":8, "decode_pp":1, "decode_ep":1, "decode_dp":1, "decode_dcp":1, "decode_pcp":1, "decode_dp_attention":true,
		"decode_workers":2, "recipe":"multi", "runner":"gb200-nv", "multinode":true, "model":"gptoss120b", "hardware":"gb200",
		"framework":"dynamo-trt", "precision":"fp4", "spec":"none", "disagg":true, "variant":""`
	for i, want := range []string{
		`{"recipe":"single", "runner":"b200-rack2", "multinode":false, "model":"heron-70b", "workload":"8k1k", "hardware":"b200",
		"framework":"trt", "precision":"fp8", "spec":"none", "disagg":false, "variant":"", "isl":8192, "osl":1024, "gpus":4, "tp":4, "pp":1, "ep":4,
		"dp":1, "dcp":1, "pcp":1, "dp_attention":false, "concurrency":4, "concurrencies":[4], "image":"registry.example/server:1.10",
		"checkpoint":"example/Heron-70B-FP8"}`,
		`{` + pools + `, "workload":"512x128", "isl":512, "osl":128, "concurrencies":[8,16], "settings":{"prefill":{"additional-settings":["NODES=1"]}}}`,
		`{` + pools + `, "workload":"agentic", "concurrency":8, "concurrencies":[8], "settings":{"duration":1800, "prefill":{"additional-settings":["NODES=1"]}}}`,
	} {
		var got, wanted any
		text, err := json.Marshal(jobs[i])
		if err != nil || json.Unmarshal(text, &got) != nil || json.Unmarshal([]byte(want), &wanted) != nil {
			t.Fatalf("job %d is %s: %v", i, text, err)
		}
		if diff := cmp.Diff(wanted, got); diff != "" {
			t.Errorf("job %d:\n%s", i, diff)
		}
	}
}

func TestRecipesThatShareASeriesGetVariants(t *testing.T) {
	const plain, mtp = "- {tp: 1, conc-list: 1}", "- {tp: 1, spec-decoding: mtp, conc-list: 1}"
	source := recipeWith("a", plain, mtp) + recipeWith("b", plain) + recipeWith("c", plain) + "  variant: tuned\n"
	sweeps := Sweeps(mustParse(t, source).Recipes, catalog.Seed())
	var variants []string
	for _, sweep := range sweeps {
		variants = append(variants, sweep.Series.Variant)
	}
	if diff := cmp.Diff([]string{"a", "", "b", "tuned"}, variants); diff != "" {
		t.Error(diff)
	}
	if warnings := SharedSeries(sweeps, sweeps[:1]); len(warnings) != 1 || !strings.Contains(warnings[0].Message, "a and b land in one series (heron-70b 8k1k b200 trt fp8)") {
		t.Errorf("got %v", warnings)
	}
}

func TestDiff(t *testing.T) {
	before := recipeWith("kept", "- {tp: 2, conc-start: 4, conc-end: 16}", "- {tp: 4, conc-list: [4]}") +
		recipeWith("respelled", "- {tp: 2, conc-start: 4, conc-end: 16}") + recipeWith("gone", "- {tp: 8, conc-list: [1]}")
	after := strings.Replace(recipeWith("kept", "- {tp: 2, conc-start: 8, conc-end: 32}"), "1.10", "1.11", 1) +
		recipeWith("respelled", "- {tp: 2, ep: 1, conc-list: [16]}", "- {tp: 2, conc-list: [8, 4]}") +
		recipeWith("new|`@one`", "- {tp: 8, spec-decoding: a|b, conc-list: [1, 2]}")
	diff := Compare(mustParse(t, before).Recipes, mustParse(t, after).Recipes, catalog.Seed())

	want := `gone: removed, with its 1 point
  - 8k1k  TP8  1

kept: 4 → 3 points (1 added, 2 dropped)
  image: registry.example/server:1.10 → registry.example/server:1.11
  - 8k1k  TP2  4
  + 8k1k  TP2  32
  - 8k1k  TP4  4

` + "new|`@one`" + `: new recipe of 2 points
  + 8k1k  TP8, a|b  1, 2

Changed: 3 of 4 recipes. In all: 8 points, 8 jobs.
`
	if delta := cmp.Diff(want, diff.Text()); delta != "" {
		t.Error(delta)
	}
	for _, line := range []string{"| 8k1k | `TP2` | 32 | 4 |\n", "### `` new|`@one` ``\n", "| 8k1k | `TP8, a\\|b` | 1, 2 |  |\n"} {
		if !strings.Contains(diff.Markdown(), line) {
			t.Errorf("the Markdown lacks %q:\n%s", line, diff.Markdown())
		}
	}
}

func TestArchivesDeprecate(t *testing.T) {
	got := Deprecations([]Scope{
		{"MiniMax-M2.5", "8k1k", "2026-05-01"}, {"minimaxm2.5", "8k1k", "2026-06-20"}, {"minimaxm2.5", "1k8k", "2026-03-01"},
		{"dsr1", "1k8k", "2026-04-01"}, {"dsr1", "8k1k", "2026-04-01"}, {"DeepSeek-R1", "8k1k", ""},
		{"glm5", "8k1k", ""},
	}, catalog.Seed())
	var scopes []string
	for _, d := range got {
		scopes = append(scopes, strings.Join([]string{d.Model, d.Workload, string(d.Date)}, "/"))
	}
	if diff := cmp.Diff([]string{"dsr1/1k8k/2026-04-01", "minimaxm2.5//2026-06-20", "minimaxm2.5/1k8k/2026-03-01"}, scopes); diff != "" {
		t.Error(diff)
	}
}

func corpusPlan(t testing.TB, paths ...string) []Recipe {
	t.Helper()
	var files []File
	for _, path := range paths {
		source, err := os.ReadFile(filepath.Join(prerequisite.Corpus(t), "plans", path))
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, File{Name: path, Source: source})
	}
	parsed, err := Parse(files...)
	if err != nil {
		t.Fatal(err)
	}
	return parsed.Recipes
}

func TestCorpusHasInferenceXsOwnCounts(t *testing.T) {
	const amd, nvidia = "2026-06-20/amd-master.yaml", "2026-06-20/nvidia-master.yaml"
	for path, want := range map[string][2]int{amd: {1213, 1414}, nvidia: {2448, 2771}} {
		if got := Count(corpusPlan(t, path)...); got.Jobs != want[0] || got.Points != want[1] {
			t.Errorf("%s has %+v, want jobs and points %v", path, got, want)
		}
	}
	sweeps := Sweeps(corpusPlan(t, amd, nvidia), catalog.Seed())
	if shared := SharedSeries(sweeps, sweeps); len(shared) != 5 {
		t.Errorf("got %d shared series, want 5: %v", len(shared), shared)
	}
	if retired := Select(sweeps, model.Filter{Models: []string{"minimaxm2.5"}}); len(retired) > 0 {
		t.Errorf("the deprecated model has %d entries", len(retired))
	}
	diff := Compare(corpusPlan(t, "2026-04-21-before/nvidia-master.yaml"), corpusPlan(t, "2026-04-21-after/nvidia-master.yaml"), catalog.Seed())
	if text := diff.Text(); !strings.Contains(text, "minimaxm2.5-fp8-b300-vllm: 35 → 19 points") {
		t.Errorf("got:\n%s", text)
	}
}
