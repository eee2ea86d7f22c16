package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/internal/plan"
	"paretoboard/internal/tuning"
)

type planCommand struct {
	Expand  planExpandCommand  `cmd:"" help:"Print the CI jobs of sweep plans as a JSON array, for a GitHub Actions matrix. Needs no server."`
	Suggest planSuggestCommand `cmd:"" help:"Print the jobs of a plan that are worth running, as expand does, and what they may gain or lose."`
	Diff    planDiffCommand    `cmd:"" help:"List the points and images that changed between two plans. Needs no server."`
	Upload  planUploadCommand  `cmd:"" help:"Store a dated version of each plan, for coverage and deprecations."`
	List    planListCommand    `cmd:"" help:"List the stored versions of plans."`
	Remove  planRemoveCommand  `cmd:"" help:"Delete a version that was uploaded by mistake."`
}

// jobFilter picks jobs of a plan. Its flags have variables of their own, so that those set for uploads can't drop jobs unseen.
type jobFilter struct {
	Series seriesFilter `embed:"" group:"Which series" envprefix:"PARETOBOARD_PLAN_"`
	Recipe []string     `env:"PARETOBOARD_PLAN_RECIPE" placeholder:"KEY" help:"Only the recipes of these keys, in which * stands for any text."`
}

func (f *jobFilter) check() error {
	for _, pattern := range f.Recipe {
		if err := plan.CheckPattern(pattern); err != nil {
			return fmt.Errorf("--recipe: %w", err)
		}
	}
	return nil
}

type planExpandCommand struct {
	Files []string `arg:"" name:"file" help:"Master configs, read as one plan. - is standard input."`
	jobFilter
}

// Validate is called by the parser.
func (e *planExpandCommand) Validate() error { return e.check() }

func (e *planExpandCommand) Run(c *console) error {
	files, err := readPlanFiles(c, e.Files)
	if err != nil {
		return err
	}
	parsed, err := parsePlan(files...)
	if err != nil {
		return err
	}
	names := catalog.Seed()
	// Variants are given before the filters apply, so that a job is the same however it was picked.
	sweeps := plan.Sweeps(parsed.Recipes, names)
	picked := plan.SelectRecipes(plan.Select(sweeps, e.Series.resolve(names)), e.Recipe)
	c.warn(slices.Concat(parsed.Warnings, plan.SharedSeries(sweeps, picked)))

	jobs := plan.Jobs(picked)
	switch {
	case len(jobs) == 0:
		c.notef("No job is planned for this choice. GitHub Actions refuses an empty matrix, so skip the job that would use it.")
	case len(jobs) > plan.MaxMatrixJobs:
		noteTooManyJobs(c, len(jobs))
	}
	return printJobs(c, jobs)
}

func noteTooManyJobs(c *console, jobs int) {
	c.notef("These are %s, and a GitHub Actions matrix takes at most %d: split them with --model, --hardware, --workload or --recipe.",
		number.Count(jobs, "job"), plan.MaxMatrixJobs)
}

func printJobs(c *console, jobs any) error {
	// A step's output must be on one line.
	if err := json.MarshalWrite(c.out, jobs, jsontext.Multiline(isTerminal(c.out))); err != nil {
		return err
	}
	_, err := fmt.Fprintln(c.out)
	return err
}

type planDiffCommand struct {
	Old      string `arg:"" help:"The plan before. - is standard input."`
	New      string `arg:"" help:"The plan after."`
	Markdown bool   `env:"PARETOBOARD_PLAN_MARKDOWN" help:"Print Markdown, for a comment on a pull request."`
	Server   string `group:"Server" placeholder:"URL" help:"A dashboard whose results give the GPU-hours. Without one, none are shown."`
	Token    string `group:"Server" placeholder:"TOKEN" help:"Prefer the variable: other users of a machine can see a flag."`
}

func (d *planDiffCommand) Run(ctx context.Context, c *console) error {
	files, err := readPlanFiles(c, []string{d.Old, d.New})
	if err != nil {
		return err
	}
	before, err := parsePlan(files[0])
	if err != nil {
		return err
	}
	after, err := parsePlan(files[1])
	if err != nil {
		return err
	}
	diff := plan.Compare(before.Recipes, after.Recipes, catalog.Seed())
	if d.Server != "" && len(diff.Recipes) > 0 {
		if diff.Hours, err = d.hours(ctx, c, files); err != nil {
			c.notef("GPU-hours are left out: %s", hideTokens(err.Error()))
		}
	}
	if d.Markdown {
		c.print(diff.Markdown())
	} else {
		c.print(diff.Text())
	}
	return nil
}

// hours asks once and briefly, as the diff is of use without them.
func (d *planDiffCommand) hours(ctx context.Context, c *console, files []plan.File) (hours [2]map[string]tuning.Hours, err error) {
	api, err := remote{Server: d.Server, Token: d.Token, Timeout: 20 * time.Second}.connect(c)
	if err != nil {
		return hours, err
	}
	for side, file := range files {
		next, err := askForJobs(ctx, api, file, nil)
		if err != nil {
			return [2]map[string]tuning.Hours{}, err
		}
		hours[side] = next.Recipes
	}
	return hours, nil
}

// parsePlan gives an error that lists every problem on a line of its own.
func parsePlan(files ...plan.File) (*plan.Plan, error) {
	parsed, err := plan.Parse(files...)
	refusal, ok := errors.AsType[*model.FileError](err)
	if !ok {
		return parsed, err
	}
	lines := []string{"the plan has " + number.Count(refusal.Total, "problem") + ":"}
	for _, problem := range refusal.Problems {
		lines = append(lines, "  "+problem.String())
	}
	if more := refusal.Total - len(refusal.Problems); more > 0 {
		lines = append(lines, fmt.Sprintf("  and %d more", more))
	}
	return nil, model.Errorf(model.Invalid, "%s", strings.Join(lines, "\n"))
}

func readPlanFiles(c *console, paths []string) ([]plan.File, error) {
	files := make([]plan.File, len(paths))
	for i, name := range paths {
		var err error
		if files[i], err = readPlanFile(c, name); err != nil {
			return nil, fmt.Errorf("can't read the plan: %w", err)
		}
	}
	return files, nil
}

func readPlanFile(c *console, name string) (plan.File, error) {
	if name == "-" {
		return plan.Read("standard input", c.in)
	}
	file, err := os.Open(name)
	if err != nil {
		return plan.File{}, err
	}
	defer file.Close()
	return plan.Read(name, file)
}
