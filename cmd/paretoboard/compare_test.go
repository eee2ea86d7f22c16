package main

import (
	"fmt"
	"strings"
	"testing"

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
	command(t, "compare better"+gate).want(0, "**improved** | **+20.0%**")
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
	command(t, "compare worse --fail-on slower").want(exitVerdict, "fp8: slower")
	command(t, "compare worse --fail-on latency,accuracy,missing,sweep").want(0)
	s.Post("/api/v1/slos", map[string]any{"name": "chat", "interactivity": 30, "bounds": map[string]float64{"max.tpot_median_s": 0.02}}).Want(200)
	s.Post("/api/v1/slos", map[string]any{"name": "unmeasured", "bounds": map[string]float64{"max.ttft_p99_s": 2}}).Want(200)
	command(t, "compare worse --slo chat --fail-on slo").want(exitVerdict, "fp8: slo", "1,472 tok/s per GPU within the SLO, against 1,600 (−8.0%)")
	command(t, "compare better --slo chat --fail-on slo").want(0, "No series serves less within the SLO `chat`")
	command(t, "compare better --slo unmeasured --fail-on slo").want(exitNotFound, "no point of the run meets")
	command(t, "compare worse --fail-on slo").want(exitUsage, "--slo NAME")
	command(t, "compare typo"+gate).want(exitNotFound, "no series has a base", "--allow-new")
	command(t, "compare typo --allow-new"+gate).want(0)
	command(t, "compare better --hardware b200 --allow-new").want(exitNotFound, "Nothing was compared")
	command(t, "compare nope"+gate).want(exitNotFound, `no run "nope"`)
	command(t, "compare better --base nope").want(exitNotFound, `no run "nope"`)
	command(t, "compare worse --fail-on regresed").want(exitUsage, "regresed")
	command(t, "compare worse --fail-on", "").want(exitUsage, "--fail-on")
	command(t, "compare", "").want(exitUsage, "empty")
}

func TestEachFaultHasItsOwnWord(t *testing.T) {
	s := serveForCommands(t, server.Config{})
	const header = "model,hardware,framework,precision,workload,tp,concurrency,total_tok_s_per_gpu,tpot_median_s,ttft_p99_s\n"
	sweep := func(tp int, throughput, ttft float64, concurrencies ...int) string {
		text := []byte(header)
		for _, c := range concurrencies {
			text = fmt.Appendf(text, "dsr1,h200,vllm,fp8,8k1k,%d,%d,%g,%g,%g\n", tp, c, throughput*float64(c), float64(c+16)/2000, ttft)
		}
		return string(text)
	}
	eval := func(score float64) string {
		return fmt.Sprint("model,hardware,framework,precision,task,score,questions\ndsr1,h200,vllm,fp8,gsm8k,", score, ",1319")
	}
	s.Upload("run=main&date=2026-04-01", sweep(4, 100, 1, 4, 16, 64, 256))
	s.Upload("run=main", eval(0.96))
	words := []string{"slower", "latency", "accuracy", "sweep"}
	for i, test := range []struct{ body, want string }{
		{sweep(4, 100, 20, 4, 16, 64, 256), "latency"},
		{sweep(4, 100, 1, 4, 16, 64), "sweep"},
		{sweep(8, 50, 1, 4, 16, 64, 256), "slower, sweep"},
		{eval(0.41), "accuracy on gsm8k"},
	} {
		s.Upload(fmt.Sprint("status=candidate&run=", i), test.body)
		command(t, fmt.Sprintf("compare %d --fail-on %s", i, strings.Join(words, ","))).want(exitVerdict, "fp8: "+test.want+"\n")
	}
}

func TestCompareFailsOnMissingJobs(t *testing.T) {
	s := serveForCommands(t, server.Config{})
	writeFile(t, "master.yaml", planRecipe("base", "h200", "{tp: 4, conc-list: [4, 16, 64]}"))
	command(t, "plan upload master.yaml --date 2026-03-01").want(0)
	const (
		series = "&model=heron&hardware=h200&framework=trt&precision=fp8&workload=8k1k&tp=4"
		ends   = "concurrency,total_tok_s_per_gpu,tpot_median_s\n4,400,0.01\n64,6400,0.04\n"
		middle = "16,3200,0.016\n"
	)
	s.Upload("run=main&date=2026-04-01"+series, ends+middle)
	s.Upload("run=pr&status=candidate"+series, ends)

	command(t, "compare pr --fail-on missing").want(exitVerdict, "heron 8k1k h200 trt fp8: missing")
	command(t, "compare pr --fail-on failed --json").want(0, `"missing_jobs": 1`)
	s.Upload("run=pr&status=candidate"+series, ends+middle)
	command(t, "compare pr --fail-on missing").want(0)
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
