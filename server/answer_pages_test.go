package server_test

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"

	"paretoboard/internal/model"
	"paretoboard/server"
	"paretoboard/server/servertest"
)

func TestRankingPage(t *testing.T) {
	t.Parallel()
	s := startWithGPUSweeps(t, server.Config{})
	page := s.Get("/ranking?demand=10000&utm_source=chat&" + roundView).Want(http.StatusOK).HTML()
	wantTexts(t, page, "h1", "egret · 8k1k at 60 tok/s per user")
	wantTexts(t, page, ".answer:not(.fleet-answer)", "B200 vLLM FP8 is the cheapest, at ≈$0.500 per million tokens. "+
		"That is an estimate ($0.361 to $0.665), and its best measured point costs $1.00. "+
		"The next GPU is H200 vLLM FP8 at $1.00. It would tie at a price of $0.90 a GPU-hour. Compare the two GPUs")
	wantTexts(t, page, ".bar-panels > :first-child .num", "≈$0.500", "$1.00", "no price", "tops out at 40.0/user", "not measured")
	wantTexts(t, page, ".bar-panels > :nth-child(2) li b", "gaudi9", "B200", "H200", "MI300X", "H100")
	wantTexts(t, page, ".ranking .break-even", "$3.60", "$0.90", "$5.40")
	wantTexts(t, page, ".ranking .measured", "1,000", "500", "3,000")
	wantTexts(t, page, ".ranking .replicas", "3 × 4", "3 × 8", "1 × 8")
	wantTexts(t, page, ".ranking .why",
		"Can't reach the target: tops out at 40.0 tok/s per user", "No point has both median interactivity (TPOT) and total throughput")

	// The page's defaults go into its links, and a parameter that only it ignores doesn't.
	wantCells(t, s, linkNamed(t, page, "CSV"), "hardware usd_per_m_total_tokens fleet_gpus", "b200|0.5|12", "h200|1|24", "gaudi9||8", "mi300x||", "h100||")
	pinned := linkNamed(t, page, "Copy link")
	s.Upload("", strings.NewReplacer("2,2026-02-01", "9,2026-09-01", "4000", "9000").Replace(gpuSweeps))
	wantTexts(t, s.Get(pinned).Want(http.StatusOK).HTML(), ".ranking .cost > span", "≈$0.500", "$1.00")

	both := s.Get("/ranking?workload=1k1k&workload=8k1k&max_ttft_s=2&" + roundView).Want(http.StatusOK).HTML()
	wantTexts(t, both, ".model-workload h2, .leader .series-name", "egret · 1k1k", "H200 vLLM FP8", "egret · 8k1k", "B200 vLLM FP8")
	wantTexts(t, both, ".ranking tr:contains('gaudi9') .why, .ranking tr:contains('H200') .why",
		"Every point misses a limit, such as p99 TTFT ≤ 2 s", "Lacks the p99 TTFT that a limit needs")
	wantTexts(t, s.Get("/ranking?interactivity=100.001").HTML(), ".answer strong", "Nothing reaches the target.")
}

func TestTheCheapestFleetNeedNotBeTheLeaders(t *testing.T) {
	t.Parallel()
	s := startWithGPUSweeps(t, server.Config{})
	// One replica serves 100 tok/s: 4 B200s at $3.60, or 8 H200s at $1.50.
	page := s.Get("/ranking?demand=100&interactivity=60&price.b200=3.6&price.h200=1.5").Want(http.StatusOK).HTML()
	wantTexts(t, page, ".leader .series-name", "B200 vLLM FP8")
	wantTexts(t, page, ".fleet-answer", "For 100 input + output tok/s, the cheapest fleet is H200 vLLM FP8: 1 replica of TP8 at concurrency 8, 8 GPUs, $12.00 an hour.")
	wantTexts(t, page, ".fleet.good b", "$12.00")
}

func TestARoughEstimateIsFlaggedWhereverItShows(t *testing.T) {
	t.Parallel()
	s := startWithGPUSweeps(t, server.Config{})
	// Two points of different layouts, 270 tok/s apart, are joined by the log line.
	s.Upload("model=stork&workload=8k1k&framework=vllm&precision=fp8&hardware=b200", `tp,concurrency,total_tok_s_per_gpu,interactivity_median
4,64,6400,30
8,1,100,300
`)
	const view = "?model=stork&interactivity=165&price.b200=3.6"
	for path, selector := range map[string]string{
		"/ranking": ".estimate.warn:not(.cost) > span", "/history": ".gains td:nth-child(5).warn", "/models": ".estimate.warn:nth-child(4)", "/": ".legend .value.warn",
	} {
		wantTexts(t, s.Get(path+view).Want(http.StatusOK).HTML(), selector, "≈800")
	}
	wantElements(t, s.Get("/"+view).HTML(), map[string]int{".line.rough": 1, ".band": 1})
	wantElements(t, s.Get("/"+view+"&estimate=none").HTML(), map[string]int{".line.rough": 0, ".band": 0})
	wantTexts(t, s.Get("/ranking?model=egret&"+roundView).HTML(), ".estimate.warn, .unproven")

	// The comparison reads its curves at a target too.
	wantTexts(t, s.Get("/runs/2?estimate=log&interactivity=40").Want(http.StatusOK).HTML(), ".targets .warn", "≈2,828")
}

func TestAnOldOrNarrowedCurveIsFlaggedWhereverItLeads(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Upload("model=egret&workload=8k1k&framework=vllm&precision=fp8&tp=4", `run,date,hardware,concurrency,total_tok_s_per_gpu,tpot_median_s,image
1,2026-01-01,b200,4,1000,0.005,a
1,2026-01-01,b200,64,4000,0.0125,a
2,2026-02-01,b200,64,4000,0.0125,a
3,2026-06-01,h200,4,300,0.01,a
3,2026-06-01,h200,8,500,0.0125,b
`)
	ranking := s.Get("/ranking").Want(http.StatusOK).HTML()
	wantTexts(t, ranking, ".answer .caveats", "Its curve is 4 months older than the newest here, and covers much less than the one that it replaced.")
	wantTexts(t, ranking, ".bar-panels .caveat", "4 mo older", "narrowed", "mixed images")
	wantTexts(t, ranking, ".ranking .caveat", "4 mo older", "narrowed", "mixed images")
	wantCells(t, s, linkNamed(t, ranking, "CSV"), "hardware narrowed", "b200|true", "h200|false")
	s.Get("/ranking.svg").Want(http.StatusOK, "B200 vLLM FP8 (4 mo older, narrowed)")
	wantTexts(t, s.Get("/models").HTML(), ".leader .caveat", "4 mo older", "narrowed")
	wantTexts(t, s.Get("/history?hardware=b200").HTML(), ".steps td:has(.caveat)", "2026-02-01 narrowed")
	wantTexts(t, s.Get("/ranking?as_of=2026-01-15").HTML(), ".caveat, .caveats")
}

func TestAShortLabelKeepsWhatTellsLinesApart(t *testing.T) {
	t.Parallel()
	s := startWithGPUSweeps(t, server.Config{})
	for _, path := range []string{"/", "/history"} {
		wantTexts(t, s.Get(path+"?workload=8k1k&hardware=b200&hardware=h200").HTML(), ".labels.narrow .hw-b200 .name", "B200")
		wantTexts(t, s.Get(path+"?workload=8k1k&hardware=b200").HTML(), ".labels.narrow .name", "vLLM FP8")
	}
}

func TestTheQuestionFollowsAVisitorFromPageToPage(t *testing.T) {
	t.Parallel()
	s := startWithGPUSweeps(t, server.Config{})
	section := func(page *goquery.Document, name string) *goquery.Document {
		t.Helper()
		return s.Get(page.Find(".sections a:not(.topic):contains('"+name+"')").AttrOr("href", "")).Want(http.StatusOK).HTML()
	}
	page := s.Get("/ranking?hardware=b200&as_of=2026-01-15&" + roundView).HTML()
	for _, name := range []string{"Chart", "History", "Ranking"} {
		page = section(page, name)
	}
	wantTexts(t, page, "h1, .ranking .cost", "egret · 8k1k at 60 tok/s per user", "$1.00")
	wantTexts(t, section(page, "Models"), ".leaders .cost", "$1.00")
	s.Get(linkNamed(t, section(page, "Coverage"), "CSV")).Want(http.StatusOK)
	s.Get(linkNamed(t, s.Get("/coverage?utm_source=chat").HTML(), "CSV")).Want(http.StatusOK)

	// A mistake doesn't follow.
	section(s.Get("/ranking?interactivity=fast").Want(http.StatusBadRequest).HTML(), "Ranking")
}

func TestHistoryPage(t *testing.T) {
	t.Parallel()
	s := startWithGPUSweeps(t, server.Config{})
	s.Post("/api/v1/deprecations", map[string]string{"model": "egret", "date": "2026-04-01"}).Want(http.StatusOK)
	page := s.Get("/history?y=usd_per_m_total_tokens&" + roundView).Want(http.StatusOK).HTML()
	// The B200's first run had one point, which the second measured alike.
	wantTexts(t, page, ".gains tbody tr:first-child :not(th, th *, a)", "–", "≈$0.500", "2026-02-01", "≈$0.500", "2026-02-01", "2", "1", "vllm:2")
	wantTexts(t, page, ".gains tr:contains('gaudi9') .estimate", "no price", "no price")
	wantTexts(t, page, `.plot a[href="/runs/2"] title`,
		"B200 vLLM FP8 ≈$0.500 per M tokens (throughput 0.0%) 2026-02-01, run 2 9 times in 10: $0.361 to $0.665 New image: vllm:2")
	wantTexts(t, page, ".plot .labels.wide > text", "egret deprecated")
	wantTexts(t, page, ".notes li:contains('Not drawn')", "Not drawn: 3 series with no cost per million total tokens at the target on any date.")

	one := s.Get(linkNamed(t, page, "B200 vLLM FP8")).Want(http.StatusOK).HTML()
	wantTexts(t, one, ".steps tbody td:first-child, .steps .image", "2", "vllm:2 new", "1", "vllm:1")
	wantCells(t, s, linkNamed(t, one, "CSV"), "run usd_per_m_total_tokens", "1|1", "2|0.5")
}

func TestAnImageThatIsNotOnRecordMayHaveChanged(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Upload("model=egret&workload=8k1k&framework=vllm&precision=fp8&tp=4", `run,date,hardware,concurrency,total_tok_s_per_gpu,tpot_median_s,image
1,2026-01-01,b200,4,300,0.01,a
2,2026-02-01,b200,4,300,0.01,a
1,2026-01-01,h200,4,200,0.01,
2,2026-02-01,h200,4,200,0.01,a
1,2026-01-01,h100,4,100,0.01,
2,2026-02-01,h100,4,100,0.01,a
3,2026-03-01,h100,4,100,0.01,b
`)
	wantTexts(t, s.Get("/history").HTML(), ".gains td:nth-last-child(2)", "0", "–", "≥1")
}

func TestALongHistoryMarksOnlyItsNotableRuns(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	rows := []string{"run,date,hardware,variant,concurrency,total_tok_s_per_gpu,tpot_median_s,image"}
	for run := 1; run <= 32; run++ {
		for variant := range 13 {
			// Throughput jumps in run 10, and the image changes in run 20.
			rows = append(rows, fmt.Sprintf("%d,%s,h%d00,v%d,4,%d,0.01,vllm:%d",
				run, model.DayOf(time.Date(2026, 1, run, 0, 0, 0, 0, time.UTC)), 1+variant%2, variant, 1000+variant+100*min(run/10, 1), run/20))
		}
	}
	s.Upload("model=egret&workload=8k1k&framework=vllm&precision=fp8&tp=4", strings.Join(rows, "\n"))

	best := s.Get("/history").Want(http.StatusOK).HTML()
	wantElements(t, best, map[string]int{".plot .improvement a": 2})
	best.Find(".plot .improvement").Remove()
	if lines, marks := best.Find(".plot .series").Length(), best.Find(".plot a").Length(); lines != 2 || marks != 64 {
		t.Errorf("the best of each GPU has %d lines and %d marks, want 2 and 64", lines, marks)
	}
	all := s.Get(linkNamed(t, best, "By series")).Want(http.StatusOK).HTML()
	all.Find(".plot .improvement").Remove()
	runs := all.Find(".plot .series").First().Find("a").Map(func(_ int, a *goquery.Selection) string { return a.AttrOr("href", "") })
	if slices.Sort(runs); all.Find(".plot .series").Length() != 13 || !slices.Equal(runs, []string{"/runs/1", "/runs/10", "/runs/20", "/runs/32"}) {
		t.Errorf("one of %d lines links to %v", all.Find(".plot .series").Length(), runs)
	}
}

func TestAnswersKeepUsersTextAsText(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{Synthetic: true})
	for _, path := range []string{"/ranking", "/history", "/models", "/versus", "/matrix"} {
		s.Get(path).Want(http.StatusOK, "No results yet")
	}
	s.Upload("variant="+url.QueryEscape(`<i>&"`), strings.NewReplacer("egret", "a?b#c%", "vllm:2", "<i>").Replace(gpuSweeps))
	modelPage := linkNamed(t, s.Get("/models").HTML(), "a?b#c%")
	for _, path := range []string{"/ranking", "/history", "/models", "/versus", "/matrix", modelPage} {
		wantTexts(t, s.Get(path).Want(http.StatusOK, "&lt;i&gt;").HTML(), "main i")
	}
	for _, path := range []string{
		"/ranking.svg?demand=5", "/history.svg", "/ranking.svg?workload=1k1k&workload=8k1k", "/history.svg?interactivity=9999", "/versus.svg?title=%3Ci%3E%26",
	} {
		image := xml.NewDecoder(bytes.NewReader(s.Get(path).Want(http.StatusOK, "Synthetic demo data", "tok/s per user").Body))
		for {
			if _, err := image.Token(); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				t.Fatalf("%s: %v", path, err)
			}
		}
	}
	for _, path := range []string{
		"/ranking?model=x", "/ranking.svg?model=x", "/history?as_of=2020-01-01", "/history.svg?model=x", "/models?model=x", "/models/x",
	} {
		s.Get(path).Want(http.StatusNotFound)
	}
	s.Get("/history?y=duration_s").Want(http.StatusBadRequest, "total_tok_s_per_mw")
}

func TestAdminsDeprecateFromTheModelsPages(t *testing.T) {
	t.Parallel()
	s := startWithGPUSweeps(t, server.Config{})
	admin, publisher := s.SignIn(servertest.AdminToken), s.SignIn(s.Token(model.ScopePublish))
	wantTexts(t, publisher.Get("/models/Egret").Want(http.StatusOK).HTML(), "#lifecycle form")
	fields := url.Values{"workload": {""}, "date": {"2026-04-01"}, "reason": {"Too small"}, "successor": {"Stork"}}
	publisher.Submit("/models/egret/deprecate", fields).Want(http.StatusForbidden)
	wantRedirect(t, admin.Submit("/models/egret/deprecate", fields), "/models/egret")

	overview := s.As("").Get("/models?" + roundView).Want(http.StatusOK).HTML()
	wantTexts(t, overview, "#current")
	wantTexts(t, overview, "#deprecated .model th", "egret deprecated on 2026-04-01 Too small. Succeeded by stork.")
	wantTexts(t, overview, "#deprecated .leader, #deprecated .cost", "H200 vLLM FP8", "$10.0", "B200 vLLM FP8", "≈$0.500")
	s.Get(linkNamed(t, overview, "stork")).Want(http.StatusOK, "It succeeds", "no published results")

	undo := admin.Get("/models/egret").Want(http.StatusOK).HTML().Find(".deprecation form")
	scope := url.Values{}
	for _, input := range undo.Find("input").EachIter() {
		scope.Set(input.AttrOr("name", ""), input.AttrOr("value", ""))
	}
	publisher.Submit(undo.AttrOr("action", ""), scope).Want(http.StatusForbidden)
	wantRedirect(t, admin.Submit(undo.AttrOr("action", ""), scope), "/models/egret")
	wantTexts(t, s.Get("/models").HTML(), "#current .model th, #deprecated", "egret")
}

func TestAdminsAddAPriceBookOnItsPage(t *testing.T) {
	t.Parallel()
	s := startWithGPUSweeps(t, server.Config{})
	wantTexts(t, s.As("").Get("/prices").Want(http.StatusOK).HTML(), ".add-book")
	admin := s.SignIn(servertest.AdminToken)
	fields := url.Values{"name": {"Ours"}, "date": {"2026-10-01"}, "price.b200": {"2,10"}, "price.gaudi9": {"0.125"}, "price.h100": {""}}
	refused := admin.Submit("/prices", fields).Want(http.StatusBadRequest, `role="alert"`, "is not a number above 0").HTML()
	if kept := refused.Find(`[name="price.gaudi9"]`).AttrOr("value", ""); kept != "0.125" {
		t.Errorf("the refused form has %q for gaudi9", kept)
	}

	fields.Set("price.b200", "2.1")
	wantRedirect(t, admin.Submit("/prices", fields), "/prices")
	wantTexts(t, s.Get("/prices").HTML(), "[data-book=ours] .num", "2.10", "–", "0.125", "–", "–", "–", "–", "–", "–", "–")
	fields.Set("price.b200", "2.2")
	admin.Submit("/prices", fields).Want(http.StatusConflict, "a new name")
}
