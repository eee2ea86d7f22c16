// Package plot draws charts as SVG.
//
// A [Figure] is data. [Draw] places its marks in percentages of the plot area, so one drawing stretches to any size
// while text, strokes and markers keep theirs. Only ticks and labels depend on the room there is: they are laid out for
// the smallest size of each [breakpoint], and the stylesheet shows the set that fits.
//
// Colours, dashes and sizes are CSS classes, since the content security policy forbids inline style.
package plot

import (
	"strconv"
	"time"

	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
)

// Point is a place in the units of the axes.
type Point = frontier.Point

// Figure is everything on one pair of axes.
type Figure struct {
	// Title describes the figure to those who can't see it.
	Title string
	X, Y  Axis
	// Compact makes a low figure, for pages that have many.
	Compact bool
	// Zoomable lets a drag set the page's zoom parameter, which [ParseZoom] reads.
	Zoomable bool
	Areas    []Area
	// Lines are labelled in their order, so put first those that matter most: a label with no room is left out.
	Lines []Line
	Rules []Rule
	// Levels are Ys at which a line crosses the figure, such as a ratio of 1.
	Levels []float64
}

// Kind is the way in which an axis spaces its values.
type Kind string

// The kinds of axis. The zero value is linear too.
const (
	Linear Kind = "linear"
	Log    Kind = "log"
	// Time takes values made by [At].
	Time Kind = "time"
)

// At gives a time's value on a [Time] axis.
func At(t time.Time) float64 { return float64(t.Unix()) }

// Axis describes one direction of a figure.
type Axis struct {
	Label, Unit string
	Kind        Kind
	// Min and Max fix the ends. Where they are equal, the axis fits the data, from zero if it is linear.
	Min, Max float64
}

// AxisOf returns the axis of a metric.
func AxisOf(metric *model.Metric, kind Kind) Axis {
	return Axis{Label: metric.Label, Unit: metric.Unit, Kind: kind}
}

func (a Axis) title() string {
	switch {
	case a.Unit == "":
		return a.Label
	case a.Kind == Log:
		return a.Label + " (" + a.Unit + ", log scale)"
	default:
		return a.Label + " (" + a.Unit + ")"
	}
}

// Dashes and Markers count the dash patterns and marker shapes.
const (
	Dashes  = 6
	Markers = 8
)

// Style is the look of a line. The zero value is a solid grey line with circles.
type Style struct {
	// Color is a CSS class that sets --series.
	Color string
	// Dash is below [Dashes], and Marker below [Markers].
	Dash, Marker int
}

func (s Style) class() string { return s.Color + " dash-" + strconv.Itoa(s.Dash) }

func (s Style) marker() string { return "#m" + strconv.Itoa(s.Marker) }

// Shape is the way a line runs from one point to the next.
type Shape int

// The shapes.
const (
	// Frontier follows the line's Estimate, so that what is read off the line is what rankings compute.
	Frontier Shape = iota
	// Steps holds each Y until the next X.
	Steps
	Straight
)

// Line is a path with its marks. Either may be empty.
type Line struct {
	// ID ties the line to whatever else on the page has the same data-series, so that they highlight together.
	ID    string
	Style Style
	Shape Shape
	// Path is drawn in its order. A Y of NaN breaks the line.
	Path []Point
	// Estimate reads a [Frontier] between the points of its Path. Without one, it is straight in log(Y).
	// A stretch whose middle is [frontier.Estimate.Rough] is drawn thin and pale, over a band that shows its interval.
	Estimate func(x float64) frontier.Estimate
	// Banded draws the whole line in full, with a band along all of it.
	Banded bool
	Marks  []Mark
	// Label is written beside the line, followed by Note in a quieter style. Short replaces both where room is tight.
	Label, Note, Short string
	// Ghost makes a faint line, for what used to be.
	Ghost bool
	// Bold makes a heavy line, for what is laid over the rest.
	Bold bool
}

// Mark is a marker on a line, or near it.
type Mark struct {
	Point
	// Faint is for dominated points.
	Faint bool
	// Doubtful puts a warning ring around it.
	Doubtful bool
	// Hollow makes it a ring, for a place on the line that is no measurement.
	Hollow bool
	// Label is written beside the mark if there is room, or else Short if there is room for that.
	Label, Short string
	// Spread holds other measurements of the same thing. Each is joined to the mark by a whisker.
	Spread []Point
	// Row is the id of a table row. The mark's tooltip shows its cells, and the mark opens its first link.
	Row string
	// Title and Href are the tooltip and link of a mark that has no Row. The first line of Title is its heading.
	Title, Href string
}

// Rule is a vertical line across the figure, such as a target or the day of a deprecation.
type Rule struct {
	X     float64
	Label string
}
