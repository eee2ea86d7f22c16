package present

import (
	"fmt"
	"strconv"
	"strings"

	"paretoboard/internal/analysis"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
)

// Value writes a metric's value for a cell whose column has the unit: "$0.123", "1,234", or "1.20M" for a rate per megawatt.
func Value(value float64, metric *model.Metric) string {
	switch {
	case metric.Unit == "$":
		return "$" + number.Format(value)
	case metric == model.TotalPerMW || metric == model.OutputPerMW:
		return number.Format(value/1e6) + "M"
	default:
		return number.Format(value)
	}
}

// Estimate writes a metric of an estimate, which is marked where it is interpolated.
func Estimate(e *analysis.Estimate, metric *model.Metric) string {
	switch value, ok := e.Of(metric); {
	case !ok:
		return number.Missing
	case e.Basis == frontier.Interpolated:
		return "≈" + Value(value, metric)
	default:
		return Value(value, metric)
	}
}

// Interval writes the bounds of a metric of an estimate, such as "1,100 to 1,400". It is empty where that was measured.
func Interval(e *analysis.Estimate, metric *model.Metric) string {
	if low, high, ok := e.Interval(metric); ok && e.Basis == frontier.Interpolated {
		return Value(low, metric) + " to " + Value(high, metric)
	}
	return ""
}

// Rule says what a rule does between measured points, to follow "estimated".
func Rule(rule frontier.Rule) string {
	return map[frontier.Rule]string{
		frontier.ByLayout: "along the best layout's own curve",
		frontier.Log:      "on a straight line in log(throughput)",
		frontier.Cubic:    "on a monotone cubic",
		frontier.None:     "as the best measured point",
	}[rule] + " (estimate=" + string(rule) + ")"
}

// Hourly writes a price per hour, which may be missing: to the cent, unless that would lose most of it or add only noise.
func Hourly(usd float64, ok bool) string {
	switch {
	case !ok || usd == 0:
		return number.Missing
	case usd < 0.1 || usd >= 100:
		return number.WithUnit(usd, "$")
	default:
		return "$" + number.Fixed(usd, 2)
	}
}

// AsTyped writes a number of a request as it would be typed. 0 is one that was left out.
func AsTyped(value float64) string {
	switch {
	case value == 0:
		return ""
	case value < 1e-6 || value >= 1e15:
		return strconv.FormatFloat(value, 'g', -1, 64)
	default:
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
}

// MidSentence is the label of a metric without its capital.
func MidSentence(metric *model.Metric) string {
	return strings.ToLower(metric.Label[:1]) + metric.Label[1:]
}

// Bounds writes bounds as a list, such as "p99 TPOT ≤ 0.05 s, error rate ≤ 1%".
func Bounds(bounds model.Bounds) string {
	texts := make([]string, len(bounds))
	for i, bound := range bounds {
		limit := strconv.FormatFloat(bound.Limit, 'f', -1, 64) + " " + bound.Metric.Unit
		switch {
		case bound.Metric == model.ErrorRate:
			limit = strconv.FormatFloat(100*bound.Limit, 'f', -1, 32) + "%"
		case bound.Metric.Unit == "$":
			limit = "$" + strings.TrimSuffix(limit, " $")
		}
		texts[i] = MidSentence(bound.Metric) + map[bool]string{true: " ≥ ", false: " ≤ "}[bound.Min] + limit
	}
	return strings.Join(texts, ", ")
}

// SLO writes an SLO's target and bounds.
func SLO(slo model.SLO) string {
	if slo.Interactivity == 0 {
		return Bounds(slo.Bounds)
	}
	return strings.TrimSuffix(AsTyped(slo.Interactivity)+" tok/s per user, "+Bounds(slo.Bounds), ", ")
}

// DemandUnits names the units of a demand.
var DemandUnits = map[analysis.DemandUnit]string{
	analysis.TotalTokens:  "input + output tok/s",
	analysis.OutputTokens: "output tok/s",
	analysis.Requests:     "requests/s",
	analysis.Concurrency:  "requests at once",
}

// Sizing says what a fleet is for, such as "For 10 requests/s and 25% more" or "With 64 GPUs".
func Sizing(s analysis.Sizing) string {
	inFull := func(value float64) string {
		_, decimals, _ := strings.Cut(AsTyped(value), ".")
		return number.Fixed(value, len(decimals))
	}
	text := "For " + inFull(s.Demand) + " " + DemandUnits[s.Unit]
	if s.GPUs > 0 {
		text = "With " + number.Count(int(s.GPUs), "GPU")
	} else if s.Megawatts > 0 {
		text = "With " + inFull(s.Megawatts) + " MW"
	}
	if s.Headroom > 0 {
		text += " and " + strconv.FormatFloat(100*s.Headroom, 'f', -1, 32) + "% headroom"
	}
	return text
}

// Fleet writes a fleet, such as "13 replicas of TP4 at concurrency 8, 52 GPUs, $131 an hour".
func Fleet(f *analysis.Fleet) string {
	text := number.Count(f.Replicas, "replica") + " of " + f.Point.Layout.String()
	if f.Point.RequestRate > 0 {
		text += " at " + number.WithUnit(f.Point.RequestRate, "req/s")
	} else {
		text += " at concurrency " + strconv.Itoa(f.Point.Concurrency)
	}
	if text += ", " + number.Count(f.GPUs, "GPU"); f.USDPerHour > 0 {
		text += ", " + Hourly(f.USDPerHour, true) + " an hour"
	}
	return text
}

// BenchmarkCommand sweeps a running server at some lengths, and saves a result that can be uploaded for each load.
func BenchmarkCommand(isl, osl int) string {
	return fmt.Sprintf(`for c in 4 8 16 32 64 128; do
  vllm bench serve --model "$MODEL" --dataset-name random \
    --random-input-len %d --random-output-len %d --ignore-eos \
    --max-concurrency "$c" --num-prompts "$((10 * c))" \
    --percentile-metrics ttft,tpot,itl,e2el --save-result
done`, isl, osl)
}
