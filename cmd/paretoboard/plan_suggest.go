package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"paretoboard/cmd/paretoboard/internal/client"
	"paretoboard/internal/catalog"
	"paretoboard/internal/number"
	"paretoboard/internal/plan"
	"paretoboard/internal/report"
	"paretoboard/internal/tuning"
)

type planSuggestCommand struct {
	File   string   `arg:"" help:"A master config. - is standard input."`
	Budget *float64 `name:"budget-gpu-hours" env:"PARETOBOARD_BUDGET_GPU_HOURS" placeholder:"H" help:"For the whole run, with what it has measured so far."`
	RunID  string   `name:"run" env:"PARETOBOARD_RUN" placeholder:"ID" help:"The run that the jobs are for. Those that it has tried aren't suggested again."`
	jobFilter
	remote
}

// Validate is called by the parser.
func (s *planSuggestCommand) Validate() error {
	if s.Budget != nil && (!(*s.Budget > 0) || math.IsInf(*s.Budget, 0)) {
		return errors.New("--budget-gpu-hours must be above 0: leave it out for no limit")
	}
	return s.check()
}

// nextJobs keeps the jobs as the server wrote them.
type nextJobs struct {
	report.NextJobs
	Jobs []jsontext.Value `json:"jobs"`
}

func askForJobs(ctx context.Context, api *client.Client, file plan.File, query url.Values) (next nextJobs, err error) {
	_, err = api.Call(ctx, client.Request{
		Method: http.MethodPost, Path: client.API("suggestions"), ContentType: "application/yaml", Query: query,
		File: client.Bytes(file.Source),
	}, &next)
	return next, err
}

func (s *planSuggestCommand) Run(ctx context.Context, c *console) error {
	files, err := readPlanFiles(c, []string{s.File})
	if err != nil {
		return err
	}
	if _, err := parsePlan(files...); err != nil {
		return err
	}
	api, err := s.connect(c)
	if err != nil {
		return err
	}
	query := s.Series.add(url.Values{"run": {s.RunID}})
	if query["recipe"] = s.Recipe; s.Budget != nil {
		query.Set("budget_gpu_hours", strconv.FormatFloat(*s.Budget, 'f', -1, 64))
	}
	next, err := askForJobs(ctx, api, files[0], query)
	if err != nil {
		return err
	}
	c.warn(next.Warnings)
	printRounds(c, next.Series)
	if len(next.Jobs) > plan.MaxMatrixJobs {
		noteTooManyJobs(c, len(next.Jobs))
	}
	return printJobs(c, next.Jobs)
}

func printRounds(c *console, rounds []report.Round) {
	var all report.Round
	names := catalog.Seed()
	for _, r := range rounds {
		c.notef("%s %s, %s: %s", r.Model, r.Workload, names.Label(r.Series), describeRound(r))
		all.Planned, all.Chosen, all.OverBudget = all.Planned.Plus(r.Planned), all.Chosen.Plus(r.Chosen), all.OverBudget.Plus(r.OverBudget)
	}
	switch {
	case len(rounds) == 0:
		c.notef("No job is planned for this choice.")
	case all.Chosen.Points > 0:
		c.notef("Run %d of %s, for %s of %s. %s", all.Chosen.Points, number.Count(all.Planned.Points, "planned point"),
			all.Chosen.Number(), all.Planned.Hours, tuning.HoursNote)
	case all.OverBudget.Points > 0:
		c.notef("No further job fits the budget. What is still worth running would take %s.", all.OverBudget.Hours)
	default:
		c.notef("No further job is worth running.")
	}
}

func describeRound(r report.Round) string {
	counts := []string{fmt.Sprintf("run %d of %s (%s)", r.Chosen.Points, number.Count(r.Planned.Points, "point"), r.Chosen.Hours)}
	for _, other := range []struct {
		count report.Points
		why   string
	}{
		{r.Done, "done"}, {r.Skipped, "skipped as too far from the frontier"}, {r.OverBudget, "over the budget"},
		{r.Unmeasured, "not predicted to gain so far"},
	} {
		if other.count.Points > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", other.count.Points, other.why))
		}
	}
	text := strings.Join(counts, ", ") + "."
	if r.NewImage {
		text += " Results of another image were no reason to skip a job."
	}
	switch {
	case r.Change != nil && r.Narrower:
		return text + " Expect the frontier to lose an end, and to move by " + number.Change(*r.Change) + " over the rest."
	case r.Change != nil:
		return text + " Expect the frontier to move by " + number.Change(*r.Change) + " against the planned points' last results."
	case r.Chosen.Points > 0 && r.Unmeasured.Points > 0:
		return text + " Ask again with --run once these are uploaded."
	default:
		return text
	}
}
