package report

import (
	"context"
	"slices"

	"paretoboard/internal/coverage"
	"paretoboard/internal/model"
	"paretoboard/internal/plan"
	"paretoboard/internal/tuning"
)

// NextJobParams are the parameters of [GetNextJobs].
type NextJobParams struct {
	Filter  model.Filter
	Recipes []string `query:"recipe" doc:"Only the recipes of these keys, in which * stands for any text."`
	Budget  float64  `query:"budget_gpu_hours" doc:"For the whole run, with what it has measured so far. By default there is no limit."`
	Run     string   `query:"run" doc:"The run that the jobs are for. Those that it has tried aren't suggested again. It needn't exist yet."`
	Plan    *plan.Plan
}

// Check refuses a malformed pattern, and a date: the jobs are to run now.
func (p *NextJobParams) Check(checks *model.Checks) {
	for _, pattern := range p.Recipes {
		if err := plan.CheckPattern(pattern); err != nil {
			checks.Fail("recipe", "%v", err)
		}
	}
	if !p.Filter.AsOf.IsZero() {
		checks.Fail("as_of", "jobs are suggested from all the runs so far: leave it out")
	}
}

// NextJobs is the jobs of a plan that are worth running next.
type NextJobs struct {
	Synthetic bool                    `json:"synthetic"`
	Jobs      []any                   `json:"jobs" doc:"As plan expand prints them."`
	Series    []Round                 `json:"series"`
	Recipes   map[string]tuning.Hours `json:"recipes" doc:"What all the planned points of each recipe would take."`
	Warnings  []model.Warning         `json:"warnings"`
}

// Points counts some points, with their GPU time.
type Points struct {
	Points int `json:"points"`
	tuning.Hours
}

// Plus adds two counts.
func (p Points) Plus(other Points) Points {
	return Points{p.Points + other.Points, p.Hours.Plus(other.Hours)}
}

// Round says what becomes of the planned points of one series.
type Round struct {
	model.Series
	Planned    Points `json:"planned"`
	Done       Points `json:"done" doc:"Those that the run has tried."`
	Chosen     Points `json:"chosen"`
	OverBudget Points `json:"over_budget" doc:"Those that are worth running, but don't fit."`
	Skipped    Points `json:"skipped" doc:"Those whose last result was too far from the frontier."`
	Unmeasured Points `json:"unmeasured" doc:"Those with no result, which a later round may choose once they can be predicted to gain."`
	NewImage   bool   `json:"new_image" doc:"Whether some point would be skipped, but for having been measured on another image."`
	// Change is nil where a chosen point can't be predicted, or nothing was measured before.
	Change   *float64 `json:"expected_change" doc:"From the frontier of the planned points' last results to that of the run, as a fraction."`
	Narrower bool     `json:"expected_narrower" doc:"Whether the run's frontier would lose an end."`
}

// GetNextJobs picks the jobs of a plan that do most for a run's frontiers within a budget.
func GetNextJobs(ctx context.Context, src Source, p NextJobParams) (NextJobs, error) {
	sweeps := plan.Sweeps(p.Plan.Recipes, src.Catalog)
	picked := plan.SelectRecipes(plan.Select(sweeps, p.Filter), p.Recipes)
	rounds, err := src.Rounds(ctx, picked, p.Run)
	if err != nil {
		return NextJobs{}, err
	}
	coverage.ShareBudget(rounds, p.Budget)

	next := NextJobs{Synthetic: src.Synthetic, Recipes: coverage.HoursByRecipe(rounds)}
	next.Warnings = slices.Concat(p.Plan.Warnings, plan.SharedSeries(sweeps, picked))
	for _, round := range rounds {
		for _, job := range round.Jobs() {
			next.Jobs = append(next.Jobs, job)
		}
		next.Series = append(next.Series, describeRound(round))
	}
	return next, nil
}

func describeRound(r *coverage.Round) Round {
	round := Round{Series: r.Series, NewImage: r.NewImage}
	in := func(jobs []*coverage.Suggestion) map[*coverage.Suggestion]bool {
		set := make(map[*coverage.Suggestion]bool, len(jobs))
		for _, job := range jobs {
			set[job] = true
		}
		return set
	}
	chosen, worthwhile, skipped := in(r.Chosen), in(r.Run), in(r.Skip)
	for _, job := range r.Swept {
		count := &round.Unmeasured
		switch {
		case job.Done():
			count = &round.Done
		case chosen[job]:
			count = &round.Chosen
		case worthwhile[job]:
			count = &round.OverBudget
		case skipped[job]:
			count = &round.Skipped
		}
		one := Points{len(job.Sweeps), coverage.Hours([]*coverage.Suggestion{job})}
		round.Planned, *count = round.Planned.Plus(one), count.Plus(one)
	}
	if expected, ok := r.Expected(); ok {
		round.Change, round.Narrower = &expected.Change, expected.Narrowed
	}
	return round
}
