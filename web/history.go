package web

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"paretoboard/internal/analysis"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/internal/present"
	"paretoboard/internal/report"
	"paretoboard/web/plot"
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

// HistoryMetrics names the metrics that a history estimates at its target, the default first.
//
// Deprecated: The page draws latencies too.
var HistoryMetrics = []string{model.TotalThroughput.Name, model.CostTotal.Name, model.TotalPerMW.Name}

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

// withGroup spells out the parameter group, whose default depends on how many series there are.
func (h History) withGroup(f Frame) Frame {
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
	// thinned is true where only the larger changes have a mark.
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

func (c historyChart) subtitle() string {
	extent := number.Count(len(c.all), "series")
	if c.ByGPU {
		extent = "The best recipe of each GPU at each date"
	} else if c.reduced() {
		extent = fmt.Sprintf("The best series of each GPU by its last run, %d of %d", len(c.lines), len(c.all)-c.undrawable)
	}
	if !c.From.IsZero() {
		extent += ", from " + Date(c.From)
	}
	return extent + ", " + c.dateCaption(c.newest) + "."
}

// value writes the page's metric of a step.
func (c historyChart) value(step *analysis.Step) string {
	if slices.Contains(analysis.EstimateMetrics, c.Metric) {
		return present.Estimate(&step.Estimate, c.Metric)
	}
	return positive(step.Latency)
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
			"The page of one series lists them all.", 100*minMarkedChange)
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
	if c.undrawable > 0 {
		noun := "series"
		if c.ByGPU {
			noun = "GPU"
		}
		notes = append(notes, "Not drawn: "+number.Count(c.undrawable, noun)+" with no "+present.MidSentence(c.Metric)+" at the target on any date.")
	}
	if c.Metric == model.CostTotal {
		notes = append(notes, PricesNote(c.Frame, c.Pricing)+" The same prices serve all dates.")
	}
	return notes
}

func (c historyChart) sheet() Sheet {
	const height = 520
	sheet := Sheet{Title: c.title(), Subtitle: c.subtitle(), Height: height, Notes: append(c.deprecationNotes(c.all), c.notes()...)}
	for _, one := range c.lines {
		sheet.Legend = append(sheet.Legend, LegendEntry{Style: c.styles[one.Series], Label: c.labels[one.Series]})
	}
	return sheet
}
