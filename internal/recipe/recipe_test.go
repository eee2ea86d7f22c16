package recipe

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"paretoboard/internal/model"
)

func clean(t *testing.T, r model.Recipe) model.Recipe {
	t.Helper()
	cleaned, err := Clean(r)
	if err != nil {
		t.Fatalf("cleaning %+v: %v", r, err)
	}
	if again, err := Clean(cleaned); err != nil || again != cleaned {
		t.Errorf("%q is cleaned again to %q, %v", cleaned, again, err)
	}
	return cleaned
}

func TestCleanSplitsAsAShellDoes(t *testing.T) {
	for _, c := range []struct{ flags, env, wantFlags, wantEnv string }{
		{flags: `vllm serve  "a b" \` + "\r\n" + ` --c={\"d\":1} it\'s ''`, wantFlags: `vllm serve 'a b' '--c={"d":1}' 'it'\''s' ''`},
		{flags: `B=2 env C="x y" serve D=4`, env: "B=1 A=", wantFlags: "serve D=4", wantEnv: "A='' B=2 C='x y'"},
		{flags: "export A=1 && serve $MODEL --x \"$(nproc)\" > log 2>&1 | tee log # why", wantFlags: "serve '$MODEL' --x '$(nproc)'", wantEnv: "A=1"},
		{flags: "--a 1\n# why\n--b", env: "export B=2\nA=1\n", wantFlags: "--a 1 --b", wantEnv: "A=1 B=2"},
		{flags: `export A=1; serve --x "${MORE[@]}" &> log &`, wantFlags: "serve --x '${MORE[@]}'", wantEnv: "A=1"},
		{flags: "serve --x |& tee log", wantFlags: "serve --x"},
		{flags: `--a {"b":"c","d":3} --e=["f"]`, env: `G={"h":1}`, wantFlags: `--a '{"b":"c","d":3}' '--e=["f"]'`, wantEnv: `G='{"h":1}'`},
		{flags: `"if" --a`, wantFlags: "'if' --a"},
	} {
		got := clean(t, model.Recipe{Flags: c.flags, Env: c.env})
		if got.Flags != c.wantFlags || got.Env != c.wantEnv {
			t.Errorf("%q and %q: got %q and %q, want %q and %q", c.flags, c.env, got.Flags, got.Env, c.wantFlags, c.wantEnv)
		}
	}
	if got := clean(t, model.Recipe{Image: " nvcr.io#nvidia/x:1 "}).Image; got != "nvcr.io/nvidia/x:1" {
		t.Errorf("got the image %q", got)
	}
}

func TestCleanNamesTheFieldAtFault(t *testing.T) {
	for r, want := range map[model.Recipe]string{
		{Flags: "--a 'b"}:                         "flags: a shell couldn't read it",
		{Flags: `--a {"b": 1}`}:                   "flags: has JSON outside quotes",
		{Env: "A=(1 2)"}:                          "env: sets a variable in a way other",
		{Flags: "cd x; serve"}:                    "flags: holds more than one command",
		{Flags: strings.Repeat("a", MaxLength+1)}: "flags: is over the limit",
		{Env: "A=two words"}:                      "env: word 2 is not NAME=value",
	} {
		_, err := Clean(r)
		if _, ok := errors.AsType[*Error](err); !ok || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSecretsAreMasked(t *testing.T) {
	const secret = "s3cr3tv4lu3"
	for _, text := range []string{
		"HF_TOKEN=@", "HUGGING_FACE_HUB_TOKEN=@", "AWS_SECRET_ACCESS_KEY=@", "PGPASSWORD=@", "WANDB_KEY=@", "MY_TOKEN=@", "x --api-key @", "x --api_key=@",
		"x --api-key first @", "x --hf-token @", "x --admin-api-key -@", "docker run -e NGC_API_KEY=@", "docker run --env=GITHUB_TOKEN=@",
		`x --config '{"a": 1, "api_key": "@"}'`, `x --config '{"password": "two @"}'`, "x --header 'Authorization: Bearer @'", "bash -c 'x --api-key @'",
		"PROXY=http://me:@" + "\x01host", "x --url 'https://host/a?b=1&token=@'", "ANY=hf_@@", "x --any sk-@@", "x ghp_@@",
	} {
		got := clean(t, model.Recipe{Flags: strings.NewReplacer("@", secret, "\x01", "@").Replace(text)})
		if all := got.Flags + got.Env; strings.Contains(all, secret) || !strings.Contains(all, Mask) {
			t.Errorf("%s: got %s", text, all)
		}
	}
}

func TestSettingsAreNotMasked(t *testing.T) {
	r := model.Recipe{
		Flags: `vllm serve org/task-specific-model-name-fp8 --max-num-batched-tokens 8192 --tokenizer org/m --eos-token '</s>' --ssl-keyfile /a.pem ` +
			`--speculative-config '{"num_speculative_tokens":3}' --url http://host:80/a --enable-dp-attention`,
		Env: "HF_HOME=/cache MAX_DISPATCH_TOKENS_PER_RANK=256 MAX_PREFILL_TOKEN=4096 PWD=/work TOKENIZERS_PARALLELISM=false VLLM_FUSION_PASS=1",
	}
	if diff := cmp.Diff(r, clean(t, r)); diff != "" {
		t.Error(diff)
	}
}

func TestFlagsAndEnv(t *testing.T) {
	r := clean(t, model.Recipe{Flags: "B='x y' A=1 vllm serve m --seed -1 --max_num_seqs=64 --sizes 1 2 -O3 --eager"})
	want := []Setting{{"", "vllm serve m"}, {"--eager", ""}, {"--max-num-seqs", "64"}, {"--seed", "-1"}, {"--sizes", "1 2"}, {"-O3", ""}}
	if diff := cmp.Diff(want, Flags(r)); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]Setting{{"A", "1"}, {"B", "x y"}}, Env(r)); diff != "" {
		t.Error(diff)
	}
}

func TestFingerprintIgnoresSpelling(t *testing.T) {
	of := func(flags string) string { return Fingerprint(clean(t, model.Recipe{Flags: flags})) }
	base := of("A=1 B=2 serve m --a 1 --b-c --api-key one")
	for flags, same := range map[string]bool{
		`B=2 A="1" --api-key=two --b_c --a=1`: true,
		"A=1 B=2 --a 2 --b-c --api-key one":   false,
		"A=1 B=3 --a 1 --b-c --api-key one":   false,
		"A=1 B=2 --a 1 --api-key one":         false,
	} {
		if got := of(flags) == base; got != same {
			t.Errorf("%s has the same fingerprint: %t, want %t", flags, got, same)
		}
	}
	if got := of("vllm serve m"); got != "" {
		t.Errorf("got %q with no flags, want none", got)
	}
}

func FuzzCleanIsIdempotent(f *testing.F) {
	f.Add(`A=1 serve "$M" --api-key x --c '{"token": "y"}' \`+"\n--d=e | tee", "export B='c d' URL=http://a:b@c")
	f.Add("\" $\x00M\"", "")
	f.Fuzz(func(t *testing.T, flags, env string) {
		r := model.Recipe{Flags: flags, Env: env}
		if _, err := Clean(r); err == nil {
			clean(t, r)
		}
	})
}
