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
	text, note string
	box        box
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
}

// A side is a direction from an anchor to its label, and how much worse it reads than the best.
type side struct{ dx, dy, cost float64 }

var sides = []side{{1, 0, 0}, {1, -1, 1}, {0, -1, 3}, {-1, -1, 4}, {1, 1, 4}, {-1, 0, 4}, {0, 1, 5}, {-1, 1, 4}}

// placer puts labels in a plot area, one at a time, each where it covers least and overlaps no other.
type placer struct {
	width, height float64
	// lines has a unit of ink for each cell's length of line.
	lines, marks *ink
	taken        []box
}

// wording is one way to write a label, and how much worse it is than the fullest.
type wording struct {
	text, note string
	cost       float64
}

// request asks for one of some wordings near one of some anchors.
type request struct {
	wordings []wording
	size     float64
	anchors  []anchor
	// gaps are the distances to try between anchor and label. All but the first need a leader.
	gaps []float64
	// worst is the cost above which the label is better left out.
	worst float64
}

// place finds the cheapest place for a label, and keeps later ones off it.
func (p *placer) place(r request) (label, bool) {
	best := label{cost: r.worst}
	for _, w := range r.wordings {
		width := TextWidth(w.text, r.size) + 2
		if w.note != "" {
			width += TextWidth(" "+w.note, noteSize)
		}
		for _, a := range r.anchors {
			if a.cost += w.cost; p.improve(&best, a, r.gaps, width, r.size+3) {
				best.text, best.note = w.text, w.note
			}
		}
	}
	if best.text == "" {
		return label{}, false
	}
	p.taken = append(append(p.taken, best.box), p.leaderBoxes(best)...)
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
			candidate := p.beside(a.spot, s, gap, width, height)
			if !p.holds(candidate.box) {
				continue
			}
			candidate.cost, candidate.leader = cost+p.clutter(candidate.box), i > 0
			if candidate.cost >= best.cost || !p.free(candidate.box) {
				continue
			}
			if candidate.cost += p.leaderCost(candidate); candidate.cost < best.cost {
				*best, improved = candidate, true
			}
		}
	}
	return improved
}

// clutter is the cost of what a label would hide, and of the lines that come so near that it could pass for theirs.
func (p *placer) clutter(b box) float64 {
	const hiddenCost, nearCost, near, markRadius = 5, 1.2, 10, 2
	return hiddenCost*(p.lines.under(b)+p.marks.under(b.grown(markRadius))) + nearCost*p.lines.under(b.grown(near))
}

func (p *placer) free(b box) bool { return !slices.ContainsFunc(p.taken, b.overlaps) }

// leaderCost is that of the lines which a leader crosses, and of marks near its label, which are not the label's own.
func (p *placer) leaderCost(l label) float64 {
	const crossingCost, strangerCost, near = 2.5, 2, 12
	if !l.leader {
		return 0
	}
	cost := strangerCost * p.marks.under(l.box.grown(near))
	for _, b := range p.leaderBoxes(l) {
		if !p.free(b) {
			return math.Inf(1)
		}
		cost += crossingCost * p.lines.under(b.grown(1))
	}
	return cost
}

// leaderBoxes covers a label's leader, so that it runs through no text.
func (p *placer) leaderBoxes(l label) []box {
	if !l.leader {
		return nil
	}
	const pieces = 4
	boxes := make([]box, pieces)
	x, y := l.anchor.x*p.width, l.anchor.y*p.height
	dx, dy := (l.at.x*p.width-x)/pieces, (l.at.y*p.height-y)/pieces
	for i := range boxes {
		boxes[i] = box{left: min(x, x+dx), top: min(y, y+dy), right: max(x, x+dx), bottom: max(y, y+dy)}
		x, y = x+dx, y+dy
	}
	return boxes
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

// walk lists the visible spots of a line, a cell's length apart, with the ends of its strokes.
func (p *placer) walk(strokes [][]spot) []spot {
	const mostSteps = 2000 // in one piece, which zooming can make any length
	spots := make([]spot, 0, int(p.width/cell))
	for _, stroke := range strokes {
		ahead := 0.0 // the pixels to the next spot
		for i := 1; i < len(stroke); i++ {
			from, to := stroke[i-1], stroke[i]
			length := math.Hypot((to.x-from.x)*p.width, (to.y-from.y)*p.height)
			for ; ahead < length; ahead += max(cell, length/mostSteps) {
				spots = append(spots, spot{from.x + (to.x-from.x)*ahead/length, from.y + (to.y-from.y)*ahead/length})
			}
			ahead = min(ahead-length, cell)
		}
		spots = append(spots, stroke[len(stroke)-1])
	}
	return slices.DeleteFunc(spots, func(s spot) bool { return !s.inside() })
}

// anchorsAmong offers some of a line's spots. Its ends are best, and so is anywhere that no other line comes near.
func (p *placer) anchorsAmong(spots []spot) []anchor {
	const most, innerCost, crowdCost, reach = 20, 10, 8, 8
	count := min(len(spots), most)
	anchors := make([]anchor, count)
	for i := range anchors {
		s := spots[(count-1-i)*(len(spots)-1)/max(count-1, 1)] // from the last, which so wins a tie
		own, cost := 3.0, 0.0                                  // own is about the ink of this line within reach
		if i > 0 && i < count-1 {
			own, cost = 5, innerCost
		}
		x, y := s.x*p.width, s.y*p.height
		anchors[i] = anchor{spot: s, cost: cost + crowdCost*max(0, p.lines.under(box{x, y, x, y}.grown(reach))-own)}
	}
	return anchors
}
