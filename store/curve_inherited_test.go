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
		r.Fingerprint = strconv.Itoa(recipe)
		results = append(results, r)
	}
	return uploadOf(model.Run{ID: model.DayRunID(day(n)), Date: day(n)}, results...)
}

func TestCurvesThatGrowForEverTakeLinearSpaceAndReadBackWhole(t *testing.T) {
	t.Parallel()
	const nights = 240
	url, random := storetest.URL(t), rand.New(rand.NewPCG(1, 4))
	f, uploads, bulk := openOn(t, url), make([]*model.Upload, nights), &model.Upload{}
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
	send := func(upload *model.Upload) *model.Receipt {
		receipt, err := f.Upload(t.Context(), storetest.Admin, upload, false)
		f.must(err)
		return receipt
	}
	send(bulk)
	mistake := send(dayRun(random, 150, 9999))
	for _, n := range []int{151, nights - 1, 70, 0, 150} {
		send(uploads[n])
	}
	f.withdraw(mistake)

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
