// Package plan reads sweep plans, and says what they ask for.
//
// A plan is a master config in InferenceX's format. It lists recipes; a recipe has a scenario for each workload; and a
// scenario has a search space, whose entries each sweep one layout over some concurrencies. [Parse] keeps names as
// they are written, and [Sweeps] puts them through a catalog, so an alias that is added later applies to a stored plan.
package plan

import (
	"time"

	"paretoboard/internal/model"
)

// Plan is the recipes of one or more files.
type Plan struct {
	Recipes []Recipe
	// Warnings are doubts about the files that didn't stop them from being read.
	Warnings []model.Warning
}

// Recipe is one way to serve a model, with the search spaces over which it is measured.
type Recipe struct {
	// Key names the recipe in its plan.
	Key        string `json:"key"`
	Model      string `json:"model"`
	Checkpoint string `json:"checkpoint"`
	Image      string `json:"image"`
	// Runner is the label of the CI machines, which starts with the name of their GPU.
	Runner    string     `json:"runner"`
	Framework string     `json:"framework"`
	Precision string     `json:"precision"`
	Variant   string     `json:"variant,omitzero"`
	Multinode bool       `json:"multinode"`
	Scenarios []Scenario `json:"scenarios"`
	Settings  Settings   `json:"settings,omitzero"`
}

// Scenario is the search space of one workload.
type Scenario struct {
	Workload string   `json:"workload"`
	Entries  []Entry  `json:"entries"`
	Settings Settings `json:"settings,omitzero"`
}

// Entry is a line of a search space: one layout, and the concurrencies at which to measure it.
type Entry struct {
	Spec   string `json:"spec"`
	Disagg bool   `json:"disagg,omitzero"`
	// Layout has its defaults filled in, but no GPU count that the plan doesn't state.
	Layout        model.Layout `json:"layout"`
	KVOffload     string       `json:"kv_offload,omitzero"`
	Concurrencies []int        `json:"concurrencies"`
	// WorkerBlock is true where the layout was written as a worker block, as that of an aggregated multi-node server is.
	WorkerBlock bool `json:"worker_block,omitzero"`
	// Settings holds those of a block under its name: "worker", "prefill" or "decode".
	Settings Settings `json:"settings,omitzero"`
}

// Settings holds the keys that mean nothing to Paretoboard, for the job that runs the benchmark. Values are as in JSON.
type Settings map[string]any

// Counts is the size of a plan.
type Counts struct {
	Recipes int `json:"recipes"`
	Jobs    int `json:"jobs"`
	Points  int `json:"points"`
}

// Count counts recipes, with their jobs and points.
func Count(recipes ...Recipe) Counts {
	counts := Counts{Recipes: len(recipes)}
	for _, recipe := range recipes {
		for _, scenario := range recipe.Scenarios {
			for _, entry := range scenario.Entries {
				counts.Points += len(entry.Concurrencies)
				counts.Jobs += len(recipe.batches(scenario, entry))
			}
		}
	}
	return counts
}

// Version is a plan as it stood at a date.
type Version struct {
	ID   int64     `json:"id"`
	Name string    `json:"name"`
	Date time.Time `json:"date"`
	// Archived is true for a file of retired recipes.
	Archived bool `json:"archived"`
	// InForce is false for a version that is upcoming, or that a later one has replaced.
	InForce bool `json:"in_force"`
	// Upcoming is true until the version's day.
	Upcoming bool `json:"upcoming"`
	Counts
}

// Upload is a version on its way to the store.
type Upload struct {
	Name string
	// Date is zero where none was given.
	Date     time.Time
	Archived bool
	File     File
}

// Receipt says what storing a version did.
type Receipt struct {
	Version
	// Unchanged is true where the version was stored already.
	Unchanged bool            `json:"unchanged"`
	Warnings  []model.Warning `json:"warnings"`
}
