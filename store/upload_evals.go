package store

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/model"
)

// saveEvals stores the evals that say something new. One that only gives a known measurement a higher attempt or an
// earlier date is stored too, so that withdrawing it undoes that, but counts as unchanged.
func (u *uploader) saveEvals(ctx context.Context) error {
	if len(u.upload.Evals) == 0 {
		return nil
	}
	var runIDs []int32
	for _, c := range u.claims {
		runIDs = append(runIDs, c.run.id)
	}
	stored, err := u.queryEvals(ctx, `run_id = ANY($1)`, runIDs)
	if err != nil {
		return err
	}

	known, normalized := mergeReports(stored), map[model.Series]model.Series{}
	var fresh []*model.Eval
	for _, e := range u.upload.Evals {
		if _, ok := normalized[e.Series]; !ok {
			normalized[e.Series] = u.Catalog.Normalize(e.Series)
		}
		report, c := *e, u.claims[e.Run.ID]
		report.Series, c.onlyEvals = normalized[e.Series], true
		switch key := report.Key(); {
		case known[key] == nil:
			known[key], c.adds, fresh = &report, true, append(fresh, e)
			u.receipt.Added++
			continue
		case c.objection == nil && absorbReport(known[key], &report):
			fresh = append(fresh, e)
		}
		u.receipt.Unchanged++
	}
	for _, b := range u.batches {
		b.claim.onlyEvals = false
	}
	u.receipt.Evals = len(u.upload.Evals)
	u.warnOfEvals(slices.Compact(slices.SortedFunc(maps.Values(normalized), model.Series.Compare)))
	return u.insertEvals(ctx, fresh)
}

// warnOfEvals mentions what no result has been uploaded for, since a typo keeps an eval from showing beside its series.
func (u *uploader) warnOfEvals(evaluated []model.Series) {
	measured := map[model.Series]bool{}
	for _, row := range u.series {
		measured[row.Evaluated()] = true
	}
	var apart []string
	for _, s := range evaluated {
		if !measured[s] {
			apart = append(apart, s.Model+" "+u.Catalog.Label(s))
		}
	}
	if len(apart) > 0 {
		u.warn("eval_without_results", "no results have the names of the evals of %s; if those are to come, all is well, "+
			"and if a name is a typo, withdraw the upload or add an alias", someOf(apart))
	}
}

func (u *uploader) insertEvals(ctx context.Context, evals []*model.Eval) error {
	spellingIDs, err := intern(ctx, u.writer, evalSpellings, evals, func(e *model.Eval) model.Series { return e.Series })
	if err != nil {
		return err
	}
	for _, id := range spellingIDs {
		if _, known := u.evaluated[id]; !known {
			u.keepsReference = false
		}
	}
	layoutIDs, err := intern(ctx, u.writer, layouts, evals, func(e *model.Eval) model.Layout { return e.Layout })
	if err != nil {
		return err
	}
	_, err = u.tx.CopyFrom(ctx, pgx.Identifier{"evals"}, []string{
		"date", "score", "score_se", "flexible_score", "flexible_se", "upload_id", "run_id", "spelling_id", "layout_id",
		"attempt", "concurrency", "questions", "occurrence", "task",
	}, pgx.CopyFromSlice(len(evals), func(i int) ([]any, error) {
		e := evals[i]
		var flexible *float64
		var flexibleSE float64
		if e.Flexible != nil {
			flexible, flexibleSE = &e.Flexible.Value, e.Flexible.SE
		}
		return []any{
			model.OrNil(e.Date), e.Score.Value, e.Score.SE, flexible, flexibleSE, u.id, u.claims[e.Run.ID].run.id, spellingIDs[i],
			layoutIDs[i], e.Attempt, e.Concurrency, e.Questions, e.Occurrence, e.Task,
		}, nil
	}))
	if err != nil {
		return fmt.Errorf("store evals: %w", err)
	}
	return nil
}
