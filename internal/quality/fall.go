package quality

import (
	"cmp"
	"math"
	"slices"

	"github.com/aclements/go-moremath/stats"

	"paretoboard/internal/model"
)

const (
	// falseFalls bounds the chance that a series which is as good as before is said to have fallen on a task.
	falseFalls = 0.025
	// assumedQuestions stands in for an unknown standard error. It is so few that only a gross fall counts.
	assumedQuestions = 100
)

// Fall is a fall in a series' accuracy on a task, by more than the standard errors allow.
type Fall struct {
	// Base is the earlier accuracy.
	Base *Accuracy
	// Eval is the one that fell furthest, or nil where it is their mean that fell.
	Eval     *model.Eval
	From, To model.Score
	// Margin is the fall that chance explains.
	Margin float64
}

func (f Fall) size() float64 { return f.From.Value - f.To.Value }

// FallFrom tests the accuracy against an earlier one of its series and task, which may be nil. It gives nil for no fall.
func (a *Accuracy) FallFrom(base *Accuracy) *Fall {
	if base == nil || base.Run.ID == a.Run.ID {
		return nil
	}
	var worst *Fall
	for _, fall := range a.steps(base) {
		if fall.size() > fall.Margin && (worst == nil || worst.Eval != nil && fall.size() > worst.size()) {
			worst = &fall
		}
	}
	return worst
}

// steps compares the mean with the base's mean. As a fault often shows at one layout or load only, it also compares each
// eval with the base's lowest at the same point, or failing that its lowest of all.
func (a *Accuracy) steps(base *Accuracy) []Fall {
	steps := []Fall{{Base: base, From: base.Score, To: a.Score}}
	if len(a.Evals) > 1 {
		atPoint := map[model.Point]*model.Eval{}
		for _, e := range slices.Backward(base.Evals) {
			atPoint[model.Point{Layout: e.Layout, Concurrency: e.Concurrency}] = e
		}
		for _, e := range a.Evals {
			was := cmp.Or(atPoint[model.Point{Layout: e.Layout, Concurrency: e.Concurrency}], base.Lowest())
			steps = append(steps, Fall{Base: base, Eval: e, From: was.Score, To: e.Score})
		}
	} else if at := slices.IndexFunc(base.Evals, func(e *model.Eval) bool {
		return e.Layout == a.Lowest().Layout && e.Concurrency == a.Lowest().Concurrency
	}); at >= 0 {
		steps[0].From = base.Evals[at].Score
	}
	z := stats.StdNormal.InvCDF(1 - falseFalls/float64(len(steps)))
	for i, step := range steps {
		steps[i].Margin = z * math.Hypot(standardError(step.From), standardError(step.To))
	}
	return steps
}

func standardError(score model.Score) float64 {
	if score.HasSE() {
		return score.SE
	}
	return math.Sqrt(score.Value * (1 - score.Value) / assumedQuestions)
}
