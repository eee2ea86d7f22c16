package analysis

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"time"

	"paretoboard/internal/model"
	"paretoboard/internal/recipe"
)

// StepsAround is how many runs the history of a change has on either side of it.
const StepsAround = 10

// ChangeSides is what lies either side of a change: the two runs, and the recipes of the points that both measured.
type ChangeSides struct {
	Run, BaseRun  *model.Run
	Before, After []model.Recipe
}

// ChangeStep is one run in the history of a change.
type ChangeStep struct {
	Run    string    `json:"run"`
	Date   time.Time `json:"date"`
	Change *float64  `json:"change" doc:"From the base run, as a fraction, or for accuracy as a difference. Null where the two share no point."`
}

// ExplainedChange is a change with its likely causes.
type ExplainedChange struct {
	*model.Change
	// Summary and URL are left for the report to fill.
	Summary string `json:"summary"`
	URL     string `json:"url" doc:"Its page."`
	Causes  Causes `json:"causes"`
	Group   string `json:"group" doc:"The id of the first of the listed changes that share its run and its causes."`
	// History is loaded only where it is shown.
	History []ChangeStep `json:"history,omitzero" doc:"The runs around it. Only the route of one change has them."`
}

// Causes are what came in with a change.
type Causes struct {
	Recipe    []recipe.Difference    `json:"recipe"`
	Commits   *CommitRange           `json:"commits" doc:"Null unless both runs name a commit, and those differ."`
	Changelog []model.ChangelogEntry `json:"changelog"`
	Note      string                 `json:"note" doc:"That of the run."`
}

// CommitRange is the commits after one, up to another.
type CommitRange struct {
	From string  `json:"from"`
	To   string  `json:"to"`
	URL  *string `json:"url" doc:"Their comparison on GitHub or GitLab, where the run's address tells the project."`
}

var (
	projectOfRun = regexp.MustCompile(`^(https?://[^?#]+?)(?:/actions/runs/|(/-)/(?:pipelines|jobs)/)\d`)
	commitHash   = regexp.MustCompile(`^[0-9a-f]{7,64}$`)
)

func commitRange(base, run *model.Run) *CommitRange {
	if base.Commit == "" || run.Commit == "" || base.Commit == run.Commit {
		return nil
	}
	commits := &CommitRange{From: base.Commit, To: run.Commit}
	if project := projectOfRun.FindStringSubmatch(run.URL); project != nil && commitHash.MatchString(base.Commit) && commitHash.MatchString(run.Commit) {
		commits.URL = new(project[1] + project[2] + "/compare/" + base.Commit + "..." + run.Commit)
	}
	return commits
}

// Explain finds the causes of some changes, and which of them share a run and a cause. sides are in the same order.
func Explain(changes []*model.Change, sides []ChangeSides, changelog *Changelog) []*ExplainedChange {
	explained, groups := make([]*ExplainedChange, len(changes)), map[string]string{}
	for i, c := range changes {
		e, side := &ExplainedChange{Change: c}, sides[i]
		if c.Kind != model.Stale {
			e.Causes = Causes{
				Recipe: recipeCauses(side), Commits: commitRange(side.BaseRun, side.Run),
				Changelog: changelog.About(c.Series, side.Run, side.BaseRun.Date), Note: side.Run.Note,
			}
		}
		key := fmt.Sprintf("%q %d %v %q", c.Run, Urgency(c.Kind), e.Causes.Recipe, e.Causes.Changelog)
		groups[key] = cmp.Or(groups[key], c.ID)
		e.Group, explained[i] = groups[key], e
	}
	return explained
}

// recipeCauses leaves out an image or a checkpoint that only one side has on record, as it may well be the same.
func recipeCauses(side ChangeSides) []recipe.Difference {
	return slices.DeleteFunc(recipe.Diff(side.Before, side.After), func(d recipe.Difference) bool {
		return (d.Part == recipe.PartImage || d.Part == recipe.PartCheckpoint) && (d.Base.Values == nil || d.Head.Values == nil)
	})
}

// Urgency sorts the kinds of change into regressions (0), stale series (1) and improvements (2).
func Urgency(kind model.ChangeKind) int {
	switch {
	case kind.IsRegression():
		return 0
	case kind == model.Stale:
		return 1
	default:
		return 2
	}
}

// ChangeGroup is the changes that share a run and its causes. Those that are open come first, and the largest before the rest.
type ChangeGroup []*ExplainedChange

// GroupChanges gathers changes into their groups, in the order of the first of each.
func GroupChanges(changes []*ExplainedChange) (groups []ChangeGroup) {
	places := map[string]int{}
	for _, c := range changes {
		if c.Group == c.ID {
			places[c.Group], groups = len(groups), append(groups, nil)
		}
		groups[places[c.Group]] = append(groups[places[c.Group]], c)
	}
	closed := func(c *ExplainedChange) int { return max(0, slices.Index(model.ChangeStates, c.State)-1) }
	for _, group := range groups {
		slices.SortStableFunc(group, func(a, b *ExplainedChange) int {
			return cmp.Or(closed(a)-closed(b), slices.Index(model.ChangeKinds, a.Kind)-slices.Index(model.ChangeKinds, b.Kind), cmp.Compare(b.Strength(), a.Strength()))
		})
	}
	return groups
}

// AccuracyHistory gives the runs around a change in accuracy, each with its lowest score. evals are the published ones
// of its series and task, in order.
func AccuracyHistory(c *model.Change, evals []*model.Eval) (steps []ChangeStep) {
	places := map[string]int{}
	for _, e := range evals {
		change := e.Score.Value - *c.BaseScore
		if at, seen := places[e.Run.ID]; seen {
			*steps[at].Change = min(*steps[at].Change, change)
		} else {
			places[e.Run.ID], steps = len(steps), append(steps, ChangeStep{e.Run.ID, e.Date, &change})
		}
	}
	return steps[max(0, places[c.Run]-StepsAround):min(len(steps), places[c.Run]+StepsAround)]
}
