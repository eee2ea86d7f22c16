package server_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"paretoboard/internal/model"
	"paretoboard/server"
	"paretoboard/server/servertest"
)

// evalsCSV has a row for each "hardware,concurrency,score", on 1,000 questions.
func evalsCSV(rows ...string) string {
	return "model,framework,precision,task,questions,tp,hardware,concurrency,score\n" +
		"dsr1,sglang,fp8,gsm8k,1000,8," + strings.Join(rows, "\ndsr1,sglang,fp8,gsm8k,1000,8,") + "\n"
}

// resultBeside is a result of a series that evalsCSV can evaluate.
func resultBeside(hardware string, throughput int) string {
	return fmt.Sprintf(`{"model":"dsr1","workload":"1k1k","hardware":%q,"framework":"sglang","precision":"fp8","tp":8,"concurrency":4,
		"total_tok_s_per_gpu":%d,"tpot_median_s":0.01}`, hardware, throughput)
}

func wantScores(t *testing.T, s *servertest.Server, query string, want ...string) {
	t.Helper()
	s.Get("/api/v1/accuracy?" + query).Want(http.StatusOK)
	wantCells(t, s, "/api/v1/accuracy.csv?"+query, "hardware score low", want...)
}

func wantCounted(t *testing.T, receipt model.Receipt, added, unchanged int) {
	t.Helper()
	if receipt.Added != added || receipt.Unchanged != unchanged || receipt.Evals+receipt.JobCounts != added+unchanged {
		t.Errorf("receipt %+v, want %d added and %d unchanged", receipt, added, unchanged)
	}
}

func TestPublishedRunsOfEvalsAloneDoNotCrowdTheRunsPage(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Upload("run=sweep&date=2026-06-01", smallSweep)
	s.Upload("run=evals&date=2026-06-02", evalsCSV("b200,4,0.95"))
	s.Upload("run=undecided&date=2026-06-03&status=candidate", evalsCSV("b200,4,0.95"))
	wantElements(t, s.Get("/runs").HTML(), map[string]int{`a[href="/runs/sweep"]`: 1, `a[href="/runs/evals"]`: 0, `a[href="/runs/undecided"]`: 1})
	s.Get("/api/v1/runs").Want(http.StatusOK, `"id":"evals"`)
}

func TestEvalsHaveTheGuaranteesOfResults(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	const run = "run=1&date=2026-06-01"
	good, faulty := evalsCSV("b200,4,0.95", "h200,4,0.5"), evalsCSV("b200,4,0.95", "h200,4,0.5", "h100,4,95")

	wantCounted(t, s.Upload(run+"&dry_run=true", good), 2, 0)
	s.Post("/api/v1/results?"+run, faulty).Want(http.StatusUnprocessableEntity, "not a percentage")
	wantScores(t, s, "")

	first := s.Upload(run+"&skip_invalid=true", faulty)
	if wantCounted(t, first, 2, 0); first.Skipped != 1 || first.Link != "/accuracy" {
		t.Errorf("receipt %+v, want one row skipped and a link to the accuracy", first)
	}
	again := s.Upload(run, good)
	wantCounted(t, again, 0, 2)
	wantScores(t, s, "", "b200|0.95|false", "h200|0.5|true")
	wantScores(t, s, "hardware=H200&workload=8k1k", "h200|0.5|true")
	wantScores(t, s, "as_of=2026-05-31")

	s.Post("/api/v1/uploads/"+first.Upload+"/withdraw", nil).Want(http.StatusOK, `"withdrawn":0,"kept":2,"kept_by":["`+again.Upload+`"]`)
	s.Post("/api/v1/uploads/"+again.Upload+"/withdraw", nil).Want(http.StatusOK, `"withdrawn":2`)
	s.Post("/api/v1/uploads/"+again.Upload+"/withdraw", nil).Want(http.StatusOK, `"withdrawn":0`)
	wantScores(t, s, "")
	wantCounted(t, s.Upload(run, good), 2, 0)
	wantScores(t, s, "", "b200|0.95|false", "h200|0.5|true")
}

func TestEvalsCommute(t *testing.T) {
	t.Parallel()
	uploads := [][2]string{
		{"run=1&date=2026-06-03", evalsCSV("b200,4,0.9", "h200,4,0.25")},
		{"run=1&date=2026-06-01&attempt=2", evalsCSV("b200,4,0.9")},
		{"run=2&date=2026-06-02", evalsCSV("b200,4,0.75")},
		{"run=1&date=2026-06-03&attempt=2", evalsCSV("h200,4,0.75")},
	}
	var exports []string
	for range 2 {
		s := servertest.Start(t, server.Config{})
		for _, upload := range uploads {
			s.Upload(upload[0], upload[1])
		}
		wantScores(t, s, "", "b200|0.75|false", "h200|0.75|false")
		exports = append(exports, string(s.Get("/api/v1/evals.csv?scope=all").Body))
		slices.Reverse(uploads)
	}
	if diff := cmp.Diff(exports[0], exports[1]); diff != "" {
		t.Errorf("the order of uploads shows:\n%s", diff)
	}
}

func TestEvalsCanBePaged(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Upload("run=2&date=2026-06-02", evalsCSV("h200,4,0.5", "b200,8,0.3", "b200,4,0.2"))
	s.Upload("run=1&date=2026-06-01", evalsCSV("h200,4,0.4", "b200,4,0.1"))
	for query, want := range map[string]string{"": "[0.1 0.2 0.3 0.4 0.5]", "limit=2": "[0.1 0.2][0.3 0.4][0.5]", "limit=3&run=2": "[0.2 0.3 0.5]"} {
		got := ""
		for after := ""; len(got) <= len(want); {
			var page struct {
				Evals []struct {
					Score float64 `json:"score"`
				} `json:"evals"`
				Next string `json:"next"`
			}
			s.Get("/api/v1/evals?" + query + after).Want(http.StatusOK).Decode(&page)
			var scores []float64
			for _, e := range page.Evals {
				scores = append(scores, e.Score)
			}
			if got, after = got+fmt.Sprint(scores), "&after="+page.Next; page.Next == "" {
				break
			}
		}
		if got != want {
			t.Errorf("%q gives the pages %s, want %s", query, got, want)
		}
	}
	s.Get("/api/v1/evals?after=99").Want(http.StatusBadRequest, "99 is no eval")
	s.Get("/api/v1/evals?limit=10001").Want(http.StatusBadRequest, "limit")
	s.Get("/api/v1/evals.csv?run=3").Want(http.StatusNotFound, "no run")
}

func TestOnlyPublishedEvalsAreShown(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	pullRequest := s.As(s.Token(model.ScopeCandidate))
	s.Upload("run=1&date=2026-06-01", evalsCSV("b200,4,0.95", "h200,4,0.95"))

	pullRequest.Post("/api/v1/results?run=1", evalsCSV("b200,8,0.5")).Want(http.StatusForbidden)
	pullRequest.Post("/api/v1/results?run=2&status=published", evalsCSV("b200,8,0.5")).Want(http.StatusForbidden)
	pullRequest.Post("/api/v1/results", evalsCSV("b200,8,0.5")).Want(http.StatusBadRequest, "needs a run of its own")
	pullRequest.Upload("run=2&date=2026-06-02", evalsCSV("b200,8,0.5"))
	wantScores(t, s, "", "b200|0.95|false", "h200|0.95|false")
	wantScores(t, s, "run=2", "b200|0.5|true")
	s.Get("/runs/2").Want(http.StatusOK, "has low accuracy", "The run has 1 eval")
	for _, path := range []string{"/api/v1/evals", "/inferencex/api/v1/evaluations", "/accuracy"} {
		if body := string(s.Get(path).Want(http.StatusOK).Body); strings.Contains(body, "2026-06-02") {
			t.Errorf("%s shows the candidate: %.400s", path, body)
		}
	}

	s.Post("/api/v1/runs/2/publish", nil).Want(http.StatusOK)
	wantScores(t, s, "", "b200|0.5|true", "h200|0.95|false")
	s.Post("/api/v1/runs/2/retract", map[string]string{"reason": "wrong template"}).Want(http.StatusOK)
	wantScores(t, s, "", "b200|0.95|false", "h200|0.95|false")
	s.Get("/api/v1/accuracy?run=3").Want(http.StatusNotFound)
}

func TestEvalsChangeNoChart(t *testing.T) {
	t.Parallel()
	now := func() time.Time { return time.Date(2026, 7, 1, 12, 0, 0, 0, time.UTC) }
	charts := func(withEvals bool) []string {
		s := servertest.Start(t, server.Config{Now: now})
		evaluate := func(score string) {
			for _, run := range []string{"dated", "undated"} {
				if withEvals {
					s.Upload("date=2020-01-01&mode=append&run="+run, evalsCSV("b200,4,"+score, "gb200,4,"+score))
				}
			}
		}
		evaluate("0.9")
		s.Upload("run=dated&date=2026-06-02", resultBeside("b200", 200))
		s.Upload("run=undated", resultBeside("h200", 100))
		evaluate("0.8")
		return csvCells(s, "/api/v1/results.csv", "run", "date", "mode", "hardware")
	}
	if diff := cmp.Diff(charts(false), charts(true)); diff != "" {
		t.Errorf("evals changed the charts:\n%s", diff)
	}
}

func TestAnAliasAppliesToEarlierEvalsAndJobCounts(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Upload("run=1", evalsCSV("blackwell,4,0.95"))
	s.Upload("", "hardware,date,n_success,total\nblackwell,2026-06-01,1,2\nb200,2026-06-01,1,2\n")
	s.Post("/api/v1/aliases", map[string]string{"kind": "hardware", "alias": "blackwell", "key": "b200"}).Want(http.StatusOK)
	wantScores(t, s, "", "b200|0.95|")
	wantCounted(t, s.Upload("run=1", evalsCSV("b200,4,0.95")), 0, 1)
	if got := csvCells(s, "/api/v1/job-success.csv", "hardware", "total"); !slices.Equal(got, []string{"b200|4"}) {
		t.Errorf("job success = %q", got)
	}
}

const jobCountsCSV = `hardware,date,n_success,total
b200,2026-06-01,3,4
B200,2026-06-01,3,4
b200,2026-06-07,0,2
b200,2026-06-08,1,1
h200,2026-06-08,0,0
`

func TestJobCounts(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	pullRequest := s.As(s.Token(model.ScopeCandidate))
	pullRequest.Post("/api/v1/results", jobCountsCSV).Want(http.StatusForbidden, "job counts")
	s.Post("/api/v1/results?run=1&status=candidate", jobCountsCSV).Want(http.StatusUnprocessableEntity, "belongs to no run")

	wantCounted(t, s.Upload("dry_run=true", jobCountsCSV), 5, 0)
	wantCounted(t, s.Upload("", `{"hardware":"b200","date":"2026-06-01","n_success":3,"total":4}`), 1, 0)
	second := s.Upload("", jobCountsCSV)
	wantCounted(t, second, 4, 1)
	wantCounted(t, s.Upload("", jobCountsCSV), 0, 5)
	for query, want := range map[string][]string{
		"":                            {"2026-06-01|0.6", "2026-06-08|1"},
		"period=day&as_of=2026-06-07": {"2026-06-01|0.75", "2026-06-07|0"},
		"hardware=h200":               nil,
	} {
		s.Get("/api/v1/job-success?" + query).Want(http.StatusOK)
		if got := csvCells(s, "/api/v1/job-success.csv?"+query, "start", "success_rate"); !slices.Equal(got, want) {
			t.Errorf("job-success?%s = %q, want %q", query, got, want)
		}
	}
	s.Get("/api/v1/job-success?model=dsr1").Want(http.StatusBadRequest, "by hardware alone")

	pullRequest.Post("/api/v1/uploads/"+second.Upload+"/withdraw", nil).Want(http.StatusForbidden, "job counts")
	s.Post("/api/v1/uploads/3/withdraw", nil).Want(http.StatusOK, `"withdrawn":0`) // the same file again
	s.Post("/api/v1/uploads/"+second.Upload+"/withdraw", nil).Want(http.StatusOK, `"withdrawn":4`)
	wantCounted(t, s.Upload("", jobCountsCSV), 4, 1)
}

func TestQualityExportsUploadAgainOrAreRefused(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Upload("run=1&date=2026-06-01&variant=%3Dcmd", evalsCSV("b200,4,0.95", "h200,4,0"))
	s.Upload("run=pr-2&status=candidate&attempt=2", evalsCSV("b200,4,1"))
	s.Upload("", jobCountsCSV)
	for _, extension := range []string{".csv", ""} {
		other := servertest.Start(t, server.Config{})
		for _, path := range []string{"/api/v1/evals" + extension + "?scope=all", "/api/v1/job-counts" + extension} {
			file := s.Get(path).Want(http.StatusOK).Body
			if receipt := s.Upload("dry_run=true", file); receipt.Added != 0 || receipt.Unchanged == 0 {
				t.Errorf("%s is not unchanged on its own server: %+v", path, receipt)
			}
			other.Upload("", file)
			if diff := cmp.Diff(string(file), string(other.Get(path).Body)); diff != "" {
				t.Errorf("%s is not restored:\n%s", path, diff)
			}
		}
		other.Post("/api/v1/results", s.Get("/api/v1/accuracy"+extension).Body).Want(http.StatusUnprocessableEntity, "evals.csv")
		other.Post("/api/v1/results", s.Get("/api/v1/job-success"+extension).Body).Want(http.StatusUnprocessableEntity, "job-counts.csv")
	}
}

func TestAccuracyStandsBesideTheSeries(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	results := resultBeside("b200", 200) + resultBeside("h200", 100) + resultBeside("h100", 50)
	s.Upload("run=1&date=2026-06-01", results)
	s.Upload("run=1", evalsCSV("b200,4,0.95", "h200,4,0.95", "mi300x,4,0.95"))
	s.Upload("run=2&date=2026-06-02&status=candidate", results)
	s.Upload("run=2&status=candidate", evalsCSV("b200,4,0.75", "mi300x,4,0.5", "gb200,4,0.95"))

	var comparison struct {
		Series []struct {
			Hardware string
			Accuracy struct {
				Score     float64
				BaseScore float64 `json:"base_score"`
			}
		}
		Low []struct{ Hardware string } `json:"low_accuracy"`
	}
	s.Get("/api/v1/runs/2/comparison").Want(http.StatusOK).Decode(&comparison)
	if got, want := fmt.Sprint(comparison), "{[{b200 {0.75 0.95}} {h100 {0 0}} {h200 {0 0}}] [{b200} {mi300x}]}"; got != want {
		t.Errorf("comparison = %s, want %s", got, want)
	}
	s.Get("/api/v1/runs/2/comparison.md").Want(http.StatusOK, "**Low accuracy:** `dsr1 mi300x sglang fp8`", "**low**: `gsm8k` 75.0% ± 1.4, was 95.0% |")

	run := s.Get("/runs/2").Want(http.StatusOK).HTML()
	if got := run.Find("#verdicts a.accuracy").Text(); !strings.Contains(got, "75.0% ± 1.4, was 95.0%") || run.Find(".low-accuracy").Length() != 2 {
		t.Errorf("the run's page has the accuracy %q, under %d notices", got, run.Find(".low-accuracy").Length())
	}

	s.Post("/api/v1/runs/2/publish", nil).Want(http.StatusOK)
	s.Get("/api/v1/comparison?from=2026-06-01").Want(http.StatusOK, `"base_score":0.95,"low":true`)
	s.Get("/api/v1/ranking").Want(http.StatusOK)
	for query, want := range map[string][]string{
		"":                 {"b200|0.75|true", "h200|0.95|false", "h100||"},
		"hardware=b200":    {"b200|0.75|true"},
		"as_of=2026-06-01": {"b200|0.95|false", "h200|0.95|false", "h100||"},
	} {
		if got := csvCells(s, "/api/v1/ranking.csv?"+query, "hardware", "accuracy_score", "accuracy_low"); !slices.Equal(got, want) {
			t.Errorf("ranking?%s = %q, want %q", query, got, want)
		}
	}
	page := s.Get("/ranking").Want(http.StatusOK).HTML()
	if got := strings.Join(strings.Fields(page.Find("tr.leader a.accuracy").Text()), " "); got != "low 75.0% ± 1.4" || page.Find(".low-accuracy").Length() != 1 {
		t.Errorf("the leader's accuracy is %q, under %d notices", got, page.Find(".low-accuracy").Length())
	}
	s.Get("/ranking.svg").Want(http.StatusOK, "has low accuracy on gsm8k")
}

func TestAccuracyPage(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Get("/accuracy").Want(http.StatusOK, "No evals are published", "No jobs are counted")
	s.Upload("run=1&variant=%3Cb%3E", evalsCSV("b200,4,0.95", "h200,4,0.96", "h100,4,0.95", "h100,64,0.75"))
	s.Upload("", jobCountsCSV)

	page := s.Get("/accuracy?workload=8k1k").Want(http.StatusOK).HTML()
	for selector, want := range map[string]string{
		".low-accuracy":                         "75.0% at TP8, concurrency 64",
		".accuracy-table tbody tr:first-child":  "H100 SGLang FP8 <b> low",
		".accuracy-table tbody tr:nth-child(2)": "96.0% ± 0.6",
		".jobs-table tbody tr":                  "Week of 2026-06-01: 6 of 10 jobs succeeded (60.0%)",
	} {
		if got := strings.Join(strings.Fields(page.Find(selector).Text()), " "); !strings.Contains(got, want) {
			t.Errorf("%s has %q, want %q", selector, got, want)
		}
	}
	s.Get("/accuracy?model=unheard").Want(http.StatusOK, "No published eval matches", "Other models with a series of low accuracy")
}
