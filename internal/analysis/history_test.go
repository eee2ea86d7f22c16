package analysis_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"paretoboard/internal/analysis"
	"paretoboard/internal/curve"
	"paretoboard/internal/model"
)

// outlineOn is that of a curve made by a run that is named after its day in January.
func outlineOn(series model.Series, day int, samples ...sample) curve.Outline {
	c := sampledCurve(series.Workload, series.Hardware, samples...)
	c.Series, c.Run = series, &model.Run{ID: fmt.Sprint(day), Date: time.Date(2026, 1, day, 0, 0, 0, 0, time.UTC)}
	return c.Outline()
}

func onePoint(series model.Series, day int, speed, throughput float64, images ...string) curve.Outline {
	outline := outlineOn(series, day, sample{4, speed, throughput, 0})
	outline.Images = images
	return outline
}

// fullSweep has 1,500 tokens/s per GPU at 50 per user, times a factor.
func fullSweep(factor float64) []sample {
	return []sample{{4, 120, 200 * factor, 0}, {16, 80, 600 * factor, 0}, {64, 50, 1500 * factor, 0}, {256, 25, 3000 * factor, 0}}
}

func TestAGainIsWhatTheSamePointsBearOut(t *testing.T) {
	full, otherJobs := fullSweep(1), []sample{{5, 120, 400, 0}, {65, 50, 3000, 0}, {257, 25, 6000, 0}}
	for name, c := range map[string]struct {
		runs          [][]sample
		partial, gain string
	}{
		"one point, then the sweep":       {[][]sample{full[1:2], full}, "x.", "-"},
		"one point twice, then two":       {[][]sample{full[1:2], full[1:2], full, fullSweep(1.1)}, "xx..", "0.1"},
		"a narrow run in the middle":      {[][]sample{full, full[:2], fullSweep(1.1)}, ".x.", "0.1"},
		"a narrow run last":               {[][]sample{full, fullSweep(1.1)[:2]}, ".x", "0.1"},
		"narrow, and slower too":          {[][]sample{full, fullSweep(0.3)[:2]}, "..", "-0.88"},
		"a real fall":                     {[][]sample{full, fullSweep(0.5)}, "..", "-0.5"},
		"always faster than the target":   {[][]sample{full[:2], fullSweep(1.2)[:2]}, "..", "0.2"},
		"a better search space":           {[][]sample{full, otherJobs}, "..", "1"},
		"a gap filled where it was rough": {[][]sample{{full[0], full[3]}, {full[0], {64, 50, 1700, 0}, full[3]}}, "..", "0"},
	} {
		var outlines []curve.Outline
		for i, samples := range c.runs {
			outlines = append(outlines, outlineOn(model.Series{}, i+1, samples...))
		}
		h, partial := analysis.Histories(outlines, readAt(50))[0], ""
		for _, step := range h.Steps {
			partial += map[bool]string{true: "x", false: "."}[step.Partial]
		}
		if gain := sixDigits(h.Gain()); partial != c.partial || gain != c.gain {
			t.Errorf("%s: partial steps %s and gain %s, want %s and %s", name, partial, gain, c.partial, c.gain)
		}
	}
}

func TestTheHistoryOfAGPUIsItsBestSeriesAfterEachRun(t *testing.T) {
	a, b := model.Series{Hardware: "a", Framework: "one"}, model.Series{Hardware: "a", Framework: "two"}
	histories := analysis.HistoriesByGPU(analysis.Histories([]curve.Outline{
		outlineOn(a, 1, fullSweep(1)...), outlineOn(a, 3, fullSweep(1.2)...), outlineOn(a, 5, fullSweep(1.2)...),
		outlineOn(b, 2, fullSweep(2)...), outlineOn(b, 4, fullSweep(2)[:1]...), outlineOn(b, 5, fullSweep(3)...),
		onePoint(model.Series{Hardware: "b"}, 1, 10, 100),
	}, readAt(50)))
	var got []string
	for _, s := range histories[0].Steps {
		got = append(got, fmt.Sprintf("%s: %s of %s, %.0f, changed %v, partial %v", s.Run.ID, s.Series.Framework, s.MadeBy.ID, s.Y, s.RecipeChanged, s.Partial))
	}
	want := []string{
		"1: one of 1, 1500, changed false, partial false",
		"2: two of 2, 3000, changed true, partial false",
		"3: two of 2, 3000, changed false, partial false",
		"4: one of 3, 1800, changed true, partial true",
		"5: two of 5, 4500, changed true, partial false",
	}
	if diff := cmp.Diff(want, got); diff != "" || len(histories) != 2 || sixDigits(histories[0].Gain()) != "2" {
		t.Errorf("%d histories (-want +got):\n%s", len(histories), diff)
	}
	if since := histories[0].Since(time.Date(2026, 1, 3, 12, 0, 0, 0, time.UTC)); since.Steps[0].Run.ID != "3" || sixDigits(since.Gain()) != "0.5" {
		t.Errorf("from the 3rd, the history starts with run %s", since.Steps[0].Run.ID)
	}
}

func TestGain(t *testing.T) {
	for want, speeds := range map[string][]float64{
		"1 to 3: 2":   {50, 50, 50},
		"2 to 3: 0.5": {10, 50, 50}, // from the first run that reached the target
		"1 to 3: -":   {50, 50, 10}, // an older number must not pass for the latest
		"2 to 2: -":   {10, 50},     // one number is no gain, not a gain of 0
	} {
		var outlines []curve.Outline
		for i, speed := range speeds {
			outlines = append(outlines, onePoint(model.Series{}, i+1, speed, 100*float64(i+1)))
		}
		h := analysis.Histories(outlines, readAt(50))[0]
		if got := h.First().Run.ID + " to " + h.Latest().Run.ID + ": " + sixDigits(h.Gain()); got != want {
			t.Errorf("%v: got %s, want %s", speeds, got, want)
		}
	}
}

func TestAnUnknownImageIsNoChange(t *testing.T) {
	var outlines []curve.Outline
	for i, images := range [][]string{nil, {"v1"}, nil, {"v1"}, nil, {"v2"}, {"v2", "v3"}} {
		outlines = append(outlines, onePoint(model.Series{}, i+1, 50, 100, images...))
	}
	var changed []string
	for _, step := range analysis.Histories(outlines, readAt(50))[0].Steps {
		if step.ImageChanged {
			changed = append(changed, step.Run.ID)
		}
	}
	if want := []string{"6", "7"}; !slices.Equal(changed, want) {
		t.Errorf("the image changed in runs %v, want %v", changed, want)
	}
}

func TestOverview(t *testing.T) {
	of := func(name, workload, hardware string) model.Series {
		return model.Series{Model: name, Workload: workload, Hardware: hardware, Precision: "fp8"}
	}
	deprecations := model.Deprecations{
		{Model: "old", Date: "2026-02-01"}, {Workload: "8k1k", Date: "2026-03-01"}, {Model: "new", Precision: "fp8", Date: "2026-04-01"},
	}
	var got []string
	for _, m := range analysis.Overview([]curve.Outline{
		onePoint(of("new", "1k1k", "a"), 9, 50, 1000),
		onePoint(of("new", "1k1k", "b"), 2, 50, 600), // slower, and cheaper
		onePoint(of("new", "1k1k", "c"), 3, 10, 9000),
		onePoint(of("new", "8k1k", "x"), 4, 50, 100),
		onePoint(of("new", "8k1k", "y"), 5, 50, 200),
		onePoint(of("old", "1k1k", "a"), 1, 30, 1000),
	}, readAt(50), deprecations) {
		got = append(got, fmt.Sprintf("%s: %d series, run %s, deprecated %t", m.Model, m.Series, m.LastRun.ID, m.Deprecation != nil))
		for _, w := range m.Workloads {
			got = append(got, fmt.Sprintf("%s: %d of %d, run %s, deprecated %t, %s %s",
				w.Workload, w.Reaching, w.Series, w.LastRun.ID, w.Deprecation != nil, w.Leader.Series.Hardware, w.Leader.Reason))
		}
	}
	want := []string{
		"new: 5 series, run 9, deprecated false",
		"1k1k: 2 of 3, run 9, deprecated false, b ",
		"8k1k: 2 of 2, run 5, deprecated true, y no_price",
		"old: 1 series, run 1, deprecated true",
		"1k1k: 0 of 1, run 1, deprecated true, a too_slow",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
