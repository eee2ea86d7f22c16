package analysis_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"paretoboard/internal/analysis"
	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
)

// At 3.60 $ an hour, 1,000 tokens a second cost 1 $ a million.
var roundPrices = model.Pricing{
	Book: model.PriceBook{Name: "round", Prices: map[string]float64{"a": 3.6, "b": 1.8, "c": 3.6}},
	KW:   map[string]float64{"a": 2},
}

func readAt(target float64) analysis.ReadOptions {
	return analysis.ReadOptions{Target: target, Rule: frontier.Log, Pricing: roundPrices}
}

// rankOne ranks a curve at a target, under a cap on p99 TTFT unless that is 0.
func rankOne(c *curve.Curve, target, maxTTFT float64) *analysis.Entry {
	if maxTTFT > 0 {
		c = c.Within(model.Bounds{{Metric: model.TTFT[model.P99], Limit: maxTTFT}}, roundPrices)
	}
	return analysis.Rank([]*curve.Curve{c}, analysis.RankOptions{ReadOptions: readAt(target)})[0].Entries[0]
}

// sample is a point on 4 GPUs, a tenth of whose tokens are output. A metric of 0 is missing.
type sample struct {
	concurrency             int
	speed, throughput, ttft float64
}

func sampledCurve(workload, hardware string, samples ...sample) *curve.Curve {
	c := &curve.Curve{Series: model.Series{Model: "m", Workload: workload, Hardware: hardware}, Run: &model.Run{ID: "1"}}
	for _, s := range samples {
		r := &model.Result{Series: c.Series, Point: model.Point{Concurrency: s.concurrency, Layout: model.Layout{Pool: model.Pool{GPUs: 4}}}}
		r.Metrics.Set(model.DefaultX(workload), s.speed)
		r.Metrics.Set(model.TotalThroughput, s.throughput)
		r.Metrics.Set(model.OutputThroughput, s.throughput/10)
		r.Metrics.Set(model.TTFT[model.P99], s.ttft)
		c.Points = append(c.Points, curve.Standing{Result: r})
	}
	return c
}

func sixDigits(value float64, ok bool) string {
	if !ok {
		return "-"
	}
	return fmt.Sprintf("%.6g", value)
}

func TestRankingOrdersAndExplains(t *testing.T) {
	rankings := analysis.Rank([]*curve.Curve{
		sampledCurve("1k1k", "a", sample{4, 100, 1000, 0}, sample{64, 20, 4000, 0}),
		sampledCurve("1k1k", "b", sample{8, 80, 500, 0}),
		sampledCurve("1k1k", "blank", sample{8, 0, 500, 0}),
		sampledCurve("1k1k", "c", sample{8, 60, 1000, 0}),
		sampledCurve("1k1k", "slow", sample{8, 59, 9000, 0}),
		sampledCurve("1k1k", "unpriced", sample{8, 70, 3000, 0}),
		sampledCurve("8k1k", "unpriced", sample{8, 70, 3000, 0}),
		sampledCurve("agentic", "b", sample{8, 60, 50, 0}),
	}, analysis.RankOptions{ReadOptions: readAt(60)})

	var got []string
	for _, ranking := range rankings {
		got = append(got, fmt.Sprintf("%s, led: %t", ranking.Workload, ranking.Leader != nil))
		for _, e := range ranking.Entries {
			got = append(got, strings.Join([]string{
				fmt.Sprint(e.Rank), e.Series.Hardware, string(e.Basis), string(e.Reason),
				sixDigits(e.PerGPU()), sixDigits(e.Cost()), sixDigits(e.PerMegawatt()), sixDigits(e.OverLeader()), sixDigits(e.BreakEven()),
			}, "|"))
		}
	}
	want := []string{
		"1k1k, led: true",
		"1|a|interpolated||2000|0.5|1e+06|0|3.6", // halfway from 4000 to 1000, in logarithms
		"2|c|measured||1000|1|-|1|1.8",
		"2|b|measured||500|1|-|1|0.9",
		"0|unpriced|measured|no_price|3000|-|-|-|5.4",
		"0|slow|unreachable|too_slow|-|-|-|-|-",
		"0|blank|unreachable|no_metrics|-|-|-|-|-",
		"8k1k, led: false",
		"0|unpriced|measured|no_price|3000|-|-|-|-",
		"agentic, led: true",
		"1|b|measured||50|10|-|0|1.8",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestTTFTCap(t *testing.T) {
	for name, c := range map[string]struct {
		samples    []sample
		throughput float64
		reason     analysis.Reason
		leftOut    analysis.LeftOut
	}{
		"a point at the cap counts":     {[]sample{{1, 60, 100, 2}}, 100, "", analysis.LeftOut{}},
		"a beaten point comes back":     {[]sample{{1, 60, 100, 1}, {2, 70, 900, 3}}, 100, "", analysis.LeftOut{OutOfBounds: 1, OverTTFTCap: 1}},
		"no estimate towards a dropped": {[]sample{{1, 70, 100, 1}, {2, 30, 900, 3}}, 100, "", analysis.LeftOut{OutOfBounds: 1, OverTTFTCap: 1}},
		"all over":                      {[]sample{{1, 10, 100, 3}}, 0, analysis.OverTTFTCap, analysis.LeftOut{OutOfBounds: 1, OverTTFTCap: 1}},
		"the fast one over":             {[]sample{{1, 60, 100, 3}, {2, 30, 900, 1}}, 0, analysis.OverTTFTCap, analysis.LeftOut{OutOfBounds: 1, OverTTFTCap: 1}},
		"slow with or without the cap":  {[]sample{{1, 40, 100, 3}, {2, 30, 900, 1}}, 0, analysis.TooSlow, analysis.LeftOut{OutOfBounds: 1, OverTTFTCap: 1}},
		"unknown is not within":         {[]sample{{1, 60, 100, 0}, {2, 55, 200, 3}}, 0, analysis.NoTTFT, analysis.LeftOut{NoBoundedMetric: 1, NoTTFT: 1, OutOfBounds: 1, OverTTFTCap: 1}},
		"no TPOT":                       {[]sample{{1, 0, 100, 1}}, 0, analysis.NoMetrics, analysis.LeftOut{NoMetrics: 1}},
	} {
		e := rankOne(sampledCurve("1k1k", "a", c.samples...), 50, 2)
		if e.Y != c.throughput || e.Reason != c.reason || e.LeftOut != c.leftOut || (e.Best != nil) != (c.throughput > 0) {
			t.Errorf("%s: throughput %v, reason %q, left out %+v, best %v", name, e.Y, e.Reason, e.LeftOut, e.Best)
		}
	}
}

func TestAnEstimateAcrossAPointThatMissesABoundPromisesOnlyWhatWasMeasured(t *testing.T) {
	for name, test := range map[string]struct {
		between sample
		want    bool
	}{
		"it was on the frontier": {sample{8, 55, 800, 3}, true},
		"it was beaten anyway":   {sample{8, 55, 400, 3}, false},
		"its TTFT is unknown":    {sample{8, 55, 800, 0}, false},
	} {
		e := rankOne(sampledCurve("1k1k", "a", sample{4, 60, 500, 1}, test.between, sample{16, 45, 1000, 1}), 50, 2)
		if e.Basis != frontier.Interpolated || e.SpansViolation != test.want || (e.Low == 500) != test.want {
			t.Errorf("%s: %s from %g, spans a violation %t", name, e.Basis, e.Low, e.SpansViolation)
		}
	}
}

func TestLeadersTooCloseToCall(t *testing.T) {
	ranking := analysis.Rank([]*curve.Curve{
		sampledCurve("1k1k", "a", sample{8, 60, 2020, 0}),                          // measured, and within noise of the next
		sampledCurve("1k1k", "b", sample{8, 60, 1000, 0}),                          // at half the price
		sampledCurve("1k1k", "c", sample{4, 100, 900, 0}, sample{64, 20, 3600, 0}), // an estimate of 1,800, give or take a third
		sampledCurve("1k1k", "c", sample{8, 60, 1900, 0}),                          // nearer, but measured
	}, analysis.RankOptions{ReadOptions: readAt(60)})[0]
	var got []string
	for _, e := range ranking.Entries {
		got = append(got, fmt.Sprintf("%.0f %v", e.Y, e.TooCloseToCall()))
	}
	if diff := cmp.Diff([]string{"2020 true", "1000 true", "1900 false", "1800 true"}, got); diff != "" || len(ranking.TooClose) != 2 {
		t.Errorf("%d are too close (-want +got):\n%s", len(ranking.TooClose), diff)
	}
	if e := rankOne(sampledCurve("1k1k", "a", sample{8, 60, 100, 0}), 60, 0); e.TooCloseToCall() {
		t.Error("a leader with no other series is too close to call")
	}
}

func TestCostsFollowTheInterval(t *testing.T) {
	e := rankOne(sampledCurve("1k1k", "a", sample{4, 100, 1000, 0}, sample{64, 20, 4000, 0}), 60, 0)
	low, high, _ := e.Interval(model.CostTotal)
	if !(1000 < e.Low && e.Low < e.Y && e.Y < e.High) || sixDigits(low, true) != sixDigits(1000/e.High, true) || sixDigits(high, true) != sixDigits(1000/e.Low, true) {
		t.Errorf("%+v costs %v to %v", e.Estimate.Estimate, low, high)
	}
}

func TestAnEstimateHasTheDoubtsOfThePointsAroundItsTarget(t *testing.T) {
	c := sampledCurve("1k1k", "a", sample{4, 100, 1000, 0}, sample{16, 60, 2000, 0}, sample{64, 20, 4000, 0})
	c.Points[2].Metrics.Set(model.RequestsSuccessful, 90)
	c.Points[2].Metrics.Set(model.RequestsFailed, 10)
	for target, want := range map[float64]bool{10: true, 40: true, 60: false, 80: false, 200: false} {
		if got := rankOne(c, target, 0).Doubts.LostRequests; got != want {
			t.Errorf("at %v, lost requests is %v", target, got)
		}
	}
	within := c.Within(model.Bounds{{Metric: model.ErrorRate, Limit: 0.05}}, roundPrices)
	if e := rankOne(within, 10, 0); e.Reason != analysis.NoBoundedMetric || e.LeftOut != (analysis.LeftOut{OutOfBounds: 1, NoBoundedMetric: 2}) {
		t.Errorf("under a bound on errors, the reason is %q and %+v are left out", e.Reason, e.LeftOut)
	}
}

func TestTheBoundToBlameDoesNotDependOnTheOrderOfThePoints(t *testing.T) {
	bounds := model.Bounds{{Metric: model.TTFT[model.P99], Limit: 1}, {Metric: model.TotalThroughput, Min: true, Limit: 500}}
	tooLittle, tooLate := sample{4, 100, 100, 0.1}, sample{64, 20, 800, 5}
	c := sampledCurve("1k1k", "a", tooLittle, tooLate)
	for range 2 {
		slices.Reverse(c.Points)
		if e := rankOne(c.Within(bounds, roundPrices), 50, 0); e.Reason != analysis.OverTTFTCap || e.Violation.Bound != bounds[0] {
			t.Errorf("the reason is %q, for %s, want the cap on TTFT", e.Reason, e.Violation.Bound.Name())
		}
	}
}

func TestFleetIsWholeReplicasOfTheBestPointForIt(t *testing.T) {
	// At 60 tok/s the estimate is higher, but a replica of 4 GPUs makes 4,000 tokens a second, and one of 1 GPU makes 600.
	measured := sampledCurve("1k1k", "a", sample{2, 90, 600, 0}, sample{8, 100, 1000, 0}, sample{64, 20, 4000, 0})
	measured.Points[0].Layout.GPUs = 1
	byRate := sampledCurve("1k1k", "a", sample{8, 100, 1000, 0})
	byRate.Points[0].RequestRate = 2
	for _, c := range []struct {
		curve  *curve.Curve
		sizing analysis.Sizing
		want   string
	}{
		{measured, analysis.Sizing{}, "none"},
		{measured, analysis.Sizing{Demand: 900}, "2 × 1 serve 1200, 0.75 busy, $7.2"},
		{measured, analysis.Sizing{Demand: 2000}, "1 × 4 serve 4000, 0.5 busy, $14.4"}, // as many GPUs, with more to spare
		{measured, analysis.Sizing{Demand: 8000}, "2 × 4 serve 8000, 1 busy, $28.8"},
		{measured, analysis.Sizing{Demand: 8000, Headroom: 0.25}, "3 × 4 serve 9600, 0.667 busy, $43.2"},
		{measured, analysis.Sizing{Demand: 600, Unit: analysis.OutputTokens}, "2 × 4 serve 800, 0.75 busy, $28.8"},
		{measured, analysis.Sizing{Demand: 3.125, Unit: analysis.Requests}, "8 × 4 serve 3.125, 1 busy, $115.2"},
		{measured, analysis.Sizing{Demand: 9, Unit: analysis.Concurrency}, "5 × 1 serve 10, 0.9 busy, $18"},
		{byRate, analysis.Sizing{Demand: 9, Unit: analysis.Concurrency}, "none"},
		{measured, analysis.Sizing{GPUs: 7}, "7 × 1 serve 4200, 1 busy, $25.2"},
		{measured, analysis.Sizing{GPUs: 9, Headroom: 1}, "2 × 4 serve 4000, 0.5 busy, $28.8"},
		{measured, analysis.Sizing{Megawatts: 0.016}, "2 × 4 serve 8000, 1 busy, $28.8"},
		{byRate, analysis.Sizing{GPUs: 3}, "none"},
	} {
		got := "none"
		if f := analysis.Rank([]*curve.Curve{c.curve}, analysis.RankOptions{ReadOptions: readAt(60), Sizing: c.sizing})[0].Entries[0].Fleet; f != nil {
			got = fmt.Sprintf("%d × %d serve %.6g, %.3g busy, $%.6g", f.Replicas, f.Point.Layout.GPUs, f.Serves, f.Utilization, f.USDPerHour)
		}
		if got != c.want {
			t.Errorf("%+v: got %s, want %s", c.sizing, got, c.want)
		}
	}
}

func TestBestMeasuredIsTheBestPointWithinTheLimits(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	small := func() float64 { return float64(random.IntN(8)) } // so that ties and missing metrics are common
	for range 2000 {
		target, maxTTFT := 1+small(), small()
		samples, best := make([]sample, 1+random.IntN(8)), 0.0
		for i := range samples {
			s := sample{i + 1, small(), small(), small()}
			if samples[i] = s; s.speed >= target && (maxTTFT == 0 || s.ttft > 0 && s.ttft <= maxTTFT) {
				best = max(best, s.throughput)
			}
		}
		e := rankOne(sampledCurve("1k1k", "a", samples...), target, maxTTFT)
		if e.Reaches() != (best > 0) || best > 0 && (e.Best.Y != best || e.Best.X < target || e.Y < best) {
			t.Fatalf("%v at %v under %v: estimate %v and best %+v, want a best of %v", samples, target, maxTTFT, e.Y, e.Best, best)
		}
	}
}
