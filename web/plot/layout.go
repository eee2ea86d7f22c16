package plot

import (
	"math"
	"slices"

	"paretoboard/internal/parallel"
)

// breakpoint is the least plot area, in pixels, in which the stylesheet shows one set of ticks and labels.
type breakpoint struct {
	class         string
	width, height float64
}

const compactHeight = 260

var breakpoints = []breakpoint{{"narrow", 280, 340}, {"medium", 560, 420}, {"wide", 900, 500}}

// The margins around a plot area in pixels, as in the stylesheet. Ticks and the titles of the axes stand in them.
const (
	marginLeft   = 48
	marginTop    = 30
	marginRight  = 12
	marginBottom = 44
)

// drawing is a figure projected on its plot area.
type drawing struct {
	*Figure
	projection
	// traces holds the traced path of each line.
	traces []traced
}

func newDrawing(f *Figure) *drawing {
	d := &drawing{Figure: f, projection: project(f)}
	d.traces = parallel.Map(f.Lines, d.traceLine)
	return d
}

func (d *drawing) shows(p Point) bool { return d.canShow(p) && d.spot(p).inside() }

// textLayout is the text of a drawing at one breakpoint.
type textLayout struct {
	breakpoint
	xTicks, yTicks []tick
	rules          []label
	// lines holds the labels of each line and of its marks.
	lines []lineLabels
}

type lineLabels struct {
	line  *Line
	name  *label
	marks []label
}

// textLayouts lays out the text for every breakpoint.
func (d *drawing) textLayouts() []textLayout {
	return parallel.Map(breakpoints, func(r breakpoint) textLayout {
		if d.Compact {
			r.height = compactHeight
		}
		return d.layOutText(r)
	})
}

func (d *drawing) layOutText(r breakpoint) textLayout {
	xSpacing, ySpacing := 56.0, 44.0 // the least pixels between ticks
	if d.X.Kind == Time {
		xSpacing = 76
	}
	text := textLayout{breakpoint: r, xTicks: d.x.ticks(min(int(r.width/xSpacing), 12)), yTicks: d.y.ticks(int(r.height / ySpacing))}
	p, spots := d.placer(r)
	for _, rule := range d.Rules {
		if placed, ok := d.labelRule(p, rule); ok {
			text.rules = append(text.rules, placed)
		}
	}
	const maxLabelled = 100 // more than any figure has room for
	text.lines = make([]lineLabels, min(len(d.Lines), maxLabelled))
	for i := range text.lines {
		text.lines[i] = lineLabels{line: &d.Lines[i], name: d.labelLine(p, i, spots[i])}
	}
	for i := range text.lines {
		text.lines[i].marks = d.labelMarks(p, d.Lines[i].Marks)
	}
	text.lines = slices.DeleteFunc(text.lines, func(l lineLabels) bool { return l.name == nil && l.marks == nil })
	return text
}

// placer returns a placer that knows where the lines and marks are, and the spots along each line.
func (d *drawing) placer(r breakpoint) (*placer, [][]spot) {
	const faintInk, markInk = 1, 10
	p := &placer{width: r.width, height: r.height, lines: newInk(r.width, r.height), marks: newInk(r.width, r.height)}
	spots := make([][]spot, len(d.Lines))
	for i, line := range d.Lines {
		spots[i] = p.walk(d.traces[i].whole)
		if n := len(spots[i]); n > 0 {
			p.ends = append(p.ends, spots[i][0], spots[i][n-1])
		}
		for _, s := range spots[i] {
			p.lines.dot(s.x*r.width, s.y*r.height, 1)
		}
		for _, mark := range line.Marks {
			weight := int32(markInk)
			if mark.Faint {
				weight = faintInk
			}
			if d.shows(mark.Point) {
				s := d.spot(mark.Point)
				p.marks.dot(s.x*r.width, s.y*r.height, weight)
			}
		}
	}
	for _, level := range d.Levels {
		for x := 0.0; x < r.width; x += cell {
			p.lines.dot(x, d.spot(Point{Y: level}).y*r.height, 1)
		}
	}
	p.lines.total()
	p.marks.total()
	return p, spots
}

func (d *drawing) labelRule(p *placer, rule Rule) (label, bool) {
	x := d.x.at(rule.X)
	if rule.Label == "" || !(spot{x: x}).inside() {
		return label{}, false
	}
	var anchors []anchor
	for row := range 12 {
		anchors = append(anchors, anchor{spot: spot{x, float64(8+16*row) / p.height}, cost: float64(6 * row)})
	}
	text := Shorten(rule.Label, markLabelSize, p.width/2)
	return p.place(request{labelTexts: []labelText{{text: text}}, size: markLabelSize, anchors: anchors, gaps: []float64{5}, worst: math.MaxFloat64})
}

// labelLine gives nil where the label would hide too much. The first lines are named wherever it can be done. In a
// crowd, the others are left to the legend unless there is clear room at one of their ends.
func (d *drawing) labelLine(p *placer, i int, spots []spot) *label {
	const first, tightWidth = 12, 400
	line, tight := &d.Lines[i], p.width < tightWidth
	if line.Label == "" {
		return nil
	}
	r := request{labelTexts: labelTexts(line, 0.6*p.width, tight), size: lineLabelSize}
	if i >= first || line.Ghost && len(d.Lines) > 2 || tight && line.Short == "" && line.Note != "" {
		r.anchors, r.gaps, r.worst = p.anchorsAmong(spots, 2), []float64{9, 24, 42}, 80
	} else {
		r.anchors, r.gaps, r.worst = p.anchorsAmong(spots, int(p.width/56)+4), []float64{9, 24, 42, 64}, 360
	}
	if placed, ok := p.place(r); ok {
		return &placed
	}
	return nil
}

// labelTexts lists the ways to name a line within a width, best first.
func labelTexts(line *Line, width float64, tight bool) []labelText {
	const stackedPenalty, shortPenalty = 6, 90
	short := labelText{text: Shorten(line.Short, lineLabelSize, width)}
	if tight && line.Short != "" {
		return []labelText{short}
	}
	full := labelText{text: Shorten(line.Label, lineLabelSize, width), note: Shorten(line.Note, noteSize, width)}
	all := []labelText{full}
	if line.Note != "" {
		all = append(all, labelText{text: full.text, note: full.note, stacked: true, penalty: stackedPenalty})
	}
	if line.Short != "" {
		short.penalty = shortPenalty
		all = append(all, short)
	}
	return all
}

func (d *drawing) labelMarks(p *placer, marks []Mark) []label {
	const worst, shortPenalty = 170, 50
	var labels []label
	for _, mark := range marks {
		if mark.Label == "" || !d.shows(mark.Point) {
			continue
		}
		r := request{
			labelTexts: []labelText{{text: mark.Label}}, size: markLabelSize,
			anchors: []anchor{{spot: d.spot(mark.Point)}}, gaps: []float64{9, 22}, worst: worst,
		}
		if mark.Short != "" {
			r.labelTexts = append(r.labelTexts, labelText{text: mark.Short, penalty: shortPenalty})
		}
		if placed, ok := p.place(r); ok {
			labels = append(labels, placed)
		}
	}
	return labels
}
