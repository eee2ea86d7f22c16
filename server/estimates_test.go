package server_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"paretoboard/internal/model"
	"paretoboard/server"
	"paretoboard/server/servertest"
)

const egretOnB200 = "model=egret&workload=1k1k&hardware=b200&framework=vllm&precision=fp8"

// twoLayouts has a dominated point, at TP8, through which that layout's curve runs.
const twoLayouts = `tp,concurrency,total_tok_s_per_gpu,interactivity_median,tpot_p99_s
8,4,110,120,0.009
8,16,400,100,0.012
8,64,1000,62,0.02
4,32,1100,70,0.025
4,128,2400,40,0.06
`

func TestEveryReplyReadsACurveByTheRuleThatItNames(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Upload(egretOnB200, twoLayouts)
	const numbers = "total_tok_s_per_gpu total_tok_s_per_gpu_low total_tok_s_per_gpu_high usd_per_m_total_tokens_low"
	seen := map[string]bool{}
	for _, rule := range []string{"", "log", "cubic", "none"} {
		query := ".csv?interactivity=55&estimate=" + rule
		want := csvCells(s, "/api/v1/ranking"+query, strings.Fields("estimate "+numbers)...)
		// The ranking reads results, and the others stored marks.
		for route, prefix := range map[string]string{"history": "", "matrix": "", "models": "leader_", "versus": "a_"} {
			wantCells(t, s, "/api/v1/"+route+query, "estimate "+prefix+strings.ReplaceAll(numbers, " ", " "+prefix), want...)
		}
		name, value, _ := strings.Cut(want[0], "|")
		if seen[value] || rule != "" && name != rule {
			t.Errorf("estimate=%s gives %s", rule, want[0])
		}
		seen[value] = true
		for _, page := range []string{"/", "/ranking", "/history", "/versus", "/matrix"} {
			if link := linkNamed(t, s.Get(page+"?estimate="+rule).Want(http.StatusOK, "estimate="+name+")").HTML(), "Copy link"); !strings.Contains(link, "estimate="+name) {
				t.Errorf("the link %s doesn't name the rule %s", link, name)
			}
		}
	}
	s.Get("/api/v1/ranking?estimate=linear").Want(http.StatusBadRequest, "layout, log, cubic, none")
}

func TestTheRankingSaysWhenItIsTooCloseToCall(t *testing.T) {
	t.Parallel()
	s := startWithGPUSweeps(t, server.Config{})
	view := strings.Replace(roundView, "h200=1.8", "h200=1", 1) + "&workload=8k1k"
	wantTexts(t, s.Get("/ranking?"+view).HTML(), ".too-close", "Too close to call: H200 vLLM FP8 ($0.556) may be as cheap.")
	wantCells(t, s, "/api/v1/ranking.csv?hardware=b200&hardware=h200&"+view, "too_close_to_call", "true", "true")
	s.Get("/ranking.svg?"+view).Want(http.StatusOK, "Too close to call")
	wantTexts(t, s.Get("/ranking?"+roundView).HTML(), ".too-close")
}

func TestANarrowRunDrawsNoCliffAndMakesNoGain(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	onePoint := strings.Join(strings.Split(twoLayouts, "\n")[:2], "\n")
	for i, rows := range []string{onePoint, twoLayouts, onePoint, twoLayouts} {
		s.Upload(fmt.Sprintf("%s&run=%d&date=2026-01-0%[2]d", egretOnB200, i+1), rows)
	}
	wantCells(t, s, "/api/v1/history.csv", "partial change gain", "true||0", "false|0|0", "true|0|0", "false|0|0")
	wantCells(t, s, "/api/v1/history.csv?as_of=2026-01-02", "gain", "", "")
	wantCells(t, s, "/api/v1/history.csv?from=2026-01-03&y=tpot_p99_s", "run y", "2|0.025", "3|0.009", "4|0.025")

	// Each stroke of the line is level.
	page := s.Get("/history").Want(http.StatusOK).HTML()
	for stroke := range strings.SplitSeq(page.Find(".plot .series:not(.ghost) .line").AttrOr("d", "?")[1:], "M") {
		spots := strings.Fields(stroke)
		_, first, _ := strings.Cut(spots[0], ",")
		if !strings.HasSuffix(spots[len(spots)-1], ","+first) {
			t.Errorf("the line climbs or falls: %s", stroke)
		}
	}
	wantElements(t, page, map[string]int{".plot .series.ghost a": 2, ".steps .caveat:contains('partial')": 2})
}

func TestAResultsPageHasItsPointAcrossRunsAndItsRunOverTheChart(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Upload(egretOnB200+"&run=1&date=2026-01-01&image=a", twoLayouts)
	s.Upload(egretOnB200+"&run=2&date=2026-01-02&image=b", strings.Replace(twoLayouts, "2400", "2640", 1))
	s.Upload(egretOnB200+"&run=3&date=2026-01-03&mode=append", "tp,concurrency,total_tok_s_per_gpu,interactivity_median\n2,1,50,90\n")
	s.Upload(egretOnB200+"&run=pr&date=2026-01-04&status=candidate", strings.Replace(twoLayouts, "2400", "3300", 1))
	var id string
	for _, row := range s.Get("/api/v1/results.csv?run=pr").CSV() {
		if row["concurrency"] == "128" {
			id = row["id"]
		}
	}
	wantCells(t, s, "/api/v1/results/"+id+"/history.csv", "run total_tok_s_per_gpu recipe_changed", "1|2400|false", "2|2640|true", "pr|3300|false")
	page := s.Get("/results/" + id).Want(http.StatusOK).HTML()
	wantTexts(t, page, "#point-history td:nth-child(3)", "+25.0%", "+10.0%", "")

	chart := s.Get(linkNamed(t, page, "Its run over the chart")).Want(http.StatusOK).HTML()
	wantElements(t, chart, map[string]int{".plot .series": 2, ".plot .series.bold use": 5, "#overlay": 1, "#o" + id: 1})
	if rows := s.Get(linkNamed(t, chart, "CSV")).CSV(); len(rows) != 11 {
		t.Errorf("the chart's CSV has %d rows, want 6 current and 5 of the candidate", len(rows))
	}
	wantInPage(t, s.Get(linkNamed(t, chart, "Versus")).Want(http.StatusOK).HTML(), "h1", "in run pr against")
	s.Get("/?run=nothing").Want(http.StatusNotFound)
	wantElements(t, s.Get("/?ghost=2026-01-01&ghost=2026-01-02&ghost=2026-01-02T12:00").HTML(), map[string]int{".plot .series.ghost": 2})
}

func TestADoubtfulResultIsMarkedWhereverItIsUsed(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	// 32 users at 50 tok/s on 4 GPUs should make about 800 total tok/s per GPU.
	s.Upload(egretOnB200+"&tp=4", `concurrency,total_tok_s_per_gpu,tpot_median_s,ttft_median_s,requests_successful,requests_failed
32,450,0.02,0.1,320,0
4,190,0.01,0.1,90,10
`)
	for target, want := range map[string]model.Doubts{"50": {Stalled: true}, "100": {LostRequests: true}} {
		for _, route := range []string{"ranking", "history", "matrix"} {
			wantCells(t, s, "/api/v1/"+route+".csv?interactivity="+target, "stalled lost_requests", fmt.Sprint(want.Stalled, "|", want.LostRequests))
		}
		for _, page := range []string{"/ranking", "/history", "/models", "/matrix", "/versus"} {
			wantInPage(t, s.Get(page+"?interactivity="+target).HTML(), "table .caveat", want.String())
		}
	}
	wantCells(t, s, "/chart.csv", "stalled lost_requests", "false|true", "true|false")
	s.Get("/api/v1/frontiers").Want(http.StatusOK, `"stalled":true`, `"lost_requests":true`)
	wantElements(t, s.Get("/").HTML(), map[string]int{".plot .doubt": 2, "[data-label=Doubt]": 2})
	for _, row := range s.Get("/chart.csv").CSV() {
		wantElements(t, s.Get("/results/"+row["id"]).HTML(), map[string]int{"#doubt": 1})
	}
}

func TestBoundsAndSavedSLOs(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Upload(egretOnB200, twoLayouts+"2,256,5000,25,\n")
	admin := s.SignIn(servertest.AdminToken)
	admin.Submit("/slos", url.Values{"name": {"Chat"}, "max.error_rate": {"5"}}).Want(http.StatusBadRequest, "write 0.05 for 5%")
	wantRedirect(t, admin.Submit("/slos", url.Values{"name": {"Chat"}, "interactivity": {"20"}, "max.tpot_p99_s": {"0.05"}, "max.e2e_p99_s": {""}}), "/slos")
	s.Get("/api/v1/slos").Want(http.StatusOK, `{"name":"chat","interactivity":20,"bounds":{"max.tpot_p99_s":0.05}}`)

	const numbers = "interactivity total_tok_s_per_gpu points_out_of_bounds points_without_bounded_metric"
	for _, route := range []string{"ranking", "history", "matrix"} {
		wantCells(t, s, "/api/v1/"+route+".csv?slo=CHAT", numbers, "20|1100|1|1")
		wantCells(t, s, "/api/v1/"+route+".csv?slo=chat&interactivity=40&max.tpot_p99_s=0.06", numbers, "40|2400|0|1")
	}
	wantCells(t, s, "/api/v1/versus.csv?slo=chat", "interactivity a_total_tok_s_per_gpu", "20|1100")
	s.Get("/api/v1/frontiers?slo=chat").Want(http.StatusOK, `"out_of_bounds":2`)
	wantInPage(t, s.Get("/?slo=chat").HTML(), "#notes", "Of 6 points, 1 miss a limit and 1 lack its metric")
	wantCells(t, s, "/api/v1/ranking.csv?max.error_rate=0", "reason", "no_bounded_metric")
	s.Get("/?min.total_tok_s_per_gpu=1e9").Want(http.StatusOK, "is within the limits")

	// A copied link outlives the SLO.
	pinned := linkNamed(t, s.Get("/ranking?slo=chat").HTML(), "Copy link")
	s.Post("/api/v1/slos", map[string]any{"name": "chat", "bounds": map[string]float64{"min.interactivity_p99": 60}}).Want(http.StatusOK)
	wantCells(t, s, "/api/v1/ranking.csv?slo=chat", numbers, "50|400|3|1")
	wantRedirect(t, admin.Submit("/slos/chat/remove", nil), "/slos")
	wantTexts(t, s.Get(pinned).Want(http.StatusOK).HTML(), "h1, .ranking .measured", "egret · 1k1k at 20 tok/s per user, with p99 TPOT ≤ 0.05 s", "1,100")

	for query, want := range map[string]string{
		"slo=chat": "no SLO is saved", "max.speed=1": "max.speed: is no bound", "max.tpot_p99_s=50ms": "with no unit",
		"max_ttft_s=1&max.ttft_p99_s=2": "another name", "headroom=25": "write 0.25 for 25%", "demand=1&gpus=8": "only one of",
	} {
		s.Get("/api/v1/ranking?"+query).Want(http.StatusBadRequest, want)
	}
}

func TestFleets(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Upload(egretOnB200+"&flags=--max-num-seqs+64", twoLayouts)
	const view = "?interactivity=60&price.b200=2.5&"
	// A replica of TP4 at 1,100 a GPU answers 4,400 / 2,048 requests a second.
	page := s.Get("/ranking" + view + "demand=22&demand_unit=requests_s&headroom=0.25").Want(http.StatusOK).HTML()
	const fleet = "13 replicas of TP4 at concurrency 32, 52 GPUs, $130 an hour."
	wantTexts(t, page, ".fleet-answer", "For 22 requests/s and 25% headroom, the cheapest fleet is B200 vLLM FP8: "+fleet)
	wantInPage(t, page, ".fleet-command", "vllm serve", "--max-num-seqs 64")
	s.Get(linkNamed(t, page, "SVG")+"&title=Our+plan").Want(http.StatusOK, fleet, ">Our plan<", "egret · 1k1k at 60")
	wantCells(t, s, "/api/v1/ranking.csv"+view+"gpus=10", "fleet_gpus fleet_serves best_fleet", "8|8800|true")
	wantCells(t, s, "/api/v1/ranking.csv"+view+"megawatts=0.1&demand_unit=concurrency", "fleet_gpus fleet_serves", "56|448")

	s.Get("/api/v1/ranking?model=egret&workload=2000x500").Want(http.StatusOK, `"series":[]`, `"nearest_workload":"1k1k"`, "--random-input-len 2000")
	wantInPage(t, s.Get("/ranking?workload=2000x500&model=egret").Want(http.StatusNotFound).HTML(), ".empty", "The nearest is 1k1k", "--random-output-len 500")
}

func TestADownloadCanLeaveOutEmptyColumns(t *testing.T) {
	t.Parallel()
	s := startWithGPUSweeps(t, server.Config{})
	for _, path := range []string{"/api/v1/results.csv?scope=all", "/api/v1/ranking.csv?", "/chart.csv?"} {
		whole, narrow := s.Get(path).CSV(), s.Get(path+"&omit_empty=true").Want(http.StatusOK).CSV()
		for name := range whole[0] {
			all, kept := strings.Join(cellsOf(whole, name), ""), strings.Join(cellsOf(narrow, name), "")
			if _, has := narrow[0][name]; has != (all != "") || kept != all {
				t.Errorf("%s: the column %s is kept (%v) as %q, and was %q", path, name, has, kept, all)
			}
		}
	}
}
