package present

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"paretoboard/internal/analysis"
	"paretoboard/internal/catalog"
	"paretoboard/internal/frontier"
	"paretoboard/internal/markdown"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/internal/quality"
)

// Versus is a comparison of two sides, with what it takes to put it in words. Its methods take a function that quotes
// the names in a sentence, as those are users' text.
type Versus struct {
	*analysis.Versus
	Sides   [2]VersusSide
	Catalog *catalog.Catalog
}

// VersusSide is what was asked for on one side.
type VersusSide struct {
	analysis.SideChoice
	Accuracy quality.Board
}

// Names names the sides by what sets them apart, such as "GB200" and "B200 as of 2026-03-01".
func (v Versus) Names() (names [2]string) {
	for i, side := range v.Sides {
		other := v.Sides[1-i]
		var words []string
		for _, field := range model.SeriesFields {
			own := *field.Wanted(&side.Filter)
			// The hardware is named even where both sides share it, unless all that they have is in the heading.
			if !slices.Equal(own, *field.Wanted(&other.Filter)) || field.Name == model.DimHardware && len(own) == 1 {
				words = append(words, v.choices(field.Name, own))
			}
		}
		name := strings.Join(strings.Fields(strings.Join(words, " ")), " ")
		switch {
		case side.Run != "":
			name += " in run " + side.Run
		case side.Filter.AsOf.Equal(other.Filter.AsOf) && other.Run == "":
		case side.Filter.AsOf.IsZero():
			name += " now"
		default:
			name += " as of " + string(model.DayOf(side.Filter.AsOf))
		}
		if name == "" || name[0] == ' ' {
			name = "the best" + name
		}
		names[i] = name
	}
	if names[0] == names[1] {
		names[0], names[1] = names[0]+" (A)", names[1]+" (B)"
	}
	return names
}

func (v Versus) choices(dimension model.Dimension, keys []string) string {
	names := make([]string, len(keys))
	for i, key := range keys {
		switch {
		case dimension == model.DimDisagg:
			names[i] = map[string]string{"true": "disaggregated", "false": "aggregated"}[key]
		case dimension == model.DimSpec && key == model.NoSpec:
			names[i] = "without speculation"
		default:
			names[i] = cmp.Or(v.Catalog.Name(dimension, key), "with no variant")
		}
	}
	return strings.Join(names, " or ")
}

// Subject names the model and the workload, as far as the sides share them.
func (v Versus) Subject() string {
	var parts []string
	for _, dimension := range []model.Dimension{model.DimModel, model.DimWorkload} {
		if len(v.A.Curves) > 0 && len(v.B.Curves) > 0 && dimension.Of(v.A.Curves[0].Series) == dimension.Of(v.B.Curves[0].Series) {
			parts = append(parts, v.Catalog.Name(dimension, dimension.Of(v.A.Curves[0].Series)))
		}
	}
	return strings.Join(parts, " · ")
}

// quotedNames gives the sides' names by "a" and "b".
func (v Versus) quotedNames(quote func(string) string) map[string]string {
	names := v.Names()
	return map[string]string{"a": quote(names[0]), "b": quote(names[1])}
}

// Answer sums up the headline row in one sentence.
func (v Versus) Answer(quote func(string) string) string {
	row, names := v.Headline, v.quotedNames(quote)
	switch {
	case row == nil:
		return "Neither side has any results."
	case row.A == nil:
		return "There are no results for " + names["a"] + "."
	case row.B == nil:
		return "There are no results for " + names["b"] + "."
	}
	at := "At " + AsTyped(row.Target) + " tok/s per user, "
	winner := row.Winner(model.TotalThroughput)
	first, second, ours, theirs := names["a"], names["b"], &row.A.Estimate, &row.B.Estimate
	if winner == "b" {
		first, second, ours, theirs = second, first, theirs, ours
	}
	ratio, both := ours.Ratio(theirs, model.TotalThroughput)
	switch {
	case winner == "":
		return at + "neither " + first + " nor " + second + " has a result."
	case !both:
		return at + "only " + first + " has a result: " + Estimate(ours, model.TotalThroughput) + " tok/s per GPU."
	case winner == "too_close":
		at += fmt.Sprintf("%s and %s are too close to call on throughput, at %s and %s tok/s per GPU",
			first, second, Estimate(ours, model.TotalThroughput), Estimate(theirs, model.TotalThroughput))
	default:
		at += first + " gives " + Ratio(ratio, ours, theirs) + " the throughput per GPU of " + second
	}
	switch cost, priced := ours.Ratio(theirs, model.CostTotal); {
	case !priced:
		return at + "."
	case cost.TooClose() && winner == "too_close":
		return at + ", and on cost, at " + Estimate(ours, model.CostTotal) + " and " + Estimate(theirs, model.CostTotal) + " per million tokens."
	case cost.TooClose():
		return at + ", but their costs per token are too close to call."
	case cost.Value < 1 && winner != "too_close":
		return at + ", and its tokens cost " + percentLess(cost.Value) + "."
	case cost.Value < 1:
		return at + ", but the tokens of " + first + " cost " + percentLess(cost.Value) + "."
	default:
		return at + ", but the tokens of " + second + " cost " + percentLess(1/cost.Value) + "."
	}
}

func percentLess(ratio float64) string { return number.Fixed(min(99, 100*(1-ratio)), 0) + "% less" }

// Course says how the lead runs over the range that both sides span, with its crossovers and its peak.
func (v Versus) Course(quote func(string) string) string {
	names := v.quotedNames(quote)
	ours, theirs := v.A.Envelope.Frontier(), v.B.Envelope.Frontier()
	if len(ours) == 0 || len(theirs) == 0 {
		return ""
	}
	span := func(from, to float64) string { return "from " + number.Format(from) + " to " + number.Format(to) }
	var sentences []string
	switch {
	case v.High == 0:
		sentences = append(sentences, "Their measurements span no range of interactivity in common.")
	case len(v.Leads) == 0:
		sentences = append(sentences, "They run level "+span(v.Low, v.High)+" tok/s per user.")
	default:
		sentences = append(sentences, "By the estimates of throughput, "+names[v.Leads[0].Winner]+" leads "+span(v.Low, v.Leads[0].To)+" tok/s per user.")
		var crossings []string
		for _, lead := range v.Leads[1:] {
			crossings = append(crossings, "to "+names[lead.Winner]+" at "+number.Format(lead.From))
		}
		if crossings != nil {
			sentences = append(sentences, "The lead passes "+strings.Join(crossings, ", then ")+".")
		}
		ahead, peak, mean := "a", v.RatioAt(v.Peak), v.Mean
		if mean < 1 {
			ahead, peak, mean = "b", peak.Inverse(), 1/mean
		}
		sentences = append(sentences, fmt.Sprintf("Over the range that both span, %s averages %s, and peaks at %s (%s) at %s tok/s.",
			names[ahead], times(mean), times(peak.Value), RatioInterval(peak), number.Format(v.Peak)))
	}
	faster, top, other := "a", ours[len(ours)-1].X, theirs[len(theirs)-1].X
	if other > top {
		faster, top, other = "b", other, top
	}
	if top > (1+frontier.NarrowingFall)*other {
		sentences = append(sentences, "Only "+names[faster]+" goes beyond "+number.Format(other)+" tok/s, up to "+number.Format(top)+".")
	}
	return strings.Join(sentences, " ")
}

// Warnings lists what makes the comparison less fair than it looks: a difference in age or in accuracy, and the like.
func (v Versus) Warnings(quote func(string) string) (warnings []string) {
	if v.Headline == nil || v.Headline.A == nil || v.Headline.B == nil {
		return nil
	}
	names, entries := v.Names(), [2]*analysis.Entry{v.Headline.A, v.Headline.B}
	for i, side := range [2]analysis.Side{v.A, v.B} {
		name, own, other := quote(names[i]), entries[i], entries[1-i]
		const month = 30 * 24 * time.Hour
		askedForAge := !v.Sides[0].Filter.AsOf.Equal(v.Sides[1].Filter.AsOf)
		if lag := other.Run.Date.Sub(own.Run.Date); lag >= month && !askedForAge {
			warnings = append(warnings, fmt.Sprintf("The result of %s is from %s, %s older than the other side's. Software may have moved since.",
				name, model.DayOf(own.Run.Date), number.Count(int(math.Round(float64(lag)/float64(month))), "month")))
		}
		if own.AtLeast {
			warnings = append(warnings, fmt.Sprintf("The best series of %s was measured only above the target, so a heavier load might give it more.", name))
		}
		if doubts := own.Doubts.String(); doubts != "" {
			warnings = append(warnings, fmt.Sprintf("The number of %s rests on a result that %s.", name, doubts))
		}
		if own.SpansViolation {
			warnings = append(warnings, fmt.Sprintf("The estimate for %s bridges a point that misses a limit, so it may miss that limit too.", name))
		}
		for _, c := range side.Leaders() {
			if a := v.Sides[i].Accuracy.Headline(c.Series); a != nil && a.Flagged() {
				warnings = append(warnings, AccuracyWarning(quote(v.Catalog.Label(c.Series)), quote(a.Task), a)+" "+Finding(a))
			}
		}
	}
	if entries[0].Series.Workload != entries[1].Series.Workload {
		warnings = append(warnings, "The sides have different workloads, so their tokens aren't the same work.")
	}
	return append(warnings, v.accuracyGaps(entries, quote)...)
}

// accuracyGaps names the tasks on which the two headline series differ by over twice their standard errors.
func (v Versus) accuracyGaps(entries [2]*analysis.Entry, quote func(string) string) (gaps []string) {
	names := v.Names()
	for _, a := range v.Sides[0].Accuracy.Of([]model.Series{entries[0].Series}) {
		for _, b := range v.Sides[1].Accuracy.Of([]model.Series{entries[1].Series}) {
			const leastGap = 0.01 // stands in where a standard error is unknown
			margin := leastGap
			if a.Score.HasSE() && b.Score.HasSE() {
				margin = 2 * math.Hypot(a.Score.SE, b.Score.SE)
			}
			if a.Task == b.Task && math.Abs(a.Score.Value-b.Score.Value) > margin {
				gaps = append(gaps, fmt.Sprintf("The sides differ in accuracy on %s: %s scores %s, and %s scores %s.",
					quote(a.Task), quote(names[0]), Score(a.Score), quote(names[1]), Score(b.Score)))
			}
		}
	}
	return gaps
}

// Markdown writes the sentences and the table as GitHub's Markdown, and ends with some notes.
func (v Versus) Markdown(notes ...string) string {
	var text strings.Builder
	names := v.Names()
	fmt.Fprintf(&text, "### %s against %s", markdown.Code(names[0]), markdown.Code(names[1]))
	if subject := v.Subject(); subject != "" {
		text.WriteString(", on " + markdown.Code(subject))
	}
	fmt.Fprintf(&text, "\n\n**%s** %s\n", v.Answer(markdown.Code), v.Course(markdown.Code))
	for _, warning := range v.Warnings(markdown.Code) {
		text.WriteString("\n> " + warning + "\n")
	}
	a, b := markdown.Cell(names[0]), markdown.Cell(names[1])
	text.WriteString("\n" + markdownRow("tok/s per user", a+" tok/s per GPU", b+" tok/s per GPU", "Throughput ratio",
		a+" per M tokens", b+" per M tokens", "Cost ratio", a+" ties at", a+" recipe", b+" recipe"))
	text.WriteString("|" + strings.Repeat(" --: |", 8) + " --- | --- |\n")
	for _, row := range v.Rows {
		cell := func(e *analysis.Entry, metric *model.Metric) string {
			if e == nil {
				return number.Missing
			}
			return Estimate(&e.Estimate, metric)
		}
		ratio := func(metric *model.Metric) string {
			if r, ok := row.Ratio(metric); ok {
				return Ratio(r, &row.A.Estimate, &row.B.Estimate) + " (" + RatioInterval(r) + ")"
			}
			return number.Missing
		}
		recipe := func(e *analysis.Entry) string {
			if e == nil || !e.Reaches() {
				return number.Missing
			}
			return strings.TrimSpace(markdown.Cell(v.Catalog.Label(e.Series)) + " " + e.Doubts.String())
		}
		text.WriteString(markdownRow(AsTyped(row.Target), cell(row.A, model.TotalThroughput), cell(row.B, model.TotalThroughput), ratio(model.TotalThroughput),
			cell(row.A, model.CostTotal), cell(row.B, model.CostTotal), ratio(model.CostTotal), Hourly(row.BreakEven("a")), recipe(row.A), recipe(row.B)))
	}
	text.WriteString("\n" + strings.Join(notes, " ") + "\n")
	return text.String()
}

func times(ratio float64) string { return number.Format(ratio) + "×" }

// Ratio writes the ratio of two estimates, such as "≈2.10×". It is marked where either is interpolated.
func Ratio(ratio frontier.Ratio, a, b *analysis.Estimate) string {
	if a.Basis == frontier.Interpolated || b.Basis == frontier.Interpolated {
		return "≈" + times(ratio.Value)
	}
	return times(ratio.Value)
}

// RatioInterval writes the bounds of a ratio, such as "1.62 to 2.71".
func RatioInterval(ratio frontier.Ratio) string {
	return number.Format(ratio.Low) + " to " + number.Format(ratio.High)
}
