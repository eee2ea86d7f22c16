package plot

import (
	"math"
	"slices"
)

// The sizes of labels in pixels, as in the stylesheet.
const (
	lineLabelSize = 12
	noteSize      = 11
	markLabelSize = 10.5
)

// box is a rectangle in pixels.
type box struct{ left, top, right, bottom float64 }

func (b box) overlaps(other box) bool {
	return b.left < other.right && other.left < b.right && b.top < other.bottom && other.top < b.bottom
}

func (b box) grown(by float64) box { return box{b.left - by, b.top - by, b.right + by, b.bottom + by} }

// label is a text with a place.
type label struct {
	labelText
	box box
	// at is the point of the box that is nearest to what it names. Pinning that point, and no other, keeps labels
	// apart and close to their lines when the plot area is larger than the one they were placed in.
	at    spot
	align string
	// anchor is what the label names. A label that is far from it has a leader.
	anchor spot
	leader bool
	cost   float64
}

// anchor is a spot that a label could point to, at a cost.
type anchor struct {
	spot
	cost float64
	// around is the stretch of its line on either side, which a label may well be near.
	around []spot
}

// A side is a direction from an anchor to its label, and how much worse it reads than the best.
type side struct{ dx, dy, cost float64 }

func (s side) align() string { return [...]string{"end", "middle", "start"}[int(s.dx)+1] }

var sides = []side{{1, 0, 0}, {1, -1, 1}, {0, -1, 3}, {-1, -1, 4}, {1, 1, 4}, {-1, 0, 4}, {0, 1, 5}, {-1, 1, 4}}

// placer puts labels in a plot area, one at a time, each where it covers least and overlaps no other.
type placer struct {
	width, height float64
	// lines has a unit of ink for each cell's length of line.
	lines, marks *ink
	// ends holds the ends of all the lines, where readers look for names.
	ends  []spot
	taken []box
}

// labelText is one way to write a label.
type labelText struct {
	text, note string
	// stacked puts the note on a line of its own, which fits between steep curves.
	stacked bool
	// penalty is how much worse it is than the best text.
	penalty float64
}

func (w labelText) measure(size float64) (width, height float64) {
	width, height = TextWidth(w.text, size), size+3
	switch {
	case w.stacked:
		return max(width, TextWidth(w.note, noteSize)), height + noteSize + 1
	case w.note != "":
		return width + TextWidth(" "+w.note, noteSize), height
	default:
		return width, height
	}
}

// request asks for one of some texts near one of some anchors.
type request struct {
	labelTexts []labelText
	size       float64
	anchors    []anchor
	// gaps are the distances to try between anchor and label. All but the first need a leader.
	gaps []float64
	// worst is the cost above which the label is better left out.
	worst float64
}

// place finds the cheapest place for a label, and keeps later ones off it.
func (p *placer) place(r request) (label, bool) {
	best := label{cost: r.worst}
	for _, w := range r.labelTexts {
		width, height := w.measure(r.size)
		for _, a := range r.anchors {
			if a.cost += w.penalty; p.improve(&best, a, r.gaps, width+2, height) {
				best.labelText = w
			}
		}
	}
	if best.text == "" {
		return label{}, false
	}
	if p.taken = append(p.taken, best.box); best.leader {
		boxes := p.leaderBoxes(&best)
		p.taken = append(p.taken, boxes[:]...)
	}
	return best, true
}

// improve tries the places around one anchor, and reports whether it found a better one than best.
func (p *placer) improve(best *label, a anchor, gaps []float64, width, height float64) (improved bool) {
	const gapCost = 0.7
	for i, gap := range gaps {
		for _, s := range sides {
			cost := a.cost + s.cost + gapCost*(gap-gaps[0])
			if cost >= best.cost {
				continue
			}
			b, at := p.beside(a.spot, s, gap, width, height)
			if !p.holds(b) {
				continue
			}
			if cost += p.hiddenCost(b); cost >= best.cost || !p.free(b) {
				continue
			}
			candidate := label{box: b, at: at, align: s.align(), anchor: a.spot, leader: i > 0, cost: cost}
			if candidate.cost += p.otherLinesCost(candidate.box, a) + p.leaderCost(&candidate); candidate.cost < best.cost {
				*best, improved = candidate, true
			}
		}
	}
	return improved
}

func (p *placer) free(b box) bool { return !slices.ContainsFunc(p.taken, b.overlaps) }

// leaderBoxes covers the way from a label to its anchor, so that a leader runs through no text.
func (p *placer) leaderBoxes(l *label) (boxes [4]box) {
	x, y := p.pixels(l.anchor)
	dx, dy := (l.at.x*p.width-x)/float64(len(boxes)), (l.at.y*p.height-y)/float64(len(boxes))
	for i := range boxes {
		boxes[i] = box{left: min(x, x+dx), top: min(y, y+dy), right: max(x, x+dx), bottom: max(y, y+dy)}
		x, y = x+dx, y+dy
	}
	return boxes
}

// beside gives the box of a label on one side of an anchor, and the spot at which it is pinned.
func (p *placer) beside(a spot, s side, gap, width, height float64) (box, spot) {
	if s.dx != 0 && s.dy != 0 {
		gap *= math.Sqrt2 / 2
	}
	x, y := a.x*p.width+s.dx*gap, a.y*p.height+s.dy*(gap+height/2)
	left := x - width*(1-s.dx)/2
	return box{left: left, top: y - height/2, right: left + width, bottom: y + height/2}, spot{x / p.width, y / p.height}
}

func (p *placer) holds(b box) bool {
	return b.left >= 0 && b.top >= 0 && b.right <= p.width && b.bottom <= p.height
}
