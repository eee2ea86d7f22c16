package server_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"paretoboard/internal/prerequisite"
	"paretoboard/server"
	"paretoboard/server/servertest"
)

// theirRow is a row of InferenceX's API, with its metrics under names like "metrics.p99_ttft".
type theirRow map[string]any

func theirRows(t *testing.T, body []byte) (rows []theirRow) {
	t.Helper()
	if err := json.Unmarshal(body, &rows); err != nil {
		t.Fatal(err)
	}
	for _, row := range rows {
		metrics, _ := row["metrics"].(map[string]any)
		for name, value := range metrics {
			row["metrics."+name] = value
		}
		delete(row, "metrics")
	}
	return rows
}

func (r theirRow) key(fields []string) (key string) {
	for _, name := range fields {
		key += fmt.Sprint(r[name], " ")
	}
	return key
}

func theirSample(t *testing.T, name string) []byte {
	t.Helper()
	body, err := os.ReadFile(filepath.Join(prerequisite.Corpus(t), "inferencex-api", name))
	if err != nil {
		t.Fatal(err)
	}
	return body
}

// differences pairs rows by some fields, and counts the rows in which each other field differs by more than rounding.
func differences(theirs, ours []theirRow, identity ...string) map[string]int {
	counts, unpaired := map[string]int{}, map[string][]theirRow{}
	for _, row := range ours {
		unpaired[row.key(identity)] = append(unpaired[row.key(identity)], row)
	}
	for _, want := range theirs {
		candidates := unpaired[want.key(identity)]
		if len(candidates) == 0 {
			counts["rows lacking"]++
			continue
		}
		nearest := 0
		for i, got := range candidates {
			if len(differingFields(want, got)) < len(differingFields(want, candidates[nearest])) {
				nearest = i
			}
		}
		for _, name := range differingFields(want, candidates[nearest]) {
			counts[name]++
		}
		unpaired[want.key(identity)] = slices.Delete(candidates, nearest, nearest+1)
	}
	for _, rows := range unpaired {
		for range rows {
			counts["rows added"]++
		}
	}
	return counts
}

func differingFields(want, got theirRow) (names []string) {
	both := maps.Clone(want)
	maps.Copy(both, got)
	nearly := cmp.Comparer(func(a, b float64) bool { return math.Abs(a-b) <= 1e-12*math.Abs(a+b) })
	for name := range both {
		theirs, wanted := want[name]
		switch ours, given := got[name]; {
		case !given:
			names = append(names, name+" lacking")
		case !wanted:
			names = append(names, name+" added")
		case theirs == nil && ours == nil, fmt.Sprint(theirs) == fmt.Sprint(ours):
		case !cmp.Equal(theirs, ours, nearly):
			names = append(names, name)
		}
	}
	return names
}

// The counts here are those of docs/inferencex.md: change them together.
func TestInferenceXSamplesComeBack(t *testing.T) {
	t.Parallel()
	result := []string{"hardware", "framework", "run_url", "metrics.tput_per_gpu"}
	for _, test := range []struct {
		file, path string
		rows       int
		identity   []string
		want       map[string]int
	}{
		{"benchmarks.json", "/benchmarks?model=DeepSeek-R1-0528", 435, result, map[string]int{
			"rows lacking": 61, "num_prefill_gpu": 34, "num_decode_gpu": 34, "workers": 1, "metrics.std_intvty lacking": 374,
			"id added": 374, "benchmark_type added": 374, "offload_mode added": 374,
		}},
		{"benchmarks-history.json", "/benchmarks/history?model=DeepSeek-R1-0528", 1462, result, map[string]int{
			"num_prefill_gpu": 336, "num_decode_gpu": 336, "workers": 6, "id added": 1462, "benchmark_type added": 1462, "offload_mode added": 1462,
		}},
		{"evaluations.json", "/evaluations", 531, []string{"model", "hardware", "run_url", "conc", "metrics.em_strict"}, map[string]int{
			"id": 531, "config_id": 531, "disagg": 457, "prefill_num_workers": 457, "decode_num_workers": 457, "framework": 2,
			"num_prefill_gpu": 124, "num_decode_gpu": 137, "metrics.score added": 496, "metrics.score_se added": 496,
		}},
		{"reliability.json", "/reliability", 5546, []string{"hardware", "date", "n_success", "total"}, map[string]int{}},
	} {
		t.Run(test.file, func(t *testing.T) {
			t.Parallel()
			sample := theirSample(t, test.file)
			s := servertest.Start(t, server.Config{})
			if receipt := s.Upload("", sample); receipt.Added != test.rows {
				t.Errorf("added %d rows, want %d", receipt.Added, test.rows)
			}
			if receipt := s.Upload("", sample); receipt.Unchanged != test.rows {
				t.Errorf("%d rows are unchanged the second time, want %d", receipt.Unchanged, test.rows)
			}
			reply := s.Get(theirAPI + test.path).Want(http.StatusOK).Body
			if diff := cmp.Diff(test.want, differences(theirRows(t, sample), theirRows(t, reply), test.identity...)); diff != "" {
				t.Errorf("the differences are not the documented ones (-want +got):\n%s", diff)
			}
			if receipt := s.Upload("dry_run=true", reply); receipt.Added != 0 {
				t.Errorf("the reply would add %d rows to its own server", receipt.Added)
			}
		})
	}
}

func TestInferenceXAvailabilityHasTheSamplesRows(t *testing.T) {
	t.Parallel()
	sample := theirRows(t, theirSample(t, "availability.json"))
	s := servertest.Start(t, server.Config{})
	s.Upload("", theirSample(t, "benchmarks-history.json"))
	ours := theirRows(t, s.Get(theirAPI+"/availability").Want(http.StatusOK).Body)

	// The two samples were thinned in different ways, so only some of their rows are common.
	fields := slices.Sorted(maps.Keys(sample[0]))
	found := differences(sample, ours, fields...)
	common := len(sample) - found["rows lacking"]
	delete(found, "rows lacking")
	delete(found, "benchmark_type added") // since the sample was saved
	if delete(found, "rows added"); common == 0 || len(found) > 0 {
		t.Errorf("%d rows are common, and differ in %v", common, found)
	}
}

func TestAccuracyOfTheSamples(t *testing.T) {
	t.Parallel()
	sample := theirSample(t, "evaluations.json")
	s := servertest.Start(t, server.Config{})
	s.Upload("", sample)

	var low []string
	all := csvCells(s, "/api/v1/accuracy.csv", "low", "model", "hardware", "framework", "precision", "spec", "disagg")
	for _, line := range all {
		if series, flagged := strings.CutPrefix(line, "true|"); flagged {
			low = append(low, series)
		}
		// Each of these frameworks serves in one way only, so its name is a check on what the pools told.
		apart := strings.Contains(line, "dynamo-") || strings.Contains(line, "mori-") || strings.Contains(line, "mooncake-") || strings.Contains(line, "-disagg")
		if strings.HasSuffix(line, "|true") != apart {
			t.Errorf("disagg is wrong for %s", line)
		}
	}
	if want := []string{"qwen3.5|h100|sglang|fp8|none|false"}; !slices.Equal(low, want) || len(all) != 144 {
		t.Errorf("of %d series %q are flagged, want of 144 %q", len(all), low, want)
	}
}
