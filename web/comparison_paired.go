package web

import (
	"math"
	"strconv"
	"strings"

	"paretoboard/internal/analysis"
	"paretoboard/internal/number"
	"paretoboard/internal/present"
)

// pairedPanel draws two measures of each paired point, over the band that noise explains. Places across are in
// percent, so that it fills any width, and places down in pixels.
type pairedPanel struct {
	// names are those of the filled and of the hollow marks.
	names  [2]string
	height float64
	// limit is the first measure's, and low and high are the ends of the scale. All are logarithms.
	limit, low, high float64
	lowerIsBetter    bool
	format           func(change float64) string
	points           []analysis.PointChange
	changes          func(analysis.PointChange) [2]*float64
	// limits are the changes from which a single point's marks take a colour.
	limits [2]float64
}

// pairedPanels gives a panel of speed, and one of latency if it is on record. There are none without paired points.
func pairedPanels(s *analysis.SeriesComparison) (panels []*pairedPanel) {
	var points []analysis.PointChange
	for _, p := range s.Points {
		if p.ThroughputChange != nil && p.InteractivityChange != nil {
			points = append(points, p)
		}
	}
	for _, panel := range []*pairedPanel{{
		names: [2]string{"Throughput per GPU", "Interactivity"}, height: 112, format: number.Change, limits: [2]float64{s.Limits.Speed, s.Limits.Speed},
		changes: func(p analysis.PointChange) [2]*float64 {
			return [2]*float64{p.ThroughputChange, p.InteractivityChange}
		},
	}, {
		names: [2]string{"p99 TTFT", "p99 TPOT"}, height: 72, format: present.Factor, limits: [2]float64{s.Limits.TTFT, s.Limits.TPOT}, lowerIsBetter: true,
		changes: func(p analysis.PointChange) [2]*float64 { return [2]*float64{p.TTFTChange, p.TPOTChange} },
	}} {
		if panel.points = points; panel.fit() {
			panels = append(panels, panel)
		}
	}
	return panels
}

// fit sets the scale, and reports whether there is anything to draw.
func (p *pairedPanel) fit() (drawn bool) {
	p.limit = math.Log1p(max(p.limits[0], 0.005))
	p.low, p.high = -1.5*p.limit, 1.5*p.limit
	for _, point := range p.points {
		for _, change := range p.changes(point) {
			if change != nil {
				p.low, p.high, drawn = min(p.low, logOf(*change)), max(p.high, logOf(*change)), true
			}
		}
	}
	return drawn
}

// logOf is finite even for a change that rounds to a loss of everything.
func logOf(change float64) float64 { return math.Log(max(1+change, 1e-9)) }

// y is linear within the noise and logarithmic beyond it, so that one stalled job doesn't flatten the rest.
func (p *pairedPanel) y(move float64) float64 {
	const margin = 6
	scale := func(move float64) float64 { return math.Asinh(move / p.limit) }
	return margin + (p.height-2*margin)*(scale(p.high)-scale(move))/(scale(p.high)-scale(p.low))
}

// ticks are the moves to label: the limits, and each end of the scale that is clear of them.
func (p *pairedPanel) ticks() []float64 {
	const minGap = 12 // pixels
	ticks := []float64{p.limit}
	if lower := p.lowerLimit(); p.y(lower)-p.y(p.limit) >= minGap {
		ticks = append(ticks, lower)
	}
	for _, end := range []float64{p.low, p.high} {
		if math.Abs(end) > 1.5*p.limit && math.Abs(p.y(end)-p.y(math.Copysign(p.limit, end))) >= minGap {
			ticks = append(ticks, end)
		}
	}
	return ticks
}

// lowerLimit is the same share for speed, and the same factor for a latency.
func (p *pairedPanel) lowerLimit() float64 {
	if p.lowerIsBetter {
		return -p.limit
	}
	return max(logOf(-math.Expm1(p.limit)), p.low)
}

// across is a place in percent, where column i runs from i to i + 1.
func (p *pairedPanel) across(column float64) string {
	return svgShare(column / float64(len(p.points)))
}

func (p *pairedPanel) tone(measure int, change float64) string {
	switch {
	case math.Abs(logOf(change)) < math.Log1p(p.limits[measure]):
		return ""
	case change > 0 == p.lowerIsBetter:
		return "bad"
	default:
		return "good"
	}
}

func (p *pairedPanel) describe(point analysis.PointChange) string {
	text := point.Layout + " @" + present.Load(point.Place)
	if point.Settings != "" {
		text += ", " + point.Settings
	}
	lines := []string{text}
	for i, change := range p.changes(point) {
		lines = append(lines, p.names[i]+" "+present.Optional(change, p.format))
	}
	if note := present.PointNote(point); note != "" {
		lines = append(lines, capitalized(note))
	}
	return strings.Join(lines, "\n")
}

// pairedLabel is a text under some columns.
type pairedLabel struct {
	text         string
	first, count int
}

func (l pairedLabel) middle() float64 { return float64(l.first) + float64(l.count)/2 }

// fits reports whether the label has room on a figure that is so many characters wide.
func (l pairedLabel) fits(p *pairedPanel, characters int) bool {
	return (len([]rune(l.text))+1)*len(p.points) <= l.count*characters
}

func (p *pairedPanel) layouts() (labels []pairedLabel) {
	for i, point := range p.points {
		if i == 0 || point.Layout != p.points[i-1].Layout {
			labels = append(labels, pairedLabel{text: point.Layout, first: i})
		}
		labels[len(labels)-1].count++
	}
	return labels
}

func (p *pairedPanel) loads() (labels []pairedLabel) {
	for i, point := range p.points {
		place := point.Place
		place.KVOffload = nil
		labels = append(labels, pairedLabel{present.Load(place), i, 1})
	}
	return labels
}

func pixels(value float64) string { return strconv.FormatFloat(value, 'f', 1, 64) }
