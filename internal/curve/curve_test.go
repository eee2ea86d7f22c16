package curve_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"paretoboard/internal/curve"
	"paretoboard/internal/model"
)

type change = func(*model.Result)

func result(id int64, throughput float64, changes ...change) *model.Result {
	r := &model.Result{ID: id, Attempt: 1, Point: model.Point{Concurrency: 4}}
	r.Metrics.Set(model.TotalThroughput, throughput)
	for _, change := range changes {
		change(r)
	}
	return r
}

func second(r *model.Result)    { r.Attempt = 2 }
func failed(r *model.Result)    { r.Failed = true }
func withdrawn(r *model.Result) { r.Withdrawn = true }
func at(concurrency int) change { return func(r *model.Result) { r.Concurrency = concurrency } }
func image(name string) change  { return func(r *model.Result) { r.Recipe.Image = name } }
func tpot(s float64) change {
	return func(r *model.Result) { r.Metrics.Set(model.TPOT[model.Median], s) }
}

func input(tokens float64) change {
	return func(r *model.Result) { r.Metrics.Set(model.InputTokensMean, tokens) }
}

func TestResolve(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for name, c := range map[string]struct {
		results []*model.Result
		want    [][]int64 // for each point, the result that stands and then its repeats
	}{
		"a higher attempt supersedes only its own points": {
			[]*model.Result{result(1, 100), result(2, 200, at(8)), result(3, 90, second)}, [][]int64{{3}, {2}},
		},
		"the median repeat stands":               {[]*model.Result{result(1, 390), result(2, 350), result(3, 360)}, [][]int64{{3, 2, 1}}},
		"or the lower of the middle two":         {[]*model.Result{result(1, 4), result(2, 3), result(3, 2), result(4, 1)}, [][]int64{{3, 4, 2, 1}}},
		"a repeat with no throughput has no say": {[]*model.Result{result(1, 0, tpot(0.03)), result(2, 100, tpot(0.02))}, [][]int64{{2, 1}}},
		"ties break by the values":               {[]*model.Result{result(1, 100, tpot(0.03)), result(2, 100, tpot(0.02))}, [][]int64{{2, 1}}},
		"a failure supersedes nothing":           {[]*model.Result{result(1, 100), result(2, 5, second, failed)}, [][]int64{{1}}},
		"nor does a withdrawn result":            {[]*model.Result{result(1, 100), result(2, 5, second, withdrawn)}, [][]int64{{1}}},
		"the fuller report of one measurement stands": {
			[]*model.Result{result(1, 100), result(2, 100, tpot(0.02), image("a")), result(3, 100+1e-12, tpot(0.02))}, [][]int64{{2}},
		},
		"two images both stand": {[]*model.Result{result(1, 100, image("b")), result(2, 100, image("a")), result(3, 90, image("b"))}, [][]int64{{2}, {3, 1}}},
		"so do two checkpoints": {
			[]*model.Result{result(1, 100, func(r *model.Result) { r.Recipe.Checkpoint = "a" }), result(2, 133, func(r *model.Result) { r.Recipe.Checkpoint = "b" })},
			[][]int64{{1}, {2}},
		},
		"an unknown image is no other image": {[]*model.Result{result(1, 100, image("a")), result(2, 101)}, [][]int64{{1, 2}}},
		"and belongs to neither of two":      {[]*model.Result{result(1, 100, image("a")), result(2, 101), result(3, 102, image("b"))}, [][]int64{{2}, {1}, {3}}},
		"no two repeats differ by over 20% in length": {
			[]*model.Result{result(1, 100, input(1000)), result(2, 90, input(1200)), result(3, 80, input(1300)), result(4, 85, input(1400))}, [][]int64{{2, 1}, {3, 4}},
		},
		"a higher attempt supersedes any image": {[]*model.Result{result(1, 100, image("a")), result(2, 90, image("b"), second)}, [][]int64{{2}}},
	} {
		for range 10 {
			random.Shuffle(len(c.results), func(i, j int) { c.results[i], c.results[j] = c.results[j], c.results[i] })
			var got [][]int64
			for _, point := range curve.Resolve(c.results) {
				ids := []int64{point.ID}
				for _, repeat := range point.Repeats {
					ids = append(ids, repeat.ID)
				}
				got = append(got, ids)
			}
			if !slices.EqualFunc(got, c.want, slices.Equal) {
				t.Fatalf("%s: got %v, want %v", name, got, c.want)
			}
		}
	}
}

func TestPlotFollowsItsAxes(t *testing.T) {
	c := &curve.Curve{Points: curve.Resolve([]*model.Result{
		result(1, 100, at(1), tpot(0.01)), result(2, 300, at(2), tpot(0.04)), result(3, 400, at(3), tpot(0.02)), result(4, 900, at(4)),
	})}
	for name, axes := range map[string]curve.Axes{
		"higher is better": {},
		"lower is better":  {X: model.TPOT[model.Median], Y: model.CostTotal},
	} {
		plot := c.Plot(axes, model.Costs{USDPerGPUHour: 2})
		if !slices.Equal(plot.Frontier, []int{2, 0}) || plot.Placed[1].OnFrontier || plot.Unplaced() != 1 {
			t.Errorf("%s: frontier %v with %d unplaced, want [2 0] with 1", name, plot.Frontier, plot.Unplaced())
		}
	}
	if plot := c.Plot(curve.Axes{Y: model.CostTotal}, model.Costs{}); plot.Unplaced() != 4 {
		t.Errorf("%d points have a cost on hardware with no price", len(plot.Placed))
	}
}

func TestMarksSurviveEncoding(t *testing.T) {
	results := []*model.Result{result(1, 100, tpot(0.02)), result(2, 101), result(3, 200, at(8)), result(4, 300, at(8))}
	results[3].Fingerprint = "abc"
	results[3].Metrics.Set(model.RequestsSuccessful, 90)
	results[3].Metrics.Set(model.RequestsFailed, 10)
	results[3].Metrics.Set(model.TTFT[model.P99], 1.5)
	marks := curve.Summarize(curve.Resolve(results), "1k1k", func(r *model.Result) (int32, int32) { return 7, int32(r.ID / 4) })
	if last := marks[3]; !marks[1].Repeat || last.Job != marks[2].Job || last.Point == marks[2].Point || last.Job == marks[0].Job || last.TTFT != 1.5 || !last.Doubts.LostRequests {
		t.Errorf("the marks are %+v", marks)
	}
	ids, encoded := []int64{1, 2, 3, 4}, marks.Encode()
	if decoded, err := curve.Decode(ids, encoded); err != nil || !slices.Equal(decoded, marks) {
		t.Errorf("decoded %+v (%v), want %+v", decoded, err, marks)
	}
	for length := range encoded {
		if _, err := curve.Decode(ids, encoded[:length]); err == nil {
			t.Errorf("the first %d of %d bytes were decoded", length, len(encoded))
		}
	}
}
