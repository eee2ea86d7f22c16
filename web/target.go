package web

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"paretoboard/internal/analysis"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/internal/present"
	"paretoboard/internal/report"
)

// OverridePrefix starts the name of a parameter or a form field that holds the price of one kind of hardware.
const OverridePrefix = "price."

// TargetPage is what the pages that read curves at a target have in common.
type TargetPage struct {
	Selection
	// Target is the interactivity, in tokens/s per user.
	Target float64
	report.ReadParams
	Books []model.PriceBook
	SLOs  []model.SLO
}

// target writes an interactivity with its unit.
func (TargetPage) target(interactivity float64) string {
	return present.AsTyped(interactivity) + " tok/s per user"
}

// withinBounds follows a heading, and is empty with no bounds.
func (p TargetPage) withinBounds() string {
	if len(p.SLO.Bounds) == 0 {
		return ""
	}
	return ", with " + present.Bounds(p.SLO.Bounds)
}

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
	unprovenNote      = interpolationNote + " In amber, its throughput is over twice the best measured: test it first."
)

// estimateNote says how the page's numbers are estimated.
func (p TargetPage) estimateNote() string {
	if p.Rule == frontier.None {
		return "Nothing is estimated: each number is that of the best measured point that meets the target (estimate=none)."
	}
	return "≈ marks an estimate between measured points, " + present.Rule(p.Rule) + ". In amber it is rough: its interval spans over a factor of two."
}

// pinned is the view with its data fixed, and its prices, rule and bounds spelled out.
func (p TargetPage) pinned() Frame {
	pinned := p.withSLO(p.SLO).With("prices", p.Pricing.Book.Name).With("estimate", string(p.Rule))
	if p.SLO.Interactivity > 0 && !p.Query.Has("interactivity") {
		pinned = pinned.With("interactivity", present.AsTyped(p.SLO.Interactivity))
	}
	return pinned.withSeen()
}

// permalink is the pinned view with its target spelled out too.
func (p TargetPage) permalink() string {
	return p.pinned().With("interactivity", present.AsTyped(p.Target)).Here()
}

// isLimit reports whether a parameter sets a bound, or names an SLO.
func isLimit(name string) bool { return name == "slo" || model.IsBound(name) }

// isSetting reports whether a parameter sets the date, the target, the bounds, the rule of estimates or the prices.
func isSetting(name string) bool {
	return name == "as_of" || name == "interactivity" || name == "estimate" || isLimit(name) || isPricing(name)
}

// isTargetParameter reports whether a parameter is one that the pages with a target share.
func isTargetParameter(name string) bool { return isFacet(name) || isSetting(name) }

// sharedParameters keeps the parameters that all these pages share, and some others. The API refuses any that it doesn't know.
func (p TargetPage) sharedParameters(others ...string) Frame {
	return p.keep(func(name string) bool {
		return isTargetParameter(name) || name == SeenParameter || slices.Contains(others, name)
	})
}

// forModelWorkload is the same view of one model and workload.
func (p TargetPage) forModelWorkload(group analysis.ModelWorkload) Frame {
	return p.sharedParameters(rankingParameters...).With("model", group.Model).With("workload", group.Workload)
}

// forSeries is the same view of one series.
func (p TargetPage) forSeries(series model.Series) Frame {
	frame := p.sharedParameters(rankingParameters...)
	for _, f := range facets {
		frame = frame.With(f.name, f.of(&series))
	}
	return frame
}

// settingParameters names those of the frame's parameters that are settings.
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
		return "Can't reach the target: tops out at " + formatBelow(e.Top, p.Target) + " tok/s per user"
	case analysis.OverTTFTCap, analysis.OutOfBounds:
		if e.Top == 0 {
			return "Every point misses a limit, such as " + present.Bounds(model.Bounds{e.Violation.Bound})
		}
		return "Reaches the target only by missing " + present.Bounds(model.Bounds{e.Violation.Bound})
	case analysis.NoTTFT, analysis.NoBoundedMetric:
		return "Lacks the " + present.MidSentence(e.Violation.Bound.Metric) + " that a limit needs"
	case analysis.NoMetrics:
		return "No point has both " + present.MidSentence(model.DefaultX(e.Series.Workload)) + " (TPOT) and total throughput"
	default:
		return p.Pricing.Book.Name + " has no price for " + p.Names(model.DimHardware, e.Series.Hardware)
	}
}

// whyMissing says in brief why an estimate would lack a metric.
func whyMissing(e *analysis.Estimate, metric *model.Metric, target float64) string {
	switch {
	case e.Reason == analysis.TooSlow:
		return "tops out at " + formatBelow(e.Top, target) + "/user"
	case e.Violation != nil && e.Violation.Unknown:
		return "no " + present.MidSentence(e.Violation.Bound.Metric)
	case e.Violation != nil:
		return "misses its " + present.MidSentence(e.Violation.Bound.Metric) + " limit"
	case e.Reason == analysis.NoMetrics || metric.Axis == model.AxisX:
		return "not measured"
	case metric == model.CostTotal:
		return "no price"
	default:
		return "power unknown"
	}
}

// formatBelow formats a value with as many digits as it takes not to pass for a limit that it misses.
func formatBelow(value, limit float64) string {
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

// markedDeprecated reports whether a series needs a mark of its own: where its whole model and workload is deprecated, a notice says so.
func (p TargetPage) markedDeprecated(s model.Series) bool {
	return p.Deprecations.For(s) != nil && p.Deprecations.For(model.Series{Model: s.Model, Workload: s.Workload}) == nil
}

func (p TargetPage) bookPrice(hardware string) string {
	return cmp.Or(present.AsTyped(p.Pricing.Book.Prices[hardware]), "none")
}

// decimalsOf gives the digits after the point of a number as it would be typed.
func decimalsOf(value float64) string {
	_, decimals, _ := strings.Cut(present.AsTyped(value), ".")
	return decimals
}
