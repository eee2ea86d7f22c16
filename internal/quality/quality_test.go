package quality

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"paretoboard/internal/model"
)

var june = &model.Run{ID: "1", Status: model.Published, Date: model.Day("2026-06-01").Start()}

func evalOf(hardware string, concurrency int, score, se float64) *model.Eval {
	return &model.Eval{
		Run: june, Attempt: 1, Date: june.Date, Series: model.Series{Model: "m", Hardware: hardware}, Task: "sums",
		Concurrency: concurrency, Score: model.Score{Value: score, SE: se},
	}
}

// currentOf takes evals of one run.
func currentOf(evals []*model.Eval) Board {
	groups := map[model.EvalPoint][]*model.Eval{}
	for _, e := range evals {
		key := model.EvalPoint{Series: e.Series, Task: e.Task}
		groups[key] = append(groups[key], e)
	}
	var histories []*History
	for _, group := range groups {
		histories = append(histories, &History{Latest: Summarize(group)})
	}
	return Current(histories)
}

func flagged(board Board) (hardware []string) {
	for _, a := range board.Flagged() {
		hardware = append(hardware, a.Series.Hardware)
	}
	return hardware
}

func TestRepeatsDoNotShrinkTheError(t *testing.T) {
	board := currentOf([]*model.Eval{evalOf("a", 1, 0.5, 0.25), evalOf("a", 2, 0.75, 0.25), evalOf("a", 4, 0.25, 0.25)})
	if a := board[0]; a.Score != (model.Score{Value: 0.5, SE: 0.25}) || a.Lowest().Concurrency != 4 || a.Tested {
		t.Errorf("accuracy = %+v", a)
	}
}

func TestTheFlag(t *testing.T) {
	// With two evals each is tested at 2.5%, so the margin is 1.96 × hypot(0.03, 0.04) = 0.098.
	for name, test := range map[string]struct {
		evals []*model.Eval
		want  []string
	}{
		"within the margin": {[]*model.Eval{evalOf("a", 1, 0.9, 0.03), evalOf("b", 1, 0.803, 0.04)}, nil},
		"beyond the margin": {[]*model.Eval{evalOf("a", 1, 0.9, 0.03), evalOf("b", 1, 0.801, 0.04)}, []string{"b"}},
		"no error known":    {[]*model.Eval{evalOf("a", 1, 0.9, 0.03), evalOf("b", 1, 0.2, 0)}, nil},
		"nothing right":     {[]*model.Eval{evalOf("a", 1, 0.9, 0.03), evalOf("b", 1, 0, 0)}, []string{"b"}},
		"one bad point": {
			[]*model.Eval{evalOf("a", 1, 0.9, 0.01), evalOf("b", 1, 0.9, 0.01), evalOf("b", 2, 0.9, 0.01), evalOf("b", 4, 0.84, 0.01)}, []string{"b"},
		},
		"a wreck hides no other": {
			[]*model.Eval{evalOf("a", 1, 0.9, 0.01), evalOf("b", 1, 0.9, 0.01), evalOf("c", 1, 0.1, 0.01), evalOf("d", 1, 0.8, 0.01)}, []string{"c", "d"},
		},
	} {
		if got := flagged(currentOf(test.evals)); !slices.Equal(got, test.want) {
			t.Errorf("%s: flagged %q, want %q", name, got, test.want)
		}
	}
}

func TestOtherModelsAndTasksAreNoPeers(t *testing.T) {
	otherModel, otherTask := evalOf("b", 1, 0.2, 0.01), evalOf("a", 1, 0.2, 0.01)
	otherModel.Series.Model, otherTask.Task = "n", "proofs"
	board := currentOf([]*model.Eval{evalOf("a", 1, 0.9, 0.01), evalOf("c", 1, 0.9, 0.01), otherModel, otherTask})
	headline := board.Headline(model.Series{Model: "m", Workload: "8k1k", Hardware: "a"})
	if len(board.Flagged()) > 0 || headline.Task != "sums" || !board.MixesTasks("m") || board.MixesTasks("n") {
		t.Errorf("flagged %q, with the headline %+v", flagged(board), headline)
	}
}

func TestTheTypicalScoreIsTheMedianOfTheOtherSeries(t *testing.T) {
	median := func(values []float64) float64 {
		if slices.Sort(values); len(values) == 0 {
			return 0
		}
		return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
	}
	random := rand.New(rand.NewPCG(3, 4))
	draw := func(series int) (evals []*model.Eval) {
		for i := range series {
			evals = append(evals, evalOf(strconv.Itoa(i), 1, float64(random.IntN(5))/4, float64(random.IntN(4))/100))
		}
		return evals
	}
	for range 200 {
		current, run := currentOf(draw(random.IntN(7))), currentOf(draw(random.IntN(7)))
		run.TestAgainst(current)
		for _, a := range slices.Concat(current, run) {
			var scores, errors []float64
			for _, other := range current.where(func(other *Accuracy) bool { return other.Series != a.Series }) {
				if scores = append(scores, other.Score.Value); other.Score.HasSE() {
					errors = append(errors, other.Score.SE)
				}
			}
			if want := (model.Score{Value: median(scores), SE: median(errors)}); a.Peers != len(scores) || a.Typical != want {
				t.Fatalf("%d peers with %v, want %d with %v", a.Peers, a.Typical, len(scores), want)
			}
		}
	}
}

func TestABoardFillsItsGapsFromAnother(t *testing.T) {
	board := currentOf([]*model.Eval{evalOf("b", 1, 0.5, 0)}).Or(currentOf([]*model.Eval{evalOf("a", 1, 0.25, 0), evalOf("b", 1, 0.25, 0), evalOf("c", 1, 0.25, 0)}))
	for hardware, want := range map[string]float64{"a": 0.25, "b": 0.5, "c": 0.25} {
		if a := board.Headline(model.Series{Model: "m", Hardware: hardware}); len(board) != 3 || a == nil || a.Score.Value != want {
			t.Errorf("%s has %+v among %d, want %g among 3", hardware, a, len(board), want)
		}
	}
}

// BenchmarkManySeries does what a ranking does: it flags every series, and looks up each.
func BenchmarkManySeries(b *testing.B) {
	for _, series := range []int{3000, 30_000} {
		evals := make([]*model.Eval, series)
		for i := range evals {
			evals[i] = evalOf(strconv.Itoa(i), 1, 0.9+float64(i%50)/1000, 0.01)
		}
		b.Run(strconv.Itoa(series), func(b *testing.B) {
			for b.Loop() {
				board := currentOf(evals)
				for _, e := range evals {
					board.Headline(e.Series)
					board.MixesTasks(e.Series.Model)
				}
			}
		})
	}
}

// Independent answers are the worst case for false alarms, as shared questions bring scores closer together.
func TestFalseAlarmsAreRare(t *testing.T) {
	const trials, series, evalsEach, questions, skill = 200, 12, 3, 500, 0.9
	random := rand.New(rand.NewPCG(1, 2))
	alarms := 0
	for range trials {
		var evals []*model.Eval
		for i := range series * evalsEach {
			right := 0.0
			for range questions {
				if random.Float64() < skill {
					right++
				}
			}
			share := right / questions
			evals = append(evals, evalOf(strconv.Itoa(i%series), i, share, math.Sqrt(share*(1-share)/(questions-1))))
		}
		alarms += min(len(currentOf(evals).Flagged()), 1)
	}
	if alarms > FalseAlarms*trials {
		t.Errorf("%d of %d boards of equal series have a flag", alarms, trials)
	}
}

func TestPeriodsStart(t *testing.T) {
	sunday := time.Date(2026, 3, 8, 23, 0, 0, 0, time.UTC)
	for period, want := range map[Period]model.Day{Day: "2026-03-08", Week: "2026-03-02", Month: "2026-03-01"} {
		if got := period.Start(sunday); !got.Equal(want.Start()) {
			t.Errorf("the %s starts at %v, want %s", period, got, want)
		}
	}
}
