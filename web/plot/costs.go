package plot

import (
	"cmp"
	"math"
	"slices"
)

// What makes one place for a label worse than another. The weights were set by eye, on real and synthetic charts.

func (p *placer) pixels(s spot) (x, y float64) { return s.x * p.width, s.y * p.height }

func (p *placer) within(b box, s spot) bool {
	x, y := p.pixels(s)
	return x >= b.left && x <= b.right && y >= b.top && y <= b.bottom
}

// hiddenCost is that of the lines and marks beneath a label.
func (p *placer) hiddenCost(b box) float64 {
	const weight, markRadius = 6, 2
	return weight * (p.lines.under(b) + p.marks.under(b.grown(markRadius)))
}

// otherLinesCost is that of other lines which come so near a label that it could pass for theirs.
func (p *placer) otherLinesCost(b box, a anchor) float64 {
	const lineWeight, endWeight, near = 1.5, 35, 11
	b = b.grown(near)
	others := p.lines.under(b)
	for _, s := range a.around {
		if p.within(b, s) {
			others--
		}
	}
	cost := lineWeight * max(0, others)
	for _, end := range p.ends {
		if p.within(b, end) && end != a.spot && !slices.Contains(a.around, end) {
			cost += endWeight
		}
	}
	return cost
}

// leaderCost is that of the lines which a label's leader crosses. It may cross no text.
func (p *placer) leaderCost(l *label) (cost float64) {
	const weight = 2
	if !l.leader {
		return 0
	}
	for _, b := range p.leaderBoxes(l) {
		if !p.free(b) {
			return math.Inf(1)
		}
		cost += weight * p.lines.under(b.grown(1))
	}
	return cost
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
func (p *placer) anchorsAmong(spots []spot, most int) []anchor {
	const innerCost, crowdCost, reach, stretch = 12, 8, 8, 30
	count := min(len(spots), most)
	anchors := make([]anchor, count)
	for i := range anchors {
		at := (count - 1 - i) * (len(spots) - 1) / max(count-1, 1) // from the last, which so wins a tie
		own, cost := 3.0, 0.0                                      // own is about the ink of this line within reach
		if i > 0 && i < count-1 {
			own, cost = 5, innerCost
		}
		x, y := p.pixels(spots[at])
		anchors[i] = anchor{
			spot: spots[at], around: spots[max(0, at-stretch):min(at+stretch, len(spots))],
			cost: cost + crowdCost*max(0, p.lines.under(box{x, y, x, y}.grown(reach))-own),
		}
	}
	// A good place found early rules out most of the others unseen.
	slices.SortStableFunc(anchors, func(a, b anchor) int { return cmp.Compare(a.cost, b.cost) })
	return anchors
}
