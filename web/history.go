package web

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"paretoboard/internal/analysis"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/web/plot"
)

const (
	// manySteps is the most steps on a chart that all get a mark. Past it, a step needs to be notable.
	manySteps = 400
	// notable is the change in throughput that earns a mark: above the 1% by which reruns differ.
	notable = 0.02
	// fewLines is the most lines on which new images are labelled.
	fewLines = 2
)

// History is the page of series at a target over time, and its image.
type History struct {
	// Notes is what was written of the runs and series.
	Notes []analysis.RunNotes
	TargetPage
	// Metric is one of those that [analysis.Estimate.Of] gives.
	Metric *model.Metric
	// Scale is empty for the one that suits the lines.
	Scale plot.Kind
	// Show is one of ShowAuto, ShowAll and ShowBest.
	Show   string
	Groups []analysis.HistoryGroup
}

// HistoryMetrics names the metrics that the page can draw, the default first.
var HistoryMetrics = []string{model.TotalThroughput.Name, model.CostTotal.Name, model.TotalPerMW.Name}

func (h History) title() string { return h.Heading() + " at " + h.target() + ", over time" }

func (h History) histories() []analysis.History {
	var all []analysis.History
	for _, group := range h.Groups {
		all = append(all, group.Histories...)
	}
	return all
}

// drawn lists the histories that have a line. Series of different model and workload can share the chart, each named for its own.
func (h History) drawn() []analysis.History {
	all := h.histories()
	reduce := h.Show == ShowBest || h.Show == ShowAuto && len(all) > crowded && spansGPUs(seriesOfHistories(all))
	var drawn []analysis.History
	for _, group := range h.Groups {
		lines := slices.DeleteFunc(slices.Clone(group.Histories), func(one analysis.History) bool { return !h.drawable(one) })
		if reduce {
			lines = analysis.BestOfEachGPU(lines, func(one analysis.History) model.Series { return one.Series })
		}
		drawn = append(drawn, lines...)
	}
	return drawn
}

func seriesOfHistories(histories []analysis.History) []model.Series {
	series := make([]model.Series, len(histories))
	for i, one := range histories {
		series[i] = one.Series
	}
	return series
}

func (h History) drawable(one analysis.History) bool {
	first := one.First()
	if first == nil {
		return false
	}
	_, ok := first.Of(h.Metric)
	return ok
}

// historyChart is a history page's figure, with what the text around it needs.
type historyChart struct {
	History
	all    []model.Series
	lines  []analysis.History
	styles map[model.Series]plot.Style
	labels map[model.Series]string
	// undrawable counts the series that have no number at any date.
	undrawable int
	newest     time.Time
	// thinned is true where only the notable steps have a mark.
	thinned bool
	// manyGPUs is true where the lines are of more than one kind of hardware.
	manyGPUs bool
}

func (h History) chart() historyChart {
	c := historyChart{History: h, lines: h.drawn()}
	for _, one := range h.histories() {
		c.all = append(c.all, one.Series)
		if date := one.Latest().Run.Date; date.After(c.newest) {
			c.newest = date
		}
		if !h.drawable(one) {
			c.undrawable++
		}
	}
	steps := 0
	for _, one := range c.lines {
		steps += len(one.Steps)
	}
	series := seriesOfHistories(c.lines)
	c.styles, c.labels = h.Palette.Styles(series), h.Labels(c.all)
	c.thinned, c.manyGPUs = steps > manySteps, spansGPUs(series)
	return c
}

// reduced reports whether series that could be drawn are not.
func (c historyChart) reduced() bool { return len(c.lines)+c.undrawable < len(c.all) }

func (c historyChart) extent() string {
	extent := number.Count(len(c.all), "series")
	if c.reduced() {
		extent = fmt.Sprintf("The best series of each GPU by its last run, %d of %d", len(c.lines), len(c.all)-c.undrawable)
	}
	return extent + ", " + c.dated(c.newest) + "."
}

func (c historyChart) figure(linked bool) plot.Figure {
	figure := plot.Figure{
		Title: c.Metric.Label + " of " + c.title(),
		X:     plot.Axis{Kind: plot.Time}, Y: plot.AxisOf(c.Metric, c.scale()),
	}
	for _, one := range c.lines {
		hardware, rest := c.splitLabel(one.Series, c.labels[one.Series])
		line := plot.Line{
			ID: SeriesID(one.Series), Style: c.styles[one.Series], Shape: plot.Steps, Path: c.path(one), Marks: c.marks(one, linked),
			Label: hardware, Note: rest, Short: hardware,
		}
		if !c.manyGPUs {
			line.Short = rest
		}
		figure.Lines = append(figure.Lines, line)
	}
	for _, d := range covering(c.Deprecations, c.all) {
		if day := d.Date.Start(); c.Filter.AsOf.IsZero() || !day.After(c.Filter.AsOf) {
			figure.Rules = append(figure.Rules, plot.Rule{X: plot.At(day), Label: c.scope(d) + " deprecated"})
		}
	}
	return figure
}

// scale is logarithmic by default where the lines span over tenfold, or the low ones would lie on the axis.
func (c historyChart) scale() plot.Kind {
	const widestLinear = 10
	low, high := math.Inf(1), 0.0
	for _, one := range c.lines {
		for i := range one.Steps {
			if value, ok := one.Steps[i].Of(c.Metric); ok {
				low, high = min(low, value), max(high, value)
			}
		}
	}
	if high > widestLinear*low {
		return cmp.Or(c.Scale, plot.Log)
	}
	return cmp.Or(c.Scale, plot.Linear)
}

// place has a Y of NaN, which breaks a line, where the step has no number.
func (c historyChart) place(step *analysis.Step) plot.Point {
	value, ok := step.Of(c.Metric)
	if !ok {
		value = math.NaN()
	}
	return plot.Point{X: plot.At(step.Run.Date), Y: value}
}

// path runs on to the newest run of the chart, as a curve stands until it is replaced. A deprecated one ends at its last run.
func (c historyChart) path(one analysis.History) []plot.Point {
	path := make([]plot.Point, len(one.Steps), len(one.Steps)+1)
	for i := range one.Steps {
		path[i] = c.place(&one.Steps[i])
	}
	if c.Deprecations.For(one.Series) == nil {
		path = append(path, plot.Point{X: plot.At(c.newest), Y: path[len(path)-1].Y})
	}
	return path
}

func (c historyChart) marks(one analysis.History, linked bool) []plot.Mark {
	var marks []plot.Mark
	var marked *analysis.Step
	for i := range one.Steps {
		step := &one.Steps[i]
		if !step.Reaches() {
			marked = nil
			continue
		}
		minor := marked != nil && step != one.Latest() && !step.ImageChanged && math.Abs(step.Throughput/marked.Throughput-1) < notable
		if c.thinned && minor {
			continue
		}
		mark := plot.Mark{Point: c.place(step), Faint: len(marks) > 0 && !step.ImageChanged}
		if !mark.Faint && len(c.lines) <= fewLines {
			mark.Label = imageTags(step.Images)
		}
		if linked {
			mark.Title, mark.Href = c.describe(one, i), c.RunLink(step.Run.ID)
		}
		marks, marked = append(marks, mark), step
	}
	return marks
}

// describe is the tooltip of a step.
func (c historyChart) describe(one analysis.History, i int) string {
	step := &one.Steps[i]
	value := estimated(&step.Estimate, c.Metric) + " " + shortUnits[c.Metric]
	if change := stepChange(one, i); change != number.Missing {
		value += " (throughput " + change + ")"
	}
	lines := []string{c.labels[one.Series], value, Date(step.Run.Date) + ", run " + step.Run.ID}
	if step.Narrowed {
		lines = append(lines, "Narrowed: it covers much less than the curve before")
	}
	switch images := strings.Join(step.Images, ", "); {
	case step.ImageChanged:
		lines = append(lines, "New image: "+images)
	case images != "" && !c.thinned:
		lines = append(lines, "Image: "+images)
	}
	return strings.Join(lines, "\n")
}

var shortUnits = map[*model.Metric]string{
	model.TotalThroughput: "tok/s per GPU", model.CostTotal: "per M tokens", model.TotalPerMW: "tok/s per MW",
}

// stepChange is the change in throughput since the step before, where both have one.
func stepChange(one analysis.History, i int) string {
	if i == 0 || !one.Steps[i].Reaches() || !one.Steps[i-1].Reaches() {
		return number.Missing
	}
	return number.Change(one.Steps[i].Throughput/one.Steps[i-1].Throughput - 1)
}

// imageTags shortens images to what tells one from the next.
func imageTags(images []string) string {
	const longest = 150 // pixels
	tags := make([]string, len(images))
	for i, image := range images {
		name, _, _ := strings.Cut(image, "@")
		tags[i] = cmp.Or(name[strings.LastIndexAny(name, ":/")+1:], image)
	}
	return plot.Shorten(strings.Join(tags, ", "), 10.5, longest)
}

// imageChanges counts the runs with a new image. Where some run has no image on record, there may have been more.
func imageChanges(one analysis.History) string {
	count, unknown := 0, false
	for _, step := range one.Steps {
		if step.ImageChanged {
			count++
		}
		unknown = unknown || len(step.Images) == 0
	}
	switch {
	case !unknown:
		return strconv.Itoa(count)
	case count == 0:
		return number.Missing
	default:
		return "≥" + strconv.Itoa(count)
	}
}

const narrowSweepNote = "A sweep whose points are all faster than the target is read at its slowest, so a narrow sweep can look like a fall."

func (c historyChart) notes() []string {
	marks := "Each mark is a run: solid where the series starts or a new image is on record. In a gap, the series couldn't reach the target."
	if c.thinned {
		marks += fmt.Sprintf(" Runs on the same image that moved throughput by under %.0f%% have no mark here; the page of one series has them all.", 100*notable)
	}
	notes := []string{marks, narrowSweepNote, c.targetNote() + " " + c.tokensNote()}
	if c.undrawable > 0 {
		notes = append(notes, "Not drawn: "+number.Count(c.undrawable, "series")+" with no "+midSentence(c.Metric)+" at the target on any date.")
	}
	if c.Metric == model.CostTotal {
		notes = append(notes, PricesNote(c.Frame, c.Pricing)+" The same prices serve all dates.")
	}
	return notes
}

func (c historyChart) sheet() Sheet {
	const height = 520
	sheet := Sheet{Title: c.title(), Subtitle: c.extent(), Height: height, Notes: append(c.deprecationNotes(c.all), c.notes()...)}
	for _, one := range c.lines {
		sheet.Legend = append(sheet.Legend, LegendEntry{Style: c.styles[one.Series], Label: c.labels[one.Series]})
	}
	return sheet
}
