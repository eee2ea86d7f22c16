package demo

import (
	"slices"
	"time"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
)

// firstRelease is when the story's software first came out.
var firstRelease = model.Day("2026-05-01").Start()

// Story returns a team's benchmarks over eight months, in a few thousand results. Software improves with each monthly
// release, and along the way come the events that the dashboard has something to say about: a model is deprecated for
// its successor, a GPU is no longer run, a job fails and is re-run, a flag is swapped and the search space rewritten,
// a release regresses, a run is retracted, points are appended and repeated, a curve is narrowed, nightly runs
// catch a regression, and a pull request waits for review.
func Story() Data {
	s := &story{badger: badgerLineup(), otter: otterLineup(), otter2: otter2Lineup(), walrus: walrusLineup()}
	for _, m := range []llm{badger, otter, otter2, walrus} {
		s.Catalog = append(s.Catalog, catalog.Entry{Kind: model.DimModel, Key: m.key(), Name: m.name, Vendor: "Synthetic"})
	}

	s.monthly("2026-05-04", s.badger, s.otter, s.walrus)
	s.monthly("2026-06-01", s.badger, s.otter, s.walrus)
	s.badger = s.badger.without(mi300x) // Its curve stays on the chart, and goes stale.
	s.monthly("2026-07-06", s.badger, s.otter, s.walrus)
	s.monthly("2026-08-03", s.badger, s.otter, s.otter2, s.walrus)
	s.Deprecations = append(s.Deprecations, model.Deprecation{
		Model: otter.key(), Date: "2026-08-31", Successor: otter2.key(),
		Reason: "Its successor serves the same workloads with a smaller KV cache.",
	})

	s.monthly("2026-09-07", s.badger, s.otter2)
	s.rerunFailedJobs("2026-09-09")
	s.monthly("2026-10-05", s.badger, s.otter2)
	s.regress("2026-10-07")
	s.swapKernel("2026-10-14")
	s.fixRegression("2026-10-21")
	s.monthly("2026-11-02", s.badger, s.otter2, s.walrus)
	s.retract("2026-11-17")

	s.monthly("2026-12-01", s.badger, s.otter2)
	s.nightly("2026-12-02")
	s.repeatAndFail("2026-12-03")
	s.extendSweep("2026-12-08")
	s.narrow("2026-12-10")
	s.addCandidate("2026-12-14")
	slices.SortStableFunc(s.Uploads, func(a, b *model.Upload) int { return a.Runs[0].Compare(b.Runs[0]) })
	s.plan()
	s.evaluate()
	return s.Data
}

// story is the data so far, with each model's sweeps as they stand at that time.
type story struct {
	Data
	badger, otter, otter2, walrus lineup
	runs                          int
}

// start begins a run in the small hours of a day, on the latest release.
func (s *story) start(day model.Day, note string) *attempt {
	s.runs++
	date := day.Start().Add(2*time.Hour + time.Duration(s.runs)*time.Minute)
	return s.track(newAttempt(newRun(4000+s.runs, date, note), 1, releaseOn(date, firstRelease)))
}

func (s *story) track(a *attempt) *attempt {
	s.Uploads = append(s.Uploads, a.upload)
	return a
}

// monthly runs each lineup on a new release.
func (s *story) monthly(day model.Day, lineups ...lineup) {
	for _, sweeps := range lineups {
		s.start(day, monthlyNote(sweeps)).measure(sweeps...)
	}
}

func monthlyNote(sweeps lineup) string {
	return "Sweep " + sweeps[0].llm.name + " on the month's images."
}

// rerunFailedJobs loses the last jobs of a sweep to a crash, and measures them in a second attempt.
func (s *story) rerunFailedJobs(day model.Day) {
	first := s.start(day, monthlyNote(s.walrus)+" Two H200 jobs lost their node, and were re-run.")
	first.measure(s.walrus.without(h200)...)
	lost := *s.walrus.on(h200)
	results := first.measure(lost)
	fail(results[len(results)-2:]...)

	lost.workloads, lost.space = []workload{summary}, []spaceEntry{attentionParallel(8, 128, 256)}
	s.track(newAttempt(first.run, 2, first.version)).measure(lost)
}

func fail(results ...*model.Result) {
	for _, result := range results {
		result.Failed, result.Metrics = true, crashed(result.Point)
	}
}

// regress ships a release that is slower on one GPU.
func (s *story) regress(day model.Day) {
	s.walrus.on(mi355x).tunings = []efficiency{{memory: 0.88, compute: 0.9, dispatch: 0.94}}
	s.monthly(day, s.walrus)
}

func (s *story) fixRegression(day model.Day) {
	fixed := s.walrus.on(mi355x)
	fixed.tunings, fixed.env = nil, "DEMO_ATTENTION=latent DEMO_FUSED_ALLREDUCE=0"
	a := s.start(day, "Turn off the fused all-reduce on MI355X, which October's image made slow.")
	a.measure(*fixed)
	a.addChangelog("431", []sweep{*fixed}, "Set DEMO_FUSED_ALLREDUCE=0", "Turn it on again once an image has the fix")
}

// swapKernel is the typical change: another variable, other flags, and a search space with fewer points at new layouts.
func (s *story) swapKernel(day model.Day) {
	swapped := s.otter2.on(b300)
	swapped.env, swapped.flags = "DEMO_MOE_KERNEL=fused", "--async-scheduling"
	swapped.tunings = []efficiency{{memory: 1.1, compute: 1.15, dispatch: 1.12}}
	swapped.space = []spaceEntry{tensorParallel(8, 4, 4), tensorParallel(4, 4, 16), expertParallel(4, 32, 512)}
	a := s.start(day, "Swap the B300 MoE kernel for the fused one, and use expert parallelism for large batches.")
	a.measure(*swapped)
	a.addChangelog("412", []sweep{*swapped},
		"Set DEMO_MOE_KERNEL=fused, and add --async-scheduling", "Stop TP8 at concurrency 4 and TP4 at 16, and sweep TP4 EP4 from 32 to 512")
}

// retract publishes numbers that are too good, and takes them back.
func (s *story) retract(day model.Day) {
	flawed := *s.badger.on(b200)
	flawed.tunings = []efficiency{{memory: 1.25, compute: 2, dispatch: 1}}
	a := s.start(day, "Update the benchmark client on B200.")
	a.run.Status, a.run.Reason = model.Retracted, "The client sent one prompt over and over, so the server answered from its cache."
	a.run.RetractedFrom = model.Published
	a.measure(flawed)
}

// repeatAndFail measures one sweep three times, and leaves a job of another one failed.
func (s *story) repeatAndFail(day model.Day) {
	a := s.start(day, monthlyNote(s.walrus)+" B200 SGLang is measured three times. One MI325X job timed out.")
	a.measure(s.walrus.without(mi325x)...)
	a.measure(*s.walrus.on(b200), *s.walrus.on(b200))
	results := a.measure(*s.walrus.on(mi325x))
	fail(results[len(results)-2])
}

// extendSweep adds points to a curve without measuring the rest again.
func (s *story) extendSweep(day model.Day) {
	extra := *s.otter2.on(mi355x)
	extra.space = []spaceEntry{expertParallel(4, 512, 1024)}
	a := s.start(day, "Extend the MI355X sweep, where throughput was still climbing.")
	a.run.Mode = model.Append
	a.measure(extra)
}

// narrow publishes a smoke test, which replaces a whole curve by three points.
func (s *story) narrow(day model.Day) {
	smoke := *s.badger.on(h200)
	smoke.workloads, smoke.space = []workload{chat}, []spaceEntry{tensorParallel(4, 8, 32)}
	s.start(day, "Smoke-test the new H200 runners.").measure(smoke)
}

// addCandidate opens a pull request that gains on one GPU, and on another trades speed for throughput.
func (s *story) addCandidate(day model.Day) {
	gain, trade := *s.walrus.on(b200), *s.walrus.on(h200)
	gain.flags = "--chunked-prefill-size 32768 --enable-two-batch-overlap"
	gain.tunings = []efficiency{{memory: 1.12, compute: 1.25, dispatch: 1.05}}
	gain.space = []spaceEntry{tensorParallel(8, 4, 16), expertParallel(4, 8, 64), attentionParallel(4, 128, 512)}
	trade.flags = "--enable-two-batch-overlap"
	trade.tunings = []efficiency{{memory: 1.35, compute: 1.5, dispatch: 0.45}}

	a := s.start(day, "Overlap two batches in SGLang, and prefill in larger chunks on B200.")
	a.run.Status, a.run.Branch = model.Candidate, "two-batch-overlap"
	a.measure(gain, trade)
	a.addChangelog("468", []sweep{gain, trade}, "Add --enable-two-batch-overlap", "B200: raise --chunked-prefill-size to 32768, and sweep up to concurrency 512")
}
