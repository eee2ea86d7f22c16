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
	"paretoboard/internal/present"
	"paretoboard/internal/report"
	"paretoboard/web/plot"
)

const (
	// manySteps is the most steps on a chart that all get a mark. Past it, a step needs to be notable.
	manySteps = 400
	// The lines share maxMarks among them, but each may have minMarks.
	maxMarks, minMarks = 600, 30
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
	// Metric is one of those that [analysis.Step.Of] gives.
	Metric *model.Metric
	// Scale is empty for the one that suits the lines.
	Scale plot.Kind
	// Show is one of ShowAuto, ShowAll and ShowBest.
	Show string
	// From is where the figure starts, or zero.
	From time.Time
	// ByGPU is true where each history is the best of one GPU's series.
	ByGPU  bool
	Groups []analysis.HistoryGroup
	// Changes are those of the series in view, in any state.
	Changes []*model.Change
	// paged limits the lines to those of a page of the table. The image has them all.
	paged bool
}

// metrics lists those that the page offers, the default first.
func (h History) metrics() []*model.Metric {
	metrics := slices.Concat(analysis.EstimateMetrics, []*model.Metric{
		model.TTFT[model.Median], model.TTFT[model.P99], model.TPOT[model.P99], model.ITL[model.P99], model.E2E[model.Median], model.E2E[model.P99],
	})
	if !slices.Contains(metrics, h.Metric) {
		metrics = append(metrics, h.Metric)
	}
	return metrics
}

func (h History) title() string {
	return h.Heading() + " at " + h.target(h.Target) + h.withinBounds() + ", over time"
}

// grouped spells out the parameter group, whose default depends on how many series there are.
func (h History) grouped(f Frame) Frame {
	if h.ByGPU {
		return f.With("group", report.ByHardware)
	}
	return f.With("group", "series")
}

func (h History) histories() []analysis.History {
	var all []analysis.History
	for _, group := range h.Groups {
		all = append(all, group.Histories...)
	}
	return all
}

// drawn lists the histories that have a line. Several models and workloads can share the chart, each named for its own.
func (h History) drawn() []analysis.History {
	var drawn []analysis.History
	for _, group := range h.Groups {
		lines := group.Histories
		if h.paged && h.Show != ShowBest {
			lines, _ = paginate(h.Frame, lines, blocksPerPage)
		}
		lines = slices.DeleteFunc(slices.Clone(lines), func(one analysis.History) bool { return !h.drawable(one) })
		if h.Show == ShowBest {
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
	for i := range one.Steps {
		if _, ok := one.Steps[i].Of(h.Metric); ok {
			return true
		}
	}
	return false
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
	if h.ByGPU {
		c.nameByGPU()
	}
	c.thinned, c.manyGPUs = steps > manySteps, spansGPUs(series)
	return c
}

// nameByGPU takes the recipe out of each label and style, as it changes along the line.
func (c *historyChart) nameByGPU() {
	for _, s := range c.all {
		c.labels[s] = c.Names(model.DimHardware, s.Hardware) + c.labelSuffix(s, c.labels[s])
	}
	for s, style := range c.styles {
		group := slices.IndexFunc(c.Groups, func(g analysis.HistoryGroup) bool { return g.Model == s.Model && g.Workload == s.Workload })
		c.styles[s] = plot.Style{Color: style.Color, Dash: group % plot.Dashes}
	}
}

// reduced reports whether series that could be drawn are not.
func (c historyChart) reduced() bool {
	return c.Show == ShowBest && len(c.lines)+c.undrawable < len(c.all)
}

func (c historyChart) extent() string {
	extent := number.Count(len(c.all), "series")
	if c.ByGPU {
		extent = "The best recipe of each GPU at each date"
	} else if c.reduced() {
		extent = fmt.Sprintf("The best series of each GPU by its last run, %d of %d", len(c.lines), len(c.all)-c.undrawable)
	}
	if !c.From.IsZero() {
		extent += ", from " + Date(c.From)
	}
	return extent + ", " + c.dated(c.newest) + "."
}

func (c historyChart) figure(linked bool) plot.Figure {
	figure := plot.Figure{
		Title: c.Metric.Label + " of " + c.title(),
		X:     plot.Axis{Kind: plot.Time}, Y: plot.AxisOf(c.Metric, c.scale()),
	}
	var partial []plot.Line
	for _, one := range c.lines {
		hardware, rest := c.splitLabel(one.Series, c.labels[one.Series])
		line := plot.Line{
			ID: SeriesID(one.Series), Style: c.styles[one.Series], Shape: plot.Steps, Path: c.path(one, false), Marks: c.marks(one, false, linked),
			Label: hardware, Note: rest, Short: hardware + c.labelSuffix(one.Series, c.labels[one.Series]),
		}
		if c.ByGPU {
			line.Short = ""
		} else if !c.manyGPUs {
			line.Short = rest
		}
		figure.Lines = append(figure.Lines, line)
		if marks := c.marks(one, true, linked); marks != nil {
			partial = append(partial, plot.Line{ID: line.ID, Style: line.Style, Shape: plot.Steps, Path: c.path(one, true), Marks: marks, Ghost: true})
		}
	}
	figure.Lines = append(figure.Lines, partial...)
	figure.Lines = append(figure.Lines, c.changeLines(linked)...)
	for _, d := range covering(c.Deprecations, c.all) {
		if day := d.Date.Start(); !day.Before(c.From) && (c.Filter.AsOf.IsZero() || !day.After(c.Filter.AsOf)) {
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
	return plot.Point{X: max(plot.At(step.Run.Date), plot.At(c.From)), Y: value}
}

// path joins the steps that are partial, or else the others, so that a narrow run draws no cliff. It runs on to the newest
// run of the chart, as a curve stands until it is replaced. A deprecated one ends at its last run.
func (c historyChart) path(one analysis.History, partial bool) []plot.Point {
	path := make([]plot.Point, len(one.Steps), len(one.Steps)+1)
	for i := range one.Steps {
		if path[i] = c.place(&one.Steps[i]); one.Steps[i].Partial != partial {
			path[i].Y = math.NaN()
		}
	}
	if last := path[len(path)-1]; c.Deprecations.For(one.Series) == nil {
		path = append(path, plot.Point{X: max(plot.At(c.newest), last.X), Y: last.Y})
	}
	return path
}

// marks are those of the steps that are partial, or else of the others.
func (c historyChart) marks(one analysis.History, partial, linked bool) []plot.Mark {
	var picked []stepMark
	marked := math.NaN() // the value of the last mark, unless the line has broken since
	for i := range one.Steps {
		step := &one.Steps[i]
		mark := plot.Mark{Doubtful: step.Doubts != model.Doubts{}}
		if step.Partial != partial {
			marked = math.NaN()
			continue
		}
		if mark.Point = c.place(step); math.IsNaN(mark.Y) {
			marked = mark.Y
			continue
		}
		changed := step.RecipeChanged || step.ImageChanged && !c.ByGPU
		minor := math.Abs(mark.Y/marked-1) < notable && step != one.Latest() && !mark.Doubtful
		if !changed && (c.thinned && minor || step.MadeBy.ID != step.Run.ID && mark.Y == marked) {
			continue
		}
		mark.Faint = partial || len(picked) > 0 && !changed
		move := math.Abs(math.Log(mark.Y / marked))
		if math.IsNaN(move) || step == one.Latest() {
			move = math.Inf(1)
		} else if changed {
			move = max(move, notable)
		}
		picked, marked = append(picked, stepMark{mark, i, move}), mark.Y
	}
	if limit := max(minMarks, maxMarks/len(c.lines)); len(picked) > limit {
		slices.SortFunc(picked, func(a, b stepMark) int { return cmp.Or(cmp.Compare(b.move, a.move), cmp.Compare(b.step, a.step)) })
		picked = picked[:limit]
		slices.SortFunc(picked, func(a, b stepMark) int { return cmp.Compare(a.step, b.step) })
	}
	return c.labelled(one, picked, linked)
}

// stepMark is the mark of a history's step. move is how far the line has moved since the mark before, as a logarithm.
type stepMark struct {
	plot.Mark
	step int
	move float64
}

func (c historyChart) labelled(one analysis.History, picked []stepMark, linked bool) (marks []plot.Mark) {
	for _, p := range picked {
		mark, step := p.Mark, &one.Steps[p.step]
		switch {
		case mark.Faint || len(c.lines) > fewLines:
		case c.ByGPU:
			_, mark.Label = c.splitLabel(step.Series, c.Catalog.Label(step.Series))
		default:
			mark.Label = imageTags(step.Images)
		}
		if linked {
			mark.Title, mark.Href = c.describe(one, p.step), c.RunLink(step.Run.ID)
		}
		marks = append(marks, mark)
	}
	return marks
}

// describe is the tooltip of a step.
func (c historyChart) describe(one analysis.History, i int) string {
	step := &one.Steps[i]
	value := c.value(step) + " " + shortUnit(c.Metric)
	if change, ok := one.Change(i); ok {
		value += " (throughput " + number.Change(change) + ")"
	}
	lines := []string{c.labels[one.Series], value, Date(step.Run.Date) + ", run " + step.Run.ID}
	if c.ByGPU {
		lines[0] = c.Catalog.Label(step.Series) + c.labelSuffix(one.Series, lines[0])
	}
	if interval := present.Interval(&step.Estimate, c.Metric); interval != "" && !c.thinned {
		lines = append(lines, "9 times in 10: "+interval)
	}
	if step.Partial {
		lines = append(lines, "Partial: it is low only because less was measured")
	} else if step.Narrowed {
		lines = append(lines, "Narrowed: it covers much less than the curve before")
	}
	if doubts := step.Doubts.String(); doubts != "" {
		lines = append(lines, "A result near the target "+doubts)
	}
	switch images := strings.Join(step.Images, ", "); {
	case step.RecipeChanged:
		lines = append(lines, "It is the GPU's best recipe from here")
	case step.ImageChanged:
		lines = append(lines, "New image: "+images)
	case images != "" && !c.thinned:
		lines = append(lines, "Image: "+images)
	}
	return strings.Join(lines, "\n")
}

// value writes the page's metric of a step.
func (c historyChart) value(step *analysis.Step) string {
	if slices.Contains(analysis.EstimateMetrics, c.Metric) {
		return present.Estimate(&step.Estimate, c.Metric)
	}
	return positive(step.Latency)
}

func shortUnit(metric *model.Metric) string {
	return cmp.Or(map[*model.Metric]string{
		model.TotalThroughput: "tok/s per GPU", model.CostTotal: "per M tokens", model.TotalPerMW: "tok/s per MW",
	}[metric], metric.Unit)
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

const partialNote = "A pale, detached step is partial: its run measured less than those around it, and the jobs that both ran don't bear out the fall. " +
	"Gains and changes across one count only those jobs."

func (c historyChart) notes() []string {
	marks := "Each mark is a run: solid where the series starts or a new image is on record. In a gap, the series couldn't reach the target."
	if c.ByGPU {
		marks = "Each mark is a run of the GPU's best recipe: solid where another recipe takes over. In a gap, none could reach the target."
	}
	if c.thinned {
		marks += fmt.Sprintf(" The line follows every run, but of the others only the largest moves have a mark, and none under %.0f%%. "+
			"The page of one series lists them all.", 100*notable)
	}
	notes := []string{marks, partialNote, c.targetNote() + " " + c.tokensNote(), c.estimateNote()}
	if !slices.Contains(analysis.EstimateMetrics, c.Metric) {
		notes = append(notes, "The latency is that of the best measured point that meets the target, so it jumps where another point takes over.")
	}
	if len(c.SLO.Bounds) > 0 {
		var left int
		for _, one := range c.histories() {
			left += one.Latest().LeftOut.OutOfBounds + one.Latest().LeftOut.NoBoundedMetric
		}
		notes = append(notes, boundsNote(c.SLO.Bounds)+" That is "+number.Count(left, "point")+" of the latest curves.")
	}
	if noun := map[bool]string{true: "GPU", false: "series"}[c.ByGPU]; c.undrawable > 0 {
		notes = append(notes, "Not drawn: "+number.Count(c.undrawable, noun)+" with no "+present.MidSentence(c.Metric)+" at the target on any date.")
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
