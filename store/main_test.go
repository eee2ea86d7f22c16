package store_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"paretoboard/internal/curve"
	"paretoboard/internal/model"
	"paretoboard/internal/postgres/postgrestest"
	"paretoboard/store"
	"paretoboard/store/storetest"
)

func TestMain(m *testing.M) { postgrestest.Main(m) }

var b200 = model.Series{Model: "dsr1", Workload: "1k1k", Hardware: "b200", Framework: "vllm", Precision: "fp8", Spec: model.NoSpec}

// measured makes up a result of b200 at TP4, whose users are the slower the more of them there are.
func measured(concurrency int, throughput float64) *model.Result {
	layout, _ := model.Layout{Pool: model.Pool{TP: 4}}.Resolve(false)
	r := &model.Result{Attempt: 1, Series: b200, Point: model.Point{Layout: layout, Concurrency: concurrency}}
	r.Metrics.Set(model.TotalThroughput, throughput)
	r.Metrics.Set(model.TPOT[model.Median], 0.01+0.001*float64(concurrency))
	return r
}

func runOn(id string, day model.Day) model.Run { return model.Run{ID: id, Date: day.Start()} }

func uploadOf(run model.Run, results ...*model.Result) *model.Upload {
	upload := &model.Upload{Runs: []*model.Run{&run}}
	for _, r := range results {
		upload.Results = append(upload.Results, new(*r))
		upload.Results[len(upload.Results)-1].Run = &run
	}
	return upload
}

// fixture is a store whose errors fail the test.
type fixture struct {
	*store.Store
	t testing.TB
}

func open(t testing.TB) fixture { return openOn(t, storetest.URL(t)) }

func openOn(t testing.TB, url string) fixture {
	return fixture{storetest.Open(t, store.Options{URL: url}), t}
}

func (f fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f fixture) upload(run model.Run, results ...*model.Result) *model.Receipt {
	f.t.Helper()
	return f.send(uploadOf(run, results...))
}

func (f fixture) send(upload *model.Upload) *model.Receipt {
	f.t.Helper()
	receipt, err := f.Upload(f.t.Context(), storetest.Admin, upload, false)
	f.must(err)
	return receipt
}

func (f fixture) withdraw(receipt *model.Receipt) int {
	f.t.Helper()
	var id int64
	_, err := fmt.Sscan(receipt.Upload, &id)
	f.must(err)
	withdrawn, err := f.Withdraw(f.t.Context(), storetest.Admin, id)
	f.must(err)
	return withdrawn
}

func (f fixture) read(use func(*store.Snapshot) error) {
	f.t.Helper()
	f.must(f.Read(f.t.Context(), use))
}

func (f fixture) curves(filter model.Filter) (curves []*curve.Curve) {
	f.t.Helper()
	f.read(func(s *store.Snapshot) (err error) {
		curves, err = s.Curves(f.t.Context(), filter)
		return err
	})
	return curves
}

func (f fixture) list(listing store.Listing) (all []*model.Result) {
	f.t.Helper()
	f.read(func(s *store.Snapshot) error {
		return s.Results(f.t.Context(), listing, func(results []*model.Result, _ *curve.Curve) error {
			all = append(all, results...)
			return nil
		})
	})
	return all
}

// wantChart checks the current curves, each written as "FRAMEWORK CONCURRENCY:THROUGHPUT…".
func (f fixture) wantChart(want ...string) {
	f.t.Helper()
	var got []string
	for _, c := range f.curves(model.Filter{}) {
		words := []string{c.Series.Framework}
		for _, point := range c.Points {
			throughput, _ := point.Metrics.Get(model.TotalThroughput)
			words = append(words, fmt.Sprintf("%d:%g", point.Concurrency, throughput))
		}
		got = append(got, strings.Join(words, " "))
	}
	if !slices.Equal(got, want) {
		f.t.Errorf("the chart shows %q, want %q", got, want)
	}
}

func wantKind(t *testing.T, err error, kind model.ErrorKind, text string) {
	t.Helper()
	if mistake, ok := errors.AsType[*model.Error](err); !ok || mistake.Kind != kind || !strings.Contains(mistake.Message, text) {
		t.Errorf("got the error %v, want one of kind %d that says %q", err, kind, text)
	}
}
