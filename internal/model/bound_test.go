package model_test

import (
	"fmt"
	"math"
	"testing"

	"paretoboard/internal/model"
)

func TestBounds(t *testing.T) {
	var metrics model.Metrics
	metrics.Set(model.TPOT[model.P99], 0.1+0.2)
	metrics.Set(model.TotalThroughput, 1000)
	metrics.Set(model.RequestsSuccessful, 98)
	metrics.Set(model.RequestsFailed, 2)
	for _, c := range []struct {
		limits map[string]float64
		want   string
	}{
		{map[string]float64{"max.tpot_p99_s": 0.3, "min.interactivity_p99": 3, "max.error_rate": 0.02, "max.usd_per_m_total_tokens": 1}, ""},
		{map[string]float64{"max.error_rate": 0}, "max.error_rate false"},
		{map[string]float64{"min.total_tok_s_per_gpu": 1001}, "min.total_tok_s_per_gpu false"},
		{map[string]float64{"max.e2e_p99_s": 9}, "max.e2e_p99_s true"},
		{map[string]float64{"max.e2e_p99_s": 9, "max.tpot_p99_s": 0.2}, "max.tpot_p99_s false"},
	} {
		var bounds model.Bounds
		for name, limit := range c.limits {
			bound, err := model.NewBound(name, limit)
			if err != nil {
				t.Fatal(err)
			}
			bounds = bounds.With(bound)
		}
		got := ""
		if violation := bounds.Check(&metrics, model.Costs{USDPerGPUHour: 3.6}); violation != nil {
			got = fmt.Sprint(violation.Bound.Name(), " ", violation.Unknown)
		}
		if got != c.want {
			t.Errorf("%v: got %q, want %q", c.limits, got, c.want)
		}
	}
	for name, limit := range map[string]float64{"max.speed": 1, "top.tpot_p99_s": 1, "max.tpot_p99_s": -1, "min.duration_s": math.NaN(), "max.error_rate": 5} {
		if _, err := model.NewBound(name, limit); err == nil {
			t.Errorf("%s=%v is taken", name, limit)
		}
	}
}
