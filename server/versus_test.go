package server_test

import (
	"net/http"
	"strings"
	"testing"

	"paretoboard/server"
	"paretoboard/server/servertest"
)

// crossingSweeps has two recipes on the B200, of which TRT is the newer, and the better up to 40 tok/s per user.
const crossingSweeps = `run,date,hardware,framework,concurrency,total_tok_s_per_gpu,interactivity_median
1,2026-01-01,b200,vllm,64,1600,20
1,2026-01-01,b200,vllm,4,400,60
1,2026-01-01,h200,vllm,64,1600,20
1,2026-01-01,h200,vllm,16,800,40
1,2026-01-01,h200,vllm,4,800,60
2,2026-04-01,b200,trt,64,6400,20
2,2026-04-01,b200,trt,16,1600,40
`

const crossingView = "estimate=log&price.b200=3.6&price.h200=1.8"

func startWithCrossing(t *testing.T) *servertest.Server {
	t.Helper()
	s := servertest.Start(t, server.Config{})
	s.Upload("model=egret&workload=8k1k&precision=fp8&tp=4", crossingSweeps)
	return s
}

func TestVersus(t *testing.T) {
	t.Parallel()
	s := startWithCrossing(t)
	const sides = "?a.hardware=B200&b.hardware=h200&interactivity=20&interactivity=60&interactivity=99&" + crossingView
	wantCells(t, s, "/api/v1/versus.csv"+sides, "interactivity a_framework throughput_ratio cost_ratio cost_winner break_even_a_usd_per_gpu_hour",
		"20|trt|4|0.5|a|7.2", "60|vllm|0.5|4|b|0.9", "99|vllm||||")
	s.Get("/api/v1/versus"+sides).Want(http.StatusOK, `"peak_throughput_ratio":4`, `"best_measured":{`)

	page := s.Get("/versus" + sides).Want(http.StatusOK).HTML()
	const answer = "At 20 tok/s per user, B200 gives 4.00× the throughput per GPU of H200, and its tokens cost 50% less."
	wantTexts(t, page, "h1, #answer strong", "B200 against H200", answer)
	wantInPage(t, page, "#answer .next", "The lead passes to H200 at 40.0", "peaks at 4.00×")
	wantInPage(t, page, ".notice.warn", "The result of H200 is from 2026-01-01, 3 months older")
	wantElements(t, page, map[string]int{".plot": 2, ".versus tbody tr": 3})
	s.Get(linkNamed(t, page, "Markdown")).Want(http.StatusOK, "`B200` gives 4.00×", "| 60 | 400 | 800 | 0.500×")
	s.Get(linkNamed(t, page, "SVG")).Want(http.StatusOK, "crossover at 40.0")
	wantCells(t, s, linkNamed(t, s.Get(linkNamed(t, page, "Swap the sides")).HTML(), "CSV"), "throughput_ratio", "0.25", "2", "")
	s.Get(page.Find(".sections a:contains('Ranking')").AttrOr("href", "")).Want(http.StatusOK, "at 20 tok/s per user")

	// A side may have a date of its own, and the shared filter fills in the rest.
	wantCells(t, s, "/api/v1/versus.csv?hardware=b200&b.as_of=2026-02-01&interactivity=20", "a_name b_name throughput_ratio", "B200 now|B200 as of 2026-02-01|4")
	wantTexts(t, s.Get("/versus?hardware=b200&"+crossingView).HTML(), "h1", "B200 vLLM against B200 TRT")
	s.Get("/versus?a.hardware=b200&b.hardware=nothing").Want(http.StatusOK, "There are no results for nothing")

	s.Upload("model=stork&workload=8k1k&precision=fp8&tp=4", strings.ReplaceAll(crossingSweeps, "00,", "000,"))
	s.Get("/api/v1/versus?a.hardware=b200").Want(http.StatusBadRequest, "has both egret and stork")
	wantInPage(t, s.Get("/versus?model=stork&model=egret&interactivity=20").HTML(), "#answer", "stork gives 10.0×")
}

func TestVersusWarnsOfAGapInAccuracy(t *testing.T) {
	t.Parallel()
	s := startWithCrossing(t)
	s.Upload("model=egret&precision=fp8&run=2", `[{"hardware": "b200", "framework": "trt", "task": "gsm8k", "score": 0.80, "questions": 1319},
		{"hardware": "h200", "framework": "vllm", "task": "gsm8k", "score": 0.95, "questions": 1319}]`)
	s.Get("/api/v1/versus?a.hardware=b200&b.hardware=h200&interactivity=20").Want(http.StatusOK, "The sides differ in accuracy on gsm8k: B200 scores 80.0%")
}

func TestMatrix(t *testing.T) {
	t.Parallel()
	s := startWithCrossing(t)
	const view = "?interactivity=20&" + crossingView
	wantCells(t, s, "/api/v1/matrix.csv"+view+"&against=H200", "hardware framework series throughput_change cost_change", "b200|trt|2|3|-0.5", "h200|vllm|1|0|0")
	wantCells(t, s, "/api/v1/matrix.csv"+view+"&since=2026-02-01", "base_framework throughput_change", "vllm|3", "vllm|0")
	s.Get("/api/v1/matrix?against=h2000").Want(http.StatusBadRequest, "against: ")

	page := s.Get("/matrix" + view).Want(http.StatusOK).HTML()
	wantTexts(t, page, ".matrix td span", "$0.312", "$0.156")
	wantTexts(t, s.Get(page.Find(".near-4 a").AttrOr("href", "")).Want(http.StatusOK).HTML(), ".leader .series-name", "B200 TRT FP8")
	wantTexts(t, s.Get(linkNamed(t, page, "Top two")).HTML(), "h1", "B200 against H200")

	since := s.Get("/matrix" + view + "&since=2026-02-01&y=total_tok_s_per_gpu").HTML()
	wantTexts(t, since, ".matrix td span", "same run", "4.00×")
	wantTexts(t, s.Get(since.Find(".better a").AttrOr("href", "")).HTML(), "h1", "B200 now against B200 as of 2026-02-01")
}

func TestALineForEachGPU(t *testing.T) {
	t.Parallel()
	s := startWithCrossing(t)
	wantCells(t, s, "/api/v1/history.csv?group=hardware&interactivity=20", "hardware run framework total_tok_s_per_gpu recipe_changed gain",
		"b200|1|vllm|1600|false|3", "b200|2|trt|6400|true|3", "h200|1|vllm|1600|false|")
	history := s.Get("/history?group=hardware&interactivity=20").Want(http.StatusOK).HTML()
	wantTexts(t, history, ".labels.wide .name, .gains .gain", "B200", "H200", "+300.0%", "–")

	s.Get("/api/v1/frontiers?group=hardware&hardware=b200").Want(http.StatusOK, `"from":20,"to":40}`, `"from":40,"to":60}`)
	chart := s.Get("/?group=hardware&hardware=b200").Want(http.StatusOK).HTML()
	wantTexts(t, chart, ".labels.wide .name, .hollow title", "B200 vLLM FP8 The GPU's best from 40.0 tok/s per user", "B200")
	wantCells(t, s, linkNamed(t, chart, "CSV"), "framework total_tok_s_per_gpu", "trt|6400", "trt|1600", "vllm|400")
}
