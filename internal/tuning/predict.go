package tuning

import (
	"math"
	"slices"

	"paretoboard/internal/frontier"
)

// loadPower is the power of concurrency in which TPOT is linear.
const loadPower = 0.8

// predict gives a layout's place at a concurrency from its measured jobs, which are in order of concurrency. It goes at
// most one doubling beyond them, and only if beyond is true.
func predict(measured []*Job, concurrency int, beyond bool) (place frontier.Point, ok bool) {
	if len(measured) < 2 {
		return frontier.Point{}, false
	}
	next, _ := slices.BinarySearchFunc(measured, concurrency, func(job *Job, c int) int { return job.Concurrency - c })
	next = min(max(next, 1), len(measured)-1)
	a, b := measured[next-1], measured[next]
	low, high, c := float64(a.Concurrency), float64(b.Concurrency), float64(concurrency)
	if outside := c < low || c > high; low == high || outside && (!beyond || c < low/2 || c > 2*high) {
		return frontier.Point{}, false
	}
	along := func(scale func(float64) float64, from, to float64) float64 {
		return from + (to-from)*(scale(c)-scale(low))/(scale(high)-scale(low))
	}
	tpot := along(func(c float64) float64 { return math.Pow(c, loadPower) }, 1/a.Last.X, 1/b.Last.X)
	// By Little's law y/(x·c) is the share of their time that users spend being sent tokens, times a constant.
	share := math.Exp(along(math.Log, math.Log(a.Last.Y/(a.Last.X*low)), math.Log(b.Last.Y/(b.Last.X*high))))
	place = frontier.Point{X: 1 / tpot, Y: share * c / tpot}
	if c > high { // Throughput that has levelled off doesn't take off again.
		place.Y = min(place.Y, math.Exp(along(math.Log, math.Log(a.Last.Y), math.Log(b.Last.Y))))
	}
	return place, place.X > 0 && place.Y > 0 && !math.IsInf(place.X+place.Y, 0)
}

// scaleHours estimates the time of a job from the nearest measured one of its layout. Each user sends as many requests,
// so the time grows as their latency does, unless the benchmark runs for a set time.
func scaleHours(measured []*Job, job *Job, place frontier.Point, timed bool) Hours {
	nearest := slices.MinFunc(measured, func(a, b *Job) int {
		distance := func(other *Job) float64 {
			return math.Abs(math.Log(float64(other.Concurrency) / float64(job.Concurrency)))
		}
		return int(math.Copysign(1, distance(a)-distance(b)))
	})
	hours := Hours{nearest.Hours.Value, true}
	if place.Y > 0 && !timed {
		hours.Value *= float64(job.Concurrency) / place.Y / (float64(nearest.Concurrency) / nearest.Last.Y)
	}
	return hours
}
