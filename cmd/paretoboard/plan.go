package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"paretoboard/cmd/paretoboard/internal/client"
	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/internal/plan"
)

type planCommand struct {
	Expand planExpandCommand `cmd:"" help:"Print the CI jobs of sweep plans as a JSON array, for a GitHub Actions matrix. Needs no server."`
	Diff   planDiffCommand   `cmd:"" help:"List the points and images that changed between two plans. Needs no server."`
	Upload planUploadCommand `cmd:"" help:"Store a dated version of each plan, for coverage and deprecations."`
}

// The filters have variables of their own, so that those set for uploads can't drop jobs unseen.
type planExpandCommand struct {
	Files     []string `arg:"" name:"file" help:"Master configs, read as one plan. - is standard input."`
	Model     []string `env:"PARETOBOARD_PLAN_MODEL" placeholder:"NAME" help:"Only these models. Every filter can be repeated, and takes aliases."`
	Hardware  []string `env:"PARETOBOARD_PLAN_HARDWARE" placeholder:"NAME" help:"Only these GPUs."`
	Framework []string `env:"PARETOBOARD_PLAN_FRAMEWORK" placeholder:"NAME" help:"Only these frameworks."`
	Precision []string `env:"PARETOBOARD_PLAN_PRECISION" placeholder:"NAME" help:"Only these precisions."`
	Workload  []string `env:"PARETOBOARD_PLAN_WORKLOAD" placeholder:"NAME" help:"Only these workloads, such as 8k1k or agentic."`
	Recipe    []string `env:"PARETOBOARD_PLAN_RECIPE" placeholder:"KEY" help:"Only the recipes of these keys, in which * stands for any text."`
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
	keys := func(kind catalog.Kind, given []string) (keys []string) {
		for _, name := range given {
			keys = append(keys, names.Key(kind, name))
		}
		return keys
	}
	// Variants are given before the filters apply, so that a job is the same however it was picked.
	sweeps := plan.Sweeps(parsed.Recipes, names)
	picked := slices.DeleteFunc(plan.Select(sweeps, model.Filter{
		Models: keys(catalog.Model, e.Model), Hardware: keys(catalog.Hardware, e.Hardware), Frameworks: keys(catalog.Framework, e.Framework),
		Precisions: keys(catalog.Precision, e.Precision), Workloads: keys(catalog.Workload, e.Workload),
	}), func(s plan.Sweep) bool { return !e.picks(s.Recipe.Key) })

	for _, warning := range slices.Concat(parsed.Warnings, plan.SharedSeries(sweeps, picked)) {
		c.notef("Warning: %s", warning.Message)
	}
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
	report := diff.Text()
	if d.Markdown {
		report = diff.Markdown()
	}
	for line := range strings.Lines(report) {
		c.printf("%s", strings.TrimSuffix(line, "\n"))
	}
	return nil
}

// archiveFolder is where InferenceX's layout keeps retired recipes.
const archiveFolder = "deprecated"

type planUploadCommand struct {
	Files    []string `arg:"" name:"file" help:"Master configs, each a plan of its own. - is standard input."`
	Name     string   `env:"PARETOBOARD_PLAN_NAME" placeholder:"NAME" help:"The plan that this is a version of. By default, the file's name less its extension."`
	Date     string   `env:"PARETOBOARD_PLAN_DATE" placeholder:"DATE" help:"Since when the version holds. The default is now."`
	Archived *bool    `env:"PARETOBOARD_PLAN_ARCHIVED" negatable:"" help:"The recipes are retired. This is the default for files in a folder named deprecated."`
	format
	remote
}

// Validate is called by the parser.
func (u *planUploadCommand) Validate() error {
	if u.Name == "" && slices.Contains(u.Files, "-") {
		return errors.New("give --name for a plan on standard input")
	}
	seen := map[string]string{}
	for _, file := range u.Files {
		name, _ := u.identify(file)
		if other, taken := seen[name]; taken {
			return fmt.Errorf("%s and %s would both be the plan %q: upload them one at a time, each with a --name of its own", other, file, name)
		}
		seen[name] = file
	}
	return nil
}

// identify gives the name of a file's plan, and whether it is an archive.
func (u *planUploadCommand) identify(file string) (name string, archived bool) {
	if absolute, err := filepath.Abs(file); err == nil && file != "-" {
		archived = filepath.Base(filepath.Dir(absolute)) == archiveFolder
	}
	name = strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
	if archived {
		name = archiveFolder + "/" + name
	}
	if u.Name != "" {
		name = u.Name
	}
	if u.Archived != nil {
		archived = *u.Archived
	}
	return name, archived
}

func (u *planUploadCommand) Run(ctx context.Context, c *console) error {
	api, err := u.connect(c)
	if err != nil {
		return err
	}
	files, err := readPlanFiles(c, u.Files)
	if err != nil {
		return err
	}
	// All are checked first, so that a mistake in one doesn't leave half of them stored.
	for _, file := range files {
		if _, err := parsePlan(file); err != nil {
			return err
		}
	}
	for i, file := range files {
		name, archived := u.identify(u.Files[i])
		var receipt plan.Receipt
		reply, err := api.Call(ctx, client.Request{
			Method: http.MethodPost, Path: client.API("plans"), ContentType: "application/yaml",
			Query: stated(url.Values{"name": {name}, "date": {u.Date}, "archived": {strconv.FormatBool(archived)}, "filename": {filepath.Base(file.Name)}}),
			File:  io.NewSectionReader(bytes.NewReader(file.Source), 0, int64(len(file.Source))),
		}, &receipt)
		if err != nil {
			return fmt.Errorf("%s: %w", file.Name, err)
		}
		if !u.JSON {
			printPlanReceipt(c, receipt)
		} else if err := c.json(reply.JSON); err != nil {
			return err
		}
	}
	return nil
}

func printPlanReceipt(c *console, r plan.Receipt) {
	verb, kind := "Stored", "plan"
	if r.Unchanged {
		verb = "The server already has"
	}
	if r.Archived {
		kind = "archive"
	}
	c.printf("%s the %s %s of %s: %s, %s, %s.", verb, kind, r.Name, model.DayOf(r.Date),
		number.Count(r.Recipes, "recipe"), number.Count(r.Jobs, "job"), number.Count(r.Points, "point"))
	if !r.InForce {
		c.notef("A later version of it is in force.")
	}
	for _, warning := range r.Warnings {
		c.notef("Warning: %s", warning.Message)
	}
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
