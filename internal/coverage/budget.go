package coverage

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
	"paretoboard/internal/plan"
	"paretoboard/internal/tuning"
)

// Round is what one series should run next, within a budget.
type Round struct {
	*Grid
	Suggestions
	// Chosen holds the jobs of Run that the budget allows.
	Chosen []*Suggestion
}

// Rounds makes a round, with nothing chosen yet, for each series of some sweeps. own holds what the run of that id has
// measured so far, and history may hold its curves too.
func Rounds(sweeps []plan.Sweep, history, own []Record, runID string) (rounds []*Round) {
	others, soFar := map[model.Series]Record{}, map[model.Series]Record{}
	for _, record := range own {
		others[record.Series], soFar[record.Series] = Record{Series: record.Series}, record
	}
	for _, record := range history {
		record.Curves = slices.DeleteFunc(slices.Clone(record.Curves), func(c *curve.Curve) bool { return c.Run.ID == runID })
		others[record.Series] = record
	}
	for _, grid := range NewGrids(slices.Collect(maps.Values(others)), sweeps, true, model.Filter{}) {
		if mine := soFar[grid.Series]; len(grid.Sweeps) > 0 {
			rounds = append(rounds, &Round{Grid: grid, Suggestions: grid.SuggestRun(mine.Current(), mine.Failed)})
		}
	}
	return rounds
}

// HoursByRecipe adds up the GPU time of all the planned jobs, by the key of their recipe.
func HoursByRecipe(rounds []*Round) map[string]tuning.Hours {
	hours := map[string]tuning.Hours{}
	for _, round := range rounds {
		for _, job := range round.Swept {
			for _, sweep := range job.Sweeps {
				hours[sweep.Recipe.Key] = hours[sweep.Recipe.Key].Plus(job.Hours)
			}
		}
	}
	return hours
}

// Spent is the GPU time of the jobs that the run has tried so far.
func (r *Round) Spent() tuning.Hours {
	return Hours(slices.DeleteFunc(slices.Clone(r.Swept), func(j *Suggestion) bool { return !j.Done() }))
}

// ShareBudget chooses the most worthwhile jobs of all rounds that fit into some GPU-hours, of which what their run has
// spent is a part. A budget of 0 has no limit.
func ShareBudget(rounds []*Round, budget float64) {
	type candidate struct {
		round *Round
		job   *Suggestion
	}
	left := cmp.Or(budget, math.Inf(1))
	var all []candidate
	for _, round := range rounds {
		left -= round.Spent().Value
		for _, job := range round.Run {
			all = append(all, candidate{round, job})
		}
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.job.Worth, a.job.Worth) })
	for _, c := range all {
		if cost := Hours([]*Suggestion{c.job}).Value; cost <= left {
			left, c.round.Chosen = left-cost, append(c.round.Chosen, c.job)
		}
	}
}

// Jobs lists the chosen jobs as CI jobs, in the order of the plan.
func (r *Round) Jobs() []plan.Job {
	chosen := map[*plan.Sweep][]int{}
	for _, job := range r.Chosen {
		for _, sweep := range job.Sweeps {
			chosen[sweep] = append(chosen[sweep], job.Concurrency)
		}
	}
	var sweeps []plan.Sweep
	for i, sweep := range r.Sweeps {
		if concurrencies := chosen[&r.Sweeps[i]]; concurrencies != nil {
			entry := *sweep.Entry
			entry.Concurrencies = slices.Sorted(slices.Values(concurrencies))
			sweep.Entry = &entry
			sweeps = append(sweeps, sweep)
		}
	}
	return plan.Jobs(sweeps)
}

// Expected compares the frontier that the run would have, given the chosen jobs, with that of the planned jobs' last results.
// It is false where there is none on either side, or where a chosen job can't be predicted.
func (r *Round) Expected() (frontier.Comparison, bool) {
	var before, after []frontier.Point
	for _, job := range r.Swept {
		if job.job.Last.Y > 0 {
			if before = append(before, job.job.Last); job.Done() {
				after = append(after, job.job.Last)
			}
		}
	}
	for _, job := range r.Chosen {
		if job.Reason == tuning.Unknown {
			return frontier.Comparison{}, false
		}
		after = append(after, job.Expected)
	}
	c := frontier.Compare(before, after, frontier.DefaultThreshold)
	c.Narrowed = losesAnEnd(frontier.Of(before), frontier.Of(after))
	return c, c.Overlaps()
}
