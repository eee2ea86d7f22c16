package coverage

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"paretoboard/internal/catalog"
	"paretoboard/internal/curve"
	"paretoboard/internal/curve/curvetest"
	"paretoboard/internal/model"
	"paretoboard/internal/plan"
)

var series = model.Series{Model: "heron", Workload: "8k1k", Hardware: "b200", Framework: "vllm", Precision: "fp8", Spec: model.NoSpec}

func tp(n int) model.Layout { return resolved(model.Layout{Pool: model.Pool{TP: n}}) }

// at is a result with interactivity x and throughput y.
func at(layout model.Layout, concurrency int, x, y float64) *model.Result {
	r := &model.Result{Series: series, Point: model.Point{Layout: layout, Concurrency: concurrency}}
	r.Metrics.Set(model.Interactivity[model.Median], x)
	r.Metrics.Set(model.TotalThroughput, y)
	return r
}

// history makes a curve of each set of results, in runs 1, 2 and so on.
func history(mode model.Mode, runs ...[]*model.Result) []*curve.Curve {
	var curves []*curve.Curve
	var last *curve.Curve
	for i, results := range runs {
		run := &model.Run{ID: strconv.Itoa(i + 1), Mode: mode}
		for _, r := range results {
			r.Run = run
		}
		last = curvetest.Then(last, &curve.Curve{Series: series, Run: run, Points: curve.Resolve(results)})
		curves = append(curves, last)
	}
	return curves
}

func measured(results ...*model.Result) Record {
	return Record{Series: series, Curves: history(model.Replace, results)}
}

// sweeps plans a recipe of the series for each search space.
func sweeps(t *testing.T, spaces ...string) []plan.Sweep {
	t.Helper()
	var source strings.Builder
	for i, space := range spaces {
		fmt.Fprintf(&source, "r%d: {model: heron, runner: b200, framework: vllm, precision: fp8, seq-len-configs: [{isl: 8k, osl: 1k, search-space: [%s]}]}\n", i, space)
	}
	parsed, err := plan.Parse(plan.File{Source: []byte(source.String())})
	if err != nil {
		t.Fatal(err)
	}
	return plan.Sweeps(parsed.Recipes, catalog.Seed())
}

func survey(record Record, planned []plan.Sweep) []*Grid {
	return NewGrids([]Record{record}, planned, planned != nil, model.Filter{})
}

func expectRows(t *testing.T, grids []*Grid, want ...string) {
	t.Helper()
	var got []string
	for _, grid := range grids {
		for _, row := range grid.Rows {
			words := []string{strings.TrimSpace(grid.Series.Variant+" "+row.Label()) + ":"}
			for _, cell := range row.Cells {
				words = append(words, strconv.Itoa(cell.Concurrency), string(cell.State))
			}
			got = append(got, strings.Join(words, " "))
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestEachPlannedPointCountsOnce(t *testing.T) {
	atRate := func(rate float64) *model.Result {
		r := at(tp(2), 4, 100/rate, 100*rate)
		r.RequestRate = rate
		return r
	}
	record := measured(atRate(2), atRate(4), atRate(8), at(tp(2), 8, 5, 900))
	record.Failed = []*model.Result{atRate(1)}
	for _, c := range []struct {
		spaces                   []string
		planned, lacking, shared int
	}{
		{[]string{"{tp: 2, conc-start: 4, conc-end: 256}"}, 7, 5, 0},
		{[]string{"{tp: 2, conc-list: [4, 8]}", "{tp: 2, conc-list: [8, 16]}"}, 3, 1, 1},
	} {
		if got := Count(survey(record, sweeps(t, c.spaces...))...); got.Planned != c.planned || got.Lacking != c.lacking || got.Shared != c.shared {
			t.Errorf("%v: got %+v", c, got)
		}
	}
}

func TestStates(t *testing.T) {
	record := measured(at(tp(2), 4, 100, 100), at(tp(2), 8, 50, 400), at(tp(4), 4, 50, 300), at(tp(4), 8, 0, 500), at(tp(8), 4, 150, 50))
	record.Failed = []*model.Result{at(tp(2), 16, 0, 0), at(tp(2), 8, 0, 0)}
	planned := sweeps(t, "{tp: 2, conc-start: 4, conc-end: 32}, {tp: 4, conc-list: [4, 8, 8]}, {tp: 1, conc-list: [4]}")

	grids := survey(record, planned)
	expectRows(t, grids, "TP1: 4 missing", "TP2: 4 frontier 8 frontier 16 failed 32 missing", "TP4: 4 dominated 8 unplaced", "TP8: 4 unplanned")
	if tally := Count(grids...); tally.Planned != 7 || tally.Lacking != 3 {
		t.Errorf("got %+v, want 3 of 7 lacking", tally)
	}
	if cell := grids[0].Rows[2].Cells[0]; cell.Inside != 0.25 {
		t.Errorf("300 against 400 is %v inside", cell.Inside)
	}
	expectRows(t, survey(record, nil), "TP2: 4 frontier 8 frontier 16 failed", "TP4: 4 dominated 8 unplaced", "TP8: 4 frontier")

	want := []model.MissingPoints{{Series: series, Recipe: "r0", Layout: "TP1", Missing: []int{4}}, {Series: series, Recipe: "r0", Layout: "TP2", Missing: []int{32}, Failed: []int{16}}}
	if diff := cmp.Diff(want, MissingPoints([]Record{record}, planned)); diff != "" {
		t.Error(diff)
	}
	if lacks := MissingPoints(nil, planned); lacks != nil {
		t.Errorf("a run that left the series alone lacks %v", lacks)
	}
}

func TestMatchingUsesWhatAPlanCanKnow(t *testing.T) {
	with := func(r *model.Result, offload, fingerprint string) *model.Result {
		r.KVOffload, r.Fingerprint = offload, fingerprint
		return r
	}
	t.Run("fingerprints", func(t *testing.T) {
		record := measured(with(at(tp(2), 4, 90, 90), "", "a"), with(at(tp(2), 4, 100, 100), "", "b"), with(at(tp(2), 4, 80, 80), "", "c"))
		expectRows(t, survey(record, sweeps(t, "{tp: 2, conc-list: [4]}")), "TP2: 4 frontier")
	})
	t.Run("offloading", func(t *testing.T) {
		record := measured(with(at(tp(2), 4, 100, 100), "dram-lmcache", ""), with(at(tp(4), 4, 50, 50), "dram-lmcache", ""))
		planned := sweeps(t, "{tp: 2, conc-list: [4]}, {tp: 2, offloading: lmcache, conc-list: [4, 8]}, {tp: 4, offloading: hicache, conc-list: [4]}")
		expectRows(t, survey(record, planned), "TP2: 4 missing", "TP2, offload dram-lmcache: 4 frontier 8 missing",
			"TP4, offload dram-lmcache: 4 unplanned", "TP4, offload hicache: 4 missing")
	})
	t.Run("GPU counts", func(t *testing.T) {
		stated := model.Layout{Prefill: model.Pool{TP: 4, GPUs: 4}, Decode: model.Pool{TP: 4, DPAttention: true, GPUs: 16}}
		countsOnly := model.Layout{Prefill: model.Pool{GPUs: 8}, Decode: model.Pool{GPUs: 8}}
		record := measured(at(resolved(stated), 4, 100, 100), at(resolved(countsOnly), 4, 50, 200))
		record.Series.Disagg = true
		planned := sweeps(t, `{prefill: {num-worker: 1, tp: 4}, decode: {num-worker: 1, tp: 4, dp-attn: true}, conc-list: [4, 8]},
			{prefill: {num-worker: 2, tp: 4}, decode: {num-worker: 1, tp: 8}, conc-list: [4]}`)
		expectRows(t, survey(record, planned), "8 prefill + 8 decode GPUs: 4 frontier", "1P×TP4 + 1D×TP4 DPA (16 GPUs): 4 frontier 8 missing")
	})
	t.Run("variants", func(t *testing.T) {
		planned := sweeps(t, "{tp: 2, conc-list: [4]}", "{tp: 2, conc-list: [4, 8]}")
		record := measured(at(tp(2), 4, 100, 100))
		expectRows(t, survey(record, planned), "TP2: 4 frontier 8 missing")
		record.Series.Variant = "r0"
		expectRows(t, survey(record, planned), "r0 TP2: 4 frontier", "r1 TP2: 4 missing 8 missing")
	})
}

// run has a frontier that is dense and has levelled off, and a TP4 point whose throughput is y against the frontier's 1000.
func run(y float64) []*model.Result {
	return []*model.Result{at(tp(2), 4, 60, 700), at(tp(2), 8, 50, 1000), at(tp(2), 16, 30, 1050), at(tp(4), 8, 50, y)}
}

func adviceOf(record Record, planned []plan.Sweep) string {
	grid := survey(record, planned)[0]
	return strings.Join(grid.Lines(grid.Advise(grid.Suggest())), "\n")
}

func TestPointsFarFromTheFrontierAreDropped(t *testing.T) {
	const drop = "# drop: - { tp: 4, conc-list: [8] }"
	onImage := func(image string, results []*model.Result) []*model.Result {
		for _, r := range results {
			r.Recipe.Image = image
		}
		return results
	}
	for name, test := range map[string]struct {
		curves []*curve.Curve
		want   string
	}{
		"far":                 {history(model.Replace, run(950), run(800)), drop},
		"close in the last":   {history(model.Replace, run(800), run(960)), ""},
		"inherited":           {history(model.Append, run(800), run(0)[:3]), drop},
		"close, on new image": {history(model.Replace, onImage("v1", run(800)), onImage("v2", run(960))), ""},
	} {
		if got := adviceOf(Record{Series: series, Curves: test.curves}, nil); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
	record := Record{Series: series, Curves: history(model.Replace, run(800), run(800))}
	if got, want := adviceOf(record, sweeps(t, "{tp: 2, conc-list: [4, 8]}, {tp: 4, conc-start: 8, conc-end: 64, additional-settings: [A=1]}")),
		`- { tp: 4, conc-start: 16, conc-end: 64, additional-settings: ["A=1"] }  # drops 8`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := adviceOf(record, sweeps(t, "{tp: 2, conc-start: 4, conc-end: 16}")); got != "" {
		t.Errorf("a point that the plan has dropped already gets %q", got)
	}
	if got := adviceOf(record, sweeps(t, "{tp: 4, conc-list: [8]}")); got != "" {
		t.Errorf("a point that only unplanned ones beat gets %q", got)
	}
}

func TestANewImageRerunsEverything(t *testing.T) {
	results := run(800)
	for _, r := range results {
		r.Recipe.Image = "v1"
	}
	for image, want := range map[string]int{"v1": 3, "v2": 4} {
		planned := sweeps(t, "{tp: 2, conc-list: [4, 8, 16]}, {tp: 4, conc-list: [8]}")
		planned[0].Recipe.Image = image
		if round := Rounds(planned, []Record{measured(results...)}, nil, "")[0]; len(round.Run) != want {
			t.Errorf("on %s, %d jobs are worth running, want %d", image, len(round.Run), want)
		}
	}
}

func TestPointsToTry(t *testing.T) {
	failedAt32 := measured(at(tp(2), 8, 50, 1000), at(tp(2), 16, 45, 1400))
	failedAt32.Failed = []*model.Result{at(tp(2), 32, 0, 0)}
	gpusOnly := model.Layout{Pool: model.Pool{GPUs: 8}}
	for name, test := range map[string]struct {
		record Record
		want   string
	}{
		"a gap": {
			measured(at(tp(2), 4, 100, 100), at(tp(2), 16, 50, 200), at(tp(2), 32, 25, 200)), "- { tp: 2, conc-start: 4, conc-end: 32 }  # adds 8",
		},
		"no better when it was tried": {
			Record{Series: series, Curves: history(model.Replace,
				[]*model.Result{at(tp(2), 16, 45, 1400), at(tp(2), 32, 20, 1390)}, []*model.Result{at(tp(2), 8, 50, 1000), at(tp(2), 16, 45, 1400)})}, "",
		},
		"still climbing":      {measured(at(tp(2), 8, 50, 1000), at(tp(2), 16, 45, 1400)), "- { tp: 2, conc-start: 8, conc-end: 32 }  # adds 32"},
		"levelled off":        {measured(at(tp(2), 8, 50, 1000), at(tp(2), 16, 30, 1020)), ""},
		"the next one failed": {failedAt32, ""},
		"unknown parallelism": {measured(at(gpusOnly, 8, 50, 1000), at(gpusOnly, 16, 45, 1400)), ""},
	} {
		if got := adviceOf(test.record, nil); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestBacktestCountsWhatLaterRunsLose(t *testing.T) {
	// TP4 is dropped after each run. It stays inside up to the third, and in the fourth it is 4% above the line from (30, 1050) to (60, 700).
	fourth := run(1.04 * frontierAt50)
	fourth[1] = at(tp(2), 8, 50, frontierAt50)
	var got Backtest
	got.Add(history(model.Replace, run(800), run(800), run(800), fourth))

	// The loss is a triangle in log space, so its mean is half its height.
	loss := 1 - 1/math.Sqrt(1.04)
	want := Backtest{Series: 1, Curves: 4, Advised: 2, Trials: 3, Points: 12, Dropped: 3, Returned: 1, Harmed: 1, MeanLoss: loss / 3, WorstLoss: loss, Within: 3}
	if diff := cmp.Diff(want, got, cmp.Comparer(func(a, b float64) bool { return math.Abs(a-b) < 1e-12 })); diff != "" {
		t.Error(diff)
	}
}

var frontierAt50 = 1050 * math.Pow(700.0/1050, 2.0/3)
