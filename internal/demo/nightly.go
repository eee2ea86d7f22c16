package demo

import (
	"paretoboard/internal/model"
)

// nightly measures one recipe every night from a day on. One night has a slow node and another a job that stalls, and
// neither is a change. Then a pull request makes the recipe slower, and the next night confirms it.
func (s *story) nightly(first model.Day) {
	const nights, slowNode, stall, regression = 12, 3, 6, 9
	watched := *s.otter2.on(b200)
	for night := range nights {
		sweep, note := watched, "Nightly check of "+watched.llm.name+" on B200."
		if night == slowNode {
			sweep.tunings = []efficiency{{memory: 0.9, compute: 0.9, dispatch: 0.9}}
		}
		if night >= regression {
			sweep.flags, sweep.tunings = "--max-cudagraph-capture-size 8", []efficiency{{memory: 0.95, compute: 0.95, dispatch: 0.9}}
		}
		a := s.start(model.DayOf(first.Start().AddDate(0, 0, night)), note)
		switch results := a.measure(sweep); night {
		case stall:
			addStall(results[2])
		case regression:
			a.addChangelog("465", lineup{sweep}, "Capture CUDA graphs for small batches only, to start the server sooner")
		}
	}
}

// addStall makes a result that of a server which stood still for a while: a few requests wait long, and the clock runs on.
func addStall(r *model.Result) {
	const longer = 1.6
	m := &r.Metrics
	mean, _ := m.Get(model.E2E[model.Mean])
	add := func(metric *model.Metric, seconds float64) {
		value, _ := m.Get(metric)
		m.Set(metric, value+seconds)
	}
	for _, family := range []map[model.Stat]*model.Metric{model.TTFT, model.E2E} {
		add(family[model.Mean], (longer-1)*mean)
		for _, stat := range []model.Stat{model.Std, model.P90, model.P99, model.P999} {
			add(family[stat], requestsPerClient*(longer-1)*mean)
		}
	}
	for _, rate := range []*model.Metric{model.TotalThroughput, model.InputThroughput, model.OutputThroughput} {
		value, _ := m.Get(rate)
		m.Set(rate, value/longer)
	}
	duration, _ := m.Get(model.Duration)
	m.Set(model.Duration, longer*duration)
}
