package store_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
	"paretoboard/store/storetest"
)

const days = 5

func day(n int) time.Time { return time.Date(2026, 1, 1+n, 0, 0, 0, 0, time.UTC) }

// randomUploads draws from few runs, points and values, so that they collide in every way: repeats, re-runs, failures,
// and dates and modes that a later upload gives.
func randomUploads(random *rand.Rand, name string) []*model.Upload {
	var runs []model.Run
	for i := range 5 {
		runs = append(runs, model.Run{
			ID:     name + strconv.Itoa(i),
			Mode:   []model.Mode{model.Replace, model.Append, model.Append}[random.IntN(3)],
			Status: []model.Status{model.Published, model.Published, model.Published, model.Candidate}[random.IntN(4)],
		})
	}
	var uploads []*model.Upload
	for range 12 {
		run := runs[random.IntN(len(runs))]
		run.Date = day(random.IntN(days))
		if random.IntN(3) == 0 {
			run.Mode = ""
		}
		results := make([]*model.Result, 1+random.IntN(5))
		for i := range results {
			concurrency := 1 << random.IntN(4)
			r := measured(concurrency, float64(concurrency*(100+20*random.IntN(3))))
			r.Series.Model, r.Series.Hardware = name, []string{"b200", "h200"}[random.IntN(2)]
			r.Attempt, r.Failed = 1+random.IntN(2), random.IntN(8) == 0
			results[i] = r
		}
		uploads = append(uploads, uploadOf(run, results...))
	}
	return uploads
}

// expectedCurve is what a chart shows of a series: for each concurrency, the throughput that stands and its repeats.
type expectedCurve struct {
	Run      string
	Narrowed bool
	Points   map[int][]float64
}

// expectedChart applies the rules as plainly as possible, to all the uploads at once.
func expectedChart(uploads []*model.Upload, asOf time.Time) map[string]expectedCurve {
	runs, results := map[string]*model.Run{}, map[string][]*model.Result{}
	for _, upload := range uploads {
		id := upload.Runs[0].ID
		runs[id] = cmp.Or(runs[id], &model.Run{ID: id})
		runs[id].Absorb(upload.Runs[0])
		results[id] = append(results[id], upload.Results...)
	}
	chart := map[string]expectedCurve{}
	for _, run := range slices.SortedFunc(maps.Values(runs), (*model.Run).Compare) {
		for _, hardware := range []string{"b200", "h200"} {
			own := expectedPoints(results[run.ID], hardware)
			if run.Status != model.Published || run.Date.After(asOf) || len(own) == 0 {
				continue
			}
			points := map[int][]float64{}
			if run.Mode == model.Append {
				maps.Copy(points, chart[hardware].Points)
			}
			maps.Copy(points, own)
			chart[hardware] = expectedCurve{run.ID, frontier.Compare(placed(chart[hardware].Points), placed(points), 0.05).Narrowed, points}
		}
	}
	return chart
}

func expectedPoints(results []*model.Result, hardware string) map[int][]float64 {
	attempts, points := map[int]int{}, map[int][]float64{}
	results = slices.DeleteFunc(slices.Clone(results), func(r *model.Result) bool { return r.Failed || r.Series.Hardware != hardware })
	for _, r := range results {
		attempts[r.Concurrency] = max(attempts[r.Concurrency], r.Attempt)
	}
	for _, r := range results {
		if r.Attempt == attempts[r.Concurrency] {
			points[r.Concurrency] = append(points[r.Concurrency], throughputOf(r))
		}
	}
	for concurrency, repeats := range points {
		slices.Sort(repeats)
		repeats = slices.Compact(repeats)
		middle := (len(repeats) - 1) / 2
		points[concurrency] = slices.Concat(repeats[middle:middle+1], repeats[:middle], repeats[middle+1:])
	}
	return points
}

func placed(points map[int][]float64) (xy []frontier.Point) {
	for concurrency, repeats := range points {
		tpot, _ := measured(concurrency, 1).Metrics.Get(model.TPOT[model.Median])
		xy = append(xy, frontier.Point{X: 1 / tpot, Y: repeats[0]})
	}
	return xy
}

func throughputOf(r *model.Result) float64 {
	throughput, _ := r.Metrics.Get(model.TotalThroughput)
	return throughput
}

func (f fixture) wantCharts(name string, uploads []*model.Upload, when string) {
	f.t.Helper()
	for n := range days {
		got := map[string]expectedCurve{}
		for _, c := range f.curves(model.Filter{Models: []string{name}, AsOf: day(n)}) {
			points := map[int][]float64{}
			for _, point := range c.Points {
				for _, r := range append([]*model.Result{point.Result}, point.Repeats...) {
					points[point.Concurrency] = append(points[point.Concurrency], throughputOf(r))
				}
			}
			got[c.Series.Hardware] = expectedCurve{c.Run.ID, c.Narrowed, points}
		}
		if diff := gocmp.Diff(expectedChart(uploads, day(n)), got); diff != "" {
			f.t.Fatalf("%s, %s, as of day %d (-want +got):\n%s", name, when, n, diff)
		}
	}
}

func TestUploadsCommute(t *testing.T) {
	t.Parallel()
	f := open(t)
	for seed := range uint64(25) {
		random, name := rand.New(rand.NewPCG(seed, 0)), fmt.Sprintf("seed%d-", seed)
		uploads := randomUploads(random, name)
		sent := slices.Concat(uploads, uploads[:4])
		random.Shuffle(len(sent), func(i, j int) { sent[i], sent[j] = sent[j], sent[i] })
		for i, upload := range sent {
			f.send(upload)
			if i%4 == 3 {
				f.wantCharts(name, sent[:i+1], fmt.Sprintf("after %d uploads", i+1))
			}
		}
	}
}

func TestUploadsCommuteAtOnceAndAcrossServers(t *testing.T) {
	t.Parallel()
	url := storetest.URL(t)
	servers := []fixture{openOn(t, url), openOn(t, url), openOn(t, url)}
	for seed := range uint64(5) {
		name := fmt.Sprintf("seed%d-", seed)
		uploads := randomUploads(rand.New(rand.NewPCG(seed, 1)), name)
		var senders errgroup.Group
		for i, upload := range slices.Concat(uploads, uploads) {
			senders.Go(func() error {
				_, err := servers[i%len(servers)].Upload(t.Context(), storetest.Admin, upload, false)
				return err
			})
		}
		servers[0].must(senders.Wait())
		servers[0].wantCharts(name, uploads, "sent at once")
	}
}
