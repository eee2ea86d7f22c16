package analysis_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"paretoboard/internal/analysis"
	"paretoboard/internal/curve"
	"paretoboard/internal/model"
)

func TestVersus(t *testing.T) {
	// A's first curve quarters every 20 tok/s and B's halves, so they cross at 40. A's second curve goes on alone.
	a := []*curve.Curve{sampledCurve("1k1k", "a", sample{64, 20, 6400, 0}, sample{16, 40, 1600, 0}, sample{4, 60, 400, 0}), sampledCurve("1k1k", "a", sample{1, 100, 50, 0})}
	b := []*curve.Curve{sampledCurve("1k1k", "b", sample{64, 20, 3200, 0}, sample{16, 40, 1600, 0}, sample{8, 60, 800, 0}, sample{4, 80, 400, 0})}
	v := analysis.CompareSides(a, b, []float64{20, 40, 80, 90, 200}, readAt(0))
	var got []string
	for _, row := range v.Rows {
		throughput, both := row.Ratio(model.TotalThroughput)
		cost, _ := row.Ratio(model.CostTotal)
		got = append(got, fmt.Sprintf("%v: %s %q, cost %s %q, tie at %s", row.Target, sixDigits(throughput.Value, both), row.Winner(model.TotalThroughput),
			sixDigits(cost.Value, both), row.Winner(model.CostTotal), sixDigits(row.A.BreakEvenWith(&row.B.Estimate))))
	}
	for _, lead := range v.Leads {
		got = append(got, fmt.Sprintf("%s from %.4g to %.4g", lead.Winner, lead.From, lead.To))
	}
	got = append(got, fmt.Sprintf("mean %.2f, peak at %.0f", v.Mean, v.Peak))
	want := []string{
		`20: 2 "a", cost 1 "too_close", tie at 3.6`,
		`40: 1 "too_close", cost 2 "b", tie at 1.8`,
		`80: 0.125 "b", cost 16 "b", tie at 0.225`,
		`90: - "a", cost - "a", tie at -`,
		`200: - "", cost - "", tie at -`,
		"a from 20 to 40", "b from 40 to 80",
		"mean 0.45, peak at 60",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}

	round := analysis.CompareSides(a, b, nil, readAt(0))
	var targets []float64
	for _, row := range round.Rows {
		targets = append(targets, row.Target)
	}
	if diff := cmp.Diff([]float64{20, 30, 40, 50, 60, 70, 80, 100}, targets); diff != "" || round.Headline.Target != 50 {
		t.Errorf("the headline is at %v, and the round targets are (-want +got):\n%s", round.Headline.Target, diff)
	}
	if same := analysis.CompareSides(a, a, nil, readAt(0)); len(same.Leads) != 0 || same.Mean != 1 {
		t.Errorf("a side against itself has the leads %v and the mean %v", same.Leads, same.Mean)
	}
	if half := analysis.CompareSides(a, nil, nil, readAt(0)); half.Headline.B != nil || half.High != 0 {
		t.Errorf("against nothing: %+v", half)
	}
}

func TestCellsAreTheBestOfEachGPU(t *testing.T) {
	on := func(hardware, framework string) model.Series {
		return model.Series{Hardware: hardware, Framework: framework}
	}
	cells := analysis.Cells([]curve.Outline{
		onePoint(on("a", "one"), 1, 50, 1000), onePoint(on("a", "two"), 1, 50, 1500), onePoint(on("b", "one"), 1, 50, 500), onePoint(on("c", "one"), 1, 10, 500),
	}, readAt(50))
	analysis.SetBases(cells, cells, "b")
	var got []string
	for _, cell := range cells {
		change, ok := cell.Change(model.CostTotal)
		got = append(got, fmt.Sprintf("%s %s of %d: %s", cell.Series.Hardware, cell.Series.Framework, cell.SeriesCount, sixDigits(change.Value, ok)))
	}
	if diff := cmp.Diff([]string{"a two of 2: 0.666667", "b one of 1: 1", "c one of 1: -"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestNearestWorkload(t *testing.T) {
	series := []model.Series{{Workload: "agentic"}, {Workload: "1k1k"}, {Workload: "1k8k"}, {Workload: "8k1k"}}
	for workload, want := range map[string]string{"4k1k": "8k1k", "2000x500": "1k1k", "1k4k": "1k8k", "sharegpt": ""} {
		if got := analysis.NearestWorkload(workload, series); got != want {
			t.Errorf("nearest to %s is %q, want %q", workload, got, want)
		}
	}
}
