package web

import (
	"fmt"
	"slices"
	"strings"

	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/internal/present"
)

// subtitle says how much of the selection the chart shows.
func (c *Chart) subtitle() string {
	shown, all := len(c.shown()), len(c.series)
	switch {
	case c.ByGPU:
		return "The best recipe of each GPU at each speed, from " + number.Count(all, "series")
	case shown == all:
		return number.Count(all, "series")
	case c.bestOnly && len(c.Options.Only) == 0 && len(c.Options.Hide) == 0:
		return fmt.Sprintf("The best series of each GPU, %d of %d", shown, all)
	default:
		return fmt.Sprintf("%d of %d series", shown, all)
	}
}

// warnings lists what a reader must know before trusting the chart.
func (c *Chart) warnings() []string {
	var narrowed, mixed []string
	doubtful := 0
	for _, s := range c.drawn {
		for _, point := range c.points(s) {
			if point.Doubts() != (model.Doubts{}) {
				doubtful++
			}
		}
	}
	for _, s := range c.shown() {
		if s.Narrowed {
			narrowed = append(narrowed, s.label)
		}
		if len(s.Images()) > 1 {
			mixed = append(mixed, s.label)
		}
	}
	absent := slices.DeleteFunc(slices.Clone(c.Filter.Models), func(key string) bool {
		return slices.ContainsFunc(c.selected(), func(s model.Series) bool { return s.Model == key })
	})

	warnings := c.unplaced()
	if len(absent) > 0 {
		warnings = append(warnings, "This view has no results for "+c.Names(model.DimModel, absent...)+".")
	}
	if doubtful > 0 {
		warnings = append(warnings, "A dotted ring marks the "+number.Count(doubtful, "point")+" that stalled or lost requests. "+doubtsNote)
	}
	if len(narrowed) > 0 {
		warnings = append(warnings, "Narrowed by its last run, which covers much less than the curve before: "+shortList(narrowed)+".")
	}
	if len(mixed) > 0 {
		warnings = append(warnings, "Mixes points from more than one image: "+shortList(mixed)+".")
	}
	return warnings
}

// selected lists the series that have a curve in the selection, whether or not they are drawn.
func (c *Chart) selected() []model.Series {
	series := make([]model.Series, len(c.Curves)+len(c.Overlay))
	for i, one := range slices.Concat(c.Curves, c.Overlay) {
		series[i] = one.Series
	}
	return series
}

func (c *Chart) unplacedPoints() (n int) {
	for _, p := range c.undrawn {
		n += p.Unplaced()
	}
	for _, s := range c.series {
		n += s.Unplaced()
	}
	return n
}

// unplaced counts the points that can't be drawn, by the metric that they lack.
func (c *Chart) unplaced() []string {
	plots := slices.Clone(c.undrawn)
	var whole, notes []string
	for _, p := range plots {
		if len(p.Points) > 0 { // else the bounds have left it none
			whole = append(whole, c.labels[p.Series])
		}
	}
	for _, s := range c.series {
		plots = append(plots, s.Plot)
	}
	lacking := map[*model.Metric]int{}
	for _, p := range plots {
		for _, point := range p.Points {
			if _, ok := c.Axes.Y.Of(&point.Metrics, p.Costs); !ok {
				lacking[c.Axes.Y]++
			} else if _, ok := c.Axes.X.Of(&point.Metrics, p.Costs); !ok {
				lacking[c.Axes.X]++
			}
		}
	}
	for _, metric := range []*model.Metric{c.Axes.X, c.Axes.Y} {
		if lacking[metric] > 0 {
			notes = append(notes, "Not drawn: "+number.Count(lacking[metric], "point")+" with no "+present.MidSentence(metric)+c.missingCause(metric)+".")
		}
	}
	if len(whole) > 0 {
		notes[len(notes)-1] += " That leaves out all of " + shortList(whole) + "."
	}
	return notes
}

// missingCause names the hardware whose price or power is unknown, where a metric needs it.
func (c *Chart) missingCause(metric *model.Metric) string {
	if metric.Stored() {
		return ""
	}
	var hardware []string
	what := "the catalog has no power"
	if metric.Unit == "$" {
		what = c.Pricing.Book.Name + " has no price"
	}
	for _, p := range c.undrawn {
		unknown := metric.Unit == "$" && p.Costs.USDPerGPUHour == 0 || metric.Unit != "$" && p.Costs.KW == 0
		if name := c.Names(model.DimHardware, p.Series.Hardware); unknown && !slices.Contains(hardware, name) {
			hardware = append(hardware, name)
		}
	}
	if len(hardware) == 0 {
		return ""
	}
	return " (" + what + " for " + shortList(hardware) + ")"
}

// readingNotes lists how to read the chart.
func (c *Chart) readingNotes() []string {
	notes := []string{
		"A line is a series' frontier, estimated between its points " + present.Rule(c.Axes.Rule(c.Rule)) +
			". Where it is thin and pale the estimate is rough, and its band holds the truth 9 times in 10.",
		"A faint point is dominated: another of its series beats it on both axes. A solid one under its line is beaten by another layout's curve.",
	}
	switch {
	case c.ByGPU:
		notes[1] = "Each GPU's line follows whichever of its series is the best. A ring marks where another recipe takes over."
	case c.bestOnly:
		notes = append(notes, "A GPU's best series is the one with the most area under its frontier of throughput against interactivity. "+
			"Another may lead over part of the range.")
	}
	if note := leftOutNote(c.SLO.Bounds, c.Curves); note != "" {
		notes = append(notes, note)
	}
	if len(c.Overlay) > 0 {
		notes = append(notes, "Heavy lines are the curves of run "+c.Run+", as they are or would be once it is published.")
	}
	if len(c.GhostDates) > 0 {
		dates := make([]string, len(c.GhostDates))
		for i, date := range c.GhostDates {
			dates[i] = Date(date)
		}
		notes = append(notes, "Pale lines with a date are the frontiers as of "+strings.Join(dates, " and ")+", where they were different then.")
	}
	if c.Axes.Y.Group == model.TotalPerMW.Group && !c.Axes.Y.Stored() {
		notes = append(notes, c.powerNote())
	}
	if c.Options.Spread {
		notes = append(notes, "Whiskers lead to the repeats of a point, where it has any.")
	}
	return notes
}

// powerNote gives the kW that an axis of power or energy rests on.
func (c *Chart) powerNote() string {
	var figures []string
	for _, s := range byGPU(c.drawn) {
		figures = append(figures, c.Names(model.DimHardware, s.Series.Hardware)+" "+number.WithUnit(s.Costs.KW, "kW"))
	}
	return "Power is the catalog's all-in figure per GPU, with host, network and cooling: " + strings.Join(slices.Compact(figures), ", ") + "."
}

// sheet is the chart's standalone image, which must say by itself all that the page says around it.
func (c *Chart) sheet() Sheet {
	const height = 560
	sheet := Sheet{Title: c.Heading() + c.withinBounds(), Subtitle: c.subject() + ", " + c.dateCaption(c.newest) + ". " + c.subtitle() + ".", Height: height}
	x, marked := c.targetX()
	for _, s := range byGPU(c.shown()) {
		entry := LegendEntry{Style: s.style, Label: s.label}
		if value, _ := c.atTarget(s, x); marked && value != "" {
			entry.Label += ": " + value
		}
		sheet.Legend = append(sheet.Legend, entry)
	}
	sheet.Notes = slices.Concat(c.deprecationNotes(c.selected()), c.warnings(), c.readingNotes())
	if marked {
		sheet.Notes = append(sheet.Notes, "The numbers in the legend are at "+c.target(c.Target)+".")
	}
	if c.Axes.Y.Unit == "$" {
		sheet.Notes = append(sheet.Notes, PricesNote(c.Frame, c.Pricing))
	}
	return sheet
}
