package frontier_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"paretoboard/internal/frontier"
	"paretoboard/internal/prerequisite"
)

// realSweeps reads the curves in files of InferenceX's rows, from its CI or its API.
func realSweeps(t *testing.T, pattern string) map[string][]frontier.Sample {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(prerequisite.Corpus(t), pattern))
	if err != nil {
		t.Fatal(err)
	}
	curves, layouts := map[string][]frontier.Sample{}, map[string]int{}
	for _, path := range paths {
		body, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var rows []map[string]any
		if err := json.Unmarshal(body, &rows); err != nil {
			t.Fatal(err)
		}
		for _, row := range rows {
			key := func(fields ...string) (text string) {
				for _, field := range fields {
					text += fmt.Sprintln(row[field])
				}
				return text
			}
			series := path + key("run_url", "isl", "osl", "hw", "hardware", "framework", "precision", "mtp", "spec_method", "spec_decoding", "disagg")
			layout := key("tp", "ep", "dp_attention", "num_prefill_gpu", "num_decode_gpu", "prefill_tp", "prefill_ep", "prefill_dp_attention",
				"prefill_num_workers", "decode_tp", "decode_ep", "decode_dp_attention", "decode_num_workers")
			if layouts[layout] == 0 {
				layouts[layout] = len(layouts) + 1
			}
			sample := frontier.Sample{Layout: layouts[layout], Concurrency: int(row["conc"].(float64))}
			if metrics, nested := row["metrics"].(map[string]any); nested {
				row = metrics
			}
			sample.X, sample.Y = 1/row["median_tpot"].(float64), row["tput_per_gpu"].(float64)
			curves[series] = append(curves[series], sample)
		}
	}
	return curves
}

// leaveOut estimates each inner frontier point from all the other points of its curve, and sums up the errors.
func leaveOut(curves map[string][]frontier.Sample, rule frontier.Rule) string {
	var errors, sizes []float64
	covered := 0
	for _, samples := range curves {
		front := frontier.NewEstimator(samples, rule).Frontier
		for i := 1; i < len(front)-1; i++ {
			truth := front[i]
			rest := frontier.NewEstimator(slices.DeleteFunc(slices.Clone(samples), func(s frontier.Sample) bool { return s.Point == truth }), rule)
			got := rest.At(truth.X)
			errors, sizes = append(errors, got.Y/truth.Y-1), append(sizes, math.Abs(got.Y/truth.Y-1))
			if got.Low <= truth.Y && truth.Y <= got.High {
				covered++
			}
		}
	}
	slices.Sort(errors)
	slices.Sort(sizes)
	n := len(errors)
	return fmt.Sprintf("%d points: error %.1f%%, p90 %.0f%%, bias %+.1f%%, covered %d%%", n, 100*sizes[n/2], 100*sizes[9*n/10], 100*errors[n/2], 100*covered/n)
}

// TestEstimatesOnRealSweeps gives the figures of docs/concepts.md.
func TestEstimatesOnRealSweeps(t *testing.T) {
	for pattern, byRule := range map[string]map[frontier.Rule]string{
		"inferencex-2025/agg_*.json": {
			frontier.ByLayout: "365 points: error 5.8%, p90 22%, bias -1.7%, covered 90%",
			frontier.Log:      "365 points: error 9.8%, p90 25%, bias -9.3%, covered 90%",
			frontier.Cubic:    "365 points: error 10.6%, p90 27%, bias -8.5%, covered 90%",
		},
		"../field/inferencex-reruns/*.json": {
			frontier.ByLayout: "458 points: error 6.8%, p90 28%, bias +0.4%, covered 88%",
			frontier.Log:      "458 points: error 10.5%, p90 31%, bias -5.8%, covered 88%",
			frontier.Cubic:    "458 points: error 8.0%, p90 31%, bias -2.1%, covered 88%",
		},
		"inferencex-api/benchmarks-history.json": {
			frontier.ByLayout: "374 points: error 15.2%, p90 57%, bias +2.8%, covered 95%",
			frontier.Log:      "374 points: error 23.5%, p90 56%, bias -6.1%, covered 95%",
			frontier.Cubic:    "374 points: error 32.9%, p90 242%, bias +32.8%, covered 95%",
		},
	} {
		curves := realSweeps(t, pattern)
		for rule, want := range byRule {
			if got := leaveOut(curves, rule); got != want {
				t.Errorf("%s by %s: got %q, want %q: docs/concepts.md must change too", pattern, rule, got, want)
			}
		}
	}
}
