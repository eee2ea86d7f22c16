package server_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"paretoboard/internal/analysis"
	"paretoboard/internal/present"
	"paretoboard/server"
	"paretoboard/server/servertest"
)

type rows = []map[string]any

// job is a result with its tails, at so many tokens/s per user and per GPU.
func job(tp, concurrency int, speed, throughput float64) map[string]any {
	return runSweep(1, map[string]any{
		"tp": tp, "concurrency": concurrency, "tpot_median_s": 1 / speed, "total_tok_s_per_gpu": throughput, "ttft_p99_s": 1.0, "tpot_p99_s": 1.1 / speed,
	})[0]
}

func fourJobs() rows {
	return rows{job(4, 4, 120, 200), job(4, 16, 80, 600), job(4, 64, 50, 1500), job(4, 256, 25, 3000)}
}

// scaled multiplies some fields of each row.
func scaled(some rows, factor float64, fields ...string) (edited rows) {
	for _, row := range some {
		row = maps.Clone(row)
		for _, field := range fields {
			row[field] = row[field].(float64) * factor
		}
		edited = append(edited, row)
	}
	return edited
}

// asFast gives the rows of a server that does everything so many times as fast.
func asFast(some rows, factor float64) rows {
	return scaled(scaled(some, factor, "total_tok_s_per_gpu"), 1/factor, "tpot_median_s", "tpot_p99_s", "ttft_p99_s")
}

func scores(gsm8k, mmlu float64) (evals rows) {
	for task, score := range map[string]float64{"gsm8k": gsm8k, "mmlu": mmlu} {
		evals = append(evals, map[string]any{"model": "dsr1", "hardware": "b200", "framework": "vllm", "precision": "fp8", "task": task, "score": score, "questions": 1319})
	}
	return evals
}

// TestVerdictsThatPeopleCanActOn holds each run's sentence, and that the list of runs and the feed agree with it.
func TestVerdictsThatPeopleCanActOn(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	onTheEdge := append(fourJobs(), job(2, 32, 50.5, 2990), job(2, 64, 50, 3010))
	stalled := fourJobs()
	stalled[1]["total_tok_s_per_gpu"], stalled[1]["ttft_p99_s"] = 350.0, 70.0

	for name, test := range map[string]struct {
		base, head      rows
		query           string
		answers, saying string
	}{
		"faster with a new search space": {
			append(fourJobs(), job(2, 32, 70, 1400), job(2, 64, 55, 2600)), append(asFast(fourJobs(), 1.04), job(8, 4, 121, 100)), "",
			"mixed faster same worse", "4.0% faster at the 4 points measured again; the new search space loses 30% below 92 tok/s.",
		},
		"one point leaves the frontier": {
			onTheEdge, slices.Concat(fourJobs(), asFast(onTheEdge[4:5], 0.98), onTheEdge[5:]), "",
			"unchanged same same same", "The same speed at the 6 points measured again.",
		},
		"longer tails": {
			fourJobs(), scaled(scaled(fourJobs(), 20, "ttft_p99_s"), 4, "tpot_p99_s"), "",
			"regressed same worse same", "The same speed at the 4 points measured again; p99 TTFT is 20.0 times as long; p99 TPOT is 4.0 times as long.",
		},
		"a slower recipe is appended": {
			fourJobs(), asFast(fourJobs(), 0.71), "&mode=append&flags=--max-num-seqs+128",
			"regressed slower worse same", "29.0% slower at the 4 points measured again; p99 TPOT is 40.8% longer.",
		},
		"one task falls": {
			append(fourJobs(), scores(0.95, 0.85)...), append(asFast(fourJobs(), 1.1), scores(0.95, 0.3)...), "",
			"mixed faster same same", "Accuracy on mmlu fell from 85.0% to 30.0%; 10.0% faster at the 4 points measured again.",
		},
		"every point is beaten": {
			fourJobs(), rows{job(8, 8, 200, 3500), job(8, 32, 150, 6000)}, "",
			"improved unknown unknown better", "It beats every point of the base.",
		},
		"one job is far slower": {
			onTheEdge, slices.Concat(onTheEdge[:5], asFast(onTheEdge[5:], 0.5)), "", "unchanged same same same",
			"The same speed at the 6 points measured again; 1 job lost over a quarter in speed or tripled in p99 latency, too few to count.",
		},
		"two jobs have long tails": {
			fourJobs()[:2], scaled(fourJobs()[:2], 20, "ttft_p99_s"), "", "unchanged unknown unknown same",
			"The same speed at the 2 points measured again; 2 jobs lost over a quarter in speed or tripled in p99 latency, too few to count.",
		},
		"a job stalls": {fourJobs(), stalled, "", "unchanged same same same", "The same speed at the 4 points measured again; 1 job stalled."},
	} {
		id := strings.ReplaceAll(name, " ", "-")
		inVariant := func(some rows) (labelled rows) {
			for _, row := range some {
				row = maps.Clone(row)
				row["variant"], labelled = id, append(labelled, row)
			}
			return labelled
		}
		s.Upload("date=2026-04-01&run=base-"+id, inVariant(test.base))
		s.Upload("date=2026-04-02&status=candidate&run="+id+test.query, inVariant(test.head))
		for _, status := range []string{"candidate", "published"} {
			c := getComparison(s, "/runs/"+id+"/comparison")
			got := c.Series[0]
			if answers := fmt.Sprint(got.Verdict, " ", got.Performance, " ", got.Latency, " ", got.Sweep); answers != test.answers || c.Summary != test.saying {
				t.Errorf("%s, %s:\n got %s: %s\nwant %s: %s", name, status, answers, c.Summary, test.answers, test.saying)
			}
			var listed struct{ Runs []analysis.RunSummary }
			s.Get("/api/v1/runs?variant=" + id + "&verdict=" + string(got.Verdict)).Want(http.StatusOK).Decode(&listed)
			if len(listed.Runs) != 1 || listed.Runs[0].Verdicts != c.Verdicts {
				t.Errorf("%s, %s: the list has %+v, and the comparison %+v", name, status, listed.Runs, c.Verdicts)
			}
			if s.Post("/api/v1/runs/"+id+"/publish?force=true", nil).Want(http.StatusOK); got.Verdict != "unchanged" {
				s.Get("/runs.atom?variant="+id).Want(http.StatusOK, present.Headline(&got.SeriesVerdict))
			}
		}
		wantTexts(t, s.Get("/runs/"+id).Want(http.StatusOK).HTML(), "#summary", test.saying)
	}

	s.Get("/api/v1/runs/a-job-stalls/comparison.md").Want(http.StatusOK, "Stalled: `TP4 @16`", "re-run")
	s.Get("/api/v1/runs/one-task-falls/comparison.md").Want(http.StatusOK, "**Accuracy fell:**", "`mmlu`")
	s.Get("/api/v1/runs/a-slower-recipe-is-appended/comparison.md").Want(http.StatusOK, "TP4 `--max-num-seqs 128`")
	wantInPage(t, s.Get("/runs/a-slower-recipe-is-appended").HTML(), ".points code", "no --max-num-seqs")
	wantInPage(t, s.Get("/accuracy").Want(http.StatusOK).HTML(), ".low-accuracy", "fell in accuracy on mmlu")
	wantElements(t, s.Get("/runs/longer-tails").HTML(), map[string]int{".paired a": 8, ".paired .bad": 8})
	wantCells(t, s, "/api/v1/runs/longer-tails/comparison.csv?interactivity=80", "verdict latency limit head_total_tok_s_per_gpu", "regressed|worse|0.02|600")
}

func TestANoisySeriesHasAWiderLimit(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	for night, speed := range []float64{1, 1.04, 1, 1.04, 1, 0.97} {
		s.Upload(fmt.Sprintf("run=%d&date=2026-04-0%[1]d", night+1), asFast(fourJobs(), speed))
	}
	s.Get("/api/v1/runs/6/comparison.md").Want(http.StatusOK, "1 unchanged", "Speed counts from 10.2%, as this series' own reruns or repeats are noisy")
	s.Get("/api/v1/runs/6/comparison.md?base=1").Want(http.StatusOK, "1 regressed", "Speed counts from 2.0%,")
	s.Get("/api/v1/runs/6/comparison.md?base=1&threshold=0.05").Want(http.StatusOK, "1 unchanged", "Speed counts from 5.0%,")
}

func TestTwoDatesKnowOfARunWhoseJobsAllFailed(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Upload("run=1&date=2026-04-01", fourJobs())
	s.Upload("run=2&date=2026-04-03", failedSweep("b200"))
	if c := getComparison(s, "/comparison?from=2026-04-02"); c.Summary != "Every job failed." || c.Series[0].Run != "2" || c.Untouched != 0 {
		t.Errorf("got %q, with %d series untouched", c.Summary, c.Untouched)
	}
	s.Get("/comparison?from=2026-04-02").Want(http.StatusOK, "all jobs failed")
}

func TestPlansDecideWhatIsMissingAndWhatMayNarrow(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	plan := func(day, concurrencies string) {
		s.Post("/api/v1/plans?name=team&date="+day, `
dsr1-fp8-b200-vllm:
  image: vllm:1
  model: deepseek-ai/DeepSeek-R1-0528
  model-prefix: dsr1
  runner: b200
  precision: fp8
  framework: vllm
  multinode: false
  scenarios:
    fixed-seq-len:
    - isl: 1024
      osl: 1024
      search-space:
      - { tp: 4, conc-list: [`+concurrencies+`] }
`).Want(http.StatusOK)
	}
	s.Upload("run=1&date=2026-04-01", fourJobs())
	s.Upload("run=slow&date=2026-04-02&status=candidate", asFast(fourJobs(), 0.7))
	if refusal := s.Post("/api/v1/runs/slow/publish", nil).Want(http.StatusConflict, "no point is missing"); strings.Contains(string(refusal.Body), "append") {
		t.Errorf("a complete sweep is advised to append: %s", refusal.Body)
	}
	if receipt := s.Upload("run=slower&date=2026-04-02&dry_run=true", asFast(fourJobs(), 0.7)); strings.Contains(fmt.Sprint(receipt.Warnings), "append") {
		t.Errorf("a complete sweep is advised to append: %v", receipt.Warnings)
	}

	plan("2026-04-01", "4, 16, 64, 256")
	s.Upload("run=short&date=2026-04-03&status=candidate", fourJobs()[:3])
	s.Get("/api/v1/runs/short/comparison.md").Want(http.StatusOK, "1 planned job never reported", "`TP4` at concurrency 256")
	s.Post("/api/v1/runs/short/publish", nil).Want(http.StatusConflict, "append")
	plan("2026-04-03", "4, 16, 64")
	s.Post("/api/v1/runs/short/publish", nil).Want(http.StatusOK, `"as_planned":true`)
}

func TestSeveralRecipesAtOnePoint(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Upload("date=2026-04-01&run=base&flags=--seqs+64", fourJobs())
	for flag, speed := range map[string]float64{"32": 0.8, "64": 1, "128": 1.2} {
		s.Upload("date=2026-04-02&run=sweep&status=candidate&flags=--seqs+"+flag, asFast(fourJobs(), speed))
	}
	s.Upload("date=2026-04-02&run=append&status=candidate&mode=append&flags=--seqs+32", asFast(fourJobs(), 0.8))

	for run, want := range map[string]string{"sweep": "4 entered, 4 left", "append": "0 entered, 0 left"} {
		count := map[analysis.PointStatus]int{}
		for _, p := range getComparison(s, "/runs/"+run+"/comparison").Series[0].Points {
			count[p.Frontier]++
		}
		if got := fmt.Sprintf("%d entered, %d left", count[analysis.Entered], count[analysis.Left]); got != want {
			t.Errorf("%s: got %s, want %s", run, got, want)
		}
	}
	want := "The same speed at the 12 points measured again; the medians mix up to 3 recipes at a point, so see the effects of the run's settings."
	if got := getComparison(s, "/runs/sweep/comparison").Summary; got != want {
		t.Errorf("got %q", got)
	}
}

func TestStallsInEveryJobCountAsSlower(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Upload("date=2026-04-01&run=base", fourJobs())
	stalled := scaled(fourJobs(), 0.1, "total_tok_s_per_gpu")
	for _, row := range stalled {
		row["output_tok_s_per_gpu"], row["ttft_median_s"] = row["total_tok_s_per_gpu"].(float64)/9, 0.1
	}
	s.Upload("date=2026-04-02&run=head", stalled)
	got := getComparison(s, "/runs/head/comparison").Series[0]
	if text := present.StalledJobs(got, present.Verbatim); got.Performance != "slower" || !strings.HasSuffix(text, "that counts as slower.") {
		t.Errorf("%s: %q", got.Performance, text)
	}
}
