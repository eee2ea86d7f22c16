package analysis

import (
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
)

// SLOChange is what a series serves at the target and within the bounds of an SLO, before and after.
type SLOChange struct {
	Base   *float64 `json:"base_total_tok_s_per_gpu" doc:"Null where no point of the base meets the SLO."`
	Head   *float64 `json:"head_total_tok_s_per_gpu"`
	Change *float64 `json:"change"`
	Fell   bool     `json:"fell" doc:"Whether the head serves less by over the threshold, or no longer meets the SLO at all."`
	// Estimated is true where either number lies between measured points.
	Estimated bool `json:"estimated"`
}

// ApplySLO reads both curves of each series within an SLO. It changes no verdict.
func (c *Comparison) ApplySLO(slo model.SLO, pricing model.Pricing) {
	if slo.Name == "" && len(slo.Bounds) == 0 {
		return
	}
	slo.Interactivity = c.Interactivity
	c.SLO = new(slo.Fields())
	options := ReadOptions{Target: c.Interactivity, Rule: c.Estimate, Pricing: pricing}
	for _, s := range c.Series {
		base := options.estimateOf(s.BasePlot.Within(slo.Bounds, pricing).Outline())
		head := options.estimateOf(s.HeadPlot.Within(slo.Bounds, pricing).Outline())
		s.SLO = &SLOChange{
			Base: model.OrNil(base.Y), Head: model.OrNil(head.Y), Fell: head.Y < (1-c.Threshold)*base.Y,
			Estimated: base.Basis == frontier.Interpolated || head.Basis == frontier.Interpolated,
		}
		s.SLO.Change = changeBetween(s.SLO.Base, s.SLO.Head)
	}
}
