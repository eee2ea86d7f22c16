package analysis_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"paretoboard/internal/analysis"
	"paretoboard/internal/curve"
	"paretoboard/internal/model"
)

// At 3.60 $ an hour, 1,000 tokens a second cost 1 $ a million.
var roundPrices = model.Pricing{
	Book: model.PriceBook{Name: "round", Prices: map[string]float64{"a": 3.6, "b": 1.8, "c": 3.6}},
	KW:   map[string]float64{"a": 2},
}

// sample is a point on 4 GPUs, a tenth of whose tokens are output. A metric of 0 is missing.
type sample struct {
	concurrency             int
	speed, throughput, ttft float64
}

func sampledCurve(workload, hardware string, samples ...sample) *curve.Curve {
	c := &curve.Curve{Series: model.Series{Model: "m", Workload: workload, Hardware: hardware}, Run: &model.Run{ID: "1"}}
	for _, s := range samples {
		r := &model.Result{Point: model.Point{Concurrency: s.concurrency, Layout: model.Layout{Pool: model.Pool{GPUs: 4}}}}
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
	}, analysis.RankOptions{Target: 60, Pricing: roundPrices})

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
		"a beaten point comes back":     {[]sample{{1, 60, 100, 1}, {2, 70, 900, 3}}, 100, "", analysis.LeftOut{OverTTFTCap: 1}},
		"no estimate towards a dropped": {[]sample{{1, 70, 100, 1}, {2, 30, 900, 3}}, 100, "", analysis.LeftOut{OverTTFTCap: 1}},
		"all over":                      {[]sample{{1, 10, 100, 3}}, 0, analysis.OverTTFTCap, analysis.LeftOut{OverTTFTCap: 1}},
		"the fast one over":             {[]sample{{1, 60, 100, 3}, {2, 30, 900, 1}}, 0, analysis.OverTTFTCap, analysis.LeftOut{OverTTFTCap: 1}},
		"slow with or without the cap":  {[]sample{{1, 40, 100, 3}, {2, 30, 900, 1}}, 0, analysis.TooSlow, analysis.LeftOut{OverTTFTCap: 1}},
		"unknown is not within":         {[]sample{{1, 60, 100, 0}, {2, 55, 200, 3}}, 0, analysis.NoTTFT, analysis.LeftOut{NoTTFT: 1, OverTTFTCap: 1}},
		"no TPOT":                       {[]sample{{1, 0, 100, 1}}, 0, analysis.NoMetrics, analysis.LeftOut{NoMetrics: 1}},
	} {
		question := analysis.RankOptions{Target: 50, MaxTTFT: 2, Pricing: roundPrices}
		e := analysis.Rank([]*curve.Curve{sampledCurve("1k1k", "a", c.samples...)}, question)[0].Entries[0]
		if e.Throughput != c.throughput || e.Reason != c.reason || e.LeftOut != c.leftOut || (e.Best != nil) != (c.throughput > 0) {
			t.Errorf("%s: throughput %v, reason %q, left out %+v, best %v", name, e.Throughput, e.Reason, e.LeftOut, e.Best)
		}
	}
}

func TestFleetIsWholeReplicasOfWhatWasMeasured(t *testing.T) {
	// The estimate is 2,000 a GPU, but the point that meets the target makes 1,000: 4,000 a replica.
	measured := sampledCurve("1k1k", "a", sample{8, 100, 1000, 0}, sample{64, 20, 4000, 0})
	byRate := sampledCurve("1k1k", "a", sample{8, 100, 1000, 0})
	byRate.Points[0].RequestRate = 2
	for _, c := range []struct {
		curve  *curve.Curve
		demand analysis.Demand
		want   *analysis.Fleet
	}{
		{measured, analysis.Demand{}, nil},
		{measured, analysis.Demand{Amount: 1000, Unit: analysis.TotalTokens}, &analysis.Fleet{Replicas: 1, GPUs: 4, Utilization: 0.25, USDPerHour: 14.4}},
		{measured, analysis.Demand{Amount: 8000, Unit: analysis.TotalTokens}, &analysis.Fleet{Replicas: 2, GPUs: 8, Utilization: 1, USDPerHour: 28.8}},
		{measured, analysis.Demand{Amount: 600, Unit: analysis.OutputTokens}, &analysis.Fleet{Replicas: 2, GPUs: 8, Utilization: 0.75, USDPerHour: 28.8}},
		{measured, analysis.Demand{Amount: 9, Unit: analysis.Concurrency}, &analysis.Fleet{Replicas: 2, GPUs: 8, Utilization: 0.5625, USDPerHour: 28.8}},
		{byRate, analysis.Demand{Amount: 9, Unit: analysis.Concurrency}, nil},
	} {
		e := analysis.Rank([]*curve.Curve{c.curve}, analysis.RankOptions{Target: 60, Demand: c.demand, Pricing: roundPrices})[0].Entries[0]
		if diff := cmp.Diff(c.want, e.Fleet); diff != "" {
			t.Errorf("%+v (-want +got):\n%s", c.demand, diff)
		}
	}
}

func TestBestMeasuredIsTheBestPointWithinTheLimits(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	small := func() float64 { return float64(random.IntN(8)) } // so that ties and missing metrics are common
	for range 2000 {
		question := analysis.RankOptions{Target: 1 + small(), MaxTTFT: small(), Pricing: roundPrices}
		samples, best := make([]sample, 1+random.IntN(8)), 0.0
		for i := range samples {
			s := sample{i + 1, small(), small(), small()}
			if samples[i] = s; s.speed >= question.Target && (question.MaxTTFT == 0 || s.ttft > 0 && s.ttft <= question.MaxTTFT) {
				best = max(best, s.throughput)
			}
		}
		e := analysis.Rank([]*curve.Curve{sampledCurve("1k1k", "a", samples...)}, question)[0].Entries[0]
		if e.Reaches() != (best > 0) || best > 0 && (e.Best.Y != best || e.Best.X < question.Target || e.Throughput < best) {
			t.Fatalf("%v at %v under %v: estimate %v and best %+v, want a best of %v", samples, question.Target, question.MaxTTFT, e.Throughput, e.Best, best)
		}
	}
}
