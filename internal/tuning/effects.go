package tuning

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"paretoboard/internal/curve"
	"paretoboard/internal/judge"
	"paretoboard/internal/model"
	"paretoboard/internal/recipe"
)

// Change is a setting that went from one value to another. A value is nil where the recipe lacks the setting.
type Change struct {
	recipe.Key
	From, To *string
}

// Pair is two results of one job whose recipes differ only in an effect's changes.
type Pair struct{ From, To *model.Result }

// Effect is what one change did in a series, or several that were only ever made together.
type Effect struct {
	Series  model.Series
	Changes []Change
	// Results are in the order of their points.
	Results []Pair
	// Judgement is the verdict on the pairs, as on those of two runs. Its marks have a position in Results for their Job.
	judge.Judgement
	// Layouts gives the layout of each number that the judgement uses.
	Layouts map[int32]model.Layout
}

// maxRecipes is how many recipes of one job are compared with each other, which takes their number squared.
const maxRecipes = 128

// parsedRecipe is a recipe of a series, taken apart.
type parsedRecipe struct {
	settings map[recipe.Key]string
	// first is the earliest run that had it.
	first *model.Run
}

// Effects finds the effects among the standing results of one series. Of a job's results under one recipe the latest
// counts. If run isn't empty, one result of each pair is of that run.
func Effects(results []*model.Result, run string, noise judge.Noise) []Effect {
	recipes, jobs := group(results, run)
	found := map[string]*Effect{}
	for _, keys := range differingSettings(recipes, jobs, run) {
		order := valueOrder(recipes, keys)
		for _, job := range jobs {
			for _, alike := range groupByOtherSettings(keys, recipes, job) {
				slices.SortStableFunc(alike, func(a, b *model.Result) int { return order(recipes[a.Recipe], recipes[b.Recipe]) })
				for i := 1; i < len(alike); i++ {
					pair := Pair{alike[i-1], alike[i]}
					changes := changesOf(recipes[pair.From.Recipe], recipes[pair.To.Recipe], keys)
					if len(changes) < len(keys) || !pair.counts(run) {
						continue
					}
					id := idOf(changes)
					if found[id] == nil {
						found[id] = &Effect{Series: pair.To.Series, Changes: changes}
					}
					found[id].Results = append(found[id].Results, pair)
				}
			}
		}
	}

	var effects []Effect
	for _, id := range slices.Sorted(maps.Keys(found)) {
		if found[id].judge(noise); len(found[id].Pairs) > 0 {
			effects = append(effects, *found[id])
		}
	}
	return effects
}

// counts reports whether a pair can show an effect. An image or a checkpoint that only one side has on record is no change.
func (p Pair) counts(run string) bool {
	from, to := p.From.Recipe, p.To.Recipe
	return (from.Image == "") == (to.Image == "") && (from.Checkpoint == "") == (to.Checkpoint == "") &&
		(run == "" || p.From.Run.ID == run || p.To.Run.ID == run)
}

// group takes each recipe apart, and lists for each job, in order, one result of each of its recipes.
func group(results []*model.Result, run string) (recipes map[model.Recipe]*parsedRecipe, jobs [][]*model.Result) {
	results = slices.Clone(results)
	slices.SortFunc(results, func(a, b *model.Result) int {
		isAsked := func(r *model.Result) int {
			if r.Run.ID == run {
				return 1
			}
			return 0
		}
		return cmp.Or(a.WithoutFingerprint().Compare(b.WithoutFingerprint()), isAsked(b)-isAsked(a), b.Run.Compare(a.Run), b.CompareValues(a))
	})
	recipes = map[model.Recipe]*parsedRecipe{}
	var seen map[model.Recipe]bool
	for i, r := range results {
		if known := recipes[r.Recipe]; known == nil {
			recipes[r.Recipe] = &parsedRecipe{settings: recipe.Settings(r.Recipe), first: r.Run}
		} else if r.Run.Compare(known.first) < 0 {
			known.first = r.Run
		}
		if i == 0 || r.WithoutFingerprint() != results[i-1].WithoutFingerprint() {
			jobs, seen = append(jobs, nil), map[model.Recipe]bool{}
		}
		if !seen[r.Recipe] && len(seen) < maxRecipes {
			seen[r.Recipe], jobs[len(jobs)-1] = true, append(jobs[len(jobs)-1], r)
		}
	}
	return recipes, jobs
}

// differingSettings lists the sets of settings whose effect can be isolated: each that some pair differs in alone, and then
// the smallest groups that have a setting which no smaller one has.
func differingSettings(recipes map[model.Recipe]*parsedRecipe, jobs [][]*model.Result, run string) (sets [][]recipe.Key) {
	all, compared := map[string][]recipe.Key{}, map[[2]*parsedRecipe]bool{}
	for _, job := range jobs {
		for i, a := range job {
			for _, b := range job[:i] {
				if both := [2]*parsedRecipe{recipes[a.Recipe], recipes[b.Recipe]}; (Pair{a, b}).counts(run) && !compared[both] {
					compared[both] = true
					keys := both[0].differsFrom(both[1])
					all[keysID(keys)] = keys
				}
			}
		}
	}
	covered := map[recipe.Key]int{} // the size of the smallest set that has each setting
	for _, id := range slices.SortedFunc(maps.Keys(all), func(a, b string) int { return cmp.Or(len(all[a])-len(all[b]), cmp.Compare(a, b)) }) {
		keys := all[id]
		if slices.ContainsFunc(keys, func(key recipe.Key) bool { return covered[key] == 0 || covered[key] == len(keys) }) {
			sets = append(sets, keys)
			for _, key := range keys {
				covered[key] = cmp.Or(covered[key], len(keys))
			}
		}
	}
	return sets
}

func (s *parsedRecipe) value(key recipe.Key) *string {
	if value, ok := s.settings[key]; ok {
		return &value
	}
	return nil
}

func (s *parsedRecipe) differsFrom(other *parsedRecipe) (keys []recipe.Key) {
	for key, value := range s.settings {
		if theirs, ok := other.settings[key]; !ok || theirs != value {
			keys = append(keys, key)
		}
	}
	for key := range other.settings {
		if _, ok := s.settings[key]; !ok {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, recipe.Key.Compare)
	return keys
}

// groupByOtherSettings groups a job's results by all their settings but some.
func groupByOtherSettings(keys []recipe.Key, recipes map[model.Recipe]*parsedRecipe, job []*model.Result) [][]*model.Result {
	groups := map[string][]*model.Result{}
	for _, r := range job {
		s := recipes[r.Recipe]
		rest := slices.DeleteFunc(slices.SortedFunc(maps.Keys(s.settings), recipe.Key.Compare), func(key recipe.Key) bool { return slices.Contains(keys, key) })
		id := idOf(changesOf(&parsedRecipe{}, s, rest))
		groups[id] = append(groups[id], r)
	}
	var alike [][]*model.Result
	for _, id := range slices.Sorted(maps.Keys(groups)) {
		alike = append(alike, groups[id])
	}
	return alike
}

// valueOrder orders recipes by their values of some settings: as those first came into use, and within one run with
// none first, numbers by size and other text by its letters.
func valueOrder(recipes map[model.Recipe]*parsedRecipe, keys []recipe.Key) func(a, b *parsedRecipe) int {
	ids, first := map[*parsedRecipe]string{}, map[string]*model.Run{}
	for _, s := range recipes {
		ids[s] = idOf(changesOf(&parsedRecipe{}, s, keys))
		if run := first[ids[s]]; run == nil || s.first.Compare(run) < 0 {
			first[ids[s]] = s.first
		}
	}
	return func(a, b *parsedRecipe) int {
		order := first[ids[a]].Compare(first[ids[b]])
		for _, key := range keys {
			order = cmp.Or(order, compareValues(a.value(key), b.value(key)))
		}
		return order
	}
}

func compareValues(a, b *string) int {
	rank := func(value *string) (kind int, number float64, text string) {
		if value == nil {
			return 0, 0, ""
		}
		if number, err := strconv.ParseFloat(*value, 64); err == nil && !math.IsNaN(number) {
			return 1, number, *value
		}
		return 2, 0, *value
	}
	kindA, numberA, textA := rank(a)
	kindB, numberB, textB := rank(b)
	return cmp.Or(kindA-kindB, cmp.Compare(numberA, numberB), cmp.Compare(textA, textB))
}

// changesOf lists those of some settings that differ between two recipes.
func changesOf(from, to *parsedRecipe, keys []recipe.Key) (changes []Change) {
	for _, key := range keys {
		if change := (Change{key, from.value(key), to.value(key)}); compareValues(change.From, change.To) != 0 {
			changes = append(changes, change)
		}
	}
	return changes
}

func keysID(keys []recipe.Key) string {
	var id strings.Builder
	for _, key := range keys {
		id.WriteString(string(key.Part) + "\x00" + key.Name + "\x00")
	}
	return id.String()
}

// idOf is equal for equal changes.
func idOf(changes []Change) string {
	var id strings.Builder
	for _, change := range changes {
		id.WriteString(keysID([]recipe.Key{change.Key}))
		for _, value := range []*string{change.From, change.To} {
			if value != nil {
				id.WriteString("=" + *value)
			}
			id.WriteByte(0)
		}
	}
	return id.String()
}

// judge compares the two sides as two runs, in which each pair is a job of its own.
func (e *Effect) judge(noise judge.Noise) {
	layouts := map[model.Layout]int32{}
	e.Layouts = map[int32]model.Layout{}
	ids := func(r *model.Result) (layout, _ int32) {
		if _, known := layouts[r.Layout]; !known {
			id := int32(len(layouts))
			layouts[r.Layout], e.Layouts[id] = id, r.Layout
		}
		return layouts[r.Layout], 0
	}
	var from, to curve.Summary
	for i, pair := range e.Results {
		marks := curve.Summarize([]curve.Standing{{Result: pair.From}, {Result: pair.To}}, e.Series.Workload, ids)
		for side := range marks {
			marks[side].Result, marks[side].Point, marks[side].Job = int64(side), int64(i), int64(i)
		}
		from, to = append(from, marks[0]), append(to, marks[1])
	}
	e.Judgement = judge.Judge(judge.Curve{Marks: from, Own: len(from)}, judge.Curve{Marks: to, Own: len(to)}, judge.Options{Noise: noise})
}

// ToSeparate returns, for settings that only ever changed together, the pair to measure again with only the first of
// them changed: the one on which they had the most effect.
func (e *Effect) ToSeparate() (Pair, bool) {
	if len(e.Changes) < 2 {
		return Pair{}, false
	}
	most := slices.MaxFunc(e.Pairs, func(a, b judge.Pair) int {
		return cmp.Compare(math.Abs(a.Move(judge.Speed)), math.Abs(b.Move(judge.Speed)))
	})
	return e.Results[most.Head.Job], true
}
