package plan

import (
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"paretoboard/internal/model"
)

// MaxMatrixJobs is the most jobs that GitHub Actions makes of one matrix.
const MaxMatrixJobs = 256

// Job is one CI job: a sweep at one concurrency, or at all of them.
type Job struct {
	Sweep
	Concurrencies []int
}

// Jobs lists the CI jobs of sweeps.
func Jobs(sweeps []Sweep) []Job {
	var jobs []Job
	for _, sweep := range sweeps {
		for _, batch := range sweep.Recipe.batches(*sweep.Scenario, *sweep.Entry) {
			jobs = append(jobs, Job{Sweep: sweep, Concurrencies: batch})
		}
	}
	return jobs
}

// batches splits an entry's concurrencies into jobs. Starting servers on several nodes is slow, so one job measures all
// the concurrencies there, except for agentic workloads, where each needs a cold cache.
func (r *Recipe) batches(scenario Scenario, entry Entry) [][]int {
	if r.Multinode && scenario.Workload != model.Agentic {
		return [][]int{entry.Concurrencies}
	}
	return slices.Collect(slices.Chunk(entry.Concurrencies, 1))
}

// MarshalJSONTo writes the job as one flat object. What an upload takes as a parameter has that parameter's name.
func (j Job) MarshalJSONTo(encoder *jsontext.Encoder) error {
	object := struct {
		Recipe    string `json:"recipe"`
		Runner    string `json:"runner"`
		Multinode bool   `json:"multinode"`
		model.Series
		ISL           int            `json:"isl,omitzero"`
		OSL           int            `json:"osl,omitzero"`
		Layout        map[string]any `json:",embed"` //nolint:staticcheck // The linter knows only an older name of this option.
		Concurrency   int            `json:"concurrency,omitzero"`
		Concurrencies []int          `json:"concurrencies"`
		KVOffload     string         `json:"kv_offload,omitzero"`
		Image         string         `json:"image,omitzero"`
		Checkpoint    string         `json:"checkpoint,omitzero"`
		Settings      Settings       `json:"settings,omitempty"`
	}{
		Recipe: j.Recipe.Key, Runner: j.Recipe.Runner, Multinode: j.Recipe.Multinode, Series: j.Series, Layout: j.layoutFields(),
		Concurrencies: j.Concurrencies, KVOffload: j.KVOffload, Image: j.Recipe.Image, Checkpoint: j.Recipe.Checkpoint, Settings: Settings{},
	}
	object.ISL, object.OSL, _ = model.Lengths(j.Series.Workload)
	if len(j.Concurrencies) == 1 {
		object.Concurrency = j.Concurrencies[0]
	}
	for _, settings := range []Settings{j.Recipe.Settings, j.Scenario.Settings, j.Settings} {
		maps.Copy(object.Settings, settings)
	}
	return json.MarshalEncode(encoder, object, json.Deterministic(true))
}

// layoutFields gives the job's layout under its flat names. The GPUs of prefill and decode pools are left to the
// result to state, since with DP attention they are often more than the parallelism says.
func (j Job) layoutFields() map[string]any {
	layout := j.Layout
	if resolved, problem := layout.Resolve(false); problem == nil {
		layout = resolved
	}
	fields := map[string]any{}
	for _, field := range model.LayoutFields {
		switch {
		case field.Pool(&layout).TP == 0:
		case field.Flag != nil:
			fields[field.Name] = *field.Flag(&layout)
		case *field.Count(&layout) > 0:
			fields[field.Name] = *field.Count(&layout)
		}
	}
	return fields
}
