package model

import (
	"slices"
	"strings"
)

// Stat is a statistic of a distribution over requests.
type Stat string

// The statistics.
const (
	Mean   Stat = "mean"
	Median Stat = "median"
	Std    Stat = "std"
	P75    Stat = "p75"
	P90    Stat = "p90"
	P95    Stat = "p95"
	P99    Stat = "p99"
	P999   Stat = "p999"
)

// Stats lists every statistic, in the order of their slots.
var Stats = []Stat{Mean, Median, Std, P75, P90, P95, P99, P999}

// The stored metrics. A slot is a position in the database's array of metrics, so it is never changed or reused:
// a new metric takes the next one, and Slots grows.
var (
	TotalThroughput   = throughput(0, "total_tok_s_per_gpu", "Total throughput per GPU")
	OutputThroughput  = throughput(1, "output_tok_s_per_gpu", "Output throughput per GPU")
	InputThroughput   = throughput(2, "input_tok_s_per_gpu", "Input throughput per GPU")
	DecodeThroughput  = throughput(3, "output_tok_s_per_decode_gpu", "Output throughput per decode GPU")
	PrefillThroughput = throughput(4, "input_tok_s_per_prefill_gpu", "Input throughput per prefill GPU")

	TTFT = latencies(5, "ttft", "TTFT", "Time to first token")
	TPOT = latencies(13, "tpot", "TPOT", "Time per output token")
	ITL  = latencies(21, "itl", "ITL", "Inter-token latency")
	E2E  = latencies(29, "e2e", "end-to-end latency", "End-to-end latency")

	// Interactivity is 1 / TPOT at the same statistic, so p99 is the slow tail. It is stored only where TPOT is
	// absent, and has no Std.
	Interactivity = interactivities(37)

	RequestsSuccessful = detail(44, "requests_successful", "Successful requests", "requests")
	RequestsFailed     = detail(45, "requests_failed", "Failed requests", "requests")
	InputTokensMean    = detail(46, "input_tokens_mean", "Mean input length", "tokens")
	OutputTokensMean   = detail(47, "output_tokens_mean", "Mean output length", "tokens")
	Duration           = detail(48, "duration_s", "Duration", "s")

	MeasuredPower        = detail(49, "measured_power_w", "Measured power per GPU", "W")
	MeasuredEnergyTotal  = measuredEnergy(50, "total")
	MeasuredEnergyOutput = measuredEnergy(51, "output")
)

// The metrics that follow from a throughput and the [Costs] of the hardware.
var (
	CostTotal  = cost("total", TotalThroughput)
	CostOutput = cost("output", OutputThroughput)
	CostInput  = cost("input", InputThroughput)

	TotalPerMW   = perMegawatt("total", TotalThroughput)
	OutputPerMW  = perMegawatt("output", OutputThroughput)
	EnergyTotal  = energy("total", TotalThroughput)
	EnergyOutput = energy("output", OutputThroughput)
)

// Registry lists every metric, in the order in which pickers and exports show them.
var Registry = slices.Concat(
	[]*Metric{TotalThroughput, OutputThroughput, InputThroughput, DecodeThroughput, PrefillThroughput},
	byStat(Interactivity), byStat(TTFT), byStat(TPOT), byStat(ITL), byStat(E2E),
	[]*Metric{
		CostTotal, CostOutput, CostInput, TotalPerMW, OutputPerMW, EnergyTotal, EnergyOutput,
		MeasuredEnergyTotal, MeasuredEnergyOutput, MeasuredPower,
		RequestsSuccessful, RequestsFailed, InputTokensMean, OutputTokensMean, Duration,
	},
)

var metricsByName = func() map[string]*Metric {
	byName := make(map[string]*Metric, len(Registry))
	for _, metric := range Registry {
		byName[metric.Name] = metric
	}
	return byName
}()

// LookupMetric finds a metric of the registry by its name.
func LookupMetric(name string) (*Metric, bool) {
	metric, ok := metricsByName[name]
	return metric, ok
}

// DefaultX is the interactivity by which a workload is judged unless another is asked for.
func DefaultX(workload string) *Metric {
	if workload == Agentic {
		return Interactivity[P90]
	}
	return Interactivity[Median]
}

func throughput(slot int, name, label string) *Metric {
	return &Metric{Name: name, Label: label, Group: "Throughput", Unit: "tok/s", Better: Higher, Axis: AxisY, slot: slot}
}

func detail(slot int, name, label, unit string) *Metric {
	return &Metric{Name: name, Label: label, Group: "Benchmark", Unit: unit, Better: Neither, Axis: NoAxis, slot: slot}
}

func latencies(firstSlot int, name, label, group string) map[Stat]*Metric {
	family := map[Stat]*Metric{}
	for i, stat := range Stats {
		family[stat] = &Metric{
			Name: name + "_" + string(stat) + "_s", Label: stat.Label() + " " + label, Group: group,
			Unit: "s", Better: Lower, Axis: AxisX, slot: firstSlot + i,
		}
	}
	family[Std].Axis = NoAxis
	return family
}

func interactivities(firstSlot int) map[Stat]*Metric {
	family := map[Stat]*Metric{}
	for _, stat := range Stats {
		if stat == Std {
			continue
		}
		tpot := TPOT[stat]
		family[stat] = &Metric{
			Name: "interactivity_" + string(stat), Label: stat.Label() + " interactivity", Group: "Interactivity",
			Unit: "tok/s per user", Better: Higher, Axis: AxisX, slot: firstSlot + len(family),
			derive: func(m *Metrics, _ Costs) (float64, bool) {
				seconds, ok := m.Get(tpot)
				return 1 / seconds, ok
			},
		}
	}
	return family
}

func measuredEnergy(slot int, tokens string) *Metric {
	return &Metric{
		Name: "measured_joules_per_" + tokens + "_token", Label: "Measured GPU energy per " + tokens + " token",
		Group: "Energy", Unit: "J", Better: Lower, Axis: AxisY, slot: slot,
	}
}

func cost(tokens string, rate *Metric) *Metric {
	return &Metric{
		Name: "usd_per_m_" + tokens + "_tokens", Label: "Cost per million " + tokens + " tokens",
		Group: "Cost", Unit: "$", Better: Lower, Axis: AxisY, slot: noSlot, derive: fromRate(rate, Costs.USDPerMillion),
	}
}

func perMegawatt(tokens string, rate *Metric) *Metric {
	return &Metric{
		Name: tokens + "_tok_s_per_mw", Label: capitalize(tokens) + " throughput per all-in MW",
		Group: "Energy", Unit: "tok/s", Better: Higher, Axis: AxisY, slot: noSlot, derive: fromRate(rate, Costs.PerMegawatt),
	}
}

func energy(tokens string, rate *Metric) *Metric {
	return &Metric{
		Name: "joules_per_" + tokens + "_token", Label: "All-in energy per " + tokens + " token",
		Group: "Energy", Unit: "J", Better: Lower, Axis: AxisY, slot: noSlot, derive: fromRate(rate, Costs.Joules),
	}
}

func fromRate(rate *Metric, convert func(Costs, float64) (float64, bool)) func(*Metrics, Costs) (float64, bool) {
	return func(m *Metrics, costs Costs) (float64, bool) {
		perGPU, _ := m.Get(rate) // 0 where it is missing, which converts to nothing
		return convert(costs, perGPU)
	}
}

func byStat(family map[Stat]*Metric) []*Metric {
	var metrics []*Metric
	for _, stat := range Stats {
		if metric, ok := family[stat]; ok {
			metrics = append(metrics, metric)
		}
	}
	return metrics
}

// Label is the statistic's name for people, such as "P99.9".
func (s Stat) Label() string {
	if s == P999 {
		return "P99.9"
	}
	return capitalize(string(s))
}

func capitalize(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
