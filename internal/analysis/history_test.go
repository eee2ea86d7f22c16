package analysis_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"paretoboard/internal/analysis"
	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
)

// onePoint is the outline of a curve of one point, made by a run that is named after its day in January.
func onePoint(series model.Series, day int, speed, throughput float64, images ...string) curve.Outline {
	return curve.Outline{
		Series: series, Run: &model.Run{ID: fmt.Sprint(day), Date: time.Date(2026, 1, day, 0, 0, 0, 0, time.UTC)},
		Frontier: frontier.Frontier{{X: speed, Y: throughput}}, Points: 1, Images: images,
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
		h := analysis.Histories(outlines, 50, roundPrices)[0]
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
	for _, step := range analysis.Histories(outlines, 50, roundPrices)[0].Steps {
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
	}, 50, roundPrices, deprecations) {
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
