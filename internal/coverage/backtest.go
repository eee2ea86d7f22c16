package coverage

import (
	"maps"
	"slices"

	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
)

// Backtest says what taking the advice to drop points would have cost.
//
// After each run of a series it works out the advice from the runs up to then. A trial is that advice and one of the
// next [RecentRuns] runs, if that measured a dropped point again: the run's curve is compared with itself less those points.
type Backtest struct {
	// Series and Curves count the history that was looked at.
	Series int `json:"series"`
	Curves int `json:"curves"`
	// Advised counts the points that it was ever advised to drop. Many trials may rest on one of them.
	Advised int `json:"advised"`
	Trials  int `json:"trials"`
	// Points counts the points of the trials' curves, and Dropped those that would not have been measured.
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
}

// Add tests the advice on the history of one series, oldest curve first.
func (b *Backtest) Add(history []*curve.Curve) {
	b.Series++
	b.Curves += len(history)
	advised := map[slot]stay{}
	for i, last := range history {
		sweep := map[slot]bool{}
		for _, point := range last.Points {
			sweep[slotOf(point.Point)] = true
		}
		if dropped := wellInside(history[:i+1], sweep); len(dropped) > 0 {
			maps.Copy(advised, dropped)
			for _, later := range history[i+1 : min(i+1+RecentRuns, len(history))] {
				b.try(later, dropped)
			}
		}
	}
	b.Advised += len(advised)
}

func (b *Backtest) try(later *curve.Curve, dropped map[slot]stay) {
	plot := later.Plot(curve.Axes{}, model.Costs{})
	var kept []frontier.Point
	returned, measuredAgain := 0, false
	for _, point := range plot.Placed {
		if _, ok := dropped[slotOf(point.Point)]; !ok {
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
		loss = max(0, -frontier.Compare(full, thin, frontier.DefaultThreshold).Change)
	}
	// Only the ends are compared, because having fewer points is the aim here and no narrowing.
	if frontier.Compare(ends(full), ends(thin), frontier.DefaultThreshold).Narrowed {
		b.Shortened++
	}
	b.MeanLoss += (loss - b.MeanLoss) / float64(b.Trials)
	b.WorstLoss = max(b.WorstLoss, loss)
}

// ends keeps a frontier's peak throughput and its top interactivity.
func ends(front frontier.Frontier) []frontier.Point {
	if len(front) == 0 {
		return nil
	}
	return slices.Concat(front[:1], front[len(front)-1:])
}
