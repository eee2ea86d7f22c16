package server_test

import (
	"net/http"
	"strings"
	"testing"

	"paretoboard/server"
	"paretoboard/server/servertest"
)

func TestResultPageSaysWhatBecameOfTheResult(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	const series = "&model=DeepSeek-R1-0528&workload=8k1k&hardware=b200&framework=trtllm&precision=fp8&image=example/server:1"
	const header = "tp,concurrency,total_tok_s_per_gpu,tpot_median_s,cache_hits\n"
	s.Upload("run=1&date=2026-01-01"+series, header+"4,4,100,0.01,\n")
	s.Upload("run=2&date=2026-02-01"+series, header+"4,4,200,0.01,\n4,8,150,0.02,\n")
	s.Upload("run=2&attempt=2"+series, header+"4,4,300,0.01,\n4,4,310,0.01,0.75\n4,4,320,0.01,\n")
	s.Upload("run=3&date=2026-03-01&status=candidate"+series, header+"4,4,400,0.01,\n")
	mistake := s.Upload("run=4&date=2026-04-01"+series, header+"4,4,500,0.01,\n")
	s.Post("/api/v1/uploads/"+mistake.Upload+"/withdraw", nil).Want(http.StatusOK)

	links := map[string]string{}
	for _, row := range s.Get("/api/v1/results.csv?scope=all").CSV() {
		links[row["total_tok_s_per_gpu"]] = "/results/" + row["id"]
	}
	for throughput, status := range map[string]string{
		"100": "A later run has replaced", "150": "Another point beats it", "200": "A later attempt", "300": "This is a repeat",
		"310": "current frontier", "400": "candidate", "500": "withdrawn",
	} {
		wantInPage(t, s.Get(links[throughput]).Want(http.StatusOK).HTML(), "#status", status)
	}

	page := s.Get(links["310"]).HTML()
	wantInPage(t, page, "h1", "DeepSeek-R1 · 8k1k · B200 TRT FP8")
	wantInPage(t, page, ".figures", "100 tok/s per user", "310 tok/s", "$1.85") // 2.07e6 / (3600 × 310)
	wantInPage(t, page, ".facts", "uploaded as DeepSeek-R1-0528", "uploaded as trtllm", "example/server:1", "cache_hits", "0.75")
	wantInPage(t, page, "#repeats", "stands for the point", "repeat", "superseded")
	if link := linkNamed(t, page, "Current chart"); !strings.Contains(link, "only=") {
		t.Errorf("%s may open on other series than the result's", link)
	}
	wantElements(t, page, map[string]int{"#repeats tbody tr": 4, `.facts a[href="/runs/2"]`: 1})

	for _, link := range []string{"/results/99999", "/results/abc"} {
		wantInPage(t, s.Get(link).Want(http.StatusNotFound).HTML(), ".empty", "there is no result")
	}
}
