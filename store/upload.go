package store

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
)

// Upload stores an upload in one transaction, and says what it did. A dry run gives the same receipt and stores nothing.
func (s *Store) Upload(ctx context.Context, by model.Actor, upload *model.Upload, dryRun bool) (receipt *model.Receipt, err error) {
	err = s.write(ctx, by, func(w *writer) error {
		w.keepsReference, w.discard = true, dryRun
		u := ingest.Upload{Upload: upload, By: w.by, Now: w.now}
		// Writes are serialised and uploads are never deleted, so this needs no sequence, of which a dry run would use up a value.
		if err := w.tx.QueryRow(ctx, `SELECT coalesce(max(id), 0) + 1 FROM uploads`).Scan(&u.ID); err != nil {
			return fmt.Errorf("number the upload: %w", err)
		}
		stored, results, err := w.loadForUpload(ctx, u)
		if err != nil {
			return err
		}
		plan, err := ingest.PlanUpload(u, stored)
		if err != nil {
			return err
		}
		if receipt, plan.Receipt.DryRun = plan.Receipt, dryRun; !dryRun {
			receipt.Upload = strconv.FormatInt(u.ID, 10)
		}
		// An upload that holds any old run is history being imported, even where it reaches up to today.
		if !upload.Silent && !slices.ContainsFunc(plan.Runs, func(r ingest.RunUpdate) bool { return !w.isRecent(&r.After.Run) }) {
			w.notifiesOf = w.isRecent
		}
		return w.applyUpload(ctx, u, plan, results)
	})
	if err != nil {
		return nil, err
	}
	return receipt, nil
}

// loadForUpload reads what an upload is planned against, and returns the rows of the stored results too.
func (w *writer) loadForUpload(ctx context.Context, u ingest.Upload) (stored ingest.Stored, results map[ingest.CurveKey][]*resultRow, err error) {
	stored = w.forIngest()
	runs, err := w.queryRuns(ctx, `WHERE name = ANY($1)`, u.RunIDs())
	if err != nil {
		return stored, nil, err
	}
	stored.Runs = make(map[string]ingest.Run, len(runs))
	for _, run := range runs {
		stored.Runs[run.ID] = *run
	}
	if stored.Statements, err = w.statements(ctx, runs); err != nil {
		return stored, nil, err
	}
	if results, err = w.resultsOf(ctx, w.storedCurveKeys(u.Results, stored.Runs)); err != nil {
		return stored, nil, err
	}
	for _, rows := range results {
		stored.Results = append(stored.Results, resultsIn(rows)...)
	}
	if len(u.Evals) > 0 {
		stored.Evals, err = w.queryEvals(ctx, `run_id = ANY($1)`, column(runs, runKey))
	}
	if dates := column(slices.Concat(u.JobCounts...), func(c model.JobCount) time.Time { return c.Date }); err == nil && len(dates) > 0 {
		stored.JobCounts, err = w.queryJobCounts(ctx, `date IN (SELECT unnest($1::timestamptz[]))`, dates)
	}
	if err == nil && len(u.Changelog.Own)+len(u.Changelog.Shared) > 0 {
		stored.Changelog, err = w.queryChangelog(ctx, u.RunIDs())
	}
	return stored, results, err
}

// storedCurveKeys names the curves that some results would join, where both the series and the run exist.
func (r *Reference) storedCurveKeys(results []*model.Result, runs map[string]ingest.Run) []ingest.CurveKey {
	series, keys := map[model.Series]*seriesRow{}, map[ingest.CurveKey]bool{}
	for _, result := range results {
		run, ok := runs[result.Run.ID]
		if !ok {
			continue
		}
		row, known := series[result.Series]
		if !known {
			row = r.seriesByName[r.Catalog.Normalize(result.Series)]
			series[result.Series] = row
		}
		if row != nil {
			keys[ingest.CurveKey{Series: row.id, Run: run.Key}] = true
		}
	}
	return slices.Collect(maps.Keys(keys))
}

func (w *writer) applyUpload(ctx context.Context, u ingest.Upload, plan *ingest.UploadPlan, stored map[ingest.CurveKey][]*resultRow) error {
	receipt := plan.Receipt
	err := w.exec(ctx, "record the upload", `
		INSERT INTO uploads (id, created_at, token, actor_type, actor_id, filename, added, unchanged) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
		u.ID, w.now, w.by.Name, w.by.Type, w.by.ID, u.Filename, receipt.Added, receipt.Unchanged)
	if err != nil {
		return err
	}
	runKeys, movedRuns, err := w.saveRuns(ctx, plan.Runs...)
	if err != nil {
		return err
	}
	if err := w.insertStatements(ctx, u.ID, plan.Statements, runKeys); err != nil {
		return err
	}
	if err := w.insertEvals(ctx, u.ID, plan.Evals, runKeys); err != nil {
		return err
	}
	if err := w.insertJobCounts(ctx, u.ID, plan.JobCounts); err != nil {
		return err
	}
	if err := w.insertChangelog(ctx, u.ID, plan.Changelog); err != nil {
		return err
	}
	if err := w.insertResent(ctx, u.ID, plan.Resent); err != nil {
		return err
	}
	curves, err := w.saveResults(ctx, plan.Batches, runKeys, stored)
	if err != nil {
		return err
	}
	if curves, err = w.updateCurves(ctx, curves, movedRuns...); err != nil {
		return err
	}
	if err := w.notifyPublished(ctx, curves); err != nil {
		return err
	}
	outcome, err := w.outcome(ctx, u.ID, plan.Batches, curves)
	if err != nil {
		return err
	}
	receipt.Warnings = append(receipt.Warnings, outcome.Warnings()...)
	return w.record(ctx, model.UploadAdded, strconv.FormatInt(u.ID, 10), fmt.Sprintf("%d added, %d unchanged", receipt.Added, receipt.Unchanged))
}

func (w *writer) outcome(ctx context.Context, uploadID int64, batches []*ingest.Batch, curves []*ingest.Curve) (ingest.Outcome, error) {
	w.sortCurves(curves)
	outcome := ingest.Outcome{Curves: curves, Added: map[int64]bool{}, Recipes: w.recipes, Name: func(key ingest.CurveKey) string {
		return fmt.Sprintf("%s in run %s", w.seriesByID[key.Series].Series, w.runs[key.Run].ID)
	}}
	var recipeIDs []int32
	for _, c := range curves {
		if c.Appends {
			recipeIDs = append(recipeIDs, c.Marks.Recipes()...)
		}
	}
	if len(recipeIDs) == 0 {
		return outcome, nil
	}
	for _, b := range batches {
		for _, r := range slices.Concat(b.New, b.Amended) {
			outcome.Added[r.ID] = r.Upload == uploadID
		}
	}
	return outcome, recipes.load(ctx, w.tx, w.recipes, recipeIDs)
}
