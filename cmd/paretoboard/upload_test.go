package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"paretoboard/internal/demo"
	"paretoboard/internal/model"
	"paretoboard/internal/reader"
	"paretoboard/server"
	"paretoboard/server/servertest"
)

const twoPoints = `model,workload,hardware,framework,precision,tp,concurrency,total_tok_s_per_gpu,tpot_median_s
dsr1,1k1k,h200,vllm,fp8,8,4,100,0.01
dsr1,1k1k,h200,vllm,fp8,8,16,200,0.02
`

// onePoint lacks a GPU and a workload.
const onePoint = `{"hw": "", "conc": 4, "tp": 8, "model": "dsr1", "framework": "vllm", "precision": "fp8", "tput_per_gpu": 100, "median_tpot": 0.01}`

// stored returns some columns of every stored result, sorted.
func stored(s *servertest.Server, columns ...string) []string {
	var rows []string
	for _, row := range s.Get("/api/v1/results.csv?scope=all").Want(http.StatusOK).CSV() {
		var cells []string
		for _, column := range columns {
			cells = append(cells, row[column])
		}
		rows = append(rows, strings.Join(cells, "|"))
	}
	slices.Sort(rows)
	return rows
}

func wantRows(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("stored %q\n  want %q", got, want)
	}
}

func TestManyPathsAreOneUpload(t *testing.T) {
	s := serveForCommands(t, server.Config{})
	var zipped bytes.Buffer
	compressor := gzip.NewWriter(&zipped)
	_, _ = compressor.Write([]byte(onePoint))
	compressor.Close()
	writeFile(t, "out/8k1k/agg.json", onePoint)
	writeFile(t, "out/agg_1k8k.json.gz", zipped.String())
	writeFile(t, "out/server.log", "INFO started")
	writeFile(t, "out/.env", "SECRET=1")

	commandWithInput(t, twoPoints, "upload out -").want(exitBadData, "out/8k1k/agg.json: row 1", "with --hardware.")
	commandWithInput(t, twoPoints, "upload out - --hardware h200 --dry-run").want(0, "Dry run, nothing stored: 4 results to add.")
	wantRows(t, stored(s, "id"))

	var receipt model.Receipt
	got := commandWithInput(t, twoPoints, "upload out - --hardware h200 --json").want(0, "hidden: out/.env")
	if err := json.Unmarshal([]byte(got.stdout), &receipt); err != nil || !slices.Equal(receipt.Ignored, []string{"out/server.log"}) {
		t.Fatalf("%v: %s", err, got.stdout)
	}
	wantRows(t, stored(s, "workload"), "1k1k", "1k1k", "1k8k", "8k1k")

	command(t, "withdraw", receipt.Upload).want(0, "with 4 rows")
	command(t, "withdraw", receipt.Upload).want(0, "nothing changed")
	command(t, "uploads").want(0, "4, withdrawn")
	wantRows(t, stored(s, "withdrawn"), "true", "true", "true", "true")
}

func TestTheReceiptLinksUnderAPathPrefix(t *testing.T) {
	s := serveForCommands(t, server.Config{BaseURL: &url.URL{Scheme: "https", Host: "example.com", Path: "/bench"}})
	writeFile(t, "r.csv", twoPoints+"dsr1,1k1k,h200,vllm,fp8,8,32,0,\ndsr1,1k1k,h200,vllm,fp8,8,-1,300,0.03\n")
	got := command(t, "upload r.csv --run nightly --date 2026-06-02 --skip-invalid --server", s.URL+"/bench/").want(0)
	want := `Upload 1: 3 results added (1 failed benchmark among them), 1 invalid row skipped.
  run     nightly
  series  dsr1 1k1k h200 vllm fp8: 3 results
  see     ` + s.URL + `/bench/?model=dsr1&workload=1k1k
  undo    paretoboard withdraw 1
Skipped: r.csv: row 4: concurrency: `
	if !strings.HasPrefix(got.stdout, want) {
		t.Errorf("got\n%s\nwant\n%s", got.stdout, want)
	}
}

func TestOutsideCIALoopOverFilesAddsUp(t *testing.T) {
	s := serveForCommands(t, server.Config{})
	setVariables(t, "PARETOBOARD_HARDWARE=h200 PARETOBOARD_WORKLOAD=8k1k PARETOBOARD_DATE=2026-06-02")
	for _, concurrency := range []string{"4", "8"} {
		commandWithInput(t, strings.Replace(onePoint, "4", concurrency, 1), "upload -").want(0)
	}
	wantRows(t, stored(s, "run", "concurrency", "current"), "2026-06-02|4|true", "2026-06-02|8|true")
}

func TestWhatIsTakenFromCI(t *testing.T) {
	const (
		push = "GITHUB_ACTIONS=true GITHUB_RUN_ID=77 GITHUB_RUN_ATTEMPT=2 GITHUB_SHA=abc GITHUB_REF=refs/heads/main " +
			"GITHUB_SERVER_URL=https://git.example.com GITHUB_REPOSITORY=o/r"
		pull    = push + " GITHUB_REF=refs/pull/12/merge GITHUB_HEAD_REF=faster"
		address = "https://git.example.com/o/r/actions/runs/77"
	)
	for name, test := range map[string]struct{ variables, flags, want string }{
		"push":                    {push, "", "77|2|published|main|abc||" + address},
		"pull request":            {pull, "", "77|2|candidate|faster|abc|12|" + address},
		"flags and variables win": {pull + " PARETOBOARD_BRANCH=b PARETOBOARD_COMMIT=c", "--commit d --status published", "77|2|published|b|d|12|" + address},
		"another run":             {pull, "--run mine", "mine|1|candidate|||12|"},
		"no CI":                   {pull, "--no-ci", "2026-06-02|1|published||||"},
	} {
		t.Run(name, func(t *testing.T) {
			s := serveForCommands(t, server.Config{})
			setVariables(t, test.variables)
			commandWithInput(t, twoPoints, "upload - --date 2026-06-02 "+test.flags).want(0)
			wantRows(t, stored(s, "run", "attempt", "status", "branch", "commit", "pr", "run_url"), test.want, test.want)
		})
	}
}

// sentQuery runs an upload against a server that only notes the query, and says nothing that a Paretoboard would.
func sentQuery(t *testing.T, args ...string) url.Values {
	t.Helper()
	queries := make(chan url.Values, 1)
	stranger := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		queries <- r.URL.Query()
		_, _ = w.Write([]byte(`{"ok": true}`))
	}))
	defer stranger.Close()
	commandWithInput(t, twoPoints, "upload - --server "+stranger.URL, args...).want(exitUnavailable, "no receipt")
	return <-queries
}

func TestEveryParameterHasAFlagAndAVariable(t *testing.T) {
	isolate(t)
	var flags []string
	valueOf := func(p reader.Parameter) string {
		if p.Switch {
			return "false"
		}
		return "A=" + p.Name
	}
	for _, p := range reader.Parameters {
		if p.Name != "flags" {
			flags = append(flags, "--"+flagName(p.Name)+"="+valueOf(p))
		}
	}
	byFlags := sentQuery(t, append(flags, "--flags", "--fast")...)
	for _, p := range reader.Parameters {
		t.Setenv("PARETOBOARD_"+strings.ToUpper(p.Name), valueOf(p))
	}
	t.Setenv("PARETOBOARD_FLAGS", "--fast")
	byVariables := sentQuery(t)
	for _, p := range reader.Parameters {
		want := valueOf(p)
		if p.Name == "flags" {
			want = "--fast"
		}
		if byFlags.Get(p.Name) != want || byVariables.Get(p.Name) != want {
			t.Errorf("%s: %q by its flag and %q by its variable, want %q", p.Name, byFlags.Get(p.Name), byVariables.Get(p.Name), want)
		}
	}
}

func TestRecipesArriveAsTyped(t *testing.T) {
	s := serveForCommands(t, server.Config{})
	setVariables(t, "INHERITED=yes")
	t.Setenv("PARETOBOARD_ENV", `A=1 B='x y'`)
	upload := func(args ...string) outcome { return commandWithInput(t, twoPoints, "upload -", args...) }
	upload("--variant", "flags", "--flags", "--max-num-seqs 512", "--env", `JSON={"a": 1, "b": 2}`, "--env", "INHERITED").want(0)
	upload("--variant", "variable").want(0)
	// CSV puts a quote before a cell that a spreadsheet would take for a formula.
	wantRows(t, slices.Compact(stored(s, "variant", "flags", "env")),
		`flags|'--max-num-seqs 512|INHERITED=yes JSON='{"a": 1, "b": 2}'`, `variable||A=1 B='x y'`)

	upload("--env", "A=1 B=2").want(exitUsage, "several variables")
	upload("--env", "NOT_SET_ANYWHERE").want(exitUsage, "--env number 1")
	upload("--flags", "--name 'unclosed").want(exitUsage, "--flags")
}

func TestSecretsAreMaskedBeforeTheyAreSent(t *testing.T) {
	isolate(t)
	query := sentQuery(t, "--flags", "--api-key hunter2-hunter2 --fast", "--env", "HF_TOKEN=hunter2-hunter2")
	if sent := query.Encode(); strings.Contains(sent, "hunter2") || !strings.Contains(sent, "HF_TOKEN") {
		t.Errorf("sent %s", sent)
	}
}

func TestARetryAfterALostReplyStoresNothingTwice(t *testing.T) {
	s := serveForCommands(t, server.Config{})
	cutFirstReply(t, s)
	got := commandWithInput(t, twoPoints, "upload - --run 1").want(0, "trying again", "0 results added, 2 unchanged", "An earlier try")
	if strings.Contains(got.stdout, "withdraw 2") {
		t.Errorf("it offers to undo the upload that added nothing:\n%s", got.stdout)
	}
	wantRows(t, stored(s, "upload"), "1", "1")
}

func TestTheDemosCIRowsUpload(t *testing.T) {
	serveForCommands(t, server.Config{})
	for upload := range demo.Bulk(demo.BulkRunSize) {
		var rows strings.Builder
		if err := demo.WriteCIRows(&rows, upload.Results); err != nil {
			t.Fatal(err)
		}
		got := commandWithInput(t, rows.String(), "upload - --date 2026-06-02").want(0, "1,080 results added", "demo-bulk-60b 8k1k: 360 results in 30 series, on b200, b300,")
		if strings.Count(got.stdout, "Warning:") != strings.Count(got.stdout, "Warning: new ") {
			t.Errorf("want no warnings but of new names:\n%s", got.stdout)
		}
	}
}
