package judge_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
	"paretoboard/internal/judge"
	"paretoboard/internal/judge/judgetest"
	"paretoboard/internal/model"
)

var (
	mark, sweep, whole = judgetest.Mark, judgetest.Sweep, judgetest.Whole
	rerun, times       = judgetest.Rerun, judgetest.Times
)

func answers(j judge.Judgement) string {
	return fmt.Sprintf("%s: %s at %d, latency %s, sweep %s", j.Verdict, j.Performance, len(j.Pairs), j.Latency, j.Sweep)
}

func at(concurrency int32, edit func(*curve.Mark)) func(*curve.Mark) {
	return func(m *curve.Mark) {
		if m.Concurrency == concurrency {
			edit(m)
		}
	}
}

func stall(m *curve.Mark) { m.Y, m.TTFT = 0.6*m.Y, 70 }

func otherFlags(marks curve.Summary) curve.Summary {
	return rerun(marks, func(m *curve.Mark) { m.Point, m.Recipe = m.Point^1<<60, m.Recipe+1 })
}

func TestJudge(t *testing.T) {
	second := curve.Summary{mark(2, 16, 75, 900), mark(2, 32, 70, 1400), mark(2, 64, 55, 2600)}
	both := slices.Concat(sweep(), second)
	byRate := rerun(sweep(), func(m *curve.Mark) { m.Concurrency = 0 })
	onEdge := append(sweep(), mark(2, 32, 50.5, 2990), mark(2, 64, 50, 3010))
	ends := curve.Summary{mark(4, 4, 100, 400), mark(4, 256, 25, 6400)}
	sagging := append(slices.Clone(ends), mark(4, 16, 62.5, 1000))
	for name, test := range map[string]struct {
		base, head curve.Summary
		appends    bool
		want       string
	}{
		"new":             {nil, sweep(), false, "new: unknown at 0, latency unknown, sweep same"},
		"within noise":    {sweep(), rerun(sweep(), times(0.985)), false, "unchanged: same at 4, latency same, sweep same"},
		"all slower":      {sweep(), rerun(sweep(), times(0.97)), false, "regressed: slower at 4, latency same, sweep same"},
		"faster and less": {both, rerun(sweep(), times(1.04)), false, "mixed: faster at 4, latency same, sweep worse"},
		"one leaves the frontier": {
			onEdge, rerun(onEdge, at(32, times(0.98))), false, "unchanged: same at 6, latency same, sweep same",
		},
		"one layout slower": {
			both, slices.Concat(sweep(), rerun(second, times(0.9))), false, "regressed: slower at 7, latency same, sweep same",
		},
		"one layout faster and one slower": {
			both, slices.Concat(rerun(sweep(), times(1.1)), rerun(second, times(0.9))), false, "mixed: mixed at 7, latency same, sweep same",
		},
		"longer tails": {
			sweep(), rerun(sweep(), func(m *curve.Mark) { m.TTFT, m.TPOT = 20*m.TTFT, 4*m.TPOT }), false, "regressed: same at 4, latency worse, sweep same",
		},
		"longer tails on one layout": {
			both, slices.Concat(sweep(), rerun(second, func(m *curve.Mark) { m.TTFT *= 3 })), false, "regressed: same at 7, latency worse, sweep same",
		},
		"no tails on record": {
			sweep(), rerun(sweep(), func(m *curve.Mark) { m.TTFT, m.TPOT = 0, 0 }), false, "unchanged: same at 4, latency unknown, sweep same",
		},
		"half the jobs stall": {
			sweep(), rerun(rerun(sweep(), at(4, stall)), at(64, stall)), false, "unchanged: same at 4, latency same, sweep same",
		},
		"every job loses throughput": {
			sweep(), rerun(sweep(), func(m *curve.Mark) { m.Y *= 0.8 }), false, "regressed: slower at 4, latency same, sweep same",
		},
		"slower under a fixed rate": {
			byRate, rerun(byRate, func(m *curve.Mark) { m.X, m.Y = 0.96*m.X, 0.9999*m.Y }), false, "regressed: slower at 4, latency same, sweep same",
		},
		"a slower recipe is appended": {
			sweep(), rerun(otherFlags(sweep()), times(0.71)), true, "regressed: slower at 4, latency worse, sweep same",
		},
		"two points of a slower recipe are appended": {
			sweep(), rerun(otherFlags(sweep()[1:3]), times(0.71)), true, "regressed: unknown at 2, latency unknown, sweep same",
		},
		"the sweep is extended": {sweep(), curve.Summary{mark(4, 512, 15, 3600)}, true, "improved: unknown at 0, latency unknown, sweep better"},
		"the last job is lost":  {sweep(), sweep()[:3], false, "regressed: same at 3, latency same, sweep worse"},
		"a dominated point is dropped, and all are slower": {
			append(sweep(), mark(8, 64, 48, 1400)), rerun(sweep(), times(0.7)), false, "regressed: slower at 4, latency worse, sweep same",
		},
		"the better of two recipes is dropped": {
			slices.Concat(sweep(), rerun(otherFlags(sweep()), times(1.2))), sweep(), false, "regressed: same at 4, latency same, sweep worse",
		},
		"a new recipe is held to the best": {
			slices.Concat(sweep(), rerun(otherFlags(sweep()), times(1.2))), rerun(sweep(), func(m *curve.Mark) { m.Point, m.Recipe = -m.Point, 9; times(1.1)(m) }),
			false, "regressed: slower at 4, latency same, sweep same",
		},
		"dropping a point below the estimate is no gain": {sagging, rerun(ends, times(1)), false, "unchanged: unknown at 2, latency unknown, sweep same"},
		"adding it is no loss":                           {ends, rerun(sagging, times(1)), false, "unchanged: unknown at 2, latency unknown, sweep same"},
		"nor in a longer sweep": {
			append(slices.Clone(ends), mark(4, 512, 24, 6500)), rerun(append(slices.Clone(sagging), mark(4, 512, 24, 6500)), times(1)),
			false, "unchanged: same at 3, latency same, sweep same",
		},
		"beats every point": {
			sweep(), curve.Summary{mark(8, 8, 200, 3500), mark(8, 32, 150, 6000)}, false, "improved: unknown at 0, latency unknown, sweep better",
		},
		"loses to every point": {sweep(), curve.Summary{mark(8, 8, 20, 150)}, false, "regressed: unknown at 0, latency unknown, sweep worse"},
		"apart":                {sweep(), curve.Summary{mark(8, 1, 200, 50)}, false, "incomparable: unknown at 0, latency unknown, sweep same"},
		"two points within noise": {
			sweep()[:2], rerun(sweep()[:2], times(0.981)), false, "unchanged: unknown at 2, latency unknown, sweep same",
		},
		"one point much slower": {sweep()[:1], rerun(sweep()[:1], times(0.8)), false, "regressed: unknown at 1, latency unknown, sweep same"},
	} {
		head := whole(test.head)
		if test.appends {
			head.Marks = test.base.Then(test.head, model.Append)
		}
		if got := answers(judge.Judge(whole(test.base), head, judge.Options{})); got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, test.want)
		}
	}
}

func TestAPartThatMovedMuchFurtherIsNamedToo(t *testing.T) {
	base := append(sweep(), mark(2, 32, 45, 1400), mark(2, 64, 40, 2600))
	head := slices.Concat(rerun(base[:2], times(0.7)), rerun(base[2:], times(0.96)))
	shifts := judge.Judge(whole(base), whole(head), judge.Options{}).Shifts
	if len(shifts) < 2 || shifts[0].Scope != judge.AllPoints || shifts[1].Scope != judge.FastHalf || math.Abs(shifts[1].Change()+0.3) > 1e-9 {
		t.Errorf("got %+v, want all the points and then the fast half, 30%% slower", shifts)
	}
}

func TestOneOfTwoEqualLayoutsIsNamed(t *testing.T) {
	second := curve.Summary{mark(2, 8, 100, 500), mark(2, 16, 75, 900), mark(2, 32, 45, 1400), mark(2, 64, 30, 2600)}
	head := slices.Concat(rerun(sweep(), times(0.997)), rerun(second, times(0.8)))
	shifts := judge.Judge(whole(slices.Concat(sweep(), second)), whole(head), judge.Options{}).Shifts
	if len(shifts) < 2 || shifts[1].Scope != judge.OneLayout || shifts[1].Layout != 2 || math.Abs(shifts[1].Change()+0.2) > 1e-9 {
		t.Errorf("got %+v, want all the points and then layout 2, 20%% slower", shifts)
	}
}

func TestLimits(t *testing.T) {
	var repeated curve.Summary
	for _, m := range sweep() {
		repeats := slices.Concat(rerun(curve.Summary{m}, times(0.95)), rerun(curve.Summary{m}, times(1.05)))
		repeats[0].Repeat, repeats[1].Repeat = true, true
		repeated = append(append(repeated, m), repeats...)
	}
	for name, test := range map[string]struct {
		base    curve.Summary
		options judge.Options
		limit   float64
	}{
		"default":          {sweep(), judge.Options{}, 0.02},
		"a high threshold": {sweep(), judge.Options{Threshold: new(0.05)}, 0.05},
		"a low threshold":  {sweep(), judge.Options{Threshold: new(0.01)}, 0.01},
		"noisy reruns":     {sweep(), judge.Options{Noise: judge.Noise{Speed: math.Log(1.06)}}, 0.06},
		"noisy repeats":    {repeated, judge.Options{}, 0.0926},
	} {
		j := judge.Judge(whole(test.base), whole(rerun(sweep(), times(0.96))), test.options)
		if math.Abs(j.Limits.Speed-test.limit) > 1e-4 || (j.Performance == judge.Slower) != (test.limit < 0.04) {
			t.Errorf("%s: 4%% slower is %s at a limit of %g, want a limit of %g", name, j.Performance, j.Limits.Speed, test.limit)
		}
	}
}

func TestAFallInAccuracyIsWorse(t *testing.T) {
	for verdict, want := range map[frontier.Verdict]frontier.Verdict{
		frontier.Improved: frontier.Mixed, frontier.Mixed: frontier.Mixed, frontier.Unchanged: frontier.Regressed, frontier.Incomparable: frontier.Regressed,
	} {
		if got := judge.WithAccuracy(verdict, true); got != want || judge.WithAccuracy(verdict, false) != verdict {
			t.Errorf("%s with a fall is %s, want %s", verdict, got, want)
		}
	}
}
