package quality

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"paretoboard/internal/model"
)

// nightly gives published runs 1, 2 and so on, with an eval for each score, at concurrency 1, 2 and so on.
func nightly(se float64, runs ...[]float64) (accuracies []*Accuracy) {
	for i, scores := range runs {
		run := &model.Run{ID: strconv.Itoa(i + 1), Status: model.Published, Date: june.Date}
		evals := make([]*model.Eval, len(scores))
		for n, score := range scores {
			evals[n] = evalOf("a", n+1, score, se)
			evals[n].Run = run
		}
		accuracies = append(accuracies, Summarize(evals))
	}
	return accuracies
}

func TestFalls(t *testing.T) {
	// One eval a run is tested at 2.5%, so the margin is 1.96 × √2 × 0.01 = 0.0277.
	for name, test := range map[string]struct {
		runs []*Accuracy
		want string
	}{
		"within the margin":     {nightly(0.01, []float64{0.9}, []float64{0.873}), ""},
		"beyond the margin":     {nightly(0.01, []float64{0.9}, []float64{0.872}), "2 suspected"},
		"kept":                  {nightly(0.01, []float64{0.96}, []float64{0.41}, []float64{0.42}), "2 confirmed"},
		"recovered":             {nightly(0.01, []float64{0.96}, []float64{0.41}, []float64{0.41}, []float64{0.95}), "2 recovered"},
		"at one load":           {nightly(0.01, []float64{0.9, 0.9, 0.9}, []float64{0.9, 0.9, 0.84}, []float64{0.9, 0.9, 0.84}), "2 confirmed"},
		"as low as it was":      {nightly(0.01, []float64{0.7, 0.9}, []float64{0.7}), ""},
		"no error, small fall":  {nightly(0, []float64{0.9}, []float64{0.85}), ""},
		"no error, a large one": {nightly(0, []float64{0.96}, []float64{0.41}), "2 suspected"},
	} {
		var history History
		var recovered []Change
		for _, a := range test.runs {
			recovered = append(recovered, history.Add(a)...)
		}
		var got []string
		open := false
		for _, c := range append(recovered, history.Open...) {
			got, open = append(got, fmt.Sprint(c.Run.ID, " ", c.State())), c.State().IsOpen()
		}
		if strings.Join(got, "; ") != test.want || Current([]*History{&history})[0].Flagged() != open {
			t.Errorf("%s: got %q and the flag %t, want %q", name, got, !open, test.want)
		}
	}
}

func TestTheDefaultBaseIsThatOfCurves(t *testing.T) {
	for status, want := range map[[2]model.Status]string{
		{model.Published}: "1", {model.Retracted, model.Published}: "1", {model.Candidate}: "3", {model.Retracted, model.Candidate}: "3",
	} {
		runs := nightly(0.01, []float64{0.9}, []float64{0.5}, []float64{0.9})
		a := runs[1]
		a.Run.Status, a.Run.RetractedFrom = status[0], status[1]
		if a.SetDefaultBase([]*Accuracy{runs[2], runs[0]}); a.Base.Run.ID != want || a.Fall == nil {
			t.Errorf("%v: the base is run %s and the fall %v, want a fall from run %s", status, a.Base.Run.ID, a.Fall, want)
		}
	}
}
