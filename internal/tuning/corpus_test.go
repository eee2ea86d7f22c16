package tuning

import (
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"paretoboard/internal/catalog"
	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
	"paretoboard/internal/prerequisite"
	"paretoboard/internal/reader"
)

// realSweeps reads the sweeps of at least eight jobs in some files beside or in the corpus, by series and in order.
func realSweeps(t *testing.T, pattern string) map[model.Series][]Sweep {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(prerequisite.Corpus(t), pattern))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no file matches %s: %v", pattern, err)
	}
	sweeps, layouts := map[model.Series][]Sweep{}, map[model.Layout]int{}
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		reading, err := reader.Read(t.Context(), file, reader.Options{Params: url.Values{"filename": {filepath.Base(path)}}})
		if file.Close(); err != nil {
			t.Fatal(err)
		}
		bySeries := map[model.Series][]*model.Result{}
		for _, r := range reading.Upload.Results {
			series := catalog.Seed().Normalize(r.Series)
			bySeries[series] = append(bySeries[series], r)
		}
		for series, results := range bySeries {
			sweep := Sweep{Disagg: series.Disagg}
			for _, p := range (&curve.Curve{Series: series, Points: curve.Resolve(results)}).Plot(curve.Axes{}, model.Costs{}).Placed {
				if layouts[p.Layout] == 0 {
					layouts[p.Layout] = len(layouts) + 1
				}
				sweep.Jobs = append(sweep.Jobs, Job{Layout: layouts[p.Layout], Concurrency: p.Concurrency, Last: frontier.Point{X: p.X, Y: p.Y}, Hours: HoursOf(p.Result)})
			}
			if len(sweep.Jobs) >= 8 {
				sweeps[series] = append(sweeps[series], sweep)
			}
		}
	}
	return sweeps
}

// score sums up trials.
type score struct {
	sweeps, within, jobs, run, rounds int
	hours, spent, worst               float64
}

func (s *score) add(full Sweep, trial Trial) {
	s.sweeps, s.jobs, s.run, s.rounds = s.sweeps+1, s.jobs+len(full.Jobs), s.run+trial.Jobs, max(s.rounds, trial.Rounds)
	for _, job := range full.Jobs {
		s.hours += job.Hours.Value
	}
	if s.spent, s.worst = s.spent+trial.Hours, max(s.worst, trial.Loss); trial.Loss <= 0.02 {
		s.within++
	}
}

func (s *score) report(t *testing.T, name string, mostRun, leastWithin float64) {
	t.Helper()
	run, within := float64(s.run)/float64(s.jobs), float64(s.within)/float64(s.sweeps)
	t.Logf("%s: %.0f%% of %d jobs and %.0f%% of the GPU-hours, in up to %d rounds; %d of %d frontiers within 2%%, the worst %.1f%% off",
		name, 100*run, s.jobs, 100*s.spent/s.hours, s.rounds, s.within, s.sweeps, 100*s.worst)
	if !(run <= mostRun && within >= leastWithin) {
		t.Errorf("%s: want at most %.0f%% of the jobs, and %.0f%% of the frontiers within 2%%", name, 100*mostRun, 100*leastWithin)
	}
}

func TestAdviceOnRealSweeps(t *testing.T) {
	const october, winter = "inferencex-2025/*.json", "../field/inferencex-reruns/*.json"
	// The sweeps of the winter were pruned by hand, and leave little to save.
	for pattern, mostRun := range map[string]float64{october: 0.82, winter: 1} {
		var aggregated, disaggregated score
		for series, sweeps := range realSweeps(t, pattern) {
			fullest := slices.MaxFunc(sweeps, func(a, b Sweep) int { return len(a.Jobs) - len(b.Jobs) })
			if series.Disagg {
				disaggregated.add(fullest, TryFirstSweep(fullest))
			} else {
				aggregated.add(fullest, TryFirstSweep(fullest))
			}
		}
		aggregated.report(t, "first sweeps of "+pattern, mostRun, 0.9)
		disaggregated.report(t, "disaggregated first sweeps of "+pattern, 1, 0.8)
	}

	reruns := map[bool]*score{false: {}, true: {}}
	for sweeps := range maps.Values(realSweeps(t, winter)) {
		for i := 1; i < len(sweeps); i++ {
			if trial, same := tryRerun(sweeps[i-1], sweeps[i]); same {
				reruns[sweeps[i].Disagg].add(sweeps[i], trial)
			}
		}
	}
	reruns[false].report(t, "reruns", 0.8, 0.75)
	reruns[true].report(t, "disaggregated reruns", 1, 0.75)
}

// tryRerun leaves out of a sweep what the one before says to skip, if they have the same jobs.
func tryRerun(before, full Sweep) (trial Trial, same bool) {
	if !slices.EqualFunc(before.Jobs, full.Jobs, func(a, b Job) bool { return a.Layout == b.Layout && a.Concurrency == b.Concurrency }) {
		return Trial{}, false
	}
	var old, all, run []frontier.Point
	for _, job := range before.Jobs {
		old = append(old, job.Last)
	}
	for i, job := range full.Jobs {
		if all = append(all, job.Last); !frontier.Of(old).Beats(old[i]) {
			run, trial.Hours = append(run, job.Last), trial.Hours+job.Hours.Value
		}
	}
	trial.Jobs, trial.Rounds, trial.Loss = len(run), 1, Loss(all, run)
	return trial, true
}
