package coverage

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
	"paretoboard/internal/plan"
	"paretoboard/internal/tuning"
)

const (
	// RecentRuns is the number of a series' runs that advice looks back over. A job that none of them measured is unknown again.
	RecentRuns = 10
	// History is the number of curves that a grid needs: its own, and those that the advice for its run came from.
	History = RecentRuns + 1
)

// Suggestion is a job of a series, with what is known and expected of it.
type Suggestion struct {
	model.Point
	tuning.Choice
	// Sweeps are the entries that plan the job. There are none for one that no plan asks for.
	Sweeps []*plan.Sweep
	// Last is its latest result, or nil, and Inside how far that was below the frontier of its time.
	Last   *model.Result
	Inside float64

	key slot
	// job is the input to package tuning.
	job tuning.Job
}

// Suggestions sorts the jobs of a series by what to do about them.
type Suggestions struct {
	// Run holds those worth running, the most worthwhile first.
	Run []*Suggestion
	// Skip holds those whose last result was too far from the frontier, and Unpromising the planned ones that were never
	// measured, and that aren't worth running by their prediction so far.
	Skip, Unpromising []*Suggestion
	// Swept holds all those of the plan, or with no plan of the current curve.
	Swept []*Suggestion
	// NewImage is true where results of another image were set aside as no reason to skip a job.
	NewImage bool
}

// Done reports whether the run at hand has tried the job.
func (s *Suggestion) Done() bool { return s.job.Done }

// Suggest says which jobs of the series a rerun could skip, and which to add to its current curve.
func (g *Grid) Suggest() Suggestions {
	return g.suggest(sweepState{curves: last(g.Curves, RecentRuns), currentIsDone: true, propose: true})
}

// SuggestRun says which planned jobs a run should measure next. own is its curve so far, which may be nil, and
// failed holds its failed results. The grid's curves must be those of other runs.
func (g *Grid) SuggestRun(own *curve.Curve, failed []*model.Result) Suggestions {
	state := sweepState{curves: last(g.Curves, RecentRuns), plannedImages: true, failedNow: failed}
	if own != nil {
		state.curves, state.currentIsDone = append(slices.Clone(state.curves), own), true
	}
	return g.suggest(state)
}

func last(curves []*curve.Curve, n int) []*curve.Curve { return curves[max(0, len(curves)-n):] }

// sweepState is what suggestions are made from.
type sweepState struct {
	// curves are oldest first. With currentIsDone, the jobs of the last needn't run again.
	curves        []*curve.Curve
	currentIsDone bool
	failedNow     []*model.Result
	// plannedImages compares the images of old results with those of the plan, and not with those of the last curve.
	plannedImages bool
	// propose adds jobs that no plan asks for.
	propose bool
}

func (g *Grid) suggest(state sweepState) (s Suggestions) {
	known := g.jobs(state)
	s.NewImage = distrustOtherImages(known, state)
	if state.propose {
		propose(known)
	}
	sweep := tuning.Sweep{Disagg: g.Series.Disagg, Timed: g.Series.Workload == model.Agentic}
	jobs := slices.SortedFunc(maps.Values(known), func(a, b *Suggestion) int { return a.key.compare(b.key) })
	layouts := map[slot]int{}
	for _, j := range jobs {
		if _, seen := layouts[j.key.row()]; !seen {
			layouts[j.key.row()] = len(layouts)
		}
		if j.Last == nil {
			j.job.Hours = tuning.GuessHours(g.Series.Workload, cmp.Or(j.Layout.GPUs, j.Layout.NeededGPUs()))
		}
		j.job.Layout, j.job.Concurrency = layouts[j.key.row()], j.Concurrency
		sweep.Jobs = append(sweep.Jobs, j.job)
	}

	choices, hours := tuning.Choose(sweep)
	for i, j := range jobs {
		j.Hours, j.Expected = hours[i], j.job.Last
	}
	for _, choice := range choices {
		jobs[choice.Job].Choice, s.Run = choice, append(s.Run, jobs[choice.Job])
	}
	for _, j := range jobs {
		switch {
		case j.job.FarFromFrontier && (!j.job.Optional || len(g.Sweeps) == 0):
			s.Skip = append(s.Skip, j)
		case !j.job.Optional && j.Last == nil && !j.job.Done && j.Reason == "":
			s.Unpromising = append(s.Unpromising, j)
		}
		if !j.job.Optional {
			s.Swept = append(s.Swept, j)
		}
	}
	return s
}

// row is the slot of a layout and all its concurrencies.
func (s slot) row() slot {
	s.concurrency = 0
	return s
}

// jobKey is the same for a planned point and for its results, which may state more than the plan.
func jobKey(key slot, sweep *plan.Sweep) slot {
	if sweep == nil {
		return key
	}
	return slot{layout: sweep.Layout, offload: sweep.KVOffload, concurrency: key.concurrency}
}

// jobSet holds the jobs of a series by their [jobKey].
type jobSet map[slot]*Suggestion

func (jobs jobSet) get(key slot) *Suggestion {
	if jobs[key] == nil {
		point := model.Point{Layout: resolved(key.layout), KVOffload: key.offload, Concurrency: key.concurrency, RequestRate: key.rate}
		jobs[key] = &Suggestion{Point: point, key: key, job: tuning.Job{Optional: true}}
	}
	return jobs[key]
}

// jobs gathers the planned and the measured jobs, each with its latest result.
func (g *Grid) jobs(state sweepState) jobSet {
	jobs := jobSet{}
	for i := range g.Sweeps {
		for _, concurrency := range slices.Compact(slices.Sorted(slices.Values(g.Sweeps[i].Concurrencies))) {
			j := jobs.get(jobKey(slot{concurrency: concurrency}, &g.Sweeps[i]))
			j.Sweeps, j.job.Optional = append(j.Sweeps, &g.Sweeps[i]), false
		}
	}
	for i, c := range state.curves {
		current := i == len(state.curves)-1
		for j := range jobs.addCurve(c, g.Sweeps) {
			j.job.Done = current && state.currentIsDone
			if current && len(g.Sweeps) == 0 {
				j.job.Optional = false
			}
		}
	}
	jobs.addFailures(g.Failed, g.Sweeps, !state.plannedImages)
	jobs.addFailures(state.failedNow, g.Sweeps, true)
	return jobs
}

// addCurve makes a curve's results the latest of their jobs, which it returns.
func (jobs jobSet) addCurve(c *curve.Curve, sweeps []plan.Sweep) map[*Suggestion]bool {
	cells := measure(c)
	match(cells, sweeps)
	// What no plan asks for has been dropped already, so it can't stand in for another point.
	var swept []frontier.Point
	for _, cell := range cells {
		if cell.Place.Y > 0 && (cell.Sweep != nil || len(sweeps) == 0) {
			swept = append(swept, cell.Place)
		}
	}
	front, measured := frontier.Of(swept), map[*Suggestion]bool{}
	for _, key := range slices.SortedFunc(maps.Keys(cells), slot.compare) {
		cell := cells[key]
		j := jobs.get(jobKey(key, cell.Sweep))
		if cell.Result == nil || measured[j] && !j.job.FarFromFrontier {
			continue
		}
		measured[j], j.Last, j.Inside, j.Layout = true, cell.Result, cell.Inside, cell.Result.Layout
		j.job.Last, j.job.Hours = cell.Place, tuning.HoursOf(cell.Result)
		j.job.FarFromFrontier = cell.Place.Y > 0 && len(front) > 0 && front.Beats(cell.Place)
	}
	return measured
}

// addFailures marks the jobs of some failed results. With done, they aren't to be tried again.
func (jobs jobSet) addFailures(results []*model.Result, sweeps []plan.Sweep, done bool) {
	cells := map[slot]*Cell{}
	for _, result := range results {
		cells[slotOf(result.Point)] = &Cell{Result: result}
	}
	match(cells, sweeps)
	for key, cell := range cells {
		if j := jobs.get(jobKey(key, cell.Sweep)); cell.Result != nil && !j.job.Done {
			j.job.Failed, j.job.Done = true, done
			if done {
				j.job.Last = frontier.Point{}
			}
		}
	}
}

// distrustOtherImages stops a result of another image from having its job skipped, and reports whether any did.
func distrustOtherImages(jobs jobSet, state sweepState) (distrusted bool) {
	var current []string
	if !state.plannedImages && len(state.curves) > 0 {
		current = state.curves[len(state.curves)-1].Images()
	}
	for _, j := range jobs {
		images := current
		if state.plannedImages && len(j.Sweeps) > 0 && j.Sweeps[0].Recipe.Image != "" {
			images = []string{strings.ReplaceAll(j.Sweeps[0].Recipe.Image, "#", "/")}
		}
		if j.job.FarFromFrontier && !j.job.Done && j.Last.Recipe.Image != "" && len(images) > 0 && !slices.Contains(images, j.Last.Recipe.Image) {
			j.job.FarFromFrontier, distrusted = false, true
		}
	}
	return distrusted
}

// propose adds the doublings that a layout's sweep leaves out, and the one past its end.
func propose(jobs jobSet) {
	const mostConcurrent = 1 << 20
	keys := slices.SortedFunc(maps.Keys(jobs), slot.compare)
	for i, key := range keys {
		from := jobs[key]
		if from.job.Optional || from.job.Last.Y == 0 || key.rate > 0 || key.concurrency > mostConcurrent {
			continue
		}
		// Half a doubling must be left before the next job.
		until := 2 * key.concurrency
		if i+1 < len(keys) && keys[i+1].row() == key.row() {
			until = keys[i+1].concurrency * 2 / 3
		}
		for key.concurrency *= 2; 0 < key.concurrency && key.concurrency <= until; key.concurrency *= 2 {
			point := from.Point
			point.Concurrency = key.concurrency
			jobs[key] = &Suggestion{Point: point, key: key, job: tuning.Job{Optional: true}}
		}
	}
}

// markSkipped tells the planned points that the advice left out from those that are missing.
func (g *Grid) markSkipped() {
	missing := slices.DeleteFunc(g.Cells(), func(cell *Cell) bool { return cell.State != Missing })
	if len(missing) == 0 || len(g.Curves) == 0 {
		return
	}
	// The advice came from the runs before the current one.
	s := g.suggest(sweepState{curves: last(g.Curves, History), currentIsDone: true})
	skipped := map[slot]bool{}
	for _, j := range s.Skip {
		skipped[j.key] = true
	}
	// While any job is worth running, the sweep didn't follow the advice to its end.
	for _, j := range s.Unpromising {
		skipped[j.key] = len(s.Run) == 0
	}
	for _, cell := range missing {
		if skipped[jobKey(cell.slot(), cell.Sweep)] {
			cell.State = Skipped
		}
	}
}

// Hours is the GPU time of some jobs, each counted once for every entry that plans it.
func Hours(jobs []*Suggestion) (total tuning.Hours) {
	for _, j := range jobs {
		for range max(len(j.Sweeps), 1) {
			total = total.Plus(j.Hours)
		}
	}
	return total
}
