package analysis

import (
	"math"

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
	Unproven   bool           `json:"unproven" doc:"The estimate is over twice what any point gave at the target."`
}

// targetChanges reads two frontiers up to the faster one's end, so that range gained or lost shows. base may be empty.
func targetChanges(base, head frontier.Frontier) []TargetChange {
	if len(head) == 0 {
		return nil
	}
	low, high := head[0].X, head[len(head)-1].X
	if len(base) > 0 {
		low, high = min(low, base[0].X), max(high, base[len(base)-1].X)
	}
	var changes []TargetChange
	for _, target := range roundTargets(low, high) {
		change := TargetChange{Interactivity: target, Base: readingAt(base, target), Head: readingAt(head, target)}
		change.Change = changeBetween(change.Base.Throughput, change.Head.Throughput)
		changes = append(changes, change)
	}
	return changes
}

func readingAt(front frontier.Frontier, target float64) TargetReading {
	reading := front.At(target)
	if reading.Basis == frontier.Unreachable {
		return TargetReading{Basis: reading.Basis}
	}
	return TargetReading{Basis: reading.Basis, Throughput: &reading.Y, Unproven: unproven(reading.Y, front[reading.Best].Y)}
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
