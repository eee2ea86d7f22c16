package web

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/internal/quality"
)

// Accuracy is the page that says whether fast results are sound ones.
type Accuracy struct {
	// Selection is among the series that have published evals. See [Selection.OfEvals].
	Selection
	// Board holds every model's accuracies, and JobCounts the counts that the filter lets through.
	Board     quality.Board
	JobCounts []model.JobCount
	Period    quality.Period
}

// OfEvals fits a selection among evaluated series, which have no workload, and picks a model where it names none.
func (s Selection) OfEvals() Selection {
	s = s.with(workloadFacet).Fitted()
	if len(s.Filter.Models) == 0 && s.Any() {
		s = s.with(modelFacet, s.fullest(modelFacet))
	}
	return s
}

// accuracyGroup is the accuracies of one model on one task, on one scale.
type accuracyGroup struct {
	model, task string
	board       quality.Board
	// low and high are the ends of the scale, and step the distance of its ticks, in percent.
	low, high, step float64
}

// groups puts the flagged series first, and then the highest scores.
func (p Accuracy) groups() []*accuracyGroup {
	var groups []*accuracyGroup
	for _, a := range p.Board.Matching(p.Filter) {
		if n := len(groups); n == 0 || groups[n-1].model != a.Series.Model || groups[n-1].task != a.Task {
			groups = append(groups, &accuracyGroup{model: a.Series.Model, task: a.Task})
		}
		last := groups[len(groups)-1]
		last.board = append(last.board, a)
	}
	for _, g := range groups {
		slices.SortStableFunc(g.board, func(a, b *quality.Accuracy) int { return cmp.Compare(b.Score.Value, a.Score.Value) })
		g.board = append(g.board.Low(), slices.DeleteFunc(g.board, func(a *quality.Accuracy) bool { return a.Low })...)
		g.fit()
	}
	return groups
}

// fit makes the scale reach down to the flag's limit, so that differences which mean nothing look small.
func (g *accuracyGroup) fit() {
	low, high := 1.0, 0.0
	for _, a := range g.board {
		low = min(low, a.Score.Value-a.Score.SE, a.Lowest().Score.Value)
		high = max(high, a.Score.Value+a.Score.SE, a.Evals[len(a.Evals)-1].Score.Value)
		if a.Tested {
			low, high = min(low, a.Typical.Value-a.Margin), max(high, a.Typical.Value)
		}
	}
	const mostSteps = 5
	for _, g.step = range []float64{1, 2, 5, 10, 20} {
		g.low, g.high = max(0, g.step*math.Ceil(100*low/g.step-1)), min(100, g.step*math.Floor(100*high/g.step+1))
		if g.high-g.low <= mostSteps*g.step {
			break
		}
	}
}

func (g *accuracyGroup) ticks() (percents []float64) {
	for tick := g.low; tick <= g.high; tick += g.step {
		percents = append(percents, tick)
	}
	return percents
}

// at places a score on the scale.
func (g *accuracyGroup) at(score float64) string {
	return svgShare((100*score - g.low) / (g.high - g.low))
}

// svgShare writes a fraction as a length in SVG.
func svgShare(fraction float64) string {
	return strconv.FormatFloat(100*max(0, min(fraction, 1)), 'f', 2, 64) + "%"
}

// lowElsewhere lists the models that aren't shown and have a flagged series.
func (p Accuracy) lowElsewhere() (models []string) {
	for _, a := range p.Board.Low() {
		if key := a.Series.Model; !slices.Contains(p.Filter.Models, key) && !slices.Contains(models, key) {
			models = append(models, key)
		}
	}
	return models
}

func shareText(share float64) string { return number.Fixed(100*share, 1) + "%" }

// scoreText writes a score with its standard error in points, such as "95.7% ± 0.6".
func scoreText(score model.Score) string {
	if !score.HasSE() {
		return shareText(score.Value)
	}
	return shareText(score.Value) + " ± " + number.Fixed(100*score.SE, 1)
}

// evalText gives an eval's score and where it was measured, such as "87.5% at TP8, concurrency 64".
func evalText(e *model.Eval) string {
	var place []string
	if layout := e.Layout.String(); layout != "" {
		place = append(place, layout)
	}
	if e.Concurrency > 0 {
		place = append(place, "concurrency "+strconv.Itoa(e.Concurrency))
	}
	return strings.TrimSuffix(shareText(e.Score.Value)+" at "+strings.Join(place, ", "), " at ")
}

// accuracyFinding says in a sentence how a series stands against the others.
func accuracyFinding(a *quality.Accuracy) string {
	switch {
	case a.Peers == 0:
		return "No other series of the model has this task."
	case !a.Tested:
		return "It has no standard error, so it can't be tested against the others."
	case a.Low:
		return fmt.Sprintf("It scored %s, where the model's other series have a median of %s and chance explains %s points.",
			evalText(a.Lowest()), shareText(a.Typical.Value), number.Fixed(100*a.Margin, 1))
	default:
		return fmt.Sprintf("It is not significantly below the model's other series, whose median is %s.", shareText(a.Typical.Value))
	}
}

// accuracyLink leads to the accuracy of a model, at the date of the page.
func (f Frame) accuracyLink(modelKey string) string {
	return f.Only("as_of").With("model", modelKey).To("/accuracy")
}
