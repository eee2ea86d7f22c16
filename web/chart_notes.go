package web

import (
	"fmt"
	"slices"

	"paretoboard/internal/model"
	"paretoboard/internal/number"
)

// extent says how much of the selection the chart shows.
func (c *Chart) extent() string {
	shown, all := len(c.shown()), len(c.series)
	switch {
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
	series := make([]model.Series, len(c.Curves))
	for i, one := range c.Curves {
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
		whole = append(whole, c.labels[p.Series])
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
			notes = append(notes, "Not drawn: "+number.Count(lacking[metric], "point")+" with no "+midSentence(metric)+c.cause(metric)+".")
		}
	}
	if len(whole) > 0 {
		notes[len(notes)-1] += " That leaves out all of " + shortList(whole) + "."
	}
	return notes
}

// cause names the hardware whose price or power is unknown, where a metric needs it.
func (c *Chart) cause(metric *model.Metric) string {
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

// method lists how to read the chart.
func (c *Chart) method() []string {
	notes := []string{"A line is a series' frontier, estimated between its points. A faint point is dominated: another of its series beats it on both axes."}
	if c.bestOnly {
		notes = append(notes, "A GPU's best series is the one with the most area under its frontier. Another may lead over part of the range.")
	}
	if !c.Options.Ghost.IsZero() {
		notes = append(notes, fmt.Sprintf("Pale lines are the frontiers as of %s, for the %s that had a different one then.",
			Date(c.Options.Ghost), number.Count(len(c.drawn)-len(c.shown()), "series")))
	}
	if c.Options.Spread {
		notes = append(notes, "Whiskers lead to the repeats of a point, where it has any.")
	}
	return notes
}

// sheet is the chart's standalone image, which must say by itself all that the page says around it.
func (c *Chart) sheet() Sheet {
	const height = 560
	sheet := Sheet{Title: c.Heading(), Subtitle: c.subject() + ", " + c.dated(c.newest) + ". " + c.extent() + ".", Height: height}
	for _, s := range byGPU(c.shown()) {
		sheet.Legend = append(sheet.Legend, LegendEntry{Style: s.style, Label: s.label})
	}
	sheet.Notes = slices.Concat(c.deprecationNotes(c.selected()), c.warnings(), c.method())
	if c.Axes.Y.Unit == "$" {
		sheet.Notes = append(sheet.Notes, PricesNote(c.Frame, c.Pricing))
	}
	return sheet
}
