package store

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype/zeronull"

	"paretoboard/internal/model"
)

const evalSpellings dictionary[model.Series] = "eval_spellings"

func (r *Reference) loadEvaluated(ctx context.Context, tx pgx.Tx) error {
	r.evaluated, r.evalSpellingsOf = map[int32]model.Series{}, map[model.Series][]int32{}
	err := evalSpellings.read(ctx, tx, r.evaluated, "")
	for _, id := range slices.Sorted(maps.Keys(r.evaluated)) {
		series := r.Catalog.Normalize(r.evaluated[id])
		r.evaluated[id], r.evalSpellingsOf[series] = series, append(r.evalSpellingsOf[series], id)
	}
	return err
}

// evaluatedSeries lists in order the matching series that have or had evals. The filter's workloads are ignored.
func (r *Reference) evaluatedSeries(filter model.Filter) (matching []model.Series) {
	filter.Workloads = nil
	for series := range r.evalSpellingsOf {
		if filter.Matches(&series) {
			matching = append(matching, series)
		}
	}
	slices.SortFunc(matching, model.Series.Compare)
	return matching
}

// firstSpelling stands for an evaluated series in the derived tables. A new spelling never changes it.
func (r *Reference) firstSpelling(series model.Series) int32 { return r.evalSpellingsOf[series][0] }

func (r *Reference) byFirstSpelling(key accuracyKey) accuracyKey {
	key.Spelling = r.firstSpelling(r.evaluated[key.Spelling])
	return key
}

// accuracyKeys names the evals, withdrawn or not, that have one of some ids in a column. A key may come twice.
func (s *Snapshot) accuracyKeys(ctx context.Context, idColumn string, ids []int32) ([]accuracyKey, error) {
	if len(ids) == 0 || len(s.evaluated) == 0 {
		return nil, nil
	}
	keys, err := collect(ctx, s.tx, "the series of evals", scanAccuracyKey,
		`SELECT DISTINCT spelling_id, task, run_id FROM evals WHERE `+idColumn+` = ANY($1)`, ids)
	return column(keys, s.byFirstSpelling), err
}

// unnestAccuracyKeys is the table of the arguments that [Reference.accuracyKeyArgs] gives.
const unnestAccuracyKeys = `unnest($1::integer[], $2::integer[], $3::text[], $4::integer[]) AS key (first_spelling_id, spelling_id, task, run_id)`

// accuracyKeyArgs has a row for each spelling of each distinct key.
func (r *Reference) accuracyKeyArgs(keys []accuracyKey) []any {
	var firstIDs, spellingIDs, runIDs []int32
	var tasks []string
	seen := make(map[accuracyKey]bool, len(keys))
	for _, key := range keys {
		if seen[key] {
			continue
		}
		seen[key] = true
		for _, id := range r.evalSpellingsOf[r.evaluated[key.Spelling]] {
			firstIDs, spellingIDs = append(firstIDs, key.Spelling), append(spellingIDs, id)
			tasks, runIDs = append(tasks, key.Task), append(runIDs, key.Run)
		}
	}
	return []any{firstIDs, spellingIDs, tasks, runIDs}
}

// evalsOf returns the evals of some keys, up to a time unless that is zero. A key that has none is left out.
func (s *Snapshot) evalsOf(ctx context.Context, keys []accuracyKey, asOf time.Time) (map[accuracyKey][]*model.Eval, error) {
	groups := make(map[accuracyKey][]*model.Eval, len(keys))
	if len(keys) == 0 {
		return groups, nil
	}
	// OFFSET 0 keeps this to an index probe for each key, where a join could read the whole table.
	reports, err := s.queryEvals(ctx, `evals.id = ANY(ARRAY(
		SELECT found.id FROM `+unnestAccuracyKeys+`, LATERAL (
			SELECT id FROM evals WHERE spelling_id = key.spelling_id AND run_id = key.run_id AND task = key.task OFFSET 0
		) AS found))`, s.accuracyKeyArgs(keys)...)
	if err != nil {
		return nil, err
	}
	keyOf := map[*model.Run]int32{}
	for _, key := range keys {
		if run := s.runs[key.Run]; run != nil {
			keyOf[&run.Run] = key.Run
		}
	}
	for _, e := range mergeReports(reports) {
		if asOf.IsZero() || !e.Date.After(asOf) {
			key := seriesTask{s.firstSpelling(e.Series), e.Task}.inRun(keyOf[e.Run])
			groups[key] = append(groups[key], e)
		}
	}
	return groups, nil
}

// mergeReports makes one eval of all the reports of a measurement, with their highest attempt and earliest date.
// One that has no date takes its run's.
func mergeReports(reports []*model.Eval) (evals []*model.Eval) {
	first := make(map[model.EvalKey]*model.Eval, len(reports))
	for _, report := range reports {
		key := report.Key()
		if e := first[key]; e != nil {
			e.Attempt, e.Date = max(e.Attempt, report.Attempt), model.Earlier(e.Date, report.Date)
		} else {
			first[key], evals = report, append(evals, report)
		}
	}
	for _, e := range evals {
		if e.Date.IsZero() {
			e.Date = e.Run.Date
		}
	}
	return evals
}

// queryEvals selects the reports that meet a condition and aren't withdrawn, oldest first.
func (s *Snapshot) queryEvals(ctx context.Context, condition string, args ...any) ([]*model.Eval, error) {
	return s.queryReports(ctx, `withdrawn_at IS NULL AND `+condition, args...)
}

func (s *Snapshot) queryReports(ctx context.Context, condition string, args ...any) ([]*model.Eval, error) {
	var runIDs, layoutIDs []int32
	evals, err := collect(ctx, s.tx, "evals", func(row pgx.CollectableRow) (*model.Eval, error) {
		var (
			e                     model.Eval
			date                  zeronull.Timestamptz
			flexible              *float64
			flexibleSE            float64
			run, spelling, layout int32
		)
		err := row.Scan(&e.ID, &date, &e.Score.Value, &e.Score.SE, &flexible, &flexibleSE, &run, &spelling, &layout,
			&e.Attempt, &e.Concurrency, &e.Questions, &e.Occurrence, &e.Task)
		if flexible != nil {
			e.Flexible = &model.Score{Value: *flexible, SE: flexibleSE}
		}
		e.Date, e.Series = time.Time(date).UTC(), s.evaluated[spelling]
		runIDs, layoutIDs = append(runIDs, run), append(layoutIDs, layout)
		return &e, err
	}, `
		SELECT evals.id, date, score, score_se, flexible_score, flexible_se, run_id, spelling_id, layout_id,
			attempt, concurrency, questions, occurrence, task
		FROM evals JOIN uploads ON uploads.id = upload_id
		WHERE `+condition+` ORDER BY evals.id`, args...)
	if err != nil {
		return nil, err
	}
	if err := s.loadRuns(ctx, runIDs); err != nil {
		return nil, err
	}
	if err := layouts.load(ctx, s.tx, s.layouts, layoutIDs); err != nil {
		return nil, err
	}
	for i, e := range evals {
		e.Run, e.Layout = &s.runs[runIDs[i]].Run, s.layouts[layoutIDs[i]]
	}
	return evals, nil
}

func (w *writer) insertEvals(ctx context.Context, uploadID int64, evals []*model.Eval, runKeys map[string]int32) error {
	spellingIDs, err := intern(ctx, w, evalSpellings, evals, func(e *model.Eval) model.Series { return e.Series })
	if err != nil {
		return err
	}
	w.keepsReference = w.keepsReference && len(unknownIDs(w.evaluated, spellingIDs)) == 0
	for i, e := range evals {
		w.evalsChanged.added = append(w.evalsChanged.added, seriesTask{spellingIDs[i], e.Task}.inRun(runKeys[e.Run.ID]))
	}
	layoutIDs, err := intern(ctx, w, layouts, evals, func(e *model.Eval) model.Layout { return e.Layout })
	if err != nil {
		return err
	}
	columns := "date score score_se flexible_score flexible_se upload_id run_id spelling_id layout_id attempt concurrency questions occurrence task"
	return copyRows(ctx, w, "evals", columns, evals, func(i int, e *model.Eval) []any {
		var flexible *float64
		var flexibleSE float64
		if e.Flexible != nil {
			flexible, flexibleSE = &e.Flexible.Value, e.Flexible.SE
		}
		return []any{
			model.OrNil(e.Date), e.Score.Value, e.Score.SE, flexible, flexibleSE, uploadID, runKeys[e.Run.ID], spellingIDs[i],
			layoutIDs[i], e.Attempt, e.Concurrency, e.Questions, e.Occurrence, e.Task,
		}
	})
}
