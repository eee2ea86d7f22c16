package curve

import (
	"encoding/binary"
	"hash/fnv"
	"math"
	"slices"

	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
)

// Mark is one result of a stored curve: its id, and what is needed to carry the curve from run to run and to compare it
// with another without loading any result.
type Mark struct {
	Result int64
	// Point is the [PointKey] of the result. Job is its [JobKey], which is the same whatever the recipe.
	Point, Job int64
	// Layout and Recipe are the store's ids.
	Layout, Recipe int32
	// Concurrency is 0 for a load set by rate alone.
	Concurrency int32
	// Repeat is true for a repeat of the standing result before it.
	Repeat bool
	Doubts model.Doubts
	// X is the workload's default interactivity and Y the total throughput per GPU. Like the latencies, either is 0
	// where it is missing.
	X, Y float64
	// TTFT and TPOT are at p99, in seconds.
	TTFT, TPOT float32
}

// Summary is a curve as marks. Each standing result is followed by its repeats.
type Summary []Mark

// Summarize reduces the standing results of a workload to marks. ids gives the ids of a result's layout and recipe.
func Summarize(points []Standing, workload string, ids func(*model.Result) (layout, recipe int32)) Summary {
	summary := make(Summary, 0, len(points))
	x, ttft, tpot := model.DefaultX(workload), model.TTFT[model.P99], model.TPOT[model.P99]
	for _, point := range points {
		job := JobKey(point.Point)
		for i, r := range append([]*model.Result{point.Result}, point.Repeats...) {
			value := func(metric *model.Metric) float64 {
				value, _ := metric.Of(&r.Metrics, model.Costs{})
				return value
			}
			mark := Mark{
				Result: r.ID, Point: job ^ fingerprintKey(r.Fingerprint), Job: job, Concurrency: int32(r.Concurrency), Repeat: i > 0, Doubts: r.Doubts(),
				X: value(x), Y: value(model.TotalThroughput), TTFT: float32(value(ttft)), TPOT: float32(value(tpot)),
			}
			mark.Layout, mark.Recipe = ids(r)
			summary = append(summary, mark)
		}
	}
	return summary
}

// Then returns the summary that follows s once a run is published: its own marks first, then any that it inherits.
func (s Summary) Then(own Summary, mode model.Mode) Summary {
	if mode == model.Replace {
		return own
	}
	measured := own.PointKeys()
	next := slices.Clone(own)
	for _, mark := range s {
		if !measured[mark.Point] {
			next = append(next, mark)
		}
	}
	return next
}

// Standings gives the summary its results back.
func (s Summary) Standings(byID map[int64]*model.Result) []Standing {
	points := make([]Standing, 0, len(s))
	for _, mark := range s {
		if !mark.Repeat {
			points = append(points, Standing{Result: byID[mark.Result]})
		} else {
			last := &points[len(points)-1]
			last.Repeats = append(last.Repeats, byID[mark.Result])
		}
	}
	slices.SortStableFunc(points, func(a, b Standing) int { return a.Point.Compare(b.Point) })
	return points
}

// Count is the number of points.
func (s Summary) Count() int {
	count := 0
	for _, mark := range s {
		if !mark.Repeat {
			count++
		}
	}
	return count
}

// Recipes lists the recipes of the standing results, once each.
func (s Summary) Recipes() []int32 {
	var ids []int32
	for _, mark := range s {
		if !mark.Repeat && (len(ids) == 0 || ids[len(ids)-1] != mark.Recipe) {
			ids = append(ids, mark.Recipe)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// Images lists the images of the standing results, given that of each recipe.
func (s Summary) Images(imageOf func(recipe int32) string) []string {
	var images []string
	for _, recipe := range s.Recipes() {
		images = append(images, imageOf(recipe))
	}
	return DistinctImages(images)
}

// Points places the standing results that have both metrics on the default axes.
func (s Summary) Points() []frontier.Point {
	points := make([]frontier.Point, 0, len(s))
	for _, mark := range s {
		if mark.Placed() {
			points = append(points, frontier.Point{X: mark.X, Y: mark.Y})
		}
	}
	return points
}

// PointKey identifies a point within its series. Keys are stored, so a change to them needs a rebuild of the curves.
func PointKey(p model.Point) int64 { return JobKey(p) ^ fingerprintKey(p.Fingerprint) }

// JobKey identifies a point's layout, load and offloading, and ignores its fingerprint.
func JobKey(p model.Point) int64 {
	data := make([]byte, 0, 128)
	for _, pool := range [...]model.Pool{p.Layout.Pool, p.Layout.Prefill, p.Layout.Decode} {
		attention := 0
		if pool.DPAttention {
			attention = 1
		}
		for _, n := range [...]int{pool.TP, pool.PP, pool.EP, pool.DP, pool.DCP, pool.PCP, attention, pool.Workers, pool.GPUs} {
			data = binary.AppendVarint(data, int64(n))
		}
	}
	data = binary.BigEndian.AppendUint64(data, math.Float64bits(p.RequestRate))
	// The concurrency is added rather than hashed, so that [Summary.Encode] stores one hash for a whole sweep of it.
	return hash(append(data, p.KVOffload...)) + int64(p.Concurrency)
}

func fingerprintKey(fingerprint string) int64 {
	if fingerprint == "" {
		return 0
	}
	return hash([]byte(fingerprint))
}

func hash(data []byte) int64 {
	h := fnv.New64a()
	h.Write(data)
	return int64(h.Sum64())
}
