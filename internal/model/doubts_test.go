package model

import "testing"

func TestStalled(t *testing.T) {
	// 32 clients that each get 50 tokens a second for 9 tenths of the time make 360 a second on each of 4 GPUs.
	for name, test := range map[string]struct {
		edit func(*Result)
		want bool
	}{
		"sound":                {func(r *Result) { r.Metrics.Set(OutputThroughput, 271) }, false},
		"under three quarters": {func(*Result) {}, true},
		"long queue":           {func(r *Result) { r.Metrics.Set(TTFT[Median], 10) }, false},
		"only a total":         {func(r *Result) { r.Metrics.Clear(OutputThroughput); r.Metrics.Set(TotalThroughput, 500) }, true},
		"no end-to-end":        {func(r *Result) { r.Metrics.Clear(E2E[Median]) }, true},
		"no TTFT":              {func(r *Result) { r.Metrics.Clear(TTFT[Median]) }, false},
		"limited by rate":      {func(r *Result) { r.RequestRate = 1 }, false},
		"no fixed lengths":     {func(r *Result) { r.Series.Workload = Agentic }, false},
		"few requests":         {func(r *Result) { r.Metrics.Set(RequestsSuccessful, 40) }, false},
	} {
		r := &Result{Series: Series{Workload: "1k1k"}, Point: Point{Layout: Layout{Pool: Pool{GPUs: 4}}, Concurrency: 32}}
		r.Metrics.Set(OutputThroughput, 269)
		r.Metrics.Set(TPOT[Median], 0.02)
		r.Metrics.Set(TTFT[Median], 2)
		r.Metrics.Set(E2E[Median], 20)
		if test.edit(r); r.Stalled() != test.want {
			t.Errorf("%s: stalled = %t", name, !test.want)
		}
	}
}

func TestLostRequests(t *testing.T) {
	for failed, want := range map[float64]bool{0: false, 5: false, 6: true} {
		var r Result
		r.Metrics.Set(RequestsFailed, failed)
		if r.LostRequests() {
			t.Errorf("%g failed of an unknown number count as lost", failed)
		}
		if r.Metrics.Set(RequestsSuccessful, 100-failed); r.LostRequests() != want {
			t.Errorf("%g of 100 failed: lost = %t", failed, !want)
		}
	}
}
