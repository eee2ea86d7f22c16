package quality

import (
	"math"
	"slices"

	"github.com/aclements/go-moremath/stats"

	"paretoboard/internal/model"
)

// FalseAlarms bounds the chance that any series of a model is flagged on a task when all are equally good.
const FalseAlarms = 0.05

// TestAgainst compares each accuracy's lowest eval with the median of the other series. It is the lowest because a
// fault often shows at one layout or load only, and the median because one broken series must not hide another.
//
// The test is one-sided. Its errors are added as if independent, which on shared questions overstates them, and its
// level is divided among all the evals of the model and task (Bonferroni), which holds however they are correlated.
func (b Board) TestAgainst(current Board) {
	for task := range b.byTask {
		all := newPeers(current.ofTask(task[0]))
		for _, a := range task {
			var evals int
			if a.Peers, evals, a.Typical = all.without(current.Like(a)); a.Peers == 0 {
				continue
			}
			lowest := a.Lowest().Score
			if a.Tested = lowest.HasSE() && a.Typical.HasSE(); a.Tested {
				a.Margin = stats.StdNormal.InvCDF(1-FalseAlarms/float64(evals+len(a.Evals))) * math.Hypot(lowest.SE, a.Typical.SE)
				a.Low = a.Typical.Value-lowest.Value > a.Margin
			}
		}
	}
}

// peers sums up the accuracies of one model on one task, so that any one of them can be left out quickly.
type peers struct {
	// scores and the known standard errors are sorted.
	scores, errors []float64
	evals          int
}

func newPeers(task Board) (p peers) {
	for _, a := range task {
		if p.scores, p.evals = append(p.scores, a.Score.Value), p.evals+len(a.Evals); a.Score.HasSE() {
			p.errors = append(p.errors, a.Score.SE)
		}
	}
	slices.Sort(p.scores)
	slices.Sort(p.errors)
	return p
}

// without counts the series and evals other than those of own, which may be nil, and gives their median score and error.
func (p peers) without(own *Accuracy) (series, evals int, typical model.Score) {
	series, evals = len(p.scores), p.evals
	scoreAt, errorAt := len(p.scores), len(p.errors)
	if own != nil {
		series, evals = series-1, evals-len(own.Evals)
		if scoreAt, _ = slices.BinarySearch(p.scores, own.Score.Value); own.Score.HasSE() {
			errorAt, _ = slices.BinarySearch(p.errors, own.Score.SE)
		}
	}
	return series, evals, model.Score{Value: medianWithout(p.scores, scoreAt), SE: medianWithout(p.errors, errorAt)}
}

// medianWithout is the median of sorted values less the one at an index, or of all for an index past the end. That of none is 0.
func medianWithout(sorted []float64, skip int) float64 {
	n := len(sorted)
	if skip < n {
		n--
	}
	if n == 0 {
		return 0
	}
	at := func(i int) float64 {
		if i >= skip {
			i++
		}
		return sorted[i]
	}
	return (at((n-1)/2) + at(n/2)) / 2
}
