package web

import (
	"bytes"
	"fmt"
	"math"
	"net/url"
	"slices"
	"testing"
	"time"

	"paretoboard/internal/catalog"
	"paretoboard/internal/curve"
	"paretoboard/internal/model"
)

// sweep makes a curve of which one point in four is beaten.
func sweep(series model.Series, points int, peak float64) *curve.Curve {
	c := &curve.Curve{Series: series, Run: &model.Run{ID: "20260602", Date: time.Date(2026, 6, 2, 0, 0, 0, 0, time.UTC)}}
	for i := range points {
		r := &model.Result{ID: int64(peak)*100 + int64(i), Run: c.Run, Series: series, Recipe: model.Recipe{Image: "example/server:1.0"}}
		r.Layout, r.Concurrency = model.Layout{Pool: model.Pool{TP: 8, EP: 8, GPUs: 8}}, 1<<(points-i)
		speed := 12 * float64(i+1) * (1 + peak/30000)
		r.Metrics.Set(model.TotalThroughput, peak*math.Exp(-speed/60)*[]float64{1, 1, 0.6, 1}[i%4])
		r.Metrics.Set(model.TPOT[model.Median], 1/speed)
		for _, latency := range []*model.Metric{model.TTFT[model.Median], model.TTFT[model.P99], model.E2E[model.Median]} {
			r.Metrics.Set(latency, 100/speed)
		}
		c.Points = append(c.Points, curve.Standing{Result: r})
	}
	return c
}

// crowd is a view of some series on each of the named GPUs. Later series are better.
func crowd(series, points int, hardware ...string) ChartData {
	data := ChartData{TargetPage: TargetPage{Selection: Selection{Frame: Frame{Path: "/", Query: url.Values{}, Catalog: catalog.New(nil)}}, Target: 50}}
	data.Pricing.Book = model.PriceBook{Name: "book", Prices: map[string]float64{}}
	for i := range series {
		s := model.Series{Model: "m", Workload: "8k1k", Hardware: hardware[i%len(hardware)], Framework: fmt.Sprint("engine", i/len(hardware)), Precision: "fp8", Spec: model.NoSpec}
		data.All, data.Curves = append(data.All, s), append(data.Curves, sweep(s, points, 1000+400*float64(i)))
		data.Pricing.Book.Prices[s.Hardware] = 2
	}
	data.Selection = data.WithDefaults()
	return data
}

func shownLabels(c *Chart) (labels []string) {
	for _, s := range c.shown() {
		labels = append(labels, s.label)
	}
	return labels
}

func TestWhichSeriesShow(t *testing.T) {
	best := []string{"b engine6 fp8", "a engine6 fp8"}
	id := func(i int) []string { return []string{SeriesID(crowd(14, 1, "a", "b").All[i])} }
	for name, test := range map[string]struct {
		options ChartOptions
		axes    curve.Axes
		want    []string
	}{
		"a crowd opens on the best":         {want: best},
		"the best by cost and TPOT":         {axes: curve.Axes{X: model.TPOT[model.Median], Y: model.CostTotal}, want: best},
		"hiding promotes no other":          {options: ChartOptions{Hide: id(13)}, want: best[1:]},
		"any series can be isolated":        {options: ChartOptions{Only: id(0), Hide: id(0)}, want: []string{"a engine0 fp8"}},
		"an id of another view is harmless": {options: ChartOptions{Only: []string{"elsewhere"}}, want: best},
	} {
		data := crowd(14, 5, "a", "b")
		data.Options, data.Axes = test.options, test.axes
		if got := shownLabels(NewChart(data)); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
	for name, data := range map[string]ChartData{"no crowd": crowd(12, 5, "a", "b"), "one GPU": crowd(14, 5, "a")} {
		if got := shownLabels(NewChart(data)); len(got) != len(data.Curves) {
			t.Errorf("%s: only %q are shown", name, got)
		}
	}
}

func BenchmarkChartPage(b *testing.B) {
	data := crowd(30, 12, namedColors...)
	data.Options.Show = ShowAll
	var page bytes.Buffer
	b.ReportAllocs()
	for b.Loop() {
		page.Reset()
		if err := NewChart(data).Page().Render(b.Context(), &page); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(page.Len()), "bytes")
}
