package trend_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"paretoboard/internal/curve"
	"paretoboard/internal/judge"
	"paretoboard/internal/judge/judgetest"
	"paretoboard/internal/model"
	"paretoboard/internal/trend"
)

var sweep, rerun, times = judgetest.Sweep, judgetest.Rerun, judgetest.Times

// replay publishes some curves in order, as runs 0, 1 and so on. Each state goes through its encoding, as in the store.
func replay(t *testing.T, mode model.Mode, runs []curve.Summary) (changes []trend.Change, judgements []judge.Judgement, last trend.State) {
	t.Helper()
	var base judge.Curve
	var entries []trend.Entry
	for i, own := range runs {
		head := judge.Curve{Marks: base.Marks.Then(own, mode), Own: len(own)}
		j, state := trend.Next(&last, base, head)
		var err error
		if last, err = trend.Decode(state.Encode()); err != nil || !bytes.Equal(last.Encode(), state.Encode()) {
			t.Fatalf("the state of run %d doesn't survive its encoding: %v", i, err)
		}
		base, judgements = head, append(judgements, j)
		entries = append(entries, trend.Entry{Run: int32(i), BaseRun: int32(i - 1), Findings: last.Findings})
	}
	return trend.Changes(entries), judgements, last
}

func describe(changes []trend.Change) string {
	var words []string
	for _, c := range changes {
		words = append(words, fmt.Sprintf("%d %s %s", c.Run, c.Kind, c.State))
	}
	return strings.Join(words, "; ")
}

func nights(speeds ...float64) (runs []curve.Summary) {
	for _, speed := range speeds {
		runs = append(runs, rerun(sweep(), times(speed)))
	}
	return runs
}

func TestChanges(t *testing.T) {
	withTTFT := func(factors ...float32) (runs []curve.Summary) {
		for _, factor := range factors {
			runs = append(runs, rerun(sweep(), func(m *curve.Mark) { m.TTFT *= factor }))
		}
		return runs
	}
	oneLayout := func(speeds ...float64) (runs []curve.Summary) {
		second := curve.Summary{judgetest.Mark(2, 16, 75, 900), judgetest.Mark(2, 32, 70, 1400), judgetest.Mark(2, 64, 55, 2600)}
		for _, speed := range speeds {
			runs = append(runs, slices.Concat(sweep(), rerun(second, times(speed))))
		}
		return runs
	}
	smoke := func(speed float64) []curve.Summary { return []curve.Summary{nights(speed)[0][:1]} }
	var creep []float64
	for i := range 16 {
		creep = append(creep, 1-0.003*float64(i))
	}
	for name, test := range map[string]struct {
		runs []curve.Summary
		want string
	}{
		"quiet":                     {nights(1, 1.005, 0.995, 1.01, 0.995), ""},
		"the latest run":            {nights(1, 1, 0.95), "2 slower suspected"},
		"a bad night, then a step":  {nights(1, 1, 1, 1, 0.9, 1, 1, 0.95, 0.95, 0.95), "4 slower recovered; 7 slower confirmed"},
		"a good night":              {nights(1, 1, 1.1, 1, 1), "2 faster recovered"},
		"a fix":                     {nights(1, 1, 0.9, 0.9, 0.9, 1, 1), "2 slower recovered"},
		"a fix that doesn't last":   {nights(1, 1, 0.9, 0.9, 1, 0.9, 0.9), "2 slower confirmed"},
		"a fix in two steps":        {nights(1, 0.8, 0.8, 0.87, 0.87, 1, 1), "1 slower recovered; 3 faster confirmed"},
		"more than a fix":           {nights(1, 0.9, 0.9, 1.2, 1.2), "1 slower recovered; 3 faster confirmed"},
		"one fix for two steps":     {nights(1, 0.95, 0.95, 0.9, 0.9, 1), "1 slower recovered; 3 slower recovered"},
		"two steps in a row":        {nights(1, 1, 0.95, 0.85, 0.85), "2 slower confirmed; 3 slower confirmed"},
		"a step on a bad night":     {nights(1, 1, 0.85, 0.9, 0.9, 0.9), "2 slower confirmed"},
		"a small step behind a dip": {nights(1, 1, 0.8, 0.95, 0.95), "2 slower recovered; 3 slower confirmed"},
		"a brief gain":              {nights(1, 1, 1.1, 1.1, 1, 1), "2 faster recovered"},
		"a fall after many gains":   {nights(1, 1.03, 1.06, 1.09, 1, 1), "1 faster confirmed; 2 faster recovered; 3 faster recovered; 4 slower confirmed"},
		"a fall past two gains":     {nights(1, 1, 1.04, 1.08, 1, 1), "2 faster recovered; 3 faster recovered; 4 slower confirmed"},
		"a lasting gain is lost":    {nights(1, 1.1, 1.1, 1.1, 1.1, 1.1, 1, 1), "1 faster recovered; 6 slower confirmed"},
		"a slow drift":              {nights(creep...), "13 slower confirmed"},
		"latency":                   {withTTFT(1, 1, 3, 1, 2, 2), "2 latency recovered; 4 latency confirmed"},
		"latency that improves":     {withTTFT(2, 2, 1, 1), ""},
		"a slowdown is one change":  {nights(1, 1, 0.6, 0.6, 0.6), "2 slower confirmed"},
		"one layout":                {oneLayout(1, 1, 0.9, 1, 1, 0.9, 0.9, 0.9), "2 slower recovered; 5 slower confirmed"},
		"one layout is fixed":       {oneLayout(1, 0.9, 0.9, 1, 1), "1 slower recovered"},
		"a smoke test after a step": {slices.Concat(nights(1, 1, 0.9), smoke(0.9), nights(0.9, 0.9)), "2 slower confirmed"},
		"a smoke test after a dip":  {slices.Concat(nights(1, 1, 0.9), smoke(1), nights(1, 1)), "2 slower recovered"},
		"the first job of a run":    {slices.Concat(nights(1, 1), smoke(0.9)), ""},
		"one job of a bad night":    {slices.Concat(nights(1, 1), smoke(0.8), nights(1, 1)), ""},
		"a step in a partial run":   {slices.Concat(nights(1, 1), smoke(0.7), nights(0.7, 0.7)), "2 slower confirmed"},
		"a stall before one":        {slices.Concat([]curve.Summary{rerun(sweep(), func(m *curve.Mark) { m.Y *= 0.6 })}, smoke(1), nights(1)), ""},
		"a step after one":          {slices.Concat(nights(1, 1), smoke(1), nights(0.7, 0.7)), "3 slower confirmed"},
		"a series of one point":     {slices.Concat(smoke(1), smoke(0.97), smoke(0.9), smoke(0.9)), "2 slower confirmed"},
	} {
		if changes, _, _ := replay(t, model.Replace, test.runs); describe(changes) != test.want {
			t.Errorf("%s: got %q, want %q", name, describe(changes), test.want)
		}
	}
}

func TestAChangeAfterABadNightIsMeasuredFromTheRunBeforeThat(t *testing.T) {
	changes, _, _ := replay(t, model.Replace, nights(1, 1, 0.9, 1.05, 1.05))
	if got := describe(changes); got != "2 slower recovered; 3 faster confirmed" {
		t.Fatalf("got %q", got)
	}
	if gain := changes[1]; gain.BaseRun != 1 || math.Abs(gain.Change()-0.05) > 0.002 {
		t.Errorf("got %+v, want 5%% from run 1", gain)
	}
}

func TestAStepBelongsToThePartialRunThatShowedIt(t *testing.T) {
	changes, _, _ := replay(t, model.Replace, []curve.Summary{nights(1)[0][:2], nights(3)[0][1:3], nights(3)[0][1:3]})
	if got := describe(changes); got != "1 faster confirmed" {
		t.Fatalf("got %q", got)
	}
	if gain := changes[0]; gain.Drift || math.Abs(gain.Change()-2) > 1e-9 {
		t.Errorf("got %+v, want one step of 200%%", gain)
	}
}

func TestAChangeWaitsForItsOwnPoints(t *testing.T) {
	other := rerun(sweep(), func(m *curve.Mark) { *m = judgetest.Mark(8, m.Concurrency, m.X, m.Y/2) })
	runs := []curve.Summary{slices.Concat(sweep(), other), nights(0.9)[0], rerun(other, times(1))}
	for want, runs := range map[string][]curve.Summary{
		"1 slower suspected": runs, "1 slower confirmed": slices.Concat(runs, nights(0.9)), "1 slower recovered": slices.Concat(runs, nights(1)),
	} {
		if changes, _, _ := replay(t, model.Append, runs); describe(changes) != want {
			t.Errorf("got %q, want %q", describe(changes), want)
		}
	}
}

func TestOnlyNoiseWidensTheLimit(t *testing.T) {
	retuned := nights(1, 1.05, 1, 1.05, 1, 1.05, 1)
	for i, marks := range retuned {
		retuned[i] = rerun(marks, func(m *curve.Mark) { m.Point += int64(i) << 50 })
	}
	for name, test := range map[string]struct {
		runs  []curve.Summary
		noisy bool
	}{
		"up and down":  {nights(1, 1.05, 1, 1.05, 1, 1.05, 1), true},
		"other flags":  {retuned, false},
		"improvements": {nights(1, 1.1, 1.15, 1.3, 1.35, 1.5, 1.6), false},
		"a bad night":  {nights(1, 1.002, 0.7, 1, 0.998, 1), false},
	} {
		if _, _, state := replay(t, model.Replace, test.runs); state.Noise().Speed > 0.02 != test.noisy {
			t.Errorf("%s: the noise is %g", name, state.Noise().Speed)
		}
	}
}

func TestNoiseIsSeldomConfirmed(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, noise := range []struct{ ofRun, ofJob float64 }{{0.004, 0.004}, {0, 0.012}, {0.01, 0.005}, {0.03, 0.01}} {
		const series, length = 30, 60
		var confirmed, alarms int
		for range series {
			runs := nights(slices.Repeat([]float64{1}, length)...)
			for i, marks := range runs {
				ofRun := noise.ofRun * random.NormFloat64()
				runs[i] = rerun(marks, func(m *curve.Mark) { times(1 + ofRun + noise.ofJob*random.NormFloat64())(m) })
			}
			changes, judgements, _ := replay(t, model.Replace, runs)
			confirmed += len(slices.DeleteFunc(changes, func(c trend.Change) bool { return c.ConfirmedBy == 0 }))
			alarms += len(slices.DeleteFunc(judgements[1:], func(j judge.Judgement) bool { return j.Performance == judge.Same }))
		}
		t.Logf("noise %v: %d alarms and %d confirmed changes in %d runs", noise, alarms, confirmed, series*length)
		if 100*confirmed > 3*series*length || 10*alarms > series*length {
			t.Errorf("noise %v: over 3%% of the runs are confirmed as changes, or over 10%% are alarms", noise)
		}
	}
}

func BenchmarkNext(b *testing.B) {
	var base curve.Summary
	for layout := range int32(3) {
		base = append(base, rerun(sweep(), func(m *curve.Mark) { *m = judgetest.Mark(layout+1, m.Concurrency, m.X, m.Y) })...)
	}
	random := rand.New(rand.NewPCG(1, 2))
	head := rerun(base, func(m *curve.Mark) { times(1 + 0.012*random.NormFloat64())(m) })
	var state trend.State
	for b.Loop() {
		_, state = trend.Next(&state, judgetest.Whole(base), judgetest.Whole(head))
		base, head = head, base
	}
}
