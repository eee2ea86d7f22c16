package plot

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// The sizes of labels in pixels, as in the stylesheet.
const (
	lineLabelSize = 12
	markLabelSize = 10.5
)

// TextWidth estimates the width of a text in pixels. It errs on the wide side for the fonts of the stylesheet.
func TextWidth(text string, size float64) float64 {
	var ems float64
	for _, r := range text {
		switch {
		case strings.ContainsRune(" .,:;'|!Iijl", r):
			ems += 0.3
		case strings.ContainsRune("frt-()/", r):
			ems += 0.43
		case r >= 0x2000 || strings.ContainsRune("MWmw@%", r):
			ems += 1
		case unicode.IsUpper(r):
			ems += 0.72
		default:
			ems += 0.65
		}
	}
	return ems * size
}

// Shorten cuts a text to a width in pixels, ending it with an ellipsis if it had to.
func Shorten(text string, size, width float64) string {
	if TextWidth(text, size) <= width {
		return text
	}
	width -= TextWidth("…", size)
	for i, r := range text {
		if width -= TextWidth(string(r), size); width < 0 {
			return text[:i] + "…"
		}
	}
	return text
}

// box is a rectangle in pixels.
type box struct{ left, top, right, bottom float64 }

func (b box) overlaps(other box) bool {
	return b.left < other.right && other.left < b.right && b.top < other.bottom && other.top < b.bottom
}

// label is a text with a place.
type label struct {
	text, note string
	box        box
	// at is the point of the box that is nearest to what it names. Pinning that point, and no other, keeps labels
	// apart and close to their lines when the plot area is larger than the one they were placed in.
	at    spot
	align string
	// anchor is what the label names. A label that is far from it has a leader.
	anchor spot
	leader bool
}

// anchor is a spot that a label could point to, at a cost.
type anchor struct {
	spot
	cost float64
}

// A side is a direction from an anchor to its label, and how much worse it reads than the best.
type side struct{ dx, dy, cost float64 }

var sides = []side{{1, 0, 0}, {1, -1, 1}, {0, -1, 3}, {-1, -1, 4}, {1, 1, 4}, {-1, 0, 4}, {0, 1, 5}, {-1, 1, 4}}

// placer puts labels in a plot area, one at a time, each where it covers least and overlaps no other.
type placer struct {
	width, height float64
	ink           *ink
	taken         []box
}

// request asks for a label of a size near one of some anchors.
type request struct {
	text, note string
	size       float64
	anchors    []anchor
	// gaps are the distances to try between anchor and label. All but the first need a leader.
	gaps []float64
	// worst is the cost above which the label is better left out.
	worst float64
}

func (p *placer) place(r request) (label, bool) {
	const inkCost, gapCost = 3, 0.8
	width, height := TextWidth(r.text, r.size)+TextWidth(r.note, r.size)+2, r.size+3
	best, least := label{}, r.worst
	for _, a := range r.anchors {
		for i, gap := range r.gaps {
			for _, s := range sides {
				cost := a.cost + s.cost + gapCost*(gap-r.gaps[0])
				if cost >= least {
					continue
				}
				candidate := p.beside(a.spot, s, gap, width, height)
				if !p.holds(candidate.box) {
					continue
				}
				if cost += inkCost * p.ink.under(candidate.box); cost < least && !slices.ContainsFunc(p.taken, candidate.box.overlaps) {
					candidate.leader = i > 0
					best, least = candidate, cost
				}
			}
		}
	}
	if least == r.worst {
		return label{}, false
	}
	best.text, best.note = r.text, r.note
	p.taken = append(p.taken, best.box)
	return best, true
}

func (p *placer) beside(a spot, s side, gap, width, height float64) label {
	if s.dx != 0 && s.dy != 0 {
		gap /= math.Sqrt2
	}
	x, y := a.x*p.width+s.dx*gap, a.y*p.height+s.dy*(gap+height/2)
	left := x - width*(1-s.dx)/2
	return label{
		box: box{left: left, top: y - height/2, right: left + width, bottom: y + height/2},
		at:  spot{x / p.width, y / p.height}, anchor: a, align: [...]string{"end", "middle", "start"}[int(s.dx)+1],
	}
}

func (p *placer) holds(b box) bool {
	return b.left >= 0 && b.top >= 0 && b.right <= p.width && b.bottom <= p.height
}

// walk visits the visible part of a stroke in steps of about a cell.
func (p *placer) walk(stroke []spot, visit func(spot)) {
	const mostSteps = 2000 // a zoomed line can be any length
	for i, to := range stroke {
		from := stroke[max(i-1, 0)]
		steps := max(1, min(math.Ceil(math.Hypot((to.x-from.x)*p.width, (to.y-from.y)*p.height)/cell), mostSteps))
		for step := 1.0; step <= steps; step++ {
			if s := (spot{from.x + (to.x-from.x)*step/steps, from.y + (to.y-from.y)*step/steps}); s.inside() {
				visit(s)
			}
		}
	}
}

// anchorsAlong offers spots on a line. Its ends are best, and so is anywhere that no other line comes near.
func (p *placer) anchorsAlong(strokes [][]spot) []anchor {
	const most, innerCost, crowdCost, reach = 24, 10, 2.5, 10
	var spots []spot
	for _, stroke := range strokes {
		p.walk(stroke, func(s spot) { spots = append(spots, s) })
	}
	count := min(len(spots), most)
	anchors := make([]anchor, count)
	for i := range anchors {
		s := spots[i*(len(spots)-1)/max(count-1, 1)]
		x, y := s.x*p.width, s.y*p.height
		near := box{left: max(x-reach, 0), top: max(y-reach, 0), right: x + reach, bottom: y + reach}
		anchors[i] = anchor{spot: s, cost: crowdCost * p.ink.under(near)}
		if i > 0 && i < count-1 {
			anchors[i].cost += innerCost
		}
	}
	slices.Reverse(anchors) // of equal places, the line's end wins
	return anchors
}
