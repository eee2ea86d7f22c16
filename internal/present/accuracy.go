package present

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"paretoboard/internal/analysis"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/internal/quality"
)

// Score writes a score with its standard error in points, such as "95.7% ± 0.6".
func Score(score model.Score) string {
	if !score.HasSE() {
		return Percent(score.Value)
	}
	return Percent(score.Value) + " ± " + number.Fixed(100*score.SE, 1)
}

// Percent writes a share, such as "95.7%".
func Percent(share float64) string { return number.Fixed(100*share, 1) + "%" }

// Eval gives an eval's score and where it was measured, such as "87.5% at TP8, concurrency 64".
func Eval(e *model.Eval) string {
	var place []string
	if layout := e.Layout.String(); layout != "" {
		place = append(place, layout)
	}
	if e.Concurrency > 0 {
		place = append(place, "concurrency "+strconv.Itoa(e.Concurrency))
	}
	return strings.TrimSuffix(Percent(e.Score.Value)+" at "+strings.Join(place, ", "), " at ")
}

// AccuracyWarning says that a series' flagged accuracy on a task is low, or else that it fell. The names are quoted already.
func AccuracyWarning(series, task string, a *quality.Accuracy) string {
	if a.Low {
		return series + " has low accuracy on " + task + "."
	}
	return series + " fell in accuracy on " + task + "."
}

// Finding says how the series stands against its own past if it fell, and against the others. It holds none of a user's text.
func Finding(a *quality.Accuracy) string {
	if a.Fall == nil {
		return amongPeers(a)
	}
	to := Percent(a.Fall.To.Value)
	if a.Fall.Eval != nil {
		to = Eval(a.Fall.Eval)
	}
	text := fmt.Sprintf("It scored %s on %s and then %s, where chance explains a fall of up to %s points.",
		Percent(a.Fall.From.Value), model.DayOf(a.Fall.Base.Date), to, number.Fixed(100*a.Fall.Margin, 1))
	if a.Low {
		text += " The model's other series have a median of " + Percent(a.Typical.Value) + "."
	}
	return text
}

func amongPeers(a *quality.Accuracy) string {
	switch {
	case a.Peers == 0:
		return "No other series of the model has this task."
	case !a.Tested:
		return "A standard error is unknown, so it can't be tested against the others."
	case a.Low:
		return fmt.Sprintf("It scored %s. The model's other series have a median of %s, and chance explains a gap of up to %s points.",
			Eval(a.Lowest()), Percent(a.Typical.Value), number.Fixed(100*a.Margin, 1))
	default:
		return fmt.Sprintf("It is not significantly below the model's other series, whose median is %s.", Percent(a.Typical.Value))
	}
}

// AccuracyChange writes the score, and the one before it, such as "95.7% ± 0.6, was 95.9%".
func AccuracyChange(a *analysis.AccuracyChange) string {
	text := Score(model.Score{Value: a.Score, SE: *cmp.Or(a.SE, new(0.0))})
	if a.BaseScore != nil {
		text += ", was " + Percent(*a.BaseScore)
	}
	return text
}
