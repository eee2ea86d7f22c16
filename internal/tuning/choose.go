package tuning

import (
	"cmp"
	"math"
	"slices"

	"paretoboard/internal/frontier"
)

// The rules of advice. TestAdviceOnRealSweeps measures what they save and lose.
const (
	// Optimism is how much better, on both axes, a job is assumed to come out than it did or is predicted to.
	Optimism = frontier.Noise
	// LeastGain is the move of a frontier under which a job that was never measured isn't worth running.
	LeastGain = 0.005
	// endMargin is what a prediction must add to top interactivity or peak throughput before that counts:
	// the optimism, and the usual error of one doubling beyond the measured points.
	endMargin = Optimism + 0.045
)

// Job is one layout at one concurrency, with what is known of it.
type Job struct {
	// Layout is any number that the jobs of one layout share.
	Layout, Concurrency int
	// Last is where its latest result is, and zero if it has none.
	Last frontier.Point
	// Hours is what that took. For a job with no result it is a guess, which its layout's results improve.
	Hours Hours
	// FarFromFrontier is true where that result, made better by [Optimism], still didn't reach the frontier of its time.
	FarFromFrontier bool
	// Done is true where the run at hand has tried the job, and Failed where the latest try gave no result.
	Done, Failed bool
	// Optional marks a job that no plan asks for, which only a prediction can recommend.
	Optional bool
}

func (j *Job) measured() bool { return j.Last.Y > 0 }

// Sweep is the jobs of one series.
type Sweep struct {
	Jobs []Job
	// Disagg is true where prefill and decode have their own GPUs. Either pool may run out, so nothing is extrapolated.
	Disagg bool
	// Timed is true where a benchmark runs for a set time, and not for a number of requests.
	Timed bool
}

// Reason says why a job is worth running.
type Reason string

// The reasons.
const (
	// Unknown is for a job that can't be predicted, as it is at an end of its layout's range.
	Unknown Reason = "unknown"
	// Again is for a job whose last result was on the frontier, or near it.
	Again Reason = "again"
	// Predicted is for a job that is expected to move the frontier.
	Predicted Reason = "predicted"
)

// Choice is a job that is worth running.
type Choice struct {
	// Job is its position in the sweep.
	Job    int
	Reason Reason
	// Expected is its last result or its prediction, and zero for the reason Unknown.
	Expected frontier.Point
	// Gain is how far it would move the frontier of the jobs chosen before it, as a share.
	Gain  float64
	Hours Hours
	// Worth never rises along the choices of a sweep, so that several sweeps can share a budget.
	Worth float64
}

// Choose lists the jobs that are worth running, the most worthwhile first, and gives every job's GPU-hours.
// Once they have run, choosing again may find more. Where it finds none, the sweep is complete.
func Choose(sweep Sweep) (choices []Choice, hours []Hours) {
	var done []frontier.Point
	var again, predicted []Choice
	hours = make([]Hours, len(sweep.Jobs))
	for _, layout := range byLayout(sweep.Jobs) {
		var measured []*Job
		for _, i := range layout {
			if job := &sweep.Jobs[i]; job.measured() {
				measured = append(measured, job)
			}
		}
		ends := plannedEnds(sweep.Jobs, layout)
		for _, i := range layout {
			job := &sweep.Jobs[i]
			choice := Choice{Job: i, Expected: job.Last, Hours: job.Hours}
			if !job.measured() && !job.Failed && len(measured) > 0 {
				choice.Expected, _ = predict(measured, job.Concurrency, !sweep.Disagg)
				choice.Hours = scaleHours(measured, job, choice.Expected, sweep.Timed)
			}
			hours[i] = choice.Hours
			switch {
			case job.Done && job.measured():
				done = append(done, job.Last)
			case job.Done, job.FarFromFrontier, job.Optional && (job.measured() || job.Failed):
			case job.measured():
				choice.Reason = Again
				again = append(again, choice)
			case !job.Optional && (job.Failed || slices.Contains(ends, i)):
				choices = append(choices, Choice{Job: i, Reason: Unknown, Hours: choice.Hours, Worth: math.Inf(1)})
			case choice.Expected.Y > 0:
				choice.Reason = Predicted
				predicted = append(predicted, choice)
			}
		}
	}
	unknown := len(choices)
	choices = append(choices, orderReruns(done, again)...)
	known := slices.Concat(done, expectedOf(again))
	// The ends of another layout may yet beat a prediction, so while any is unknown the predictions wait for the next round.
	if !slices.ContainsFunc(choices[:unknown], func(c Choice) bool { return !sweep.Jobs[c.Job].Failed }) {
		added, _ := greedy(known, predicted, 1+Optimism, endMargin)
		choices = append(choices, added...)
	}
	for i := 1; i < len(choices); i++ {
		choices[i].Worth = min(choices[i].Worth, choices[i-1].Worth)
	}
	return choices, hours
}

// byLayout groups the positions of jobs by layout, each in order of concurrency.
func byLayout(jobs []Job) (layouts [][]int) {
	order := make([]int, len(jobs))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(jobs[a].Layout, jobs[b].Layout), cmp.Compare(jobs[a].Concurrency, jobs[b].Concurrency))
	})
	for n, i := range order {
		if n == 0 || jobs[i].Layout != jobs[order[n-1]].Layout {
			layouts = append(layouts, nil)
		}
		layouts[len(layouts)-1] = append(layouts[len(layouts)-1], i)
	}
	return layouts
}

// plannedEnds returns the first and the last job of a layout that is planned, and hasn't failed.
func plannedEnds(jobs []Job, layout []int) []int {
	planned := slices.DeleteFunc(slices.Clone(layout), func(i int) bool {
		job := &jobs[i]
		return job.Optional || (job.Done || job.Failed) && !job.measured()
	})
	if len(planned) == 0 {
		return nil
	}
	return []int{planned[0], planned[len(planned)-1]}
}

func expectedOf(choices []Choice) []frontier.Point {
	points := make([]frontier.Point, len(choices))
	for i, choice := range choices {
		points[i] = choice.Expected
	}
	return points
}

// orderReruns puts first the two ends of the frontier, so that a small budget thins it and doesn't narrow it.
func orderReruns(done []frontier.Point, again []Choice) (ordered []Choice) {
	front := frontier.Of(append(expectedOf(again), done...))
	again = slices.DeleteFunc(slices.Clone(again), func(c Choice) bool {
		isEnd := c.Expected == front[0] || c.Expected == front[len(front)-1]
		if isEnd {
			c.Worth = math.Inf(1)
			ordered = append(ordered, c)
		}
		return isEnd
	})
	chosen, rest := greedy(append(expectedOf(ordered), done...), again, 1, 0)
	return slices.Concat(ordered, chosen, rest)
}

// greedy takes again and again the candidate that, made better by a factor, moves a frontier most for its GPU-hours.
// The rest are those that would move it by less than [LeastGain].
func greedy(points []frontier.Point, candidates []Choice, factor, endMargin float64) (chosen, rest []Choice) {
	front := frontier.Of(points)
	for len(front) > 0 {
		candidates = slices.DeleteFunc(candidates, func(c Choice) bool {
			small := gain(front, frontier.Point{X: factor * c.Expected.X, Y: factor * c.Expected.Y}, endMargin) < LeastGain
			if small {
				rest = append(rest, c)
			}
			return small
		})
		if len(candidates) == 0 {
			break
		}
		best := 0
		for i := range candidates {
			c := &candidates[i]
			c.Gain = gain(front, frontier.Point{X: factor * c.Expected.X, Y: factor * c.Expected.Y}, endMargin)
			if c.Worth = c.Gain / c.Hours.Value; c.Worth > candidates[best].Worth {
				best = i
			}
		}
		chosen, front = append(chosen, candidates[best]), frontier.Of(append(front, candidates[best].Expected))
		candidates = slices.Delete(candidates, best, best+1)
	}
	return chosen, append(rest, candidates...)
}

// gain is how far a point moves a frontier: over its range, as runs are compared, or at either end beyond a margin.
func gain(front frontier.Frontier, p frontier.Point, endMargin float64) float64 {
	if !Reaches(front, p) {
		return 0
	}
	within := frontier.Compare(front, append(slices.Clone(front), p), frontier.DefaultThreshold).Change
	return max(math.Abs(within), p.X/front[len(front)-1].X-1-endMargin, p.Y/front[0].Y-1-endMargin)
}

// Reaches reports whether a point would be on a frontier.
func Reaches(front frontier.Frontier, p frontier.Point) bool {
	i, _ := slices.BinarySearchFunc(front, p.X, func(q frontier.Point, x float64) int { return cmp.Compare(q.X, x) })
	return i == len(front) || p.Y > front[i].Y || p == front[i]
}
