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

// corpusCurves reads the curves in files of InferenceX's rows, from its CI or its API.
func corpusCurves(t *testing.T, pattern string) map[string][]frontier.Point {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(prerequisite.Corpus(t), pattern))
	if err != nil {
		t.Fatal(err)
	}
	curves := map[string][]frontier.Point{}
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
			names := []any{path}
			for _, field := range []string{"run_url", "isl", "osl", "hw", "hardware", "framework", "precision", "mtp", "spec_method", "disagg"} {
				names = append(names, row[field])
			}
			key := fmt.Sprintln(names...)
			if metrics, nested := row["metrics"].(map[string]any); nested {
				row = metrics
			}
			curves[key] = append(curves[key], frontier.Point{X: row["median_intvty"].(float64), Y: row["tput_per_gpu"].(float64)})
		}
	}
	return curves
}

// summarize gives the median and the 90th percentile of the sizes of some errors, and the median error with its sign.
func summarize(errors []float64) string {
	sizes := make([]float64, len(errors))
	for i, e := range errors {
		sizes[i] = math.Abs(e)
	}
	slices.Sort(errors)
	slices.Sort(sizes)
	n := len(errors)
	return fmt.Sprintf("%.0f%% %.0f%% %+.0f%%", 100*sizes[n/2], 100*sizes[9*n/10], 100*errors[n/2])
}

// TestInterpolationOnCorpus gives the figures of docs/concepts.md, by estimating each inner point of a frontier from its neighbours.
func TestInterpolationOnCorpus(t *testing.T) {
	for pattern, want := range map[string]string{
		"inferencex-2025/agg_*.json":             "365 points, 6% 18% -2%, straight 6% 21% +4%",
		"inferencex-api/benchmarks-history.json": "374 points, 24% 56% -6%, straight 33% 242% +33%",
	} {
		var ours, straight []float64
		for _, points := range corpusCurves(t, pattern) {
			front := frontier.Of(points)
			for i := 1; i < len(front)-1; i++ {
				slow, inner, fast := front[i-1], front[i], front[i+1]
				ours = append(ours, frontier.Between(slow, fast, inner.X)/inner.Y-1)
				straight = append(straight, (slow.Y+(fast.Y-slow.Y)*(inner.X-slow.X)/(fast.X-slow.X))/inner.Y-1)
			}
		}
		if got := fmt.Sprintf("%d points, %s, straight %s", len(ours), summarize(ours), summarize(straight)); got != want {
			t.Errorf("%s: got %q, want %q: docs/concepts.md must change too", pattern, got, want)
		}
	}
}
