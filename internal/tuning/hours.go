package tuning

import (
	"paretoboard/internal/model"
	"paretoboard/internal/number"
)

// Hours is GPU time: the duration of benchmarks times their GPUs. It leaves out the start of servers.
type Hours struct {
	Value     float64 `json:"gpu_hours" doc:"The duration of the benchmarks times their GPUs, which leaves out the start of servers."`
	Estimated bool    `json:"gpu_hours_estimated" doc:"Whether any of that doesn't come from a measured duration."`
}

// Plus adds two times.
func (h Hours) Plus(other Hours) Hours {
	return Hours{h.Value + other.Value, h.Estimated || other.Estimated}
}

// HoursNote goes with every figure that [Hours.String] writes.
const HoursNote = "GPU-hours leave out the start of servers, and ≈ marks an estimate."

// Number writes the time without its unit.
func (h Hours) Number() string {
	text := number.Fixed(h.Value, 0)
	switch {
	case h.Value > 0 && h.Value < 1:
		text = number.Fixed(h.Value, 2)
	case h.Value > 0 && h.Value < 100:
		text = number.Fixed(h.Value, 1)
	}
	if h.Estimated {
		return "≈" + text
	}
	return text
}

// String is such as "≈12.5 GPU-hours".
func (h Hours) String() string { return h.Number() + " GPU-hours" }

// What is assumed where nothing was measured. The first two are how InferenceX runs its benchmarks.
const (
	requestsPerUser = 10
	agenticSeconds  = 3600
	usualTPOT       = 0.02
	usualTokens     = 1024
)

const secondsPerHour = 3600

// HoursOf gives the GPU time that a result took. With no duration, it is estimated from its requests and their latency.
func HoursOf(r *model.Result) Hours {
	m := &r.Metrics
	if seconds, _ := m.Get(model.Duration); seconds > 0 {
		return Hours{Value: seconds * float64(r.Layout.GPUs) / secondsPerHour}
	}
	typical := func(family map[model.Stat]*model.Metric) float64 {
		if mean, ok := m.Get(family[model.Mean]); ok {
			return mean
		}
		median, _ := m.Get(family[model.Median])
		return median
	}
	latency := typical(model.E2E)
	if latency == 0 && typical(model.TPOT) > 0 {
		if _, osl, fixed := model.Lengths(r.Series.Workload); fixed {
			latency = typical(model.TTFT) + typical(model.TPOT)*float64(osl)
		}
	}
	var seconds float64
	switch requests, _ := m.Get(model.RequestsSuccessful); {
	case requests > 0 && r.RequestRate > 0:
		seconds = requests/r.RequestRate + latency
	case latency == 0 || r.Series.Workload == model.Agentic:
		return GuessHours(r.Series.Workload, r.Layout.GPUs)
	case requests > 0 && r.Concurrency > 0:
		seconds = latency * max(requests/float64(r.Concurrency), 1)
	default:
		seconds = latency * requestsPerUser
	}
	return Hours{seconds * float64(r.Layout.GPUs) / secondsPerHour, true}
}

// GuessHours gives the GPU time of a job of whose series nothing is known but the workload.
func GuessHours(workload string, gpus int) Hours {
	seconds := float64(agenticSeconds)
	if workload != model.Agentic {
		_, osl, fixed := model.Lengths(workload)
		if !fixed {
			osl = usualTokens
		}
		seconds = requestsPerUser * usualTPOT * float64(osl)
	}
	return Hours{seconds * float64(max(gpus, 1)) / secondsPerHour, true}
}
