package store

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
	"paretoboard/internal/quality"
)

// CurrentAccuracy returns each series' accuracy on each task, in its latest published run up to the filter's time.
// It has every series of the filter's models, since flagging one takes them all.
func (s *Snapshot) CurrentAccuracy(ctx context.Context, filter model.Filter) (quality.Board, error) {
	spellingIDs := column(s.evaluatedSeries(model.Filter{Models: filter.Models}), s.firstSpelling)
	tasks, err := s.tasksOf(ctx, spellingIDs)
	if err != nil || len(tasks) == 0 {
		return nil, err
	}
	ends := make(map[seriesTask]accuracyPosition, len(tasks))
	for _, task := range tasks {
		ends[task] = endOfHistory(task, filter.AsOf)
	}

	// A run that as_of cuts short has another score and date than its row stands for, so history is replayed from there.
	cut, err := s.accuraciesCutAt(ctx, spellingIDs, filter.AsOf)
	if err != nil {
		return nil, err
	}
	starts := map[seriesTask]accuracyPosition{}
	for _, row := range cut {
		if start, ok := starts[row.seriesTask]; !ok || row.FirstDate.Before(start.date) {
			starts[row.seriesTask] = accuracyPosition{row.seriesTask, row.FirstDate, []byte{}}
		}
	}
	replayed, err := s.accuraciesBetween(ctx, slices.Collect(maps.Values(starts)), filter.AsOf)
	if err != nil {
		return nil, err
	}
	maps.Copy(ends, starts)

	replays, err := s.loadReplays(ctx, slices.Collect(maps.Values(ends)), column(append(replayed, cut...), accuracyRow.key), filter.AsOf)
	return quality.Current(column(replays, func(r *replay) *quality.History {
		for _, a := range r.next {
			r.Add(a)
		}
		return &r.History
	})), err
}

// RunAccuracy returns the accuracies that a run measured in the filter's models up to its time, whatever the run's
// status. Each is tested against its default base, and against the current ones of the other series.
func (s *Snapshot) RunAccuracy(ctx context.Context, runID string, filter model.Filter) (quality.Board, error) {
	run, err := s.runNamed(ctx, runID)
	if err != nil {
		return nil, err
	}
	boards, err := s.accuracyOfRuns(ctx, []*ingest.Run{run}, model.Filter{Models: filter.Models, AsOf: filter.AsOf})
	board := boards[run.Key]
	if err != nil || len(board) == 0 {
		return nil, err
	}
	current, err := s.CurrentAccuracy(ctx, model.Filter{Models: board.Models(), AsOf: filter.AsOf})
	board.TestAgainst(current)
	return board, err
}

// accuracyOfRuns returns, by run, the matching accuracies that some runs measured, each tested against its default base.
func (s *Snapshot) accuracyOfRuns(ctx context.Context, runs []*ingest.Run, filter model.Filter) (map[int32]quality.Board, error) {
	keys, err := s.accuracyKeys(ctx, "run_id", column(runs, runKey))
	if err != nil {
		return nil, err
	}
	filter.Workloads = nil
	keys = slices.DeleteFunc(keys, func(k accuracyKey) bool { return !filter.Matches(new(s.evaluated[k.Spelling])) })
	own, err := s.loadAccuracies(ctx, keys, filter.AsOf)
	if err != nil || len(own) == 0 {
		return nil, err
	}

	keys = slices.Collect(maps.Keys(own))
	before, err := s.accuraciesBefore(ctx, column(keys, func(k accuracyKey) accuracyPosition {
		if a := own[k]; !a.Run.NeverPublished() {
			return accuracyPosition{k.seriesTask, a.Date, a.Run.Position()}
		}
		return endOfHistory(k.seriesTask, filter.AsOf)
	}))
	if err != nil {
		return nil, err
	}
	cut, err := s.accuraciesCutAt(ctx, column(keys, func(k accuracyKey) int32 { return k.Spelling }), filter.AsOf)
	if err != nil {
		return nil, err
	}
	loaded, err := s.loadAccuracies(ctx, column(append(before, cut...), accuracyRow.key), filter.AsOf)
	if err != nil {
		return nil, err
	}
	bases := map[seriesTask][]*quality.Accuracy{}
	for key, a := range loaded {
		bases[key.seriesTask] = append(bases[key.seriesTask], a)
	}

	boards := map[int32]quality.Board{}
	for key, a := range own {
		a.SetDefaultBase(bases[key.seriesTask])
		boards[key.Run] = append(boards[key.Run], a)
	}
	for run, board := range boards {
		boards[run] = quality.NewBoard(board)
	}
	return boards, nil
}

// EvaluatedSeries lists in order the series that have a published eval, at any date.
func (s *Snapshot) EvaluatedSeries(ctx context.Context) ([]model.Series, error) {
	tasks, err := s.tasksOf(ctx, slices.Collect(maps.Keys(s.evaluated)))
	series := column(tasks, func(t seriesTask) model.Series { return s.evaluated[t.Spelling] })
	slices.SortFunc(series, model.Series.Compare)
	return slices.Compact(series), err
}

// EvaluatedModels lists the models of which a run has had evals.
//
// Deprecated: Use [Snapshot.RunAccuracy], whose board lists its models.
func (s *Snapshot) EvaluatedModels(ctx context.Context, runID string) ([]string, error) {
	spellingIDs, err := collect(ctx, s.tx, "the run's evals", pgx.RowTo[int32],
		`SELECT DISTINCT spelling_id FROM evals JOIN runs ON runs.id = run_id WHERE runs.name = $1`, runID)
	models := column(spellingIDs, func(id int32) string { return s.evaluated[id].Model })
	slices.Sort(models)
	return slices.Compact(models), err
}

// tasksOf lists the tasks on which some series have a published accuracy. It takes one index probe for each.
func (s *Snapshot) tasksOf(ctx context.Context, spellingIDs []int32) ([]seriesTask, error) {
	if len(spellingIDs) == 0 {
		return nil, nil
	}
	return collect(ctx, s.tx, "the tasks of series", pgx.RowToStructByPos[seriesTask], `
		WITH RECURSIVE found (spelling_id, task) AS (
			SELECT id, (SELECT min(task) FROM accuracies WHERE spelling_id = id) FROM unnest($1::integer[]) AS id
			UNION ALL
			SELECT spelling_id, (SELECT min(task) FROM accuracies WHERE spelling_id = found.spelling_id AND task > found.task)
			FROM found WHERE task IS NOT NULL
		)
		SELECT spelling_id, task FROM found WHERE task IS NOT NULL`, spellingIDs)
}

// replay is a history at some position, and the published accuracies that follow it, oldest first.
type replay struct {
	seriesTask
	quality.History
	next []*quality.Accuracy
}

// loadReplays loads the histories as they stood before some positions, one for each series and task. next names the accuracies
// that follow those, and may name some twice, or that aren't published. Evals after asOf are left out, unless it is zero.
func (s *Snapshot) loadReplays(ctx context.Context, positions []accuracyPosition, next []accuracyKey, asOf time.Time) ([]*replay, error) {
	rows, err := s.accuraciesBefore(ctx, positions)
	if err != nil {
		return nil, err
	}
	keys := slices.Clone(next)
	var confirming []int32
	for _, row := range rows {
		keys = append(keys, row.key(), row.inRun(row.BaseRun))
		for _, fall := range row.OpenFalls {
			keys, confirming = append(keys, row.inRun(fall.Run), row.inRun(fall.BaseRun)), append(confirming, fall.ConfirmedBy)
		}
	}
	if err := s.loadRuns(ctx, confirming); err != nil {
		return nil, err
	}
	loaded, err := s.loadAccuracies(ctx, keys, asOf)
	if err != nil {
		return nil, err
	}

	replays, byTask := make([]*replay, len(positions)), make(map[seriesTask]*replay, len(positions))
	for i, p := range positions {
		replays[i] = &replay{seriesTask: p.seriesTask}
		byTask[p.seriesTask] = replays[i]
	}
	for _, row := range rows {
		byTask[row.seriesTask].History = s.historyAt(row, loaded)
	}
	for _, key := range next {
		if a := loaded[key]; a != nil && a.Run.Status == model.Published {
			byTask[key.seriesTask].next = append(byTask[key.seriesTask].next, a)
		}
	}
	for _, r := range replays {
		slices.SortFunc(r.next, (*quality.Accuracy).Compare)
		r.next = slices.Compact(r.next)
	}
	return replays, nil
}

func (s *Snapshot) historyAt(row accuracyRow, loaded map[accuracyKey]*quality.Accuracy) quality.History {
	return quality.History{Latest: loaded[row.key()], Base: loaded[row.inRun(row.BaseRun)], Open: column(row.OpenFalls, func(fall openFall) quality.Change {
		fell := loaded[row.inRun(fall.Run)]
		change := quality.Change{Accuracy: fell, Fall: fell.FallFrom(loaded[row.inRun(fall.BaseRun)])}
		if fall.ConfirmedBy != 0 {
			change.ConfirmedBy = &s.runs[fall.ConfirmedBy].Run
		}
		return change
	})}
}

// loadAccuracies sums up the evals of some keys, up to a time unless that is zero. A key that has none is left out.
func (s *Snapshot) loadAccuracies(ctx context.Context, keys []accuracyKey, asOf time.Time) (map[accuracyKey]*quality.Accuracy, error) {
	evals, err := s.evalsOf(ctx, keys, asOf)
	accuracies := make(map[accuracyKey]*quality.Accuracy, len(evals))
	for key, group := range evals {
		accuracies[key] = quality.Summarize(group)
	}
	return accuracies, err
}
