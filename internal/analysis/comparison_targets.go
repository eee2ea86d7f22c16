package analysis

import (
	"cmp"
	"math"
	"slices"

	"paretoboard/internal/frontier"
)

// maxTargets is the most round targets at which two frontiers are read.
const maxTargets = 8

// TargetChange is two frontiers read at one interactivity.
type TargetChange struct {
	Interactivity float64       `json:"interactivity"`
	Base          TargetReading `json:"base"`
	Head          TargetReading `json:"head"`
	// Change is head over base, minus 1, where both reach the target.
	Change *float64 `json:"change"`
}

// TargetReading is one frontier read at a target.
type TargetReading struct {
	Basis      frontier.Basis `json:"basis" enum:"measured,interpolated,unreachable"`
	Throughput *float64       `json:"total_tok_s_per_gpu"`
	Low        *float64       `json:"total_tok_s_per_gpu_low" doc:"With high, it bounds the truth 9 times in 10."`
	High       *float64       `json:"total_tok_s_per_gpu_high"`
	Unproven   bool           `json:"unproven" doc:"The estimate is over twice what any point gave at the target."`
}

// targetChanges reads two curves up to the faster one's end, so that range gained or lost shows. base may be empty.
func targetChanges(base, head *frontier.Estimator) (changes []TargetChange) {
	low, high := head.Frontier[0].X, head.Frontier[len(head.Frontier)-1].X
	if n := len(base.Frontier); n > 0 {
		low, high = min(low, base.Frontier[0].X), max(high, base.Frontier[n-1].X)
	}
	for _, target := range roundTargets(low, high) {
		changes = append(changes, targetChange(base, head, target))
	}
	return changes
}

func targetChange(base, head *frontier.Estimator, target float64) TargetChange {
	change := TargetChange{Interactivity: target, Base: readingAt(base, target), Head: readingAt(head, target)}
	change.Change = changeBetween(change.Base.Throughput, change.Head.Throughput)
	return change
}

func readingAt(curve *frontier.Estimator, target float64) TargetReading {
	e := curve.At(target)
	if e.Basis == frontier.Unreachable {
		return TargetReading{Basis: e.Basis}
	}
	return TargetReading{Basis: e.Basis, Throughput: &e.Y, Low: &e.Low, High: &e.High, Unproven: e.Y > 2*curve.Frontier[e.Best].Y}
}

// AllTargets lists the round targets and the one that was asked for, in order.
func (s *SeriesComparison) AllTargets() []TargetChange {
	if s.Target == nil {
		return s.Targets
	}
	at, found := slices.BinarySearchFunc(s.Targets, s.Target.Interactivity, func(t TargetChange, x float64) int { return cmp.Compare(t.Interactivity, x) })
	if found {
		return s.Targets
	}
	return slices.Insert(slices.Clone(s.Targets), at, *s.Target)
}

// roundTargets gives the multiples, from low to high, of the smallest round step of which there are few enough.
func roundTargets(low, high float64) []float64 {
	decade := math.Pow(10, max(0, math.Floor(math.Log10((high-low)/maxTargets))))
	for _, factor := range [...]float64{1, 2, 2.5, 5, 10, 20} {
		step := factor * decade
		first, last := math.Ceil(low/step), math.Floor(high/step)
		if step != math.Trunc(step) || !(last-first < maxTargets) {
			continue
		}
		targets := make([]float64, int(last-first)+1)
		for i := range targets {
			targets[i] = (first + float64(i)) * step
		}
		return targets
	}
	return nil
}

// changeBetween is after over before, minus 1, where there are both.
func changeBetween(before, after *float64) *float64 {
	if before == nil || after == nil {
		return nil
	}
	if change, ok := finite(*after / *before - 1, true); ok {
		return &change
	}
	return nil
}
