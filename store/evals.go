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
	r.evaluated = map[int32]model.Series{}
	err := evalSpellings.read(ctx, tx, r.evaluated, "")
	for id, spelling := range r.evaluated {
		r.evaluated[id] = r.Catalog.Normalize(spelling)
	}
	return err
}

// Evals returns the matching evals up to the filter's time, in the order of [model.Eval.Compare]. They are those of runs
// of any status, and none that is withdrawn. Evals have no workload, so the filter's are ignored.
func (s *Snapshot) Evals(ctx context.Context, filter model.Filter) ([]*model.Eval, error) {
	filter.Workloads = nil
	spellingIDs := slices.DeleteFunc(slices.Collect(maps.Keys(s.evaluated)), func(id int32) bool { return !filter.Matches(new(s.evaluated[id])) })
	evals, err := s.evalsOfSpellings(ctx, spellingIDs)
	if !filter.AsOf.IsZero() {
		evals = slices.DeleteFunc(evals, func(e *model.Eval) bool { return e.Date.After(filter.AsOf) })
	}
	slices.SortFunc(evals, (*model.Eval).Compare)
	return evals, err
}

// evalsOfSpellings returns evals in no order, each with a date.
func (s *Snapshot) evalsOfSpellings(ctx context.Context, spellingIDs []int32) ([]*model.Eval, error) {
	if len(spellingIDs) == 0 {
		return nil, nil
	}
	reports, err := s.queryEvals(ctx, `spelling_id = ANY($1)`, spellingIDs)
	if err != nil {
		return nil, err
	}
	evals := mergeReports(reports)
	for _, e := range evals {
		if e.Date.IsZero() {
			e.Date = e.Run.Date
		}
	}
	return evals, nil
}

// spellingsOfRuns lists the spellings that the evals of some runs have, or had.
func (s *Snapshot) spellingsOfRuns(ctx context.Context, runIDs []int32) ([]int32, error) {
	if len(runIDs) == 0 || len(s.evaluated) == 0 {
		return nil, nil
	}
	return collect(ctx, s.tx, "the evals of runs", pgx.RowTo[int32], `SELECT DISTINCT spelling_id FROM evals WHERE run_id = ANY($1)`, runIDs)
}

// withSynonyms lists in order all the spellings that mean the same series as some.
func (r *Reference) withSynonyms(spellingIDs []int32) []int32 {
	wanted := map[model.Series]bool{}
	for _, id := range spellingIDs {
		wanted[r.evaluated[id]] = true
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.evaluated)), func(id int32) bool { return !wanted[r.evaluated[id]] })
}

// EvaluatedModels lists the models of which a run has evals.
func (s *Snapshot) EvaluatedModels(ctx context.Context, runID string) ([]string, error) {
	spellingIDs, err := collect(ctx, s.tx, "the run's evals", pgx.RowTo[int32],
		`
		SELECT DISTINCT spelling_id FROM evals JOIN runs ON runs.id = run_id JOIN uploads ON uploads.id = upload_id
		WHERE runs.name = $1 AND withdrawn_at IS NULL`, runID)
	models := column(spellingIDs, func(id int32) string { return s.evaluated[id].Model })
	slices.Sort(models)
	return slices.Compact(models), err
}

// mergeReports makes one eval of all the reports of a measurement, with their highest attempt and earliest date.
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
	return evals
}

// queryEvals selects the reports that meet a condition and aren't withdrawn, oldest first.
func (s *Snapshot) queryEvals(ctx context.Context, condition string, args ...any) ([]*model.Eval, error) {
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
		WHERE withdrawn_at IS NULL AND `+condition+` ORDER BY evals.id`, args...)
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
	w.evalsChanged.spellings = append(w.evalsChanged.spellings, spellingIDs...)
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
