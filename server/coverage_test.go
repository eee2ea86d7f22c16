package server_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"paretoboard/internal/coverage"
	"paretoboard/internal/model"
	"paretoboard/internal/prerequisite"
	"paretoboard/server"
	"paretoboard/server/servertest"
)

// heronPlan plans one series, with these entries as its search space from line 10 on.
func heronPlan(entries ...string) string {
	return `heron-fp8-b200-vllm:
  model: example/Heron-FP8
  runner: b200-rack2
  precision: fp8
  framework: vllm
  seq-len-configs:
  - isl: 8192
    osl: 1024
    search-space:
    - ` + strings.Join(entries, "\n    - ") + "\n"
}

// heronResults writes results of that series, from lines of tp, concurrency, interactivity, throughput and failed.
func heronResults(lines ...string) string {
	return "model,workload,hardware,framework,precision,tp,concurrency,interactivity_median,total_tok_s_per_gpu,failed\n" +
		"heron,8k1k,b200,vllm,fp8," + strings.Join(lines, "\nheron,8k1k,b200,vllm,fp8,") + "\n"
}

func wantCoverage(t *testing.T, s *servertest.Server, query string, want ...string) {
	t.Helper()
	var reply struct {
		Series []struct {
			Points []struct {
				Layout, State string
				Concurrency   int
			}
		}
	}
	var fromJSON, fromCSV []string
	s.Get("/api/v1/coverage?" + query).Want(http.StatusOK).Decode(&reply)
	for _, series := range reply.Series {
		for _, point := range series.Points {
			fromJSON = append(fromJSON, fmt.Sprint(point.Layout, " ", point.Concurrency, " ", point.State))
		}
	}
	for _, row := range s.Get("/api/v1/coverage.csv?" + query).Want(http.StatusOK).CSV() {
		fromCSV = append(fromCSV, row["layout"]+" "+row["concurrency"]+" "+row["state"])
	}
	if diff := cmp.Diff(want, fromJSON) + cmp.Diff(want, fromCSV); diff != "" {
		t.Errorf("coverage?%s:\n%s", query, diff)
	}
}

func TestCoverage(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Upload("run=1&date=2026-05-01", heronResults("2,4,60,700,false", "2,8,50,1000,false", "2,16,,,true", "4,8,50,800,false"))
	s.Upload("run=2&date=2026-06-01", heronResults("2,4,60,700,false", "2,8,50,1000,false", "4,8,50,810,false", "8,4,90,100,false"))
	s.Upload("run=3&date=2026-06-02", heronResults("2,32,,,true"))
	s.Upload("run=4&date=2026-06-03&status=candidate", heronResults("2,16,,,true"))
	s.Post("/api/v1/plans?name=main&date=2026-05-15", heronPlan("{tp: 2, conc-start: 4, conc-end: 32}", "{tp: 4, conc-list: [8]}")).Want(http.StatusOK)

	// Run 1's failure was replaced with its curve, and a candidate's counts for nothing.
	wantCoverage(t, s, "", "TP2 4 frontier", "TP2 8 frontier", "TP2 16 missing", "TP2 32 failed", "TP4 8 dominated", "TP8 4 unplanned")
	wantCoverage(t, s, "as_of=2026-05-01", "TP2 4 frontier", "TP2 8 frontier", "TP2 16 failed", "TP4 8 dominated")
	wantCoverage(t, s, "hardware=h100")
	s.Get("/api/v1/coverage?model=heron").Want(http.StatusOK, `"kind":"drop"`, `"# drop: - { tp: 4, conc-list: [8] }"`, `"planned":5,"lacking":2`)
	s.Get("/api/v1/coverage?colour=red").Want(http.StatusBadRequest, "colour")

	s.Upload("run=5&date=2026-07-01", heronResults("2,4,60,700,false", "2,8,50,1000,false", "4,8,55,1100,false"))
	s.Get("/api/v1/coverage/backtest").Want(http.StatusOK, `"curves":3,"advised":2,"trials":2,"points":7,"dropped":2,"returned":1`)
}

func TestPlanRoutes(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	source := "# kept as it is\n" + heronPlan("{tp: 2, conc-start: 4, conc-end: 48}")

	s.As("").Post("/api/v1/plans?name=main", source).Want(http.StatusUnauthorized)
	s.As(s.Token(model.ScopeCandidate)).Post("/api/v1/plans?name=main", source).Want(http.StatusForbidden)
	s.Post("/api/v1/plans?date=June", source).Want(http.StatusBadRequest, "name: is missing", "date: ")
	s.Post("/api/v1/plans?name=main&filename=a.yaml", heronPlan("{tp: two, conc-list: [1]}")).
		Want(http.StatusUnprocessableEntity, `"file":"a.yaml"`, `"line":10`, `"field":"heron-fp8-b200-vllm.seq-len-configs[0].search-space[0].tp"`)
	s.Get("/api/v1/plans").Want(http.StatusOK, `{"plans":[]}`)

	publisher := s.As(s.Token(model.ScopePublish))
	var stored struct{ ID int }
	publisher.Post("/api/v1/plans?name=main&date=2026-06-01&archived=true", source).Want(http.StatusOK, `"recipes":1,"jobs":5,"points":5`).Decode(&stored)
	path := fmt.Sprint("/api/v1/plans/", stored.ID)
	if got := s.Get(path + "/source").Want(http.StatusOK).Body; string(got) != source {
		t.Errorf("the source came back as %q", got)
	}
	s.Get("/api/v1/deprecations").Want(http.StatusOK, `"model":"heron"`, `"date":"2026-06-01"`, `"archived":true`)
	wantTexts(t, s.Get("/models/heron").Want(http.StatusOK).HTML(), ".archived-recipes pre", "# 8k1k - { tp: 2, conc-start: 4, conc-end: 48 }")

	publisher.Do(http.MethodDelete, path, nil).Want(http.StatusForbidden)
	s.Do(http.MethodDelete, path, nil).Want(http.StatusNoContent)
	s.Get(path + "/source").Want(http.StatusNotFound)
	s.Get("/api/v1/deprecations").Want(http.StatusOK, `{"deprecations":[]}`)
}

func postCorpusFile(t *testing.T, s *servertest.Server, path, file string) {
	t.Helper()
	body, err := os.ReadFile(filepath.Join(prerequisite.Corpus(t), file))
	if err != nil {
		t.Fatal(err)
	}
	s.Post(path, body).Want(http.StatusOK)
}

// The counts are those of the raw rows that belong to their series' last run and spell a planned layout and concurrency.
func TestCorpusResultsMatchTheirPlans(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	postCorpusFile(t, s, "/api/v1/results", "inferencex-api/benchmarks.json")
	postCorpusFile(t, s, "/api/v1/plans?name=amd&date=2026-06-20", "plans/2026-06-20/amd-master.yaml")
	postCorpusFile(t, s, "/api/v1/plans?name=nvidia&date=2026-06-20", "plans/2026-06-20/nvidia-master.yaml")
	matched := map[string]int{}
	for _, row := range s.Get("/api/v1/coverage.csv?model=dsr1").Want(http.StatusOK).CSV() {
		if row["planned"] == "true" && row["result"] != "" {
			matched["disagg="+row["disagg"]]++
		}
	}
	if diff := cmp.Diff(map[string]int{"disagg=false": 125, "disagg=true": 155}, matched); diff != "" {
		t.Error(diff)
	}
}

func TestBacktestOnCorpus(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	for _, sweep := range []string{"agg_gptoss_1k1k.json", "agg_dsr1_1k1k.json", "agg_dsr1_8k1k.json"} {
		postCorpusFile(t, s, "/api/v1/results?date=2025-10-17&filename="+sweep, "inferencex-2025/"+sweep)
	}
	var got coverage.Backtest
	s.Get("/api/v1/coverage/backtest?disagg=false").Want(http.StatusOK).Decode(&got)
	if first := got.FirstSweeps; first.Sweeps < 10 || 100*first.Run > 82*first.Jobs || 100*first.Within < 90*first.Sweeps {
		t.Errorf("got %+v, want at most 82%% of the jobs run, and 90%% of the frontiers within 2%%", first)
	}
}
