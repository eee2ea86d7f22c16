package tuning

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
	"paretoboard/internal/judge"
	"paretoboard/internal/model"
)

// ideal is where a made-up layout is at a concurrency, by the very law that predictions assume.
func ideal(concurrency int) frontier.Point {
	c := float64(concurrency)
	x := 1 / (0.005 + 0.0004*math.Pow(c, loadPower))
	return frontier.Point{X: x, Y: x * c * math.Pow(c, -0.05)}
}

func done(concurrency int) Job {
	return Job{Concurrency: concurrency, Last: ideal(concurrency), Hours: Hours{Value: 1}, Done: true}
}

func chosen(sweep Sweep) (concurrencies []int) {
	choices, _ := Choose(sweep)
	for _, choice := range choices {
		concurrencies = append(concurrencies, sweep.Jobs[choice.Job].Concurrency)
	}
	return concurrencies
}

func TestPredictionsGoOneDoublingBeyond(t *testing.T) {
	measured := []*Job{new(done(4)), new(done(64))}
	for _, concurrency := range []int{2, 16, 128} {
		got, ok := predict(measured, concurrency, true)
		if want := ideal(concurrency); !ok || math.Abs(got.X/want.X-1)+math.Abs(got.Y/want.Y-1) > 1e-9 {
			t.Errorf("at %d: got %v, want %v", concurrency, got, want)
		}
	}
	if _, ok := predict(measured, 129, true); ok {
		t.Error("more than a doubling beyond is predicted")
	}
}

func TestChoose(t *testing.T) {
	unmeasured := func(layout int, concurrencies ...int) (jobs []Job) {
		for _, concurrency := range concurrencies {
			jobs = append(jobs, Job{Layout: layout, Concurrency: concurrency})
		}
		return jobs
	}
	beaten := func(concurrency int) Job {
		job := done(concurrency)
		job.Layout, job.Last.Y = 1, job.Last.Y/3
		return job
	}
	again := func(concurrency int, useless bool) Job {
		job := done(concurrency)
		job.Done, job.FarFromFrontier = false, useless
		return job
	}
	further := []Job{done(4), done(8), {Concurrency: 16, Optional: true}}
	for name, test := range map[string]struct {
		sweep Sweep
		want  []int
	}{
		"a first round has the ends": {Sweep{Jobs: unmeasured(0, 4, 8, 16, 32)}, []int{4, 32}},
		"then only a layout that leads": {
			Sweep{Jobs: slices.Concat([]Job{done(4), done(64), beaten(4), beaten(64)}, unmeasured(0, 16), unmeasured(1, 8))}, []int{16},
		},
		"a failed end moves inward":  {Sweep{Jobs: append(unmeasured(0, 8, 16), done(4), Job{Concurrency: 32, Done: true, Failed: true})}, []int{16}},
		"a rerun has the ends first": {Sweep{Jobs: []Job{again(4, false), again(8, false), again(16, false), again(32, true)}}, []int{4, 16, 8}},
		"one more doubling":          {Sweep{Jobs: further}, []int{16}},
		"but not of pools":           {Sweep{Jobs: further, Disagg: true}, nil},
	} {
		if got := chosen(test.sweep); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

func TestHoursOf(t *testing.T) {
	r := result("1", "", 8, 1)
	r.Metrics.Set(model.E2E[model.Mean], 18)
	r.Metrics.Set(model.RequestsSuccessful, 400)
	if got := HoursOf(r).String(); got != "≈1.0 GPU-hours" {
		t.Errorf("50 requests of 18 s for each user, on 4 GPUs, are %s", got)
	}
	r.Metrics.Set(model.Duration, 1800)
	if got := HoursOf(r).String(); got != "2.0 GPU-hours" {
		t.Errorf("half an hour on 4 GPUs is %s", got)
	}
}

// result is the ideal layout under some flags, made faster by a factor.
func result(run, flags string, concurrency int, factor float64) *model.Result {
	r := &model.Result{
		Series: model.Series{Workload: "1k1k"}, Run: &model.Run{ID: run}, Recipe: model.Recipe{Flags: flags},
		Point: model.Point{Layout: model.Layout{Pool: model.Pool{TP: 4, GPUs: 4}}, Concurrency: concurrency, Fingerprint: flags},
	}
	r.Metrics.Set(model.Interactivity[model.Median], factor*ideal(concurrency).X)
	r.Metrics.Set(model.TotalThroughput, factor*ideal(concurrency).Y)
	return r
}

func TestEffects(t *testing.T) {
	sweep := func(run, flags string, light, heavy float64) (results []*model.Result) {
		for i, factor := range []float64{light, light, light, light, heavy, heavy, heavy} {
			results = append(results, result(run, flags, 1<<i, factor))
		}
		return results
	}
	describe := func(run string, sweeps ...[]*model.Result) (lines []string) {
		for _, e := range Effects(slices.Concat(sweeps...), run, judge.Noise{}) {
			var names []string
			for _, change := range e.Changes {
				names = append(names, change.Name)
			}
			change, _ := e.Pairs.Change(judge.Throughput)
			_, together := e.ToSeparate()
			words := []string{fmt.Sprintf("%s %+.2f %d %s %v", strings.Join(names, "+"), change, len(e.Pairs), e.Performance, together)}
			for _, shift := range e.Shifts {
				words = append(words, shift.Scope.String())
			}
			lines = append(lines, strings.Join(words, " "))
		}
		return lines
	}
	base, named := sweep("1", "--a 0 --b 0", 1, 1), sweep("2", "--a 0 --b 0", 2, 2)
	for _, r := range named {
		r.Recipe.Checkpoint = "example/Heron"
	}
	for name, test := range map[string]struct{ got, want []string }{
		"a grid": {
			describe("", base, sweep("1", "--a 1 --b 0", 1.1, 1.1), sweep("1", "--a 0 --b 1", 1, 1), sweep("1", "--a 1 --b 1", 1.1, 1.1)),
			[]string{"--a +0.10 14 faster false all", "--b +0.00 14 same false"},
		},
		"together":       {describe("", base, sweep("2", "--a 1 --b 1", 0.9, 0.9)), []string{"--a+--b -0.10 7 slower true all"}},
		"under load":     {describe("", base, sweep("2", "--a 1 --b 0", 1, 1.2)), []string{"--a +0.00 7 faster false slow_half"}},
		"not on record":  {describe("", base, named), nil},
		"in another run": {describe("3", base, sweep("2", "--a 1 --b 0", 1, 1.2)), nil},
	} {
		if diff := cmp.Diff(test.want, test.got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestBandsFollowTheLeadingRecipe(t *testing.T) {
	lossy := result("1", "--c", 16, 3)
	lossy.Metrics.Set(model.RequestsSuccessful, 10)
	lossy.Metrics.Set(model.RequestsFailed, 90)
	results := []*model.Result{
		result("1", "--a", 4, 1.1), result("1", "--a", 8, 1.1), result("1", "--a", 64, 0.9), result("1", "--b", 4, 1), result("1", "--b", 64, 1), lossy,
		result("1", "--within-noise", 4, 1.11),
	}
	var got []string
	for _, band := range Bands([]*curve.Curve{{Series: results[0].Series, Points: curve.Resolve(results)}}) {
		got = append(got, fmt.Sprintf("%s %.0f-%.0f %d", band.Points[0].Recipe.Flags, band.From, band.To, len(band.Points)))
	}
	if want := []string{"--b 0-62 1", "--a 62-177 2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
