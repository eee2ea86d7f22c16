package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
)

// recipeWith writes a recipe whose search space has these lines, the first of them on line 11.
func recipeWith(key string, lines ...string) string {
	return key + `:
  image: registry.example/server:1.10
  model: example/Heron-70B-FP8
  runner: b200-rack2
  precision: FP8
  framework: trtllm
  seq-len-configs:
  - isl: 8k
    osl: 1024
    search-space:
    ` + strings.Join(lines, "\n    ") + "\n"
}

func mustParse(t testing.TB, source string) *Plan {
	t.Helper()
	parsed, err := Parse(File{Name: "plan.yaml", Source: []byte(source)})
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func firstEntry(t testing.TB, line string) Entry {
	t.Helper()
	return mustParse(t, recipeWith("r", line)).Recipes[0].Scenarios[0].Entries[0]
}

func TestEntries(t *testing.T) {
	for _, test := range []struct{ line, want string }{
		{"- {tp: 4, conc-start: 4, conc-end: 48}", "TP4: 4, 8, 16, 32, 48"},
		{"- {tp: 4, conc-start: 8, conc-end: 8}", "TP4: 8"},
		{`- {TP: "4", ep: 4.0, dp_attn: "True", conc-list: 7}`, "TP4 EP4 DPA: 7"},
		{"- {tp: 2, pp: 2, dcp-size: 2, pcp-size: 2, spec-decoding: mtp, conc-list: [2, 1]}", "TP2 PP2 DCP2 PCP2, mtp: 2, 1"},
		{"- {tp: 1, ep: 8, dp-attn: yes, gpus: 8, conc-list: [1]}", "TP1 EP8 DPA (8 GPUs): 1"},
		{"- {tp: 8, offloading: none, conc-list: [1]}", "TP8: 1"},
		{"- {tp: 8, offloading: CPU, conc-list: [1]}", "TP8, offload cpu: 1"},
		{"- {tp: 8, kv-offloading: dram, kv-offload-backend: {name: lmcache, version: 1}, conc-list: [1]}", "TP8, offload dram-lmcache: 1"},
		{"- {prefill: {num-worker: 1, tp: 4}, decode: {num-worker: 2, tp: 8, ep: 8}, conc-list: [9]}", "1P×TP4 + 2D×TP8 EP8: 9"},
		{"- {prefill: {num-worker: 2, tp: 8, additional-settings: [A=1]}, decode: {num-worker: 0, tp: 8}, conc-list: [1]}", "TP8 DP2: 1"},
		{"- {worker: {num-worker: 2, gpus-per-worker: 16, tp: 4, ep: 16, dp-attn: true}, conc-list: [1, 2, 4]}", "TP4 EP16 DP2 DPA (32 GPUs): 1, 2, 4"},
		{"- {worker: {tp: 8, pp: 2, additional-settings: [A=1]}, num-nodes: 4, conc-list: [1]}", "TP8 PP2: 1"},
		{"- {prefill: {num-worker: 2, gpus-per-worker: 4, tp: 1, dp-attn: true}, decode: {num-worker: 1, tp: 8}, conc-list: [9]}", "2P×TP1 DPA (8 GPUs) + 1D×TP8: 9"},
		{"- {<<: [{tp: 2}, {tp: 8, ep: 2, conc-list: [1]}], conc-list: [5]}", "TP2 EP2: 5"},
		{`- {tp: 2, spec-decoding: "a: b", conc-list: [1], "odd, key": [1.10, 2, "no", {x: null}]}`, "TP2, a: b: 1"},
	} {
		entry := firstEntry(t, test.line)
		if got := Describe(entry.Layout, entry.Spec, entry.KVOffload) + ": " + Join(entry.Concurrencies); got != test.want {
			t.Errorf("%s is %q, want %q", test.line, got, test.want)
		}
		if diff := cmp.Diff(entry, firstEntry(t, entry.Line())); diff != "" {
			t.Errorf("%s is written as %s, which reads back differently:\n%s", test.line, entry.Line(), diff)
		}
	}
}

func TestProblemsNameFileLineAndKey(t *testing.T) {
	const entry = "plan.yaml: line 11: r.seq-len-configs[0].search-space[0]"
	bomb := []byte(".a0: &a0 [x, x, x, x, x, x, x, x]\n")
	for i := 1; i < 30; i++ {
		bomb = fmt.Appendf(bomb, ".a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 8))
	}
	many := recipeWith("r", "- &e {tp: 1, conc-list: ["+strings.Repeat("1,", 1000)+"]}", strings.Repeat("- *e\n    ", 200))

	for _, test := range []struct{ name, source, want string }{
		{"no tp", recipeWith("r", "- {conc-list: [1]}"), entry + ".tp: is missing"},
		{"a word for a number", recipeWith("r", "- {tp: four, conc-list: [1]}"), entry + `.tp: expected a whole number from 1 to 100000, in plain digits, but found "four"`},
		{"octal", recipeWith("r", "- {tp: 1, conc-list: [010]}"), entry + ".conc-list[0]: expected a whole number"},
		{"a start of 0", recipeWith("r", "- {tp: 1, conc-start: 0, conc-end: 8}"), entry + ".conc-start: expected a whole number from 1"},
		{"no end", recipeWith("r", "- {tp: 1, conc-start: 4}"), entry + ".conc-end: is missing"},
		{"backwards", recipeWith("r", "- {tp: 1, conc-start: 8, conc-end: 4}"), entry + ".conc-end: 4 is below conc-start"},
		{"list and range", recipeWith("r", "- {tp: 1, conc-list: [1], conc-end: 4}"), entry + ".conc-list: give either"},
		{"empty list", recipeWith("r", "- {tp: 1, conc-list: []}"), entry + ".conc-list: is empty"},
		{"a key twice", recipeWith("r", "- {tp: 1, tp: 2, conc-list: [1]}"), entry + ".tp: this key is on line 11 already"},
		{"not a flag", recipeWith("r", "- {tp: 1, dp-attn: maybe, conc-list: [1]}"), entry + ".dp-attn: expected true or false"},
		{"one pool", recipeWith("r", "- {decode: {num-worker: 1, tp: 1}, conc-list: [1]}"), entry + ".prefill: is missing"},
		{"a worker and a pool", recipeWith("r", "- {worker: {tp: 1}, decode: {num-worker: 1, tp: 1}, conc-list: [1]}"), entry + ".worker: give either"},
		{"two counts", recipeWith("r", "- {worker: {num-worker: 2, gpus-per-worker: 4, gpus: 4, tp: 4}, conc-list: [1]}"), "makes 8 GPUs in all, but gpus is 4"},
		{"a recipe twice", recipeWith("r", "- {tp: 1, conc-list: 1}") + recipeWith("r", "- {tp: 1, conc-list: 1}"), "plan.yaml: line 12: r: this key is on line 1 already"},
		{"no runner", strings.Replace(recipeWith("r", "- {tp: 1, conc-list: 1}"), "b200-rack2", `""`, 1), "plan.yaml: line 4: r.runner: is missing"},
		{"a long name", strings.Replace(recipeWith("r", "- {tp: 1, conc-list: 1}"), "trtllm", strings.Repeat("x", 201), 1), "line 6: r.framework: is over the limit of 200"},
		{"a changelog", "- config-keys: [a]\n", "plan.yaml: line 1: a plan maps each recipe's key"},
		{"empty", "# nothing\n", "plan.yaml: the file is empty"},
		{"bad syntax", "a:\n  b: [1, 2\n  c: 3\n", "plan.yaml: line 3: this is not valid YAML"},
		{"a tab", "a:\n\tb: 1\n", "line 2 is indented with a tab"},
		{"a no-break space", "a:\n  b:\u00a01\n  c: 2\n", "line 2 has a no-break space"},
		{"a fence", "```yaml\na: 1\n```\n", "line 1 is the fence"},
		{"an alias bomb", string(bomb), "with its aliases written out, the plan is over the limit of 4 MiB"},
		{"an alias of itself", "a: &a [*a]\n", "line 1: values are nested more than 64 deep"},
		{"deep nesting", strings.Repeat("[", 5000), "64"},
		{"too many points", many, "passes the limit of 200000 points"},
		{"too large", strings.Repeat("#", MaxBytes+1), "at most 4 MiB"},
	} {
		t.Run(test.name, func(t *testing.T) {
			_, err := Parse(File{Name: "plan.yaml", Source: []byte(test.source)})
			refusal, ok := errors.AsType[*model.FileError](err)
			if !ok || !strings.Contains(refusal.Problems[0].String(), test.want) {
				t.Fatalf("got %v, want a problem with %q", err, test.want)
			}
		})
	}
}

func TestAllProblemsOfAllFilesAreListed(t *testing.T) {
	_, err := Parse(
		File{Name: "a.yaml", Source: []byte(recipeWith("r", "- {tp: 0, conc-list: [1]}", "- {tp: 1}"))},
		File{Name: "b.yaml", Source: []byte(recipeWith("r", "- {tp: 1, conc-list: [1]}"))},
	)
	refusal, _ := errors.AsType[*model.FileError](err)
	if refusal == nil || refusal.Total != 3 || refusal.Problems[2].String() != "b.yaml: line 1: r: this recipe is at a.yaml line 1 already: remove or rename one of them" {
		t.Fatalf("got %#v", refusal)
	}
}

func TestDoubtsAreWarnedOfOnce(t *testing.T) {
	source := recipeWith("r", "- {tp: 1, dp-attn: true, epp: 2, conc-list: 1}", "- {tp: 1, ep: 4, epp: 2, router: {name: a}, conc-list: 1}") + "  scenarios: {chat: []}\n"
	var codes []string
	for _, warning := range mustParse(t, source).Warnings {
		codes = append(codes, warning.Code)
	}
	if want := []string{"gpus_unknown", "unknown_key", "unknown_scenario"}; !slices.Equal(codes, want) {
		t.Errorf("got %v, want %v", codes, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(recipeWith("r", "- {tp: 4, conc-start: 4, conc-end: 48, x: [1.10, {a: b}]}"))
	f.Add(recipeWith("r", "- &e {prefill: {num-worker: 1, tp: 4}, decode: {num-worker: 2, tp: 8}, conc-list: [9]}", "- {<<: *e}"))
	f.Add(recipeWith("r", "- {worker: {num-worker: 2, gpus-per-worker: 8, tp: 8}, conc-list: [9]}"))
	f.Fuzz(func(t *testing.T, source string) {
		parsed, err := Parse(File{Source: []byte(source)})
		if err != nil {
			return
		}
		if jobs, counts := Jobs(Sweeps(parsed.Recipes, catalog.Seed())), Count(parsed.Recipes...); len(jobs) != counts.Jobs {
			t.Errorf("%d jobs, but %d counted", len(jobs), counts.Jobs)
		}
	})
}
