package analysis

import (
	"cmp"
	"math"

	"paretoboard/internal/curve"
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
	// Requests is requests a second.
	Requests DemandUnit = "requests_s"
	// Concurrency is requests in flight at once.
	Concurrency DemandUnit = "concurrency"
)

// DemandUnits lists the units, the default first.
var DemandUnits = []DemandUnit{TotalTokens, OutputTokens, Requests, Concurrency}

// Sizing asks for the cheapest fleet that serves a Demand, or for the most that some GPUs or some Megawatts can serve.
// At most one of those three is above 0.
type Sizing struct {
	Demand, GPUs, Megawatts float64
	Unit                    DemandUnit
	// Headroom is the spare capacity wanted: 0.25 is a quarter more than the demand.
	Headroom float64
}

// Asked reports whether there is anything to size.
func (s Sizing) Asked() bool { return s.Demand > 0 || s.GPUs > 0 || s.Megawatts > 0 }

// Fleet is whole copies of a measured point. It never rests on an interpolated estimate, since there is no layout that
// was seen to give one.
type Fleet struct {
	Point          *curve.Placed
	Replicas, GPUs int
	// Serves is the most demand that the replicas can take while they keep the headroom.
	Serves float64
	// Utilization is the demand, or else Serves, as a share of what the replicas can do at most.
	Utilization float64
	// USDPerHour and KW are for all the GPUs, idle or not. Each is 0 where it is unknown.
	USDPerHour, KW float64
}

// maxFleet is more GPUs than exist, and keeps the count within an int.
const maxFleet = math.MaxInt32

// fleetOf gives nil where the point lacks the unit, or where not one replica fits.
func (s Sizing) fleetOf(point *curve.Placed, costs model.Costs) *Fleet {
	if !s.Asked() {
		return nil
	}
	const slack = 1e-12 // a demand of exactly three replicas must not buy a fourth through a rounding error
	capacity, size := s.capacityOf(point.Result), float64(point.Layout.GPUs)
	var replicas float64
	switch {
	case s.Demand > 0:
		replicas = max(1, math.Ceil(s.Demand*(1+s.Headroom)/capacity*(1-slack)))
	case s.GPUs > 0:
		replicas = math.Floor(s.GPUs / size)
	case costs.KW > 0:
		replicas = math.Floor(1000 * s.Megawatts / costs.KW / size * (1 + slack))
	}
	gpus := replicas * size
	most, ok := finite(replicas*capacity, gpus <= maxFleet)
	if !ok || most <= 0 {
		return nil
	}
	serves := most / (1 + s.Headroom)
	return &Fleet{
		Point: point, Replicas: int(replicas), GPUs: int(gpus), Serves: serves, Utilization: min(1, cmp.Or(s.Demand, serves)/most),
		USDPerHour: gpus * costs.USDPerGPUHour, KW: gpus * costs.KW,
	}
}

// compare puts the better fleet first. Of two that cost the same, that is the one with more to spare.
func (s Sizing) compare(a, b *Fleet) int {
	cheaper, larger := cmp.Or(cmp.Compare(a.USDPerHour, b.USDPerHour), cmp.Compare(a.GPUs, b.GPUs)), cmp.Compare(b.Serves, a.Serves)
	if s.Demand > 0 {
		return cmp.Or(cheaper, larger)
	}
	return cmp.Or(larger, cheaper)
}

// competes reports whether a fleet can be compared with those of other hardware. For a demand, that takes a price.
func (s Sizing) competes(f *Fleet) bool { return f != nil && (s.Demand == 0 || f.USDPerHour > 0) }

// capacityOf is what one replica served, in the demand's unit, or 0 where that is unknown.
func (s Sizing) capacityOf(r *model.Result) float64 {
	switch s.Unit {
	case Concurrency:
		if r.RequestRate > 0 {
			return 0 // under a set rate, concurrency is a ceiling that may never have been reached
		}
		return float64(r.Concurrency)
	case Requests:
		return requestRate(r)
	case OutputTokens:
		return rateOf(r, model.OutputThroughput)
	default:
		return rateOf(r, model.TotalThroughput)
	}
}

// rateOf is a throughput over all of a result's GPUs, or 0.
func rateOf(r *model.Result, perGPU *model.Metric) float64 {
	rate, _ := r.Metrics.Get(perGPU)
	return rate * float64(r.Layout.GPUs)
}

// requestRate is the requests that a benchmark answered in a second, or 0. It falls back on the workload's nominal lengths.
func requestRate(r *model.Result) float64 {
	requests, _ := r.Metrics.Get(model.RequestsSuccessful)
	duration, _ := r.Metrics.Get(model.Duration)
	length, _ := r.Metrics.Get(model.OutputTokensMean)
	output := rateOf(r, model.OutputThroughput)
	switch isl, osl, fixed := model.Lengths(r.Series.Workload); {
	case output > 0 && length > 0:
		return output / length
	case requests > 0 && duration > 0:
		return requests / duration
	case !fixed:
		return 0
	case output > 0:
		return output / float64(osl)
	default:
		return rateOf(r, model.TotalThroughput) / float64(isl+osl)
	}
}
