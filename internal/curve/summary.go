package curve

import (
	"encoding/binary"
	"hash/fnv"
	"math"
	"slices"

	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
)

// Mark is a result reduced to what is needed to carry a curve from run to run, and to judge it on the default axes.
type Mark struct {
	Result int64
	// Point is the [PointKey] of the result.
	Point int64
	// Recipe is the store's id of the result's recipe.
	Recipe int32
	// X is the workload's default interactivity and Y the total throughput per GPU. Either is 0 where it is missing.
	X, Y float64
}

// Summary is a curve as marks. Each standing result is followed by its repeats, which have the same Point.
type Summary []Mark

// Summarize reduces the standing results of a workload to marks.
func Summarize(points []Standing, workload string, recipeID func(model.Recipe) int32) Summary {
	summary := make(Summary, 0, len(points))
	x := model.DefaultX(workload)
	for _, point := range points {
		key := PointKey(point.Point)
		for _, r := range append([]*model.Result{point.Result}, point.Repeats...) {
			mark := Mark{Result: r.ID, Point: key, Recipe: recipeID(r.Recipe)}
			mark.X, _ = x.Of(&r.Metrics, model.Costs{})
			mark.Y, _ = r.Metrics.Get(model.TotalThroughput)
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
	measured := make(map[int64]bool, len(own))
	for _, mark := range own {
		measured[mark.Point] = true
	}
	next := slices.Clone(own)
	for _, mark := range s {
		if !measured[mark.Point] {
			next = append(next, mark)
		}
	}
	return next
}

// stands reports whether the mark at a position stands for its point, rather than being a repeat.
func (s Summary) stands(i int) bool { return i == 0 || s[i-1].Point != s[i].Point }

// Standings gives the summary its results back.
func (s Summary) Standings(byID map[int64]*model.Result) []Standing {
	points := make([]Standing, 0, len(s))
	for i, mark := range s {
		if s.stands(i) {
			points = append(points, Standing{Result: byID[mark.Result]})
		} else {
			last := &points[len(points)-1]
			last.Repeats = append(last.Repeats, byID[mark.Result])
		}
	}
	slices.SortFunc(points, func(a, b Standing) int { return a.Point.Compare(b.Point) })
	return points
}

// Count is the number of points.
func (s Summary) Count() int {
	count := 0
	for i := range s {
		if s.stands(i) {
			count++
		}
	}
	return count
}

// Recipes lists the recipes of the standing results, once each.
func (s Summary) Recipes() []int32 {
	var ids []int32
	for i, mark := range s {
		if s.stands(i) && (len(ids) == 0 || ids[len(ids)-1] != mark.Recipe) {
			ids = append(ids, mark.Recipe)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// Points places the standing results that have both metrics on the default axes.
func (s Summary) Points() []frontier.Point {
	points := make([]frontier.Point, 0, len(s))
	for i, mark := range s {
		if s.stands(i) && mark.X > 0 && mark.Y > 0 {
			points = append(points, frontier.Point{X: mark.X, Y: mark.Y})
		}
	}
	return points
}

// PointKey identifies a point within its series. Keys are stored, so the hash never changes.
func PointKey(p model.Point) int64 {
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
	data = binary.AppendVarint(data, int64(p.Concurrency))
	data = binary.BigEndian.AppendUint64(data, math.Float64bits(p.RequestRate))
	data = append(append(append(data, p.KVOffload...), 0), p.Fingerprint...)

	hash := fnv.New64a()
	hash.Write(data)
	return int64(hash.Sum64())
}
