package web

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"paretoboard/internal/quality"
	"paretoboard/internal/report"
)

// Accuracy is the page that says whether fast results are sound ones.
type Accuracy struct {
	// Selection is among the series that have published evals. See [Selection.OfEvals].
	Selection
	// Board holds every model's accuracies, and Jobs those of the hardware that the filter lets through.
	Board quality.Board
	Jobs  report.JobSuccess
}

// OfEvals fits a selection among evaluated series, which have no workload, and picks a model where it names none.
func (s Selection) OfEvals() Selection {
	s = s.with(workloadFacet).Fitted()
	if len(s.Filter.Models) == 0 && s.Any() {
		s = s.with(modelFacet, s.mostSeries(modelFacet))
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
		g.board = append(g.board.Flagged(), slices.DeleteFunc(g.board, (*quality.Accuracy).Flagged)...)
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
	for _, a := range p.Board.Flagged() {
		if key := a.Series.Model; !slices.Contains(p.Filter.Models, key) && !slices.Contains(models, key) {
			models = append(models, key)
		}
	}
	return models
}

// accuracyLink leads to the accuracy of a model, at the date of the page.
func (f Frame) accuracyLink(modelKey string) string {
	return f.Only("as_of").With("model", modelKey).To("/accuracy")
}
