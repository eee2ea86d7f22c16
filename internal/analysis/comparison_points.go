package analysis

import (
	"slices"

	"paretoboard/internal/curve"
	"paretoboard/internal/model"
)

// Place is a point without its fingerprint, which changes with every flag.
type Place struct {
	Layout      string   `json:"layout"`
	GPUs        int      `json:"gpus"`
	Concurrency *int     `json:"concurrency"`
	RequestRate *float64 `json:"request_rate"`
	KVOffload   *string  `json:"kv_offload"`
}

// PlaceOf returns the place of a result, given its layout as text.
func PlaceOf(r *model.Result, layout string) Place {
	return Place{
		Layout: layout, GPUs: r.Layout.GPUs,
		Concurrency: model.OrNil(r.Concurrency), RequestRate: model.OrNil(r.RequestRate), KVOffload: model.OrNil(r.KVOffload),
	}
}

// PointStatus is what became of a point, in the sweep or on the frontier.
type PointStatus string

// The statuses in the sweep. An inherited point has the very same result in both curves.
const (
	Added     PointStatus = "added"
	Dropped   PointStatus = "dropped"
	Kept      PointStatus = "kept"
	Inherited PointStatus = "inherited"
)

// The statuses on the frontier.
const (
	Entered PointStatus = "entered"
	Left    PointStatus = "left"
	Stayed  PointStatus = "stayed"
	Off     PointStatus = "off"
)

// PointChange is one layout and load in two curves.
type PointChange struct {
	Place
	Sweep    PointStatus `json:"sweep" enum:"added,dropped,kept,inherited"`
	Frontier PointStatus `json:"frontier" enum:"entered,left,stayed,off"`
	// Base is nil for an added point, and Head for a dropped one.
	Base *Measurement `json:"base"`
	Head *Measurement `json:"head"`
	// The changes are those of a kept point.
	InteractivityChange *float64 `json:"interactivity_change"`
	ThroughputChange    *float64 `json:"throughput_change"`
}

// Measurement is the result that stands for a point.
type Measurement struct {
	ID            int64    `json:"id"`
	Interactivity *float64 `json:"interactivity"`
	Throughput    *float64 `json:"total_tok_s_per_gpu"`
	// Repeats counts the point's measurements. Where there are several, Spread is their lowest and highest throughput.
	Repeats int         `json:"repeats"`
	Spread  *[2]float64 `json:"spread"`

	onFrontier bool
}

// FailedJob is a failed result of the head's run.
type FailedJob struct {
	ID int64 `json:"id"`
	Place
	Attempt   int  `json:"attempt"`
	Recovered bool `json:"recovered" doc:"The run has a successful result at the same layout and load."`
}

func withoutFingerprint(p model.Point) model.Point {
	p.Fingerprint = ""
	return p
}

func failedJobs(failed []*model.Result, head *curve.Curve) []FailedJob {
	if len(failed) == 0 {
		return nil
	}
	measured := map[model.Point]bool{}
	for _, point := range head.Points {
		if point.Run.ID == head.Run.ID {
			measured[point.Point], measured[withoutFingerprint(point.Point)] = true, true
		}
	}
	var jobs []FailedJob
	for _, r := range slices.SortedStableFunc(slices.Values(failed), func(a, b *model.Result) int { return a.Compare(b.Point) }) {
		jobs = append(jobs, FailedJob{ID: r.ID, Place: PlaceOf(r, r.Layout.String()), Attempt: r.Attempt, Recovered: measured[r.Point]})
	}
	return jobs
}

// sweptPoint is a point of one of the two curves.
type sweptPoint struct {
	*model.Result
	measurement *Measurement
}

func sweptPoints(plot curve.Plot) []sweptPoint {
	points, measurements := make([]sweptPoint, len(plot.Points)), make([]Measurement, len(plot.Points))
	placed := plot.Placed // in the order of the points, less those that lack a metric
	for i, point := range plot.Points {
		m := &measurements[i]
		m.ID, m.Repeats = point.ID, 1+len(point.Repeats)
		if x, ok := plot.Axes.X.Of(&point.Metrics, plot.Costs); ok {
			m.Interactivity = &x
		}
		if y, ok := plot.Axes.Y.Of(&point.Metrics, plot.Costs); ok {
			m.Throughput = &y
		}
		if low, high, ok := point.Spread(plot.Axes.Y, plot.Costs); ok && m.Repeats > 1 {
			m.Spread = &[2]float64{low, high}
		}
		if len(placed) > 0 && placed[0].Result == point.Result {
			m.onFrontier, placed = placed[0].OnFrontier, placed[1:]
		}
		points[i] = sweptPoint{point.Result, m}
	}
	return points
}

// pointChanges lines up the points of two curves, by layout and then by load.
func pointChanges(base, head curve.Plot) []PointChange {
	before, after := sweptPoints(base), sweptPoints(head)
	changes := make([]PointChange, 0, max(len(before), len(after)))
	var layout model.Layout
	var layoutText string
	for len(before)+len(after) > 0 {
		next := before
		if len(before) == 0 || len(after) > 0 && after[0].Compare(before[0].Point) < 0 {
			next = after
		}
		first := next[0].Result
		if first.Layout != layout {
			layout, layoutText = first.Layout, first.Layout.String()
		}
		var was, is []sweptPoint
		was, before = cutPlace(before, first.Point)
		is, after = cutPlace(after, first.Point)
		changes = appendMatches(changes, PlaceOf(first, layoutText), was, is)
	}
	return changes
}

// cutPlace splits off the leading points that differ from one in nothing but their fingerprints.
func cutPlace(points []sweptPoint, at model.Point) (here, rest []sweptPoint) {
	n := 0
	for n < len(points) && withoutFingerprint(points[n].Point) == withoutFingerprint(at) {
		n++
	}
	return points[:n], points[n:]
}

// appendMatches pairs the points that two curves have at one place, each in the order of their fingerprints: those of
// one recipe first, and then the last two, if that leaves one of each. Any other pairing would be a guess.
func appendMatches(changes []PointChange, place Place, was, is []sweptPoint) []PointChange {
	var dropped, added []*Measurement
	for len(was)+len(is) > 0 {
		switch {
		case len(is) == 0 || len(was) > 0 && was[0].Fingerprint < is[0].Fingerprint:
			dropped, was = append(dropped, was[0].measurement), was[1:]
		case len(was) == 0 || is[0].Fingerprint < was[0].Fingerprint:
			added, is = append(added, is[0].measurement), is[1:]
		default:
			changes, was, is = append(changes, pointChange(place, was[0].measurement, is[0].measurement)), was[1:], is[1:]
		}
	}
	if len(dropped) == 1 && len(added) == 1 {
		return append(changes, pointChange(place, dropped[0], added[0]))
	}
	for _, m := range dropped {
		changes = append(changes, pointChange(place, m, nil))
	}
	for _, m := range added {
		changes = append(changes, pointChange(place, nil, m))
	}
	return changes
}

func pointChange(place Place, base, head *Measurement) PointChange {
	change := PointChange{Place: place, Base: base, Head: head, Sweep: Kept, Frontier: Off}
	switch {
	case base == nil:
		change.Sweep = Added
	case head == nil:
		change.Sweep = Dropped
	case base.ID == head.ID:
		change.Sweep = Inherited
	default:
		change.InteractivityChange = changeBetween(base.Interactivity, head.Interactivity)
		change.ThroughputChange = changeBetween(base.Throughput, head.Throughput)
	}
	switch was, is := base != nil && base.onFrontier, head != nil && head.onFrontier; {
	case was && is:
		change.Frontier = Stayed
	case was:
		change.Frontier = Left
	case is:
		change.Frontier = Entered
	}
	return change
}
