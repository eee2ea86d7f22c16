package main

import (
	"fmt"
	"net/http"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"paretoboard/internal/model"
	"paretoboard/server"
	"paretoboard/server/browsertest"
	"paretoboard/server/servertest"
)

// sharedPlan has three points, of which both recipes have the first.
const sharedPlan = `one: &recipe
  {model-prefix: dsr1, runner: h200, precision: fp8, framework: vllm, seq-len-configs: [{isl: 1024, osl: 1024, search-space: [{tp: 8, conc-list: [4, 16]}]}]}
two: {<<: *recipe, seq-len-configs: [{isl: 1024, osl: 1024, search-space: [{tp: 8, conc-list: [4, 64]}]}]}
`

// The pages must tell the truth while the data changes behind them.
func TestChangingDataJourney(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	address := browsertest.Delay(t, s.URL, networkDelay)
	tab := browsertest.Start(t).Open(t, desktop, address+"/")
	says := func(selector, text string) string {
		return fmt.Sprintf(`document.querySelector(%q)?.innerText.includes(%q)`, selector, text)
	}
	const countMarks = `document.querySelectorAll(".series use").length`

	// The parameters of the empty page's command are enough for a vLLM file.
	query := browsertest.Eval[string](tab, `document.querySelector(".empty pre").textContent.match(/\?(.*)'/)[1]`)
	s.Upload(query+"&dry_run=true", `{"model_id": "example/Heron", "num_prompts": 8, "completed": 8, "total_token_throughput": 90, "output_throughput": 10}`)

	// A copied link leaves out later results of the same day's run, even after a control changes.
	s.Upload("date=2026-05-01", twoPoints)
	tab.Go(address + "/")
	tab.Run(catchClipboard)
	tab.Click("[data-copy]")
	tab.Await(`window.copied`)
	const atRate = `{"model": "dsr1", "workload": "1k1k", "hardware": "h200", "framework": "vllm", "precision": "fp8", "tp": 8, "concurrency": 16,
		"request_rate": %d, "total_tok_s_per_gpu": %d, "tpot_median_s": 0.015}`
	s.Upload("date=2026-05-01", fmt.Sprintf(atRate+atRate, 1, 150, 2, 160))
	tab.Go(browsertest.Eval[string](tab, `window.copied`))
	tab.Click("[name=labels][type=checkbox]")
	tab.Await(`location.search.includes("labels=true") && ` + countMarks + ` === 2 && ` + says("#seen", "newer data"))
	tab.Click("#seen a")
	tab.Await(countMarks + ` === 4 && !document.querySelector("#seen")`)

	// Three loads at one planned point count once, and a plan or a deprecation counts from its date.
	s.Post("/api/v1/plans?name=master&date=2026-04-01", sharedPlan).Want(http.StatusOK)
	s.Post("/api/v1/plans?name=master&date=2099-01-01&archived=true", sharedPlan).Want(http.StatusOK)
	tab.Go(address + "/coverage")
	tab.Await(says(".page-head", "2 of 3 planned points measured. The plans list 4"))
	s.Post("/api/v1/deprecations", `{"model": "dsr1", "date": "2026-10-10"}`).Want(http.StatusOK)
	tab.Go(address + "/?as_of=2026-12-12")
	tab.Await(`document.querySelector(".deprecation")`)
	tab.Type("[name=as_of]", "09092026"+kb.Enter)
	tab.Await(`location.search.includes("as_of=2026-09-09") && ` + countMarks + ` && !document.querySelector(".deprecation")`)

	// A run's page says what became of it, and has the scores of its evals.
	s.Upload("run=later&date=2026-06-01", twoPoints)
	s.Upload("run=evals&date=2026-06-02", "model,hardware,framework,precision,task,score\ndsr1,h200,vllm,fp8,gsm8k,0.957\n")
	tab.Go(address + "/runs/2026-05-01")
	tab.Await(says("#superseded", "take its place is later"))
	tab.Go(address + "/runs/evals")
	tab.Await(says("#scores", "95.7"))

	// A candidate's token is asked for the run that it must name.
	tab.Go(address + "/signin?next=/upload")
	tab.Type("[name=token]", s.Token(model.ScopeCandidate)+kb.Enter)
	tab.Await(`document.querySelector("#upload-form")`)
	file := filepath.Join(t.TempDir(), "sweep.csv")
	writeFile(t, file, twoPoints)
	tab.Do(chromedp.SetUploadFiles("input[type=file]", []string{file}))
	tab.Await(`document.querySelector("[name=run]")?.checkVisibility() && !document.querySelector("#uploads button, [name=status]")`)
}
