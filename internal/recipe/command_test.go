package recipe

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"paretoboard/internal/model"
)

func mustClean(t *testing.T, r model.Recipe) model.Recipe {
	t.Helper()
	cleaned, err := Clean(r)
	if err != nil {
		t.Fatal(err)
	}
	return cleaned
}

func TestAShellReadsTheCommandBackUnchanged(t *testing.T) {
	for _, value := range []string{
		`{"mode": "PIECEWISE", "ops": ["-rms_norm"]}`, "it's", "$HOME `id` $(id)", "a;b&c|d>e", "*", "~", `back\slash\`, "two\nlines", "", "#", "--a b", "é",
	} {
		// The program is a shell too, which prints the variable and the arguments that it was given.
		words := []string{"sh", "-c", `printf '%s\0' "$SETTING" "$@"`, "sh", "--config", value, "--other=" + value}
		c := commandOf(mustClean(t, model.Recipe{Flags: Join(words), Env: "SETTING=" + Quote(value)}), "vllm", model.Pool{TP: 1})
		command, guessed := c.Text, c.Guessed
		output, err := exec.CommandContext(t.Context(), "sh", "-c", command).Output()
		if want := strings.Join([]string{value, "--config", value, "--other=" + value, ""}, "\x00"); err != nil || guessed || string(output) != want {
			t.Errorf("%s\nprints %q (%v), want %q", command, output, err, want)
		}
	}
}

func TestBareFlagsGetTheirFrameworksProgram(t *testing.T) {
	r := mustClean(t, model.Recipe{Checkpoint: "org/model", Flags: "--tp 4 --fast", Env: "A=1"})
	for framework, program := range map[string]string{
		"vllm": "vllm serve org/model", "sglang": "python3 -m sglang.launch_server \\\n  --model-path org/model", "other": "SERVER",
	} {
		if got := commandOf(r, framework, model.Pool{TP: 1}); got.Text != "A=1 \\\n"+program+" \\\n  --tp 4 \\\n  --fast" || !got.Guessed {
			t.Errorf("%s: %s", framework, got.Text)
		}
	}
	if got := commandOf(model.Recipe{Image: "other:1"}, "other", model.Pool{TP: 1}); got.Text != "" {
		t.Errorf("with no flags, an unknown framework has the command %q", got.Text)
	}
}

func commandOf(r model.Recipe, framework string, pool model.Pool) Command {
	layout, _ := model.Layout{Pool: pool}.Resolve(false)
	return CommandOf(&model.Result{Series: model.Series{Framework: framework}, Point: model.Point{Layout: layout}, Recipe: r})
}

func TestTheLayoutsFlagsAreAdded(t *testing.T) {
	experts, attention := model.Pool{TP: 4, EP: 4}, model.Pool{TP: 8, EP: 8, DPAttention: true, GPUs: 8}
	for _, test := range []struct {
		framework, flags string
		pool             model.Pool
		added, missing   string
	}{
		{"vllm", "", experts, "--tensor-parallel-size 4 --enable-expert-parallel", ""},
		{"vllm", "--tensor_parallel_size=4", experts, "--enable-expert-parallel", ""},
		{"vllm", "", attention, "--data-parallel-size 8 --enable-expert-parallel", ""},
		{"sglang", "--tp 4", experts, "--ep-size 4", ""},
		{"sglang", "", attention, "--tp-size 8 --ep-size 8 --dp-size 8 --enable-dp-attention", ""},
		{"trt", "", attention, "--tp_size 8 --ep_size 8", "enable_attention_dp"},
		{"vllm", "./serve.sh --fast", experts, "", "unless ./serve.sh sets them"},
		{"other", "--fast", experts, "", "TP4 EP4"},
	} {
		c := commandOf(mustClean(t, model.Recipe{Flags: test.flags}), test.framework, test.pool)
		if missing := strings.Join(c.Missing, ";"); Join(c.Added) != test.added || !strings.Contains(missing, test.missing) || test.missing == "" && missing != "" {
			t.Errorf("%+v: added %q, and lacks %q", test, c.Added, c.Missing)
		}
	}
}

func TestDiffIgnoresOrderAndSpelling(t *testing.T) {
	base := []model.Recipe{mustClean(t, model.Recipe{Image: "v1", Flags: "--max_len=8 --eager --tp 4 --graph", Env: "B=2 A=1"})}
	head := []model.Recipe{
		mustClean(t, model.Recipe{Image: "v2", Flags: "--tp 4 --max-len 8 --graph", Env: "A=1 B=2 C=3"}),
		mustClean(t, model.Recipe{Image: "v2", Flags: "--tp=8 --max-len 8", Env: "A=1 B=2 C=3"}),
	}
	all := func(values ...string) Usage { return Usage{Values: values} }
	want := []Difference{
		{PartImage, "", "changed", all("v1"), all("v2")},
		{PartFlag, "--eager", "removed", all(""), Usage{}},
		{PartFlag, "--graph", "changed", all(""), Usage{Values: []string{""}, Partial: true}},
		{PartFlag, "--tp", "changed", all("4"), all("4", "8")},
		{PartEnv, "C", "added", Usage{}, all("3")},
	}
	if diff := cmp.Diff(want, Diff(base, head)); diff != "" {
		t.Error(diff)
	}
}
