package demo

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"paretoboard/internal/model"
	"paretoboard/internal/recipe"
)

// Notice starts the note of every run.
const Notice = "Synthetic data, not a measurement."

// sweep is a recipe with its search space: what a team declares for one line of each workload's chart.
type sweep struct {
	llm       llm
	gpu       gpu
	framework framework
	precision precision
	// speculative turns on multi-token prediction.
	speculative bool
	workloads   []workload
	space       []spaceEntry
	// flags are added to the framework's own, and env holds NAME=value words in order.
	flags, env string
	// tunings are what the flags, or a release's faults, do to the framework's efficiency.
	tunings []efficiency
}

// spaceEntry is a line of a search space: a layout, swept by doubling the concurrency from first to last.
type spaceEntry struct {
	layout      model.Layout
	first, last int
	kvOffload   string
}

func tensorParallel(gpus, first, last int) spaceEntry {
	return spaceEntry{layout: model.Layout{Pool: model.Pool{TP: gpus}}, first: first, last: last}
}

func expertParallel(gpus, first, last int) spaceEntry {
	return spaceEntry{layout: model.Layout{Pool: model.Pool{TP: gpus, EP: gpus}}, first: first, last: last}
}

func attentionParallel(gpus, first, last int) spaceEntry {
	return spaceEntry{layout: model.Layout{Pool: model.Pool{TP: gpus, EP: gpus, DPAttention: true}}, first: first, last: last}
}

// disaggregated serves prefill from workers of four GPUs, and decode from workers laid out as the entry is.
func (a spaceEntry) disaggregated(prefillers, decoders int) spaceEntry {
	a.layout = model.Layout{Prefill: model.Pool{TP: 4, EP: 4, DPAttention: true, Workers: prefillers}, Decode: a.layout.Pool}
	a.layout.Decode.Workers = decoders
	return a
}

func (a spaceEntry) offloaded() spaceEntry {
	a.kvOffload = "dram"
	return a
}

func (s sweep) series(w workload) model.Series {
	series := model.Series{
		Model: s.llm.key(), Workload: w.key, Hardware: s.gpu.key, Framework: s.framework.key, Precision: s.precision.key,
		Spec: model.NoSpec, Disagg: s.space[0].layout.HasPools(),
	}
	if s.speculative {
		series.Spec = "mtp"
	}
	return series
}

func (s sweep) recipe(version release) model.Recipe {
	return model.Recipe{
		Image:      version.image(s.framework),
		Checkpoint: "models.example.com/demo/" + s.llm.name + "-" + strings.ToUpper(s.precision.key),
		Flags:      strings.TrimSpace(s.framework.flags + " " + s.flags),
		Env:        s.env,
	}
}

// points lists the search space, with layouts resolved.
func (s sweep) points(fingerprint string) []model.Point {
	var points []model.Point
	for _, line := range s.space {
		layout, problem := line.layout.Resolve(line.layout.HasPools())
		if problem != nil {
			panic("demo: " + problem.String())
		}
		for concurrency := line.first; concurrency <= line.last; concurrency *= 2 {
			points = append(points, model.Point{Layout: layout, Concurrency: concurrency, KVOffload: line.kvOffload, Fingerprint: fingerprint})
		}
	}
	return points
}

// attempt is one attempt at a run, which gathers its results in an upload.
type attempt struct {
	run     *model.Run
	number  int
	version release
	upload  *model.Upload
	random  *rand.Rand
}

// newRun describes a published run of the main branch.
func newRun(id int, date time.Time, note string) *model.Run {
	name := fmt.Sprint(id)
	return &model.Run{
		ID: name, Date: date, Status: model.Published, Mode: model.Replace, Branch: "main",
		Commit: fmt.Sprintf("%.20x", sha256.Sum256([]byte(name))), URL: "https://ci.example.com/runs/" + name, Note: Notice + " " + note,
	}
}

func newAttempt(run *model.Run, number int, version release) *attempt {
	name := fmt.Sprintf("synthetic-%s-attempt-%d.json", run.ID, number)
	return &attempt{
		run: run, number: number, version: version,
		upload: &model.Upload{Filename: name, Runs: []*model.Run{run}},
		random: rand.New(rand.NewChaCha8(sha256.Sum256([]byte(name)))),
	}
}

// measure benchmarks every point of the sweeps, and returns the results that it added to the upload.
func (a *attempt) measure(sweeps ...sweep) []*model.Result {
	before := len(a.upload.Results)
	for _, s := range sweeps {
		served := s.recipe(a.version)
		points := s.points(recipe.Fingerprint(served))
		machine := server{llm: s.llm, gpu: s.gpu, precision: s.precision, speculative: s.speculative, efficiency: a.version.efficiency(s.framework)}
		for _, tuning := range s.tunings {
			machine.efficiency = machine.efficiency.times(tuning)
		}
		for _, machine.workload = range s.workloads {
			series := s.series(machine.workload)
			for _, point := range points {
				machine.offload = point.KVOffload != ""
				result := &model.Result{
					Run: a.run, Attempt: a.number, Series: series, Point: point, Recipe: served, Metrics: machine.benchmark(point, a.random),
				}
				result.Complete()
				a.upload.Results = append(a.upload.Results, result)
			}
		}
	}
	return a.upload.Results[before:]
}

// addChangelog makes the run that of a pull request, with a changelog entry on the sweeps that it changes.
func (a *attempt) addChangelog(pullRequest string, changed []sweep, description ...string) {
	entry := model.ChangelogEntry{PullRequest: pullRequest, Description: description}
	for _, s := range changed {
		entry.ConfigKeys = append(entry.ConfigKeys, s.key())
	}
	a.run.PullRequest = pullRequest
	a.upload.Changelog = model.Changelog{Run: a.run, Own: []model.ChangelogEntry{entry}}
}
