package web

import (
	"maps"
	"slices"
	"strconv"

	"paretoboard/internal/model"
	"paretoboard/web/plot"
)

// namedColors is the hardware that has a colour of its own in the stylesheet. All other shares spareColors.
var namedColors = []string{"h100", "h200", "b200", "b300", "gb200", "gb300", "mi300x", "mi325x", "mi355x"}

const spareColors = 8

// Palette gives each kind of hardware one colour for all pages. The zero value works, but may give two the same.
type Palette struct{ spare map[string]int }

// NewPalette makes the palette of a database with these series. Hardware with no colour of its own takes a spare one
// by the hash of its name, or the next that is free, so colours differ while they last and seldom move.
func NewPalette(all []model.Series) Palette {
	p := Palette{spare: map[string]int{}}
	for _, s := range all {
		if !slices.Contains(namedColors, s.Hardware) {
			p.spare[s.Hardware] = 0
		}
	}
	var uses [spareColors]int
	for i, hardware := range slices.Sorted(maps.Keys(p.spare)) {
		color := int(hash(hardware) % spareColors)
		for uses[color] > i/spareColors {
			color = (color + 1) % spareColors
		}
		uses[color]++
		p.spare[hardware] = color
	}
	return p
}

// Color returns the CSS class of some hardware. It sets --series, which dots, bars, swatches and lines take.
func (p Palette) Color(hardware string) string {
	if slices.Contains(namedColors, hardware) {
		return "hw-" + hardware
	}
	color, known := p.spare[hardware]
	if !known {
		color = int(hash(hardware) % spareColors)
	}
	return "hw-" + strconv.Itoa(color)
}

// Styles gives the look of series that are shown together. Colour means hardware, the marker means the framework,
// and the dash means the rest. The first series gets circles and a solid line.
func (p Palette) Styles(series []model.Series) map[model.Series]plot.Style {
	frameworks, rests := map[model.Series]int{}, map[model.Series]int{}
	number := func(seen map[model.Series]int, part model.Series) int {
		if _, ok := seen[part]; !ok {
			seen[part] = len(seen)
		}
		return seen[part]
	}
	styles := make(map[model.Series]plot.Style, len(series))
	taken := map[plot.Style]bool{}
	for _, s := range series {
		rest := s
		rest.Hardware, rest.Framework, rest.Disagg = "", "", false
		style := plot.Style{
			Color:  p.Color(s.Hardware),
			Marker: number(frameworks, model.Series{Framework: s.Framework, Disagg: s.Disagg}) % plot.Markers,
			Dash:   number(rests, rest) % plot.Dashes,
		}
		// Where the patterns run out, telling two lines apart matters more than what a pattern means.
		for tries := 1; taken[style] && tries < plot.Dashes*plot.Markers; tries++ {
			style.Dash = (style.Dash + 1) % plot.Dashes
			if tries%plot.Dashes == 0 {
				style.Marker = (style.Marker + 1) % plot.Markers
			}
		}
		styles[s], taken[style] = style, true
	}
	return styles
}
