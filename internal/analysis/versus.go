package analysis

import (
	"math"
	"slices"

	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
)

// SideChoice says what is on one side of a [Versus].
type SideChoice struct {
	Filter model.Filter
	// Run is the id of a run whose curves stand in for the published ones, or empty.
	Run string
}

// Side is one of the two things that a [Versus] compares: the best of some curves at each interactivity.
type Side struct {
	Curves []*curve.Curve
	// Envelope has an estimator for each of the curves.
	Envelope frontier.Envelope
}

func newSide(curves []*curve.Curve, rule frontier.Rule) Side {
	side := Side{Curves: curves}
	for _, c := range curves {
		side.Envelope = append(side.Envelope, c.Plot(curve.Axes{}, model.Costs{}).Estimator(rule))
	}
	return side
}

// entryAt is that of the curve with the highest throughput at a target, or else of the one that comes nearest to it.
func (s Side) entryAt(options RankOptions) *Entry {
	if _, winner := s.Envelope.At(options.Target); winner >= 0 {
		return options.entryOf(s.Curves[winner])
	}
	var nearest *Entry
	for _, c := range s.Curves {
		if entry := options.entryOf(c); nearest == nil || entry.compareThroughput(&nearest.Estimate) < 0 {
			nearest = entry
		}
	}
	return nearest
}

// Versus compares two sides at the same interactivity. Every ratio is A over B.
type Versus struct {
	A, B Side
	Rows []*VersusRow
	// Headline is the row that sums it up: the first target that was asked for, or else the usual one, or else the
	// round one in the middle of the range. It is nil where there are no rows.
	Headline *VersusRow
	// Low and High bound the interactivity that both sides span. Where they are 0 there is none, and no field below is set.
	Low, High float64
	// Mean is the geometric mean of the ratio of throughput over that range.
	Mean float64
	// Peak is the interactivity at which the side that leads on average is furthest ahead.
	Peak float64
	// Leads cut the range wherever the lead changes hands, slowest first.
	Leads []Lead
}

// Lead is a range of interactivity in which one side has the higher throughput, give or take noise.
type Lead struct {
	From   float64 `json:"from"`
	To     float64 `json:"to"`
	Winner string  `json:"winner" enum:"a,b"`
}

// VersusRow is both sides at one target. A side with no curves is nil.
type VersusRow struct {
	Target float64
	A, B   *Entry
}

// Ratio is that of one of the [EstimateMetrics], where both sides have it.
func (r *VersusRow) Ratio(metric *model.Metric) (frontier.Ratio, bool) {
	if r.A == nil || r.B == nil {
		return frontier.Ratio{}, false
	}
	return r.A.Ratio(&r.B.Estimate, metric)
}

// BreakEven is the $ per GPU-hour at which the tokens of side "a" or "b" would cost what the other's do.
func (r *VersusRow) BreakEven(side string) (float64, bool) {
	switch {
	case r.A == nil || r.B == nil:
		return 0, false
	case side == "a":
		return r.A.BreakEvenWith(&r.B.Estimate)
	default:
		return r.B.BreakEvenWith(&r.A.Estimate)
	}
}

// Winner is the side with the better value of a metric: "a", "b", "too_close", or empty where neither has one.
// A side that reaches the target beats one that doesn't.
func (r *VersusRow) Winner(metric *model.Metric) string {
	ratio, both := r.Ratio(metric)
	switch {
	case both && ratio.TooClose():
		return "too_close"
	case both && ratio.Value > 1 == (metric.Better == model.Higher):
		return "a"
	case both:
		return "b"
	case r.A == nil || r.B == nil || r.A.Reaches() == r.B.Reaches():
		return ""
	case r.A.Reaches():
		return "a"
	default:
		return "b"
	}
}

// CompareSides reads two sets of curves at some targets or, given none, at round ones. It ignores the options' Target.
func CompareSides(a, b []*curve.Curve, targets []float64, options ReadOptions) *Versus {
	v := &Versus{A: newSide(a, options.Rule), B: newSide(b, options.Rule)}
	ours, theirs := v.A.Envelope.Frontier(), v.B.Envelope.Frontier()
	if len(ours) > 0 && len(theirs) > 0 {
		if low, high := max(ours[0].X, theirs[0].X), min(ours[len(ours)-1].X, theirs[len(theirs)-1].X); low < high {
			v.Low, v.High = low, high
			v.findLeads()
		}
	}
	chosen := len(targets) > 0
	if !chosen {
		targets = v.roundTargets(slices.Concat(ours, theirs))
	}
	for _, options.Target = range targets {
		ranking := RankOptions{ReadOptions: options}
		row := &VersusRow{Target: options.Target, A: v.A.entryAt(ranking), B: v.B.entryAt(ranking)}
		if entries := slices.DeleteFunc([]*Entry{row.A, row.B}, func(e *Entry) bool { return e == nil }); len(entries) > 0 {
			ranking.order(entries)
			v.Rows = append(v.Rows, row)
		}
	}
	if len(v.Rows) > 0 {
		if v.Headline = v.Rows[0]; !chosen {
			v.Headline = v.middleRow()
		}
	}
	return v
}

// roundTargets covers the range that both sides span, the usual target included, and then what only one side reaches.
func (v *Versus) roundTargets(points []frontier.Point) []float64 {
	if len(points) == 0 {
		return []float64{DefaultTarget}
	}
	low, high := math.Inf(1), 0.0
	for _, p := range points {
		low, high = min(low, p.X), max(high, p.X)
	}
	targets := roundTargets(low, high)
	if v.High > 0 {
		targets = append(roundTargets(v.Low, v.High), slices.DeleteFunc(targets, func(x float64) bool { return x <= v.High })...)
	}
	if low <= DefaultTarget && DefaultTarget <= high {
		targets = append(targets, DefaultTarget)
	}
	if len(targets) == 0 {
		return []float64{low}
	}
	slices.Sort(targets)
	return slices.Compact(targets)
}

func (v *Versus) middleRow() *VersusRow {
	spanned := slices.DeleteFunc(slices.Clone(v.Rows), func(r *VersusRow) bool { return r.Target < v.Low || r.Target > v.High })
	if len(spanned) == 0 {
		// With no range in common, the fastest target that both meet is the fairest.
		for _, row := range slices.Backward(v.Rows) {
			if _, both := row.Ratio(model.TotalThroughput); both {
				return row
			}
		}
		return v.Rows[0]
	}
	if i := slices.IndexFunc(spanned, func(r *VersusRow) bool { return r.Target == DefaultTarget }); i >= 0 {
		return spanned[i]
	}
	return spanned[len(spanned)/2]
}

// RatioAt is the ratio of throughput at an interactivity from Low to High.
func (v *Versus) RatioAt(x float64) frontier.Ratio {
	a, _ := v.A.Envelope.Line(x)
	b, _ := v.B.Envelope.Line(x)
	return a.Over(b)
}

// Knots lists the interactivities from Low to High at which either side has a frontier point, and so the ratio may turn.
func (v *Versus) Knots() []float64 {
	var xs []float64
	for _, p := range slices.Concat(v.A.Envelope.Frontier(), v.B.Envelope.Frontier()) {
		if v.Low <= p.X && p.X <= v.High {
			xs = append(xs, p.X)
		}
	}
	slices.Sort(xs)
	return slices.Compact(xs)
}

// findLeads finds the mean, the peak and the leads. A lead must pass twice the noise to count, so that two sides which
// run level don't cross at every point.
func (v *Versus) findLeads() {
	const steps, leastLead = 200, 2 * frontier.Noise
	xs := v.Knots()
	for i := range steps {
		xs = append(xs, v.Low+(v.High-v.Low)*float64(i)/steps)
	}
	slices.Sort(xs)
	logs := make([]float64, len(xs))
	var area, crossing float64
	for i, x := range xs {
		logs[i] = math.Log(v.RatioAt(x).Value)
		if i > 0 {
			area += (x - xs[i-1]) * (logs[i] + logs[i-1]) / 2
			if before := logs[i-1] > 0; before != (logs[i] > 0) {
				crossing = frontier.Bisect(xs[i-1], x, func(x float64) bool { return v.RatioAt(x).Value > 1 == before })
			}
		}
		winner := "b"
		if logs[i] > 0 {
			winner = "a"
		}
		switch n := len(v.Leads); {
		case math.Abs(logs[i]) < leastLead:
		case n == 0:
			v.Leads = []Lead{{From: v.Low, To: v.High, Winner: winner}}
		case v.Leads[n-1].Winner != winner:
			v.Leads[n-1].To = crossing
			v.Leads = append(v.Leads, Lead{From: crossing, To: v.High, Winner: winner})
		}
	}
	mean, ok := finite(math.Exp(area/(v.High-v.Low)), true)
	if !ok || mean == 0 {
		v.Low, v.High, v.Leads = 0, 0, nil // absurd measurements overflowed the ratio
		return
	}
	extreme := slices.Max(logs)
	if v.Mean = mean; mean < 1 {
		extreme = slices.Min(logs)
	}
	v.Peak = xs[slices.Index(logs, extreme)]
}

// Leaders lists the curves that are the side's best somewhere, in the order in which they first are, slowest first.
func (s Side) Leaders() []*curve.Curve {
	var leaders []*curve.Curve
	for _, stretch := range s.Envelope.Stretches() {
		if c := s.Curves[stretch.Curve]; !slices.Contains(leaders, c) {
			leaders = append(leaders, c)
		}
	}
	return leaders
}
