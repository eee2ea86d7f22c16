package main

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/internal/plan"
)

type planCommand struct {
	Expand planExpandCommand `cmd:"" help:"Print the CI jobs of sweep plans as a JSON array, for a GitHub Actions matrix. Needs no server."`
	Diff   planDiffCommand   `cmd:"" help:"List the points and images that changed between two plans. Needs no server."`
	Upload planUploadCommand `cmd:"" help:"Store a dated version of each plan, for coverage and deprecations."`
	List   planListCommand   `cmd:"" help:"List the stored versions of plans."`
	Remove planRemoveCommand `cmd:"" help:"Delete a version that was uploaded by mistake."`
}

// The filters have variables of their own, so that those set for uploads can't drop jobs unseen.
type planExpandCommand struct {
	Files  []string     `arg:"" name:"file" help:"Master configs, read as one plan. - is standard input."`
	Series seriesFilter `embed:"" group:"Which series" envprefix:"PARETOBOARD_PLAN_"`
	Recipe []string     `env:"PARETOBOARD_PLAN_RECIPE" placeholder:"KEY" help:"Only the recipes of these keys, in which * stands for any text."`
}

// Validate is called by the parser.
func (e *planExpandCommand) Validate() error {
	for _, pattern := range e.Recipe {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("--recipe: %q is not a pattern: put a backslash before a [ that is part of the key", pattern)
		}
	}
	return nil
}

func (e *planExpandCommand) Run(c *console) error {
	parsed, err := readPlan(c, e.Files...)
	if err != nil {
		return err
	}
	names := catalog.Seed()
	// Variants are given before the filters apply, so that a job is the same however it was picked.
	sweeps := plan.Sweeps(parsed.Recipes, names)
	picked := slices.DeleteFunc(plan.Select(sweeps, e.Series.resolve(names)), func(s plan.Sweep) bool { return !e.picks(s.Recipe.Key) })

	c.warn(slices.Concat(parsed.Warnings, plan.SharedSeries(sweeps, picked)))
	jobs := plan.Jobs(picked)
	switch {
	case len(jobs) == 0:
		c.notef("No job is planned for this choice. GitHub Actions refuses an empty matrix, so skip the job that would use it.")
	case len(jobs) > plan.MaxMatrixJobs:
		c.notef("These are %s, and a GitHub Actions matrix takes at most %d: split them with --model, --hardware, --workload or --recipe.",
			number.Count(len(jobs), "job"), plan.MaxMatrixJobs)
	}
	// A step's output must be on one line.
	if err := json.MarshalWrite(c.out, jobs, jsontext.Multiline(isTerminal(c.out))); err != nil {
		return err
	}
	_, err = fmt.Fprintln(c.out)
	return err
}

func (e *planExpandCommand) picks(key string) bool {
	return len(e.Recipe) == 0 || slices.ContainsFunc(e.Recipe, func(pattern string) bool {
		matches, _ := path.Match(pattern, key)
		return matches
	})
}

type planDiffCommand struct {
	Old      string `arg:"" help:"The plan before. - is standard input."`
	New      string `arg:"" help:"The plan after."`
	Markdown bool   `env:"PARETOBOARD_PLAN_MARKDOWN" help:"Print Markdown, for a comment on a pull request."`
}

func (d *planDiffCommand) Run(c *console) error {
	before, err := readPlan(c, d.Old)
	if err != nil {
		return err
	}
	after, err := readPlan(c, d.New)
	if err != nil {
		return err
	}
	diff := plan.Compare(before.Recipes, after.Recipes, catalog.Seed())
	if d.Markdown {
		c.print(diff.Markdown())
	} else {
		c.print(diff.Text())
	}
	return nil
}

func readPlan(c *console, paths ...string) (*plan.Plan, error) {
	files, err := readPlanFiles(c, paths)
	if err != nil {
		return nil, err
	}
	return parsePlan(files...)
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
