package server_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"paretoboard/server"
	"paretoboard/server/servertest"
)

func TestEffectsAndRecipes(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Get("/effects").Want(http.StatusOK, "No results yet")
	s.Get("/recipes").Want(http.StatusOK, "No results yet")
	upload := func(query, flags string, factor float64) {
		var lines []string
		for i := range 4 {
			lines = append(lines, fmt.Sprintf("4,%d,%g,%g,false", 4<<i, factor*float64(100-20*i), factor*float64(200+300*i)))
		}
		s.Upload(query+"&ep=4&image=vllm:1&checkpoint=example/Heron&flags="+url.QueryEscape(flags), heronResults(lines...))
	}
	upload("run=1", "--a 0", 1)
	upload("run=1", "--a '<b>```'", 1.25)
	upload("run=2&status=candidate", "--a 0 --x --y", 0.5)

	s.Get("/api/v1/effects").Want(http.StatusOK, `"setting":"--a","from":"0"`, `"paired_points":4`, `"within_noise":false`, `"summary":"25.0% faster."`)
	wantTexts(t, s.Get("/effects").Want(http.StatusOK).HTML(), ".effect h2", "--a 0 → <b>```")
	s.Get("/api/v1/effects?run=2").Want(http.StatusOK, `"setting":"--x + --y"`, `"summary":"50.0% slower."`, `"separate":{"layout":"TP4 EP4"`)
	s.Get("/effects?run=2").Want(http.StatusOK, "These only ever changed together")
	s.Get("/effects?run=3").Want(http.StatusNotFound)

	const command = "vllm serve example/Heron \\\n  --a '<b>```' \\\n  --tensor-parallel-size 4 \\\n  --enable-expert-parallel"
	s.Get("/api/v1/recipes.md").Want(http.StatusOK, "### Up to 125 tok/s per user", "4 GPUs: tensor parallel 4, expert parallel 4", "````sh\n"+command+"\n````\n")
	s.Get("/api/v1/recipes").Want(http.StatusOK, `"layout":"TP4 EP4"`, `"run":"1"`)
	wantTexts(t, s.Get("/recipes").Want(http.StatusOK, "--enable-expert-parallel").HTML(), ".recipes summary b", "Up to 125 tok/s per user")
}

func TestSkippedJobsAreNotMissing(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Post("/api/v1/plans?name=main&date=2026-04-01", heronPlan("{tp: 2, conc-list: [4, 8]}", "{tp: 4, conc-list: [4, 8, 16]}")).Want(http.StatusOK)
	s.Upload("run=1&date=2026-05-01", heronResults("2,4,60,700,false", "2,8,50,710,false", "4,4,55,300,false", "4,8,50,400,false", "4,16,40,500,false"))
	skipped := s.Get("/api/v1/suggestions.csv").Want(http.StatusOK).CSV()
	if len(skipped) != 3 || skipped[0]["advice"] != "skip" || skipped[0]["tp"] != "4" || skipped[0]["gpu_hours_estimated"] != "true" {
		t.Errorf("got %v, want the three jobs of TP4 skipped", skipped)
	}
	s.Get("/api/v1/suggestions").Want(http.StatusOK, `"add":[]`)

	s.Upload("run=2&date=2026-06-01&status=candidate", heronResults("2,4,60,700,false", "2,8,50,710,false"))
	s.Post("/api/v1/runs/2/publish", "").Want(http.StatusOK, `"lacks":[]`)
	wantCoverage(t, s, "", "TP2 4 frontier", "TP2 8 frontier", "TP4 4 skipped", "TP4 8 skipped", "TP4 16 skipped")
	s.Get("/coverage").Want(http.StatusOK, "Skipped on advice")
	s.Get("/api/v1/frontiers").Want(http.StatusOK, `"narrowed":false`)
}
