package server_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"paretoboard/internal/model"
	"paretoboard/server"
	"paretoboard/server/servertest"
)

// smallSweep has three points on its frontier, and one at concurrency 32 that the one at 64 beats.
const smallSweep = `model,workload,hardware,framework,precision,tp,concurrency,total_tok_s_per_gpu,tpot_median_s
dsr1,1k1k,b200,vllm,fp8,4,4,200,0.01
dsr1,1k1k,b200,vllm,fp8,4,16,600,0.0125
dsr1,1k1k,b200,vllm,fp8,4,32,700,0.025
dsr1,1k1k,b200,vllm,fp8,4,64,1500,0.02
`

func TestCSVAndFrontiersShowTheSameNumbers(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Upload("run=1&date=2026-01-01", smallSweep)
	s.Upload("run=2&date=2026-02-01", strings.ReplaceAll(smallSweep, "00,", "10,"))
	const view = "?model=DeepSeek-R1&workload=1024x1024&hardware=B200&disagg=false&variant=&as_of=2026-01-31&price.B200=3.6"

	var reply struct {
		Series []struct {
			Points []struct {
				X, Y     float64
				Frontier bool
			}
		}
	}
	s.Get("/api/v1/frontiers" + view).Want(http.StatusOK).Decode(&reply)
	var charted []string
	for _, p := range reply.Series[0].Points {
		charted = append(charted, fmt.Sprintf("%v|%v|%v", p.X, p.Y, p.Frontier))
	}
	rows := s.Get("/api/v1/results.csv" + view).Want(http.StatusOK).CSV()
	want := []string{"100|200|true", "80|600|true", "40|700|false", "50|1500|true"}
	if exported := cellsOf(rows, "interactivity_median", "total_tok_s_per_gpu", "frontier"); !slices.Equal(charted, want) || !slices.Equal(exported, want) {
		t.Errorf("charted %v and exported %v, want %v", charted, exported, want)
	}
	got := cellsOf(rows[:1], "layout", "isl", "usd_per_m_total_tokens", "price_book", "ttft_median_s", "date", "synthetic")[0]
	if want := "TP4|1024|5|override||2026-01-01T00:00:00Z|false"; got != want {
		t.Errorf("the first row has %s, want %s", got, want)
	}
}

func TestResultsArePaged(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Upload("run=1", smallSweep)
	s.Upload("run=2", smallSweep)
	for limit, wantPages := range map[int]int{3: 3, 4: 2, 8: 1} {
		var ids []int
		pages := 0
		for after := ""; pages == 0 || after != ""; pages++ {
			var page struct {
				Results []struct{ ID int }
				Next    string
			}
			s.Get("/api/v1/results?scope=all&limit=" + strconv.Itoa(limit) + "&after=" + after).Want(http.StatusOK).Decode(&page)
			for _, r := range page.Results {
				ids = append(ids, r.ID)
			}
			after = page.Next
		}
		if !slices.Equal(ids, []int{1, 2, 3, 4, 5, 6, 7, 8}) || pages != wantPages {
			t.Errorf("with a limit of %d, got %v in %d pages", limit, ids, pages)
		}
	}
}

func TestBadParametersAreNamed(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	for path, want := range map[string]string{
		"/frontiers?modle=dsr1":                        "modle: is not a parameter",
		"/frontiers?as_of=yesterday":                   "as_of: ",
		"/frontiers?as_of=2026-01-01&as_of=2026-02-01": "as_of: is given 2 different values",
		"/frontiers?disagg=maybe":                      "disagg: ",
		"/frontiers?x=speed":                           "x: ",
		"/frontiers?y=duration_s":                      "has no frontier",
		"/frontiers?prices=nope":                       "neocloud-2026-07",
		"/frontiers?price.b200=0":                      "price.b200: ",
		"/frontiers?price.b200=NaN":                    "price.b200: ",
		"/frontiers?price.b2000=2":                     "is no hardware here",
		"/frontiers?model=a;hardware=b":                "percent-encode",
		"/results?run=%00":                             "run: is not UTF-8 text",
		"/results?limit=10001":                         "from 1 to 10000",
		"/results?after=7":                             "after: 7 is no result",
		"/results.csv?scope=everything":                "current, all",
		"/results.jsonl?limit=5":                       "limit: is not a parameter",
		"/metrics?x=1":                                 "takes none",
	} {
		s.Get("/api/v1"+path).Want(http.StatusBadRequest, want)
	}
	if reply := s.Get("/api/v1/results.csv?run=nope").Want(http.StatusNotFound, "no run"); reply.Header.Get("Content-Disposition") != "" {
		t.Error("an error is offered as a download")
	}
	s.Get("/api/v1/nope").Want(http.StatusNotFound, "openapi.json")
	s.Do(http.MethodPut, "/api/v1/results", nil).Want(http.StatusMethodNotAllowed, "PUT")
	s.Post("/api/v1/results?hardwar=b200", smallSweep).Want(http.StatusBadRequest, "hardwar: ")
}

func TestAnExportRestoresEverything(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	hostile := url.Values{
		"run": {"=1+1"}, "date": {"2026-01-01T01:02:03.456789Z"}, "note": {"-two\nlines, \"quoted\"; é"}, "branch": {"'@x"},
		"flags": {"--max-num-seqs 64"}, "env": {"A=1"}, "variant": {"+fast"},
	}
	s.Upload(hostile.Encode(), smallSweep)
	s.Upload("run=2&date=2026-01-02&mode=append&attempt=2&model=dsr1&workload=1k1k&hardware=b200&framework=vllm&precision=fp8&tp=4",
		`[{"concurrency": 8, "total_tok_s_per_gpu": 0.30000000000000004, "cache_hits": 1e-30}, {"concurrency": 9, "total_tok_s_per_gpu": 0}]`)
	s.Upload("run=3&status=candidate", smallSweep)
	s.Upload("date=2026-01-03", strings.ReplaceAll(smallSweep, "00,", "50,"))
	s.Upload("date=2026-01-03", strings.ReplaceAll(smallSweep, "00,", "60,"))
	s.Post("/api/v1/uploads/"+s.Upload("run=4&date=2026-01-04", smallSweep).Upload+"/withdraw", nil).Want(http.StatusOK, `"withdrawn":4`)

	contents := func(s *servertest.Server) []map[string]string {
		rows := s.Get("/api/v1/results.csv?scope=all").Want(http.StatusOK).CSV()
		for _, row := range rows {
			delete(row, "id")
			delete(row, "upload")
		}
		return rows
	}
	want := contents(s)
	for _, format := range []string{".csv", ".jsonl", ""} {
		exported := s.Get("/api/v1/results" + format + "?scope=all").Want(http.StatusOK).Body
		restored := servertest.Start(t, server.Config{})
		restored.Upload("", exported)
		if diff := cmp.Diff(want, contents(restored)); diff != "" {
			t.Errorf("results%s (-exported +restored):\n%s", format, diff)
		}
		if again := s.Upload("", exported); again.Added > 0 || again.Unchanged != len(want) {
			t.Errorf("results%s adds %d to the server that it came from, and leaves %d unchanged", format, again.Added, again.Unchanged)
		}
	}
}

func TestUploadsAreListed(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	if link := s.Upload("run=1&filename=a.csv", smallSweep).Link; link != "/?model=dsr1&workload=1k1k" {
		t.Errorf("the receipt links to %s", link)
	}
	if link := s.As(s.Token(model.ScopeCandidate)).Upload("run=pr/7", smallSweep).Link; link != "/runs/pr%2F7" {
		t.Errorf("a candidate's receipt links to %s", link)
	}
	s.Get("/api/v1/uploads?limit=1").Want(http.StatusOK, `"token":"candidate"`, `"runs":["pr/7"]`, `"next":"2"`)
	s.Get("/api/v1/uploads?limit=1&after=2").Want(http.StatusOK, `"filename":"a.csv"`, `"added":4`, `"next":null`)
	s.Post("/api/v1/uploads/x/withdraw", nil).Want(http.StatusNotFound, "whole number")
}

func TestABodyPastTheMemoryBufferIsReadWhole(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	const result = `{"concurrency": %d, "total_tok_s_per_gpu": 100, "tpot_median_s": 0.01}`
	body := "[" + fmt.Sprintf(result, 1) + "," + strings.Repeat(strings.Repeat(" ", 1023)+"\n", 5<<10) + fmt.Sprintf(result, 2) + "]"
	if receipt := s.Upload("model=dsr1&workload=1k1k&hardware=b200&framework=vllm&precision=fp8&tp=1", body); receipt.Added != 2 {
		t.Errorf("added %d results, want 2", receipt.Added)
	}
}
