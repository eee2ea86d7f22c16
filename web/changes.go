package web

import (
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"paretoboard/internal/analysis"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/internal/present"
	"paretoboard/internal/report"
)

// ChangesView is a page of the list of changes.
type ChangesView struct {
	Selection
	report.ChangeBoard
	Params report.ChangeBoardParams
}

// urgencyTitles are by [analysis.Urgency].
var urgencyTitles = [...]string{"Regressions", "No longer measured", "Improvements"}

func (v ChangesView) onlyOpen() bool {
	return len(v.Params.States) == 0 || slices.Equal(v.Params.States, []string{report.OpenStates})
}

// fileLink keeps only the parameters that a file of the changes takes, as the API refuses any other.
func (v ChangesView) fileLink(path string) string {
	return v.keep(func(name string) bool { return isFilter(name) || name == "state" || name == "kind" || name == "run" }).To(path)
}

func (v ChangesView) pageLink(offset int) string {
	return v.With("page", strconv.Itoa(v.Params.Page+offset)).Here()
}

func (f Frame) changeLink(c *model.Change) string { return f.Link(present.ChangePath(c.ID), nil) }

// changedName names the series of a change, which for accuracy has no workload.
func (f Frame) changedName(c *model.Change) string {
	if c.Workload == "" {
		return f.Names(model.DimModel, c.Model) + " · " + f.Catalog.Label(c.Series)
	}
	return f.fullName(c.Series)
}

// changeComparisonLink leads to the comparison of the change's run, for its series alone.
func (f Frame) changeComparisonLink(c *model.Change) string {
	query := url.Values{"model": {c.Model}, "hardware": {c.Hardware}}
	if c.Workload != "" {
		query.Set(focusParameter, SeriesID(c.Series))
	}
	return f.Link("/runs/"+url.PathEscape(c.Run), query)
}

// kindTone is the class of a change. One that is closed has none.
func kindTone(c *model.Change) string {
	if !c.State.IsOpen() {
		return "closed"
	}
	return [...]string{"bad", "warn", "good"}[analysis.Urgency(c.Kind)]
}

// idsIn joins the ids of a group's changes that are in some states.
func idsIn(group analysis.ChangeGroup, states ...model.ChangeState) (joined string, count int) {
	var ids []string
	for _, c := range group {
		if slices.Contains(states, c.State) {
			ids = append(ids, c.ID)
		}
	}
	return strings.Join(ids, " "), len(ids)
}

// The size of a change's plot, in pixels.
const stepPlotWidth, stepPlotHeight = 200, 52

// stepPlot draws the runs around a change, evenly spaced, over the band that noise explains.
type stepPlot struct {
	*analysis.ExplainedChange
	// at is the place in the history of the change's run, or for a stale series the one after its last.
	at, places int
	// limit, low and high are on the scale of [stepPlot.scaled].
	limit, low, high float64
}

func newStepPlot(c *analysis.ExplainedChange) *stepPlot {
	p := &stepPlot{ExplainedChange: c, places: len(c.History), limit: 0.02}
	if p.at = slices.IndexFunc(c.History, func(s analysis.ChangeStep) bool { return s.Run == c.Run }); c.Kind == model.Stale {
		p.at, p.places = p.places, p.places+max(2, p.places/2)
	} else {
		p.limit = p.scaled(*c.Limit)
	}
	p.low, p.high = -p.limit, p.limit
	for _, step := range c.History {
		if step.Change != nil {
			p.low, p.high = min(p.low, p.scaled(*step.Change)), max(p.high, p.scaled(*step.Change))
		}
	}
	return p
}

func (p *stepPlot) scaled(change float64) float64 {
	if p.Kind == model.Accuracy {
		return change
	}
	return logOf(change)
}

func (p *stepPlot) x(place float64) float64 { return stepPlotWidth * (place + 0.5) / float64(p.places) }

func (p *stepPlot) y(value float64) float64 {
	const margin = 4
	return margin + (stepPlotHeight-2*margin)*(p.high-value)/math.Max(p.high-p.low, 1e-9)
}

// line joins the runs from first up to end that have a value.
func (p *stepPlot) line(first, end int) string {
	var points []string
	for i := max(first, 0); i < min(end, len(p.History)); i++ {
		if change := p.History[i].Change; change != nil {
			points = append(points, pixels(p.x(float64(i)))+","+pixels(p.y(p.scaled(*change))))
		}
	}
	return strings.Join(points, " ")
}

func (p *stepPlot) describe(step analysis.ChangeStep) string {
	value := number.Change(*step.Change)
	if p.Kind == model.Accuracy {
		value = present.Percent(*p.BaseScore + *step.Change)
	}
	return "Run " + step.Run + " of " + Date(step.Date) + ": " + value
}
