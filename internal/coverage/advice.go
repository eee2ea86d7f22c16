package coverage

import (
	"fmt"
	"slices"

	"paretoboard/internal/number"
	"paretoboard/internal/tuning"
)

// Kind is a kind of advice.
type Kind string

// The kinds.
const (
	// Drop is for a point whose last result was too far from the frontier.
	Drop Kind = "drop"
	// Gap is for a point between two of its layout's that is predicted to move the frontier.
	Gap Kind = "gap"
	// Extend is for such a point past the end of its layout's sweep.
	Extend Kind = "extend"
)

// DropRule says in a sentence why a point could be dropped.
var DropRule = fmt.Sprintf("Made %.0f%% better on both axes, the last result would still not reach the frontier.", 100*tuning.Optimism)

// Advice is one point to drop from a sweep, or to add to it.
type Advice struct {
	Kind        Kind
	Row         *Row
	Concurrency int
	// Reason is a sentence with the figures that the advice rests on.
	Reason string
	// from is the cell to drop, or the one whose layout to try.
	from *Cell
}

// Advise gives the grid's suggestions as changes to its search space. What is planned already needs none.
func (g *Grid) Advise(s Suggestions) (advice []Advice) {
	cells := map[slot]*Cell{}
	for _, cell := range g.Cells() {
		cells[jobKey(cell.slot(), cell.Sweep)] = cell
	}
	for _, j := range s.Skip {
		if cell := cells[j.key]; cell != nil && cell.Concurrency > 0 {
			advice = append(advice, Advice{Kind: Drop, Row: cell.Row, Concurrency: cell.Concurrency, from: cell, Reason: j.Why()})
		}
	}
	for _, j := range s.Run {
		if len(j.Sweeps) > 0 {
			continue
		}
		// It was proposed as a doubling of one of these.
		var from *Cell
		for below := j.key; from == nil && below.concurrency > 1; from = cells[below] {
			below.concurrency /= 2
		}
		if from == nil || !from.plannable() {
			continue
		}
		kind := Extend
		if slices.ContainsFunc(from.Row.Cells, func(cell *Cell) bool { return cell.Concurrency > j.Concurrency }) {
			kind = Gap
		}
		advice = append(advice, Advice{Kind: kind, Row: from.Row, Concurrency: j.Concurrency, from: from, Reason: j.Why()})
	}
	return advice
}

// Why gives the reason for running or skipping a job, as a sentence with its figures.
func (s *Suggestion) Why() string {
	place := fmt.Sprintf("%s tok/s per GPU at %s tok/s per user", number.Format(s.Expected.Y), number.Format(s.Expected.X))
	switch {
	case s.Reason == tuning.Predicted:
		return fmt.Sprintf("Predicted to give %s, which may move the frontier by %s%%.", place, number.Fixed(100*s.Gain, 1))
	case s.Reason == tuning.Again:
		return fmt.Sprintf("Run %s measured %s.", s.Last.Run.ID, place)
	case s.Reason == tuning.Unknown && s.job.Failed:
		return "It failed when it was last tried."
	case s.Reason == tuning.Unknown:
		return "It is at an end of its layout's range, where nothing predicts it."
	case s.job.FarFromFrontier:
		return fmt.Sprintf("%s%% below the frontier in run %s.", number.Fixed(100*s.Inside, 0), s.Last.Run.ID)
	default:
		return "Predicted to add nothing to the frontier."
	}
}

// plannable reports whether a search space could hold the cell: it needs a concurrency, and a known parallelism.
func (c *Cell) plannable() bool {
	layout := c.Row.Layout
	return c.Concurrency > 0 && c.RequestRate == 0 && (c.Sweep != nil || layout.TP > 0 || layout.Prefill.TP > 0 && layout.Decode.TP > 0)
}
