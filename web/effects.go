package web

import (
	"cmp"
	"math"
	"slices"

	"paretoboard/internal/judge"
	"paretoboard/internal/number"
	"paretoboard/internal/report"
)

// Effects is the page of what each flag, variable and image did.
type Effects struct {
	Selection
	Effects report.Effects
	// Run is empty unless the effects are those of one run.
	Run string
}

// A page shows so many rows, and so many pairs in each.
const (
	effectsShown = 200
	pairsShown   = 64
)

// shownGroups puts first the changes with the largest effect that is beyond noise.
func (e Effects) shownGroups() (groups [][]report.Effect, rows int) {
	size := func(group []report.Effect) (largest float64) {
		for _, effect := range group {
			largest = max(largest, largestShift(effect))
		}
		return largest
	}
	all := e.Effects.Groups()
	slices.SortStableFunc(all, func(a, b []report.Effect) int { return cmp.Compare(size(b), size(a)) })
	for _, group := range all {
		if group = group[:min(len(group), effectsShown-rows)]; len(group) > 0 {
			groups, rows = append(groups, group), rows+len(group)
		}
	}
	return groups, rows
}

// largestShift is the size of the largest change of speed that counts, as a logarithm.
func largestShift(effect report.Effect) (largest float64) {
	for _, shift := range effect.Shifts {
		if shift.Measure != judge.TTFT.String() && shift.Measure != judge.TPOT.String() {
			largest = max(largest, math.Abs(math.Log1p(shift.Change)))
		}
	}
	return largest
}

// effectScale is the factor at the right edge of the plot, which is logarithmic, with no change in the middle.
type effectScale float64

func scaleFor(groups [][]report.Effect) effectScale {
	var largest float64
	for _, group := range groups {
		for _, effect := range group {
			if largest = max(largest, largestShift(effect)); effect.PairedChange != nil {
				largest = max(largest, math.Abs(math.Log1p(*effect.PairedChange)))
			}
		}
	}
	for _, factor := range []effectScale{1.1, 1.25, 1.5} {
		if 1.2*largest < math.Log(float64(factor)) {
			return factor
		}
	}
	return 2
}

// at is the place of a change, as a fraction of the width. One beyond the scale is at its edge.
func (s effectScale) at(change float64) float64 {
	return 0.5 + 0.47*min(max(math.Log1p(change)/math.Log(float64(s)), -1), 1)
}

func (s effectScale) x(change float64) string { return svgShare(s.at(change)) }

// noiseBand is the left edge and the width of the changes that don't count.
func (s effectScale) noiseBand(noise float64) (x, width string) {
	half := s.at(noise) - 0.5
	return svgShare(0.5 - half), svgShare(2 * half)
}

func (s effectScale) labels() (low, high string) {
	return "−" + number.Fixed(100*(1-1/float64(s)), 0) + "%", "+" + number.Fixed(100*(float64(s)-1), 0) + "%"
}

// shownPairs thins the pairs evenly, as they are in the order of their layouts and loads.
func shownPairs(pairs []report.EffectPair) (shown []report.EffectPair) {
	for i := 0; i < len(pairs); i += 1 + (len(pairs)-1)/pairsShown {
		if pairs[i].Change != nil {
			shown = append(shown, pairs[i])
		}
	}
	return shown
}

func effectTone(effect report.Effect) string {
	switch good, bad := effect.Performance.Good() || effect.Latency.Good(), effect.Performance.Bad() || effect.Latency.Bad(); {
	case good && bad:
		return "warn"
	case good:
		return "good"
	case bad:
		return "bad"
	default:
		return "muted"
	}
}
