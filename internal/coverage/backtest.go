package coverage

import (
	"cmp"
	"maps"
	"slices"

	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
	"paretoboard/internal/tuning"
)

// Backtest says what taking the advice would have cost.
//
// After each run of a series it works out the advice from the runs up to then. A trial is that advice and the
// next run, if that measured a dropped point again: the run's curve is compared with itself less those points.
type Backtest struct {
	// Series and Curves count the history that was looked at.
	Series int `json:"series"`
	Curves int `json:"curves"`
	// Advised counts the points that it was ever advised to drop. Many trials may rest on one of them.
	Advised int `json:"advised"`
	Trials  int `json:"trials"`
	// Points counts the points of the trials' curves, and Dropped those that would not have been measured. Of what a
	// large curve inherits, only the [curve.Summary.Contenders] count.
	Points  int `json:"points"`
	Dropped int `json:"dropped"`
	// Returned counts the dropped points that were on the later frontier, and Harmed the trials that had any.
	Returned int `json:"returned"`
	Harmed   int `json:"harmed"`
	// MeanLoss and WorstLoss are the share of throughput that a trial lost, over the interactivity that it still covered.
	MeanLoss  float64 `json:"mean_loss"`
	WorstLoss float64 `json:"worst_loss"`
	// Shortened counts the trials that lost over a tenth of their top interactivity or peak throughput,
	// which a loss over the remaining range doesn't show.
	Shortened int `json:"shortened"`
	// Within counts the trials that lost at most 2%.
	Within int `json:"within_2_percent"`
	// FirstSweeps tries the advice for a first sweep on the fullest curve of each series, if that has eight points or more.
	FirstSweeps FirstSweeps `json:"first_sweeps"`
}

// FirstSweeps sums up sweeps that were run again in rounds, from each layout's ends.
type FirstSweeps struct {
	Sweeps int `json:"sweeps"`
	Jobs   int `json:"jobs"`
	// Run counts the jobs that the advice would have run, and Within the sweeps whose frontier would be at most 2% off.
	Run    int `json:"run"`
	Within int `json:"within_2_percent"`
}

const (
	tolerableLoss = 0.02
	fullSweep     = 8
)

func (f *FirstSweeps) add(c *curve.Curve) {
	sweep := tuning.Sweep{Disagg: c.Series.Disagg, Timed: c.Series.Workload == model.Agentic}
	cells, layouts := measure(c), map[slot]int{}
	for _, key := range slices.SortedFunc(maps.Keys(cells), slot.compare) {
		if cell := cells[key]; cell.Place.Y > 0 && key.concurrency > 0 {
			layouts[key.row()] = cmp.Or(layouts[key.row()], len(layouts)+1)
			sweep.Jobs = append(sweep.Jobs, tuning.Job{Layout: layouts[key.row()], Concurrency: key.concurrency, Last: cell.Place, Hours: tuning.HoursOf(cell.Result)})
		}
	}
	if len(sweep.Jobs) < fullSweep {
		return
	}
	trial := tuning.TryFirstSweep(sweep)
	f.Sweeps, f.Jobs, f.Run = f.Sweeps+1, f.Jobs+len(sweep.Jobs), f.Run+trial.Jobs
	if trial.Loss <= tolerableLoss {
		f.Within++
	}
}

// Add tests the advice on the history of one series, oldest curve first.
func (b *Backtest) Add(history []*curve.Curve) {
	b.Series++
	b.Curves += len(history)
	b.FirstSweeps.add(slices.MaxFunc(history, func(a, b *curve.Curve) int { return len(a.Points) - len(b.Points) }))
	advised := map[slot]bool{}
	for i := range history {
		grid := Grid{Record: Record{Series: history[i].Series}}
		dropped := map[slot]bool{}
		for _, job := range grid.suggest(sweepState{curves: withoutInherited(last(history[:i+1], RecentRuns)), currentIsDone: true}).Skip {
			dropped[job.key], advised[job.key] = true, true
		}
		if i+1 < len(history) {
			b.try(history[i+1], dropped)
		}
	}
	b.Advised += len(advised)
}

// withoutInherited drops from some consecutive curves those that the next one appends to, as it has all their jobs.
func withoutInherited(curves []*curve.Curve) (rest []*curve.Curve) {
	for i, c := range curves {
		if i+1 == len(curves) || curves[i+1].Run.Mode != model.Append {
			rest = append(rest, c)
		}
	}
	return rest
}

func (b *Backtest) try(later *curve.Curve, dropped map[slot]bool) {
	plot := later.Plot(curve.Axes{}, model.Costs{})
	var kept []frontier.Point
	returned, measuredAgain := 0, false
	for _, point := range plot.Placed {
		if !dropped[slotOf(point.Point)] {
			kept = append(kept, frontier.Point{X: point.X, Y: point.Y})
			continue
		}
		measuredAgain = measuredAgain || point.Run.ID == later.Run.ID
		if point.OnFrontier {
			returned++
		}
	}
	if !measuredAgain {
		return
	}
	b.Trials++
	b.Points += len(plot.Placed)
	b.Dropped += len(plot.Placed) - len(kept)
	b.Returned += returned
	b.Harmed += min(returned, 1)

	loss := 1.0
	full, thin := frontier.Of(plot.XY()), frontier.Of(kept)
	if len(thin) > 0 {
		loss = tuning.Loss(full, thin)
	}
	if losesAnEnd(full, thin) {
		b.Shortened++
	}
	if loss <= tolerableLoss {
		b.Within++
	}
	b.MeanLoss += (loss - b.MeanLoss) / float64(b.Trials)
	b.WorstLoss = max(b.WorstLoss, loss)
}

// losesAnEnd is [frontier.Narrowed] without its count of points, since having fewer is the aim of the advice.
func losesAnEnd(before, after frontier.Frontier) bool {
	return frontier.Narrowed(ends(before), ends(after))
}

// ends keeps a frontier's peak throughput and its top interactivity.
func ends(front frontier.Frontier) []frontier.Point {
	if len(front) == 0 {
		return nil
	}
	return slices.Concat(front[:1], front[len(front)-1:])
}
