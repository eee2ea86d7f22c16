package quality

import (
	"cmp"
	"slices"
	"sort"

	"paretoboard/internal/model"
)

// Board holds accuracies in order of model, task and series. Its methods search by that order.
type Board []*Accuracy

// NewBoard sorts accuracies, of which no two have the same series and task.
func NewBoard(accuracies []*Accuracy) Board {
	slices.SortFunc(accuracies, compareOnBoard)
	return accuracies
}

func compareOnBoard(a, b *Accuracy) int {
	if order := compareTasks(a, b); order != 0 {
		return order
	}
	return a.Series.Compare(b.Series)
}

func compareTasks(a, b *Accuracy) int {
	return cmp.Or(cmp.Compare(a.Series.Model, b.Series.Model), cmp.Compare(a.Task, b.Task))
}

// span returns the accuracies for which compare gives 0. It must be negative before them, and positive after.
func (b Board) span(compare func(*Accuracy) int) Board {
	b = b[sort.Search(len(b), func(i int) bool { return compare(b[i]) >= 0 }):]
	return b[:sort.Search(len(b), func(i int) bool { return compare(b[i]) > 0 })]
}

func (b Board) ofModel(modelKey string) Board {
	return b.span(func(a *Accuracy) int { return cmp.Compare(a.Series.Model, modelKey) })
}

// ofTask returns the accuracies of the same model on the same task as another.
func (b Board) ofTask(other *Accuracy) Board {
	return b.span(func(a *Accuracy) int { return compareTasks(a, other) })
}

// byTask yields the accuracies of each model on each task.
func (b Board) byTask(yield func(Board) bool) {
	for len(b) > 0 {
		task := b.ofTask(b[0])
		if b = b[len(task):]; !yield(task) {
			return
		}
	}
}

// Like returns the board's accuracy of the same series on the same task as another, or nil.
func (b Board) Like(other *Accuracy) *Accuracy {
	if i, found := slices.BinarySearchFunc(b, other, compareOnBoard); found {
		return b[i]
	}
	return nil
}

// Or adds another board's accuracies of the series and tasks that this one lacks.
func (b Board) Or(other Board) Board {
	return NewBoard(append(other.where(func(a *Accuracy) bool { return b.Like(a) == nil }), b...))
}

// Matching returns the accuracies of the series that a filter lets through, whatever its workloads.
func (b Board) Matching(filter model.Filter) Board {
	filter.Workloads = nil
	return b.where(func(a *Accuracy) bool { return filter.Matches(&a.Series) })
}

// Of returns the accuracies of some charted series.
func (b Board) Of(charted []model.Series) Board {
	wanted := make(map[model.Series]bool, len(charted))
	for _, s := range charted {
		wanted[s.Evaluated()] = true
	}
	return b.where(func(a *Accuracy) bool { return wanted[a.Series] })
}

// Models lists the models that have an accuracy.
func (b Board) Models() (models []string) {
	for task := range b.byTask {
		models = append(models, task[0].Series.Model)
	}
	return slices.Compact(models)
}

// Covers reports whether any series of a model has an accuracy.
func (b Board) Covers(modelKey string) bool { return len(b.ofModel(modelKey)) > 0 }

// Headline returns the accuracy to show beside a charted series, or nil. Of several tasks it is a flagged one, or else
// the one that most series have.
func (b Board) Headline(series model.Series) *Accuracy {
	var own Board
	for task := range b.ofModel(series.Model).byTask {
		if a := task.Like(&Accuracy{Series: series.Evaluated(), Task: task[0].Task}); a != nil {
			own = append(own, a)
		}
	}
	if flagged := own.Flagged(); len(flagged) > 0 {
		own = flagged
	}
	if len(own) == 0 {
		return nil
	}
	return slices.MaxFunc(own, func(a, b *Accuracy) int { return cmp.Compare(a.Peers, b.Peers) })
}

// MixesTasks reports whether a model's accuracies are of more than one task, so that a score needs its task beside it.
func (b Board) MixesTasks(modelKey string) bool {
	own := b.ofModel(modelKey)
	return len(own) > 0 && own[0].Task != own[len(own)-1].Task
}

// Flagged returns the accuracies that are low among their peers, or have fallen.
func (b Board) Flagged() Board { return b.where((*Accuracy).Flagged) }

func (b Board) where(keep func(*Accuracy) bool) (kept Board) {
	for _, a := range b {
		if keep(a) {
			kept = append(kept, a)
		}
	}
	return kept
}
