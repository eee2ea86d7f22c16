package store_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
	"paretoboard/store"
	"paretoboard/store/storetest"
)

// dayRun measures a recipe at four loads, each at a random throughput and speed.
func dayRun(random *rand.Rand, n, recipe int) *model.Upload {
	var results []*model.Result
	for concurrency := 1; concurrency <= 4; concurrency++ {
		r := measured(concurrency, float64(concurrency*100+random.IntN(50)))
		r.Metrics.Set(model.TPOT[model.Median], 0.01*float64(concurrency)+0.001*random.Float64())
		r.Fingerprint, r.Recipe = strconv.Itoa(recipe), model.Recipe{Image: fmt.Sprint("vllm:", recipe/3)}
		results = append(results, r)
	}
	return uploadOf(model.Run{ID: model.DayRunID(day(n)), Date: day(n)}, results...)
}

const nights = 240

// growingCurve stores day runs with a new recipe every other night, some of them late, and returns them in the order of their days.
func growingCurve(f fixture) []*model.Upload {
	random := rand.New(rand.NewPCG(1, 4))
	uploads, bulk := make([]*model.Upload, nights), &model.Upload{}
	late := map[int]bool{0: true, 70: true, 150: true, 151: true, nights - 1: true}
	for n := range uploads {
		recipe := n / 2
		if n%5 == 4 {
			recipe = random.IntN(recipe) // an old one comes back
		}
		if uploads[n] = dayRun(random, n, recipe); n == 30 {
			uploads[n].Runs[0].Mode = model.Replace
		}
		if !late[n] {
			bulk.Runs, bulk.Results = append(bulk.Runs, uploads[n].Runs...), append(bulk.Results, uploads[n].Results...)
		}
	}
	f.send(bulk)
	mistake := f.send(dayRun(random, 150, 9999))
	for _, n := range []int{151, nights - 1, 70, 0, 150} {
		f.send(uploads[n])
	}
	f.withdraw(mistake)
	return uploads
}

func TestCurvesThatGrowForEverTakeLinearSpaceAndReadBackWhole(t *testing.T) {
	t.Parallel()
	url := storetest.URL(t)
	f := openOn(t, url)
	uploads := growingCurve(f)

	var history []curve.Outline
	f.read(func(s *store.Snapshot) (err error) {
		history, err = s.History(t.Context(), model.Filter{})
		return err
	})
	standing := map[model.Point]frontier.Point{}
	for n, upload := range uploads {
		if n == 30 {
			clear(standing)
		}
		for _, r := range upload.Results {
			x, _ := model.DefaultX("1k1k").Of(&r.Metrics, model.Costs{})
			standing[r.Point] = frontier.Point{X: x, Y: throughputOf(r)}
		}
		if got, want := frontier.Of(history[n].Marks.Points()), frontier.Of(slices.Collect(maps.Values(standing))); !slices.Equal(got, want) {
			t.Fatalf("the history's frontier of day %d is %v, want %v", n, got, want)
		}
		if got := history[n].Marks.Count() + history[n].Unlisted; got != len(standing) {
			t.Fatalf("the history counts %d points on day %d, want %d", got, n, len(standing))
		}
		if n%10 != 9 {
			continue
		}
		got := map[model.Point]frontier.Point{}
		for _, p := range f.curves(model.Filter{AsOf: day(n)})[0].Plot(curve.Axes{}, model.Costs{}).Placed {
			got[p.Point] = frontier.Point{X: p.X, Y: p.Y}
		}
		if !maps.Equal(got, standing) {
			t.Fatalf("the curve of day %d has %d points, want %d, or has other values", n, len(got), len(standing))
		}
	}

	const rows = `SELECT curves::text FROM curves ORDER BY position`
	stored := queryTexts(t, url, rows)
	if small := queryTexts(t, url, fmt.Sprintf(`SELECT (sum(cardinality(result_ids)) < %d)::text FROM curves`, 5*4*nights)); small[0] != "true" {
		t.Error("the curves hold over five marks for each result")
	}
	queryTexts(t, url, `UPDATE revision SET rules = 0`)
	openOn(t, url)
	if !slices.Equal(queryTexts(t, url, rows), stored) {
		t.Error("a rebuild gives other rows than the uploads left")
	}
}

func TestTheHistoryOfAGrowingCurveKeepsToBoundsAndCountsAllThatMissThem(t *testing.T) {
	t.Parallel()
	f := open(t)
	growingCurve(f)
	// The best recipes at the heaviest load miss one, and the worst at the lightest miss the other.
	bounds := model.Bounds{{Metric: model.TotalThroughput, Limit: 415}, {Metric: model.TotalThroughput, Min: true, Limit: 125}}
	var history []curve.Outline
	f.read(func(s *store.Snapshot) (err error) {
		history, err = s.HistoryWithin(t.Context(), model.Filter{}, bounds, model.Pricing{})
		return err
	})
	count := func(o curve.Outline) map[model.Violation]int {
		var within model.Violation
		counts := map[model.Violation]int{within: o.Marks.Count() + o.Unlisted}
		for _, e := range o.Excluded {
			counts[e.Violation] += 1 + e.Unlisted
		}
		return counts
	}
	for n := 4; n < nights; n += 13 {
		got, want := history[n], f.curves(model.Filter{AsOf: day(n)})[0].Within(bounds, model.Pricing{}).Outline()
		if got, want := frontier.Of(got.Marks.Points()), frontier.Of(want.Marks.Points()); !slices.Equal(got, want) {
			t.Errorf("the frontier of day %d is %v, want %v", n, got, want)
		}
		if got, want := count(got), count(want); !maps.Equal(got, want) {
			t.Errorf("day %d has the counts %v, want %v", n, got, want)
		}
		if !slices.Equal(got.Images, want.Images) {
			t.Errorf("day %d has the images %v, want %v", n, got.Images, want.Images)
		}
	}
	if !slices.ContainsFunc(history[nights-1].Excluded, func(e curve.Exclusion) bool { return e.Unlisted > 0 }) {
		t.Error("the last day lists every point that it leaves out, want only the contenders")
	}
}

func TestAGrowingCurveRewindsToBeforeABackdatedRun(t *testing.T) {
	t.Parallel()
	f := open(t)
	growingCurve(f)
	look := func(seen model.Seen) (now model.Seen, current curve.Summary, history []curve.Outline) {
		f.read(func(s *store.Snapshot) error {
			s.Rewind(seen)
			outlines, err := s.Outlines(t.Context(), model.Filter{})
			f.must(err)
			now, current = s.Seen, outlines[0].Marks
			history, err = s.History(t.Context(), model.Filter{})
			return err
		})
		return now, current, history
	}
	seen, current, history := look(0)
	f.send(dayRun(rand.New(rand.NewPCG(2, 4)), 200, 8888))
	if _, later, _ := look(0); len(later) != len(current)+4 {
		t.Fatalf("the curve has %d points, want 4 more than %d", len(later), len(current))
	}
	_, gotCurrent, gotHistory := look(seen)
	if !slices.Equal(gotCurrent, current) {
		t.Errorf("the curve has %d points, want the same %d as before", len(gotCurrent), len(current))
	}
	if !slices.EqualFunc(gotHistory, history, func(a, b curve.Outline) bool { return slices.Equal(a.Marks, b.Marks) }) {
		t.Error("the history differs from the one that was seen")
	}
}
