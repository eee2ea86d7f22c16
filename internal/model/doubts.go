package model

const (
	// maxFailedShare is the share of its requests that a benchmark may lose without a mark.
	maxFailedShare = 0.05
	// minLittleShare is the share of the throughput by Little's law under which a benchmark stalled. Sound ones reach
	// 80 to 100%, as the load ramps up and drains.
	minLittleShare = 0.75
	// minRounds is the number of requests per client under which the ramp and the drain are most of a benchmark.
	minRounds = 3
)

// FailedShare is the share of the benchmark's requests that failed, or 0 where they weren't counted.
func (r *Result) FailedShare() float64 {
	failed, _ := r.Metrics.Get(RequestsFailed)
	successful, counted := r.Metrics.Get(RequestsSuccessful)
	if !counted || failed <= 0 {
		return 0
	}
	return failed / (failed + successful)
}

// LostRequests reports whether over 5% of the benchmark's requests failed, so that it measured a lighter load than it states.
func (r *Result) LostRequests() bool { return r.FailedShare() > maxFailedShare }

// Stalled reports whether the benchmark made under 75% of the throughput that Little's law gives for its median request.
// That happens when the server pauses for a while: most requests see nothing of it, but the clock runs on.
// It can tell only where a fixed number of requests, of a workload with fixed lengths, was kept in flight.
func (r *Result) Stalled() bool {
	m := &r.Metrics
	speed, hasSpeed := Interactivity[Median].Of(m, Costs{})
	ttft, hasTTFT := m.Get(TTFT[Median])
	requests, counted := m.Get(RequestsSuccessful)
	if !hasSpeed || !hasTTFT || r.Concurrency == 0 || r.RequestRate > 0 || counted && requests < minRounds*float64(r.Concurrency) {
		return false
	}
	// A client gets tokens at its interactivity, except while it waits for a first token.
	falls := func(output, e2e float64) bool {
		return output*float64(r.Layout.GPUs) < minLittleShare*float64(r.Concurrency)*speed*(1-ttft/e2e)
	}
	output, hasOutput := m.Get(OutputThroughput)
	e2e, hasE2E := m.Get(E2E[Median])
	if hasOutput && hasE2E && !falls(output, e2e) {
		return false // the usual case, which needn't parse the workload
	}

	isl, osl, fixed := Lengths(r.Series.Workload)
	total, hasTotal := m.Get(TotalThroughput)
	if !fixed || !hasOutput && !hasTotal {
		return false
	}
	if !hasOutput {
		output = total * float64(osl) / float64(isl+osl)
	}
	if !hasE2E {
		e2e = ttft + float64(osl)/speed
	}
	return falls(output, e2e)
}

// Doubts are the reasons to distrust a result that still counts. The zero value has none.
type Doubts struct{ Stalled, LostRequests bool }

// Doubts tells what is doubtful about the result.
func (r *Result) Doubts() Doubts { return Doubts{Stalled: r.Stalled(), LostRequests: r.LostRequests()} }

// Or has the doubts of both.
func (d Doubts) Or(other Doubts) Doubts {
	return Doubts{Stalled: d.Stalled || other.Stalled, LostRequests: d.LostRequests || other.LostRequests}
}

// String is a mark for a page, such as "stalled". It is empty for no doubts.
func (d Doubts) String() string {
	switch {
	case d.Stalled && d.LostRequests:
		return "stalled and lost requests"
	case d.Stalled:
		return "stalled"
	case d.LostRequests:
		return "lost requests"
	default:
		return ""
	}
}
