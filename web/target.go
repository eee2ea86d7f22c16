package web

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"paretoboard/internal/analysis"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
)

// OverridePrefix starts the name of a parameter or a form field that holds the price of one kind of hardware.
const OverridePrefix = "price."

// TargetPage is what the pages that read curves at a target have in common: the ranking, the history and the models.
type TargetPage struct {
	Selection
	// Target is the interactivity, in tokens/s per user.
	Target  float64
	Pricing model.Pricing
	Books   []model.PriceBook
}

// estimateMetrics are those that follow from an estimate.
var estimateMetrics = []*model.Metric{model.CostTotal, model.TotalThroughput, model.TotalPerMW}

// target writes the target with its unit.
func (p TargetPage) target() string { return asTyped(p.Target) + " tok/s per user" }

// targetNote says which statistic the target refers to.
func (p TargetPage) targetNote() string {
	switch {
	case slices.Equal(p.Filter.Workloads, []string{model.Agentic}):
		return "The target is p90 interactivity: nine in ten requests are at least that fast."
	case slices.ContainsFunc(p.Series(), func(s model.Series) bool { return s.Workload == model.Agentic }):
		return "The target is median interactivity, and p90 for the agentic workload."
	default:
		return "The target is median interactivity: half of all requests are slower."
	}
}

const (
	interpolationNote = "≈ marks an estimate between two measured points."
	estimateNote      = interpolationNote + " In amber, its throughput is over twice the best measured: test it first."
)

// permalink is the view with its target, date and prices spelled out.
func (p TargetPage) permalink(newest time.Time) string {
	return p.pinned(newest, p.Pricing).With("interactivity", asTyped(p.Target)).Here()
}

// isSetting reports whether a parameter sets the date, the target or the prices.
func isSetting(name string) bool {
	return name == "as_of" || name == "interactivity" || name == "prices" || strings.HasPrefix(name, OverridePrefix)
}

// isTargetParameter reports whether a parameter is one that the ranking, the history and the models share.
func isTargetParameter(name string) bool { return isFacet(name) || isSetting(name) }

// sharedParameters keeps the parameters that all these pages share, and some others. The API refuses any that it doesn't know.
func (p TargetPage) sharedParameters(others ...string) Frame {
	return p.keep(func(name string) bool { return isTargetParameter(name) || slices.Contains(others, name) })
}

// within is the same view of one model and workload.
func (p TargetPage) within(group analysis.ModelWorkload) Frame {
	return p.sharedParameters().With("model", group.Model).With("workload", group.Workload)
}

// about is the same view of one series.
func (p TargetPage) about(series model.Series) Frame {
	frame := p.sharedParameters()
	for _, f := range facets {
		frame = frame.With(f.name, f.of(&series))
	}
	return frame
}

// settingParameters names those of the frame's parameters that set the date, the target or the prices.
func (f Frame) settingParameters() []string {
	return slices.Collect(maps.Keys(f.keep(isSetting).Query))
}

// overridable lists the hardware of the view, and any other that has an override, so that it can be undone.
func (p TargetPage) overridable() []string {
	hardware := slices.Collect(maps.Keys(p.Pricing.Overrides))
	for _, series := range p.Series() {
		hardware = append(hardware, series.Hardware)
	}
	slices.Sort(hardware)
	return slices.Compact(hardware)
}

// modelWorkloadName is such as "DeepSeek-R1 · 8k1k".
func (f Frame) modelWorkloadName(group analysis.ModelWorkload) string {
	return f.Names(model.DimModel, group.Model) + " · " + f.Names(model.DimWorkload, group.Workload)
}

// ModelPath is the escaped path of a model's page.
func ModelPath(key string) string { return "/models/" + url.PathEscape(key) }

// whyNot says why an estimate lacks a number.
func (p TargetPage) whyNot(e *analysis.Estimate) string {
	switch e.Reason {
	case analysis.TooSlow:
		return "Can't reach the target: tops out at " + below(e.Top, p.Target) + " tok/s per user"
	case analysis.OverTTFTCap:
		if e.Top == 0 {
			return "Every point is over the TTFT cap"
		}
		return "Reaches the target only over the TTFT cap"
	case analysis.NoTTFT:
		return "Lacks the p99 TTFT that the cap needs"
	case analysis.NoMetrics:
		return "No point has both " + midSentence(model.DefaultX(e.Series.Workload)) + " (TPOT) and total throughput"
	default:
		return p.Pricing.Book.Name + " has no price for " + p.Names(model.DimHardware, e.Series.Hardware)
	}
}

// lacking says in brief why an estimate would lack a metric.
func (p TargetPage) lacking(e *analysis.Estimate, metric *model.Metric) string {
	switch {
	case e.Reason == analysis.TooSlow:
		return "tops out at " + below(e.Top, p.Target) + "/user"
	case e.Reason == analysis.OverTTFTCap:
		return "over the TTFT cap"
	case e.Reason == analysis.NoTTFT:
		return "no p99 TTFT"
	case e.Reason == analysis.NoMetrics:
		return "not measured"
	case metric == model.CostTotal:
		return "no price"
	default:
		return "power unknown"
	}
}

// below formats a value with as many digits as it takes not to pass for a limit that it misses.
func below(value, limit float64) string {
	const mostDecimals = 12
	text := number.Format(value)
	for decimals := 1; decimals <= mostDecimals; decimals++ {
		if shown, err := strconv.ParseFloat(strings.ReplaceAll(text, ",", ""), 64); err != nil || shown < limit {
			break
		}
		text = number.Fixed(value, decimals)
	}
	return text
}

// estimated formats a metric of an estimate, which is marked where it is interpolated.
func estimated(e *analysis.Estimate, metric *model.Metric) string {
	value, ok := e.Of(metric)
	if !ok {
		return number.Missing
	}
	text := number.Format(value)
	switch {
	case metric.Unit == "$":
		text = "$" + text
	case metric == model.TotalPerMW:
		text = number.Format(value/1e6) + "M"
	}
	if e.Basis == frontier.Interpolated {
		return "≈" + text
	}
	return text
}

// hourly formats a price per hour, which may be missing: to the cent, unless that would lose most of it or add only noise.
func hourly(usd float64, ok bool) string {
	switch {
	case !ok || usd == 0:
		return number.Missing
	case usd < 0.1 || usd >= 100:
		return number.WithUnit(usd, "$")
	default:
		return "$" + number.Fixed(usd, 2)
	}
}

// asTyped writes a number of the request as it would be typed. 0 is one that was left out.
func asTyped(value float64) string {
	switch {
	case value == 0:
		return ""
	case value < 1e-6 || value >= 1e15:
		return strconv.FormatFloat(value, 'g', -1, 64)
	default:
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
}

// markedDeprecated reports whether a series needs a mark of its own: where its whole model and workload is deprecated, a notice says so.
func (p TargetPage) markedDeprecated(s model.Series) bool {
	return p.Deprecations.For(s) != nil && p.Deprecations.For(model.Series{Model: s.Model, Workload: s.Workload}) == nil
}

func (p TargetPage) bookPrice(hardware string) string {
	return cmp.Or(asTyped(p.Pricing.Book.Prices[hardware]), "none")
}
