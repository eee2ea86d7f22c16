package web

import (
	"slices"
	"strconv"
	"strings"

	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/internal/present"
	"paretoboard/internal/report"
	"paretoboard/web/plot"
)

// ResultView is everything known of one result.
type ResultView struct {
	Frame
	report.ResultDetails
	Pricing      model.Pricing
	Rule         frontier.Rule
	Deprecations model.Deprecations
}

// thisResultStyle marks the page's result with a diamond.
var thisResultStyle = plot.Style{Color: "this", Marker: 3}

func (v ResultView) costs() model.Costs { return v.Pricing.For(v.Result.Series.Hardware) }

func (v ResultView) heading() string {
	return v.fullName(v.Result.Series)
}

// ownCurve is the curve that the result's run measured, without what it may have inherited.
func (v ResultView) ownCurve() curve.Plot {
	own := &curve.Curve{Series: v.Result.Series, Run: v.Result.Run, Points: curve.Resolve(v.Siblings)}
	return own.Plot(curve.Axes{}, v.costs())
}

// atPoint lists the measurements that the run has of the result's point, by attempt and then by their values.
func (v ResultView) atPoint() []*model.Result {
	results := slices.DeleteFunc(slices.Clone(v.Siblings), func(r *model.Result) bool { return r.Point != v.Result.Point })
	slices.SortFunc(results, func(a, b *model.Result) int {
		if a.Attempt != b.Attempt {
			return b.Attempt - a.Attempt
		}
		return a.CompareValues(b)
	})
	return results
}

func stands(r *model.Result, standing []curve.Standing) bool {
	return slices.ContainsFunc(standing, func(p curve.Standing) bool { return p.ID == r.ID })
}

// role says what part a measurement of the result's point plays in its run.
func role(r *model.Result, standing []curve.Standing) string {
	switch {
	case r.Withdrawn:
		return "withdrawn"
	case r.Failed:
		return "failed"
	case stands(r, standing):
		return "stands for the point"
	case standing[0].Attempt > r.Attempt:
		return "superseded"
	default:
		return "repeat"
	}
}

// status says whether the result is on today's chart, and if not, why. The tone is a class of notice.
func (v ResultView) status() (tone, text string) {
	r, standing := v.Result, curve.Resolve(v.atPoint())
	switch {
	case r.Withdrawn:
		return "bad", "Its upload was withdrawn. It stays on record, and counts for nothing."
	case r.Failed:
		return "bad", "This benchmark failed: no request succeeded, or over half were in error. It is never charted."
	case r.Run.Status == model.Retracted:
		return "bad", "Its run was retracted. " + sentence(r.Run.Reason)
	case standing[0].Attempt > r.Attempt:
		return "warn", "A later attempt of its run measured this point again, and supersedes it."
	case !stands(r, standing):
		return "", "This is a repeat. The measurement with the median throughput stands for its point."
	case r.Run.Status == model.Candidate:
		return "warn", "Its run is a candidate, and changes no chart until it is published."
	case v.Current == nil || !stands(r, v.Current.Points):
		return "warn", "A later run has replaced this result on the chart."
	}
	current := v.Current.Plot(curve.Axes{}, v.costs())
	switch i := slices.IndexFunc(current.Placed, func(p curve.Placed) bool { return p.ID == r.ID }); {
	case i < 0:
		return "", "This result is on its series' current curve, but lacks a metric of the usual axes."
	case current.Placed[i].OnFrontier:
		return "good", "This result is on its series' current frontier of throughput against interactivity."
	default:
		return "", "This result is on its series' current curve. Another point beats it on both throughput and interactivity."
	}
}

func (v ResultView) figure(own curve.Plot) plot.Figure {
	line := v.curveLine(own, v.Rule, "", plot.Style{Color: v.Palette.Color(v.Result.Series.Hardware)})
	figure := plot.Figure{
		Title: "The curve that this run measured", Compact: true, Lines: []plot.Line{line},
		X: plot.AxisOf(own.Axes.X, plot.Linear), Y: plot.AxisOf(own.Axes.Y, plot.Linear),
	}
	x, hasX := own.Axes.X.Of(&v.Result.Metrics, own.Costs)
	y, hasY := own.Axes.Y.Of(&v.Result.Metrics, own.Costs)
	if at := (plot.Point{X: x, Y: y}); hasX && hasY {
		this := plot.Line{Style: thisResultStyle, Path: []plot.Point{at}, Marks: []plot.Mark{{Point: at}}, Label: "This result"}
		figure.Lines = []plot.Line{this, line}
	}
	return figure
}

// doubtText says why the result is to be distrusted, or is empty.
func (v ResultView) doubtText() string {
	var sentences []string
	if v.Result.Stalled() {
		sentences = append(sentences, "This benchmark stalled: it made under 75% of the throughput that its speed and load imply. Run it again.")
	}
	if v.Result.LostRequests() && !v.Result.Failed {
		sentences = append(sentences, present.Percent(v.Result.FailedShare())+" of its requests failed, so it measured a lighter load than it states.")
	}
	return strings.Join(sentences, " ")
}

// historyFigure draws one of the point's two numbers across runs.
func (v ResultView) historyFigure(metric *model.Metric) plot.Figure {
	line := plot.Line{Style: plot.Style{Color: v.Palette.Color(v.Result.Series.Hardware)}, Shape: plot.Straight}
	this := plot.Line{Style: thisResultStyle, Label: "This result"}
	for _, m := range v.History.Measurements {
		mark := plot.Mark{
			Point: plot.Point{X: plot.At(m.Run.Date), Y: m.X}, Faint: !m.RecipeChanged, Doubtful: m.Doubts != model.Doubts{}, Href: v.ResultLink(m.Result),
		}
		if metric == model.TotalThroughput {
			mark.Y = m.Y
		}
		if mark.Y == 0 {
			continue
		}
		mark.Title = strings.TrimSpace(Date(m.Run.Date) + ", run " + m.Run.ID + "\n" + number.WithUnit(mark.Y, metric.Unit) + "\n" + capitalized(m.Doubts.String()))
		if m.Result == v.Result.ID {
			this.Path, this.Marks = []plot.Point{mark.Point}, []plot.Mark{{Point: mark.Point, Doubtful: mark.Doubtful}}
		} else {
			line.Marks = append(line.Marks, mark)
		}
		if m.Run.Status == model.Published {
			line.Path = append(line.Path, mark.Point)
		}
	}
	return plot.Figure{
		Title: metric.Label + " of this point across runs", Compact: true, Lines: []plot.Line{this, line},
		X: plot.Axis{Kind: plot.Time}, Y: plot.AxisOf(metric, plot.Linear),
	}
}

func (v ResultView) seriesFacts() []fact {
	s := v.Result.Series
	var facts []fact
	for _, f := range facets {
		entry := fact{name: f.label, value: Selection{Frame: v.Frame}.choiceName(f, f.of(&s))}
		if uploaded := f.of(&v.UploadedAs); uploaded != f.of(&s) && uploaded != "" {
			entry.note = "(uploaded as " + uploaded + ")"
		}
		if f.of(&s) != "" {
			facts = append(facts, entry)
		}
	}
	return facts
}

func (v ResultView) pointFacts() []fact {
	r := v.Result
	facts := []fact{{name: "Layout", value: r.Layout.String()}, {name: "GPUs", value: strconv.Itoa(r.Layout.GPUs)}}
	if prefill, decode := r.Layout.Prefill.GPUs, r.Layout.Decode.GPUs; prefill > 0 && decode > 0 {
		facts[1].note = "(" + strconv.Itoa(prefill) + " for prefill, " + strconv.Itoa(decode) + " for decode)"
	}
	if r.Concurrency > 0 {
		facts = append(facts, fact{name: "Concurrency", value: strconv.Itoa(r.Concurrency)})
	}
	if r.RequestRate > 0 {
		facts = append(facts, fact{name: "Request rate", value: number.WithUnit(r.RequestRate, "req/s")})
	}
	return append(facts, fact{name: "KV offload", value: r.KVOffload}, fact{name: "Fingerprint", value: r.Fingerprint})
}

func (v ResultView) recipeFacts() []fact {
	return []fact{{name: "Image", value: v.Result.Recipe.Image}, {name: "Checkpoint", value: v.Result.Recipe.Checkpoint}}
}

func (v ResultView) runFacts() []fact {
	r, run := v.Result, v.Result.Run
	return []fact{
		{name: "Run", value: run.ID, href: v.RunLink(run.ID)},
		{name: "Date", value: minute(run.Date) + " UTC"},
		{name: "Status", value: string(run.Status)},
		{name: "Mode", value: string(run.Mode)},
		{name: "Attempt", value: strconv.Itoa(r.Attempt)},
		{name: "Upload", value: strconv.FormatInt(r.Upload, 10)},
		{name: "Branch", value: run.Branch},
		{name: "Commit", value: run.Commit},
		{name: "Pull request", value: run.PullRequest, href: pullRequestFact(run.PullRequest).href},
		{name: "CI", value: run.URL, href: run.URL},
		{name: "Note", value: run.Note},
	}
}

// distributions are the families of metrics that have a value for each statistic.
var distributions = []map[model.Stat]*model.Metric{model.Interactivity, model.TTFT, model.TPOT, model.ITL, model.E2E}

// metricFacts gives the metrics that are in no distribution.
func (v ResultView) metricFacts() []fact {
	var facts []fact
	for _, metric := range model.Registry {
		distributed := slices.ContainsFunc(distributions, func(family map[model.Stat]*model.Metric) bool { return family[model.Mean].Group == metric.Group })
		if !distributed && v.has(metric) {
			facts = append(facts, v.metricFact(metric))
		}
	}
	return facts
}

func (v ResultView) metricFact(metric *model.Metric) fact {
	switch value := number.Metric(metric, v.Result, v.costs()); {
	case value == number.Missing:
		return fact{name: metric.Label, value: value}
	case metric.Unit == "$":
		return fact{name: metric.Label, value: "$" + value}
	default:
		return fact{name: metric.Label, value: value, note: metric.Unit}
	}
}

func (v ResultView) extraFacts() []fact {
	facts := make([]fact, len(v.Result.Extras))
	for i, extra := range v.Result.Extras {
		facts[i] = fact{name: extra.Name, value: strconv.FormatFloat(extra.Value, 'g', 10, 64)}
	}
	return facts
}
