package inferencex

import (
	"cmp"
	"strings"
	"time"

	"paretoboard/internal/model"
)

// WorkflowInfo is the reply of /workflow-info: what was run on a day.
type WorkflowInfo struct {
	Runs       []Workflow  `json:"runs"`
	Changelogs []Changelog `json:"changelogs"`
	Configs    []Config    `json:"configs"`
	RunConfigs []RunConfig `json:"runConfigs"`
}

// RunConfig is a series that a run measured.
type RunConfig struct {
	Run       string    `json:"github_run_id"`
	StartedAt time.Time `json:"run_started_at"`
	URL       *string   `json:"html_url"`
	Commit    *string   `json:"head_sha"`
	Config
}

// RunConfig returns a series of a run as /workflow-info has it.
func (sh Shapes) RunConfig(run *model.Run, s model.Series) RunConfig {
	return RunConfig{run.ID, run.Date, model.OrNil(run.URL), model.OrNil(run.Commit), sh.Config(s)}
}

// Workflow is a run.
type Workflow struct {
	ID   string `json:"github_run_id"`
	Name string `json:"name"`
	// Conclusion is always "success", as only published runs are listed.
	Conclusion string    `json:"conclusion"`
	Attempt    int       `json:"run_attempt"`
	URL        *string   `json:"html_url"`
	CreatedAt  time.Time `json:"created_at"`
	Date       model.Day `json:"date"`
}

// WorkflowOf returns a published run, which is named by the first line of its note.
func WorkflowOf(run *model.Run, attempt int) Workflow {
	name, _, _ := strings.Cut(run.Note, "\n")
	return Workflow{run.ID, cmp.Or(name, "Run "+run.ID), "success", attempt, model.OrNil(run.URL), run.Date, model.DayOf(run.Date)}
}

// Changelog is an entry of a run's changelog.
type Changelog struct {
	Run         string    `json:"workflow_run_id"`
	Date        model.Day `json:"date"`
	BaseRef     string    `json:"base_ref"`
	HeadRef     string    `json:"head_ref"`
	ConfigKeys  []string  `json:"config_keys"`
	Description string    `json:"description"`
	PRLink      *string   `json:"pr_link"`
}

// ChangelogOf returns an entry of a published run's changelog. Its base is not kept, and its head is the run's commit.
func ChangelogOf(run *model.Run, entry model.ChangelogEntry) Changelog {
	return Changelog{
		Run: run.ID, Date: model.DayOf(run.Date), HeadRef: run.Commit,
		ConfigKeys: entry.ConfigKeys, Description: strings.Join(entry.Description, "\n"), PRLink: model.OrNil(entry.PullRequest),
	}
}
