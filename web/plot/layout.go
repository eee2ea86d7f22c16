package plot

import (
	"cmp"
	"math"
	"slices"
)

// room is the least plot area, in pixels, in which the stylesheet shows one set of ticks and labels.
type room struct {
	class         string
	width, height float64
}

const compactHeight = 260

var rooms = []room{{"narrow", 280, 340}, {"medium", 560, 420}, {"wide", 900, 500}}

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
	// strokes holds the traced path of each line.
	strokes [][][]spot
}

func newDrawing(f *Figure) *drawing {
	d := &drawing{Figure: f, projection: project(f)}
	for _, line := range f.Lines {
		d.strokes = append(d.strokes, d.trace(line.Path, line.Shape))
	}
	return d
}

func (d *drawing) shows(p Point) bool { return d.takes(p) && d.spot(p).inside() }

// lettering is the text of a drawing in one room.
type lettering struct {
	room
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

// letterings lays out the text for every room.
func (d *drawing) letterings() []lettering {
	all := make([]lettering, len(rooms))
	for i, r := range rooms {
		if d.Compact {
			r.height = compactHeight
		}
		all[i] = d.letter(r)
	}
	return all
}

func (d *drawing) letter(r room) lettering {
	xSpacing, ySpacing := 56.0, 44.0 // the least pixels between ticks
	if d.X.Kind == Time {
		xSpacing = 76
	}
	text := lettering{room: r, xTicks: d.x.ticks(min(int(r.width/xSpacing), 12)), yTicks: d.y.ticks(int(r.height / ySpacing))}
	p := d.placer(r)
	for _, rule := range d.Rules {
		if placed, ok := d.labelRule(p, rule); ok {
			text.rules = append(text.rules, placed)
		}
	}
	text.lines = make([]lineLabels, len(d.Lines))
	for i := range d.Lines {
		text.lines[i] = lineLabels{line: &d.Lines[i], name: d.labelLine(p, i)}
	}
	for i := range d.Lines {
		text.lines[i].marks = d.labelMarks(p, d.Lines[i].Marks)
	}
	text.lines = slices.DeleteFunc(text.lines, func(l lineLabels) bool { return l.name == nil && l.marks == nil })
	return text
}

// placer returns a placer that knows where the lines and marks are.
func (d *drawing) placer(r room) *placer {
	const lineInk, markInk = 1, 4
	p := &placer{width: r.width, height: r.height, ink: newInk(r.width, r.height)}
	for i, line := range d.Lines {
		for _, stroke := range d.strokes[i] {
			p.walk(stroke, func(s spot) { p.ink.dot(s.x*r.width, s.y*r.height, lineInk) })
		}
		for _, mark := range line.Marks {
			weight := int32(markInk)
			if mark.Faint {
				weight = lineInk
			}
			if d.shows(mark.Point) {
				s := d.spot(mark.Point)
				p.ink.dot(s.x*r.width, s.y*r.height, weight)
			}
		}
	}
	p.ink.total()
	return p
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
	return p.place(request{text: text, size: markLabelSize, anchors: anchors, gaps: []float64{5}, worst: math.MaxFloat64})
}

// labelLine tries the whole label, then the short one. It gives nil where either would hide too much of other lines.
func (d *drawing) labelLine(p *placer, i int) *label {
	const worst, tightWidth = 130, 400
	line := &d.Lines[i]
	if line.Label == "" {
		return nil
	}
	r := request{size: lineLabelSize, anchors: p.anchorsAlong(d.strokes[i]), gaps: []float64{8, 22, 38, 56}, worst: worst}
	if p.width > tightWidth || line.Short == "" {
		r.text, r.note = Shorten(line.Label, lineLabelSize, 0.6*p.width), line.Note
		if placed, ok := p.place(r); ok {
			return &placed
		}
	}
	r.text, r.note, r.worst = Shorten(cmp.Or(line.Short, line.Label), lineLabelSize, 0.6*p.width), "", 1.5*worst
	if placed, ok := p.place(r); ok {
		return &placed
	}
	return nil
}

func (d *drawing) labelMarks(p *placer, marks []Mark) []label {
	const worst = 24
	var labels []label
	for _, mark := range marks {
		if mark.Label == "" || !d.shows(mark.Point) {
			continue
		}
		r := request{text: mark.Label, size: markLabelSize, anchors: []anchor{{spot: d.spot(mark.Point)}}, gaps: []float64{8}, worst: worst}
		if placed, ok := p.place(r); ok {
			labels = append(labels, placed)
		}
	}
	return labels
}
