package analysis

import (
	"math"

	"paretoboard/internal/model"
)

// DemandUnit is what a demand counts.
type DemandUnit string

// The units. At 8k1k a total token rate is about nine times the output rate, so the unit is never left implicit.
const (
	// TotalTokens is input plus output tokens a second.
	TotalTokens DemandUnit = "total_tok_s"
	// OutputTokens is output tokens a second.
	OutputTokens DemandUnit = "output_tok_s"
	// Concurrency is requests in flight at once.
	Concurrency DemandUnit = "concurrency"
)

// DemandUnits lists the units, the default first.
var DemandUnits = []DemandUnit{TotalTokens, OutputTokens, Concurrency}

// Demand is a load to be served. An Amount of 0 is no demand.
type Demand struct {
	Amount float64
	Unit   DemandUnit
}

// Fleet is the whole copies of a measured layout that serve a demand. It never rests on an interpolated estimate,
// since there is no layout that was seen to give one. It has no headroom for peaks or failures.
type Fleet struct {
	Replicas, GPUs int
	// Utilization is the demand as a share of what the replicas can serve.
	Utilization float64
	// USDPerHour is for all the GPUs, idle or not, and is 0 where they have no price.
	USDPerHour float64
}

// maxFleet is more GPUs than exist, and keeps the count within an int.
const maxFleet = math.MaxInt32

func (d Demand) fleetOf(measured *model.Result, costs model.Costs) *Fleet {
	capacity := d.capacityOf(measured)
	if d.Amount <= 0 || capacity <= 0 {
		return nil
	}
	// A demand of exactly three replicas must not buy a fourth through a rounding error.
	const slack = 1 - 1e-12
	needed := d.Amount / capacity
	replicas := max(1, math.Ceil(needed*slack))
	gpus := replicas * float64(measured.Layout.GPUs)
	if gpus > maxFleet {
		return nil
	}
	return &Fleet{Replicas: int(replicas), GPUs: int(gpus), Utilization: min(1, needed/replicas), USDPerHour: gpus * costs.USDPerGPUHour}
}

// capacityOf is what one replica served, in the demand's unit, or 0 where that is unknown.
func (d Demand) capacityOf(measured *model.Result) float64 {
	rate := model.TotalThroughput
	switch d.Unit {
	case Concurrency:
		if measured.RequestRate > 0 {
			return 0 // under a set rate, concurrency is a ceiling that may never have been reached
		}
		return float64(measured.Concurrency)
	case OutputTokens:
		rate = model.OutputThroughput
	case TotalTokens:
	}
	perGPU, _ := measured.Metrics.Get(rate)
	return perGPU * float64(measured.Layout.GPUs)
}
