package tuning

import (
	"math"
	"slices"

	"paretoboard/internal/frontier"
)

// Trial is what following the advice would have done to a sweep that was measured in full.
type Trial struct {
	// Jobs counts those that would have run, in so many Rounds, and Hours is their GPU time.
	Jobs, Rounds int
	Hours        float64
	// Loss is how far their frontier is from that of all the jobs, as a share.
	Loss float64
}

// TryFirstSweep forgets the results of a sweep, and then runs in rounds what [Choose] picks.
func TryFirstSweep(full Sweep) (trial Trial) {
	sweep := full
	sweep.Jobs = slices.Clone(full.Jobs)
	var all, run []frontier.Point
	for i, job := range full.Jobs {
		all, sweep.Jobs[i] = append(all, job.Last), Job{Layout: job.Layout, Concurrency: job.Concurrency}
	}
	for choices, _ := Choose(sweep); len(choices) > 0; choices, _ = Choose(sweep) {
		trial.Rounds++
		for _, choice := range choices {
			job := full.Jobs[choice.Job]
			job.Done = true
			sweep.Jobs[choice.Job], run, trial.Hours = job, append(run, job.Last), trial.Hours+job.Hours.Value
		}
	}
	trial.Jobs, trial.Loss = len(run), Loss(all, run)
	return trial
}

// Loss is how far the frontier of some of a sweep's points is from that of all, over the range that it still covers.
// Where that is none, as where all the points are equally fast, it is what peak throughput and top interactivity lost.
func Loss(all, some []frontier.Point) float64 {
	c := frontier.Compare(all, some, frontier.DefaultThreshold)
	if !c.Overlaps() {
		was, is := frontier.Ends(all), frontier.Ends(some)
		return 1 - min(is.X/was.X, is.Y/was.Y)
	}
	return math.Abs(c.Change)
}
