package report

import (
	"context"
	"slices"

	"paretoboard/internal/analysis"
	"paretoboard/internal/export"
	"paretoboard/internal/model"
	"paretoboard/internal/present"
	"paretoboard/store"
)

// The words of the parameter state that stand for several.
const (
	OpenStates = "open"
	AllStates  = "all"
)

// ChangeListParams are the parameters of [GetChanges].
type ChangeListParams struct {
	Filter model.Filter
	States []string           `query:"state" enum:"open,all,suspected,confirmed,accepted,recovered" doc:"By default open, which is suspected or confirmed."`
	Kinds  []model.ChangeKind `query:"kind" enum:"slower,faster,latency,accuracy,stale"`
	Run    string             `query:"run" doc:"Only those that this run first showed."`
}

func (p ChangeListParams) list(ctx context.Context, src Source) ([]*model.Change, error) {
	listing := store.ChangeListing{Filter: p.Filter, Kinds: p.Kinds, Run: p.Run, Now: src.Now}
	for _, state := range model.ChangeStates {
		open := len(p.States) == 0 || slices.Contains(p.States, OpenStates)
		if open && state.IsOpen() || slices.Contains(p.States, AllStates) || slices.Contains(p.States, string(state)) {
			listing.States = append(listing.States, state)
		}
	}
	return src.Changes(ctx, listing)
}

// ChangeList is some changes, newest first.
type ChangeList struct {
	Synthetic bool                        `json:"synthetic"`
	Changes   []*analysis.ExplainedChange `json:"changes"`
}

// GetChanges lists the changes in the published history of the matching series, with their likely causes.
func GetChanges(ctx context.Context, src Source, p ChangeListParams) (ChangeList, error) {
	changes, err := p.list(ctx, src)
	if err != nil {
		return ChangeList{}, err
	}
	explained, err := explain(ctx, src, changes)
	return ChangeList{src.Synthetic, explained}, err
}

func explain(ctx context.Context, src Source, changes []*model.Change) ([]*analysis.ExplainedChange, error) {
	if len(changes) == 0 {
		return nil, nil
	}
	sides, err := src.ChangeSides(ctx, changes)
	if err != nil {
		return nil, err
	}
	runs := make([]string, len(changes))
	for i, c := range changes {
		runs[i] = c.Run
	}
	entries, err := src.Changelog(ctx, slices.Compact(runs)...)
	explained := analysis.Explain(changes, sides, analysis.NewChangelog(entries, src.Catalog))
	for _, c := range explained {
		c.Summary, c.URL = present.ChangeSentence(c.Change), src.URL+present.ChangePath(c.ID)
	}
	return explained, err
}

// ChangeParams name one change.
type ChangeParams struct {
	ID string `path:"id" doc:"The change's id."`
}

// GetChange returns one change, with the runs around it.
func GetChange(ctx context.Context, src Source, p ChangeParams) (analysis.ExplainedChange, error) {
	change, err := src.Change(ctx, p.ID, src.Now)
	if err != nil {
		return analysis.ExplainedChange{}, err
	}
	explained, err := explain(ctx, src, []*model.Change{change})
	if err != nil {
		return analysis.ExplainedChange{}, err
	}
	err = addHistories(ctx, src, explained, model.Filter{})
	return *explained[0], err
}

func addHistories(ctx context.Context, src Source, explained []*analysis.ExplainedChange, filter model.Filter) error {
	changes := make([]*model.Change, len(explained))
	for i, c := range explained {
		changes[i] = c.Change
	}
	histories, err := src.ChangeHistories(ctx, changes, filter.AsOf)
	if err != nil {
		return err
	}
	for _, c := range explained {
		if c.History = histories[c.ID]; c.Kind == model.Accuracy {
			var evals []*model.Eval
			err := src.VisitEvals(ctx, store.EvalListing{Filter: model.Filter{
				Models: []string{c.Model}, Hardware: []string{c.Hardware}, Frameworks: []string{c.Framework}, Precisions: []string{c.Precision}, AsOf: filter.AsOf,
			}}, func(e *model.Eval) error {
				if e.Series == c.Series && e.Task == *c.Task {
					evals = append(evals, e)
				}
				return nil
			})
			if err != nil {
				return err
			}
			c.History = analysis.AccuracyHistory(c.Change, evals)
		}
	}
	return nil
}

// ChangeBoardParams are the parameters of [GetChangeBoard].
type ChangeBoardParams struct {
	ChangeListParams
	Page int `query:"page" default:"1" max:"1000000"`
}

// ChangeBoard is a page of changes as people read them: regressions, then stale series, then improvements.
type ChangeBoard struct {
	Groups []analysis.ChangeGroup
	// Shown is how many changes of a group have their histories.
	Shown int
	// Counts holds the number of changes of each urgency, on all the pages.
	Counts [3]int
	More   bool
}

// GetChangeBoard gathers the changes of some runs into groups.
func GetChangeBoard(ctx context.Context, src Source, p ChangeBoardParams) (board ChangeBoard, err error) {
	const runsOnAPage, shownOfAGroup, shownOfARun, mostPlots = 10, 4, 200, 400
	changes, err := p.list(ctx, src)
	if err != nil {
		return board, err
	}
	slices.SortStableFunc(changes, func(a, b *model.Change) int { return analysis.Urgency(a.Kind) - analysis.Urgency(b.Kind) })
	var onPage []*model.Change
	runs := 0
	for i, c := range changes {
		if board.Counts[analysis.Urgency(c.Kind)]++; i == 0 || c.Run != changes[i-1].Run || analysis.Urgency(c.Kind) != analysis.Urgency(changes[i-1].Kind) {
			runs++
		}
		if (runs-1)/runsOnAPage == p.Page-1 {
			onPage = append(onPage, c)
		}
	}
	explained, err := explain(ctx, src, onPage)
	if err != nil {
		return board, err
	}
	if board.Groups, board.More, board.Shown = analysis.GroupChanges(explained), runs > p.Page*runsOnAPage, shownOfAGroup; p.Run != "" {
		board.Shown = shownOfARun
	}
	var shown []*analysis.ExplainedChange
	for _, group := range board.Groups {
		shown = append(shown, group[:min(len(group), board.Shown)]...)
	}
	return board, addHistories(ctx, src, shown[:min(len(shown), mostPlots)], p.Filter)
}

// GetChangeFeed groups the changes of the latest runs that have any, in every state unless some are asked for.
func GetChangeFeed(ctx context.Context, src Source, p ChangeListParams) ([]analysis.ChangeGroup, error) {
	const runsInFeed = 50
	if len(p.States) == 0 {
		p.States = []string{AllStates}
	}
	changes, err := p.list(ctx, src)
	if err != nil {
		return nil, err
	}
	for i, runs := 0, 0; i < len(changes); i++ {
		if i == 0 || changes[i].Run != changes[i-1].Run {
			if runs++; runs > runsInFeed {
				changes = changes[:i]
			}
		}
	}
	explained, err := explain(ctx, src, changes)
	return analysis.GroupChanges(explained), err
}

// GetMeasuredChanges lists the changes of the matching series in any state, without stale series and without causes.
func GetMeasuredChanges(ctx context.Context, src Source, filter model.Filter) ([]*model.Change, error) {
	return src.Changes(ctx, store.ChangeListing{Filter: filter, Kinds: []model.ChangeKind{model.Accuracy, model.Slower, model.Latency, model.Faster}})
}

// GetOpenChanges lists the open changes of the matching series, regressions first, without their causes.
func GetOpenChanges(ctx context.Context, src Source, filter model.Filter) ([]*model.Change, error) {
	changes, err := ChangeListParams{Filter: filter}.list(ctx, src)
	slices.SortStableFunc(changes, func(a, b *model.Change) int { return analysis.Urgency(a.Kind) - analysis.Urgency(b.Kind) })
	return changes, err
}

// CountOpenRegressions counts the open regressions of all the series.
func CountOpenRegressions(ctx context.Context, src Source) (int, error) {
	return src.CountOpenRegressions(ctx)
}

// Table has a row for each change.
func (l ChangeList) Table() export.Document {
	return export.List("changes", changeColumns(l.Synthetic), l.Changes)
}
