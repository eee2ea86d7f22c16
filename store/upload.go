package store

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
)

// Upload stores an upload in one transaction, and says what it did. A dry run gives the same receipt and stores nothing.
func (s *Store) Upload(ctx context.Context, by model.Actor, upload *model.Upload, dryRun bool) (*model.Receipt, error) {
	receipt := &model.Receipt{DryRun: dryRun}
	err := s.write(ctx, by, func(w *writer) error {
		w.keepsReference, w.discard = true, dryRun
		u := &uploader{writer: w, upload: upload, receipt: receipt}
		// In this order: each step needs what the ones before it leave in u.
		for _, step := range []func(context.Context) error{
			u.begin, u.placeChangelog, u.claimRuns, u.groupResults, u.matchResults, u.saveEvals, u.saveJobCounts,
			u.saveChangelog, u.saveClaims, u.dateAfresh, u.dateByEvals, u.saveResults, u.settleCurves, u.finish,
		} {
			if err := step(ctx); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return receipt, nil
}

// uploader is an upload under way.
type uploader struct {
	*writer
	upload  *model.Upload
	receipt *model.Receipt

	id int64
	// claims holds a claim for each of the upload's runs, by the run's id.
	claims map[string]*claim
	// batches holds a batch for each series and run of the upload, in that order.
	batches []*batch
	// entries holds the changelog entries to store, each with its run.
	entries []model.ChangelogEntry
}

func (u *uploader) begin(ctx context.Context) error {
	err := u.tx.QueryRow(ctx, `INSERT INTO uploads (created_at, token, actor_type, actor_id, filename) VALUES ($1, $2, $3, $4, $5) RETURNING id`,
		u.now, u.by.Name, u.by.Type, u.by.ID, u.upload.Filename).Scan(&u.id)
	if err != nil {
		return fmt.Errorf("record the upload: %w", err)
	}
	if !u.receipt.DryRun {
		u.receipt.Upload = strconv.FormatInt(u.id, 10)
	}
	return nil
}

// groupResults sorts the results into batches, under the catalog's names.
func (u *uploader) groupResults(ctx context.Context) error {
	bySpelling := map[model.Series][]*model.Result{}
	for _, r := range u.upload.Results {
		bySpelling[r.Series] = append(bySpelling[r.Series], r)
	}
	spelled := slices.SortedFunc(maps.Keys(bySpelling), model.Series.Compare)
	normalized := column(spelled, u.Catalog.Normalize)
	distinct := slices.Compact(slices.SortedFunc(slices.Values(normalized), model.Series.Compare))
	u.warnOfNames(distinct)
	u.warnOfDeprecations(distinct)
	if err := u.addSeries(ctx, distinct); err != nil {
		return err
	}

	byKey := map[ingest.CurveKey]*batch{}
	for i, spelling := range spelled {
		series := u.seriesByName[normalized[i]]
		for _, r := range bySpelling[spelling] {
			claim := u.claims[r.Run.ID]
			key := ingest.CurveKey{Series: series.id, Run: claim.run.id}
			if byKey[key] == nil {
				byKey[key] = &batch{key: key, series: series.Series, claim: claim}
				u.batches = append(u.batches, byKey[key])
			}
			byKey[key].incoming = append(byKey[key].incoming, r)
		}
	}
	slices.SortFunc(u.batches, func(a, b *batch) int {
		return cmp.Or(a.series.Compare(b.series), cmp.Compare(a.key.Run, b.key.Run))
	})
	return nil
}

// matchResults tells the new results from those that their runs have already.
func (u *uploader) matchResults(ctx context.Context) error {
	var keys []ingest.CurveKey
	for _, b := range u.batches {
		if !b.claim.isNew {
			keys = append(keys, b.key)
		}
	}
	stored, err := u.resultsOf(ctx, keys)
	if err != nil {
		return err
	}
	for _, b := range u.batches {
		b.match(stored[b.key], u.id)
		b.claim.adds = b.claim.adds || b.added > 0
		u.addToReceipt(b)
	}
	return nil
}

func (u *uploader) addToReceipt(b *batch) {
	r := u.receipt
	r.Added, r.Failed, r.Unchanged = r.Added+b.added, r.Failed+b.failed, r.Unchanged+len(b.incoming)-b.added
	if len(r.Series) == 0 || r.Series[len(r.Series)-1].Series != b.series {
		r.Series = append(r.Series, model.SeriesCount{Series: b.series})
	}
	r.Series[len(r.Series)-1].Results += len(b.incoming)
}

func (u *uploader) saveResults(ctx context.Context) error {
	u.batches = slices.DeleteFunc(u.batches, func(b *batch) bool { return !b.changes() || b.claim.objection != nil })
	var fresh, amended []*resultRow
	for _, b := range u.batches {
		fresh, amended = append(fresh, b.fresh...), append(amended, b.amended...)
	}
	if err := u.amendResults(ctx, amended); err != nil || len(fresh) == 0 {
		return err
	}
	if err := u.identify(ctx, fresh); err != nil {
		return err
	}
	if err := u.addExtraNames(ctx, fresh); err != nil {
		return err
	}
	return u.insertResults(ctx, fresh)
}

// identify gives new results their own ids, and those of their spellings, layouts and recipes.
func (u *uploader) identify(ctx context.Context, fresh []*resultRow) error {
	spellingIDs, err := intern(ctx, u.writer, spellings, fresh, func(r *resultRow) model.Series { return r.Series })
	if err != nil {
		return err
	}
	layoutIDs, err := intern(ctx, u.writer, layouts, fresh, func(r *resultRow) model.Layout { return r.Layout })
	if err != nil {
		return err
	}
	recipeIDs, err := intern(ctx, u.writer, recipes, fresh, func(r *resultRow) model.Recipe { return r.Recipe })
	if err != nil {
		return err
	}
	// Writes take turns and results are never deleted, so this needs no sequence.
	var id int64
	if err := u.tx.QueryRow(ctx, `SELECT coalesce(max(id), 0) FROM results`).Scan(&id); err != nil {
		return fmt.Errorf("number the results: %w", err)
	}
	for i, r := range fresh {
		id++
		r.ID, r.spelling, r.layout, r.recipe = id, spellingIDs[i], layoutIDs[i], recipeIDs[i]
	}
	return nil
}

// amendResults stores what an upload can change of a stored result, which is nothing that was measured.
func (u *uploader) amendResults(ctx context.Context, rows []*resultRow) error {
	if len(rows) == 0 {
		return nil
	}
	return u.exec(ctx, "amend results", `
		WITH amended AS (
			SELECT * FROM unnest($2::bigint[], $3::integer[], $4::integer[]) AS amended (id, attempt, upload_id)
		), raised AS (
			INSERT INTO upload_attempts (result_id, upload_id, attempt)
			SELECT id, given.* FROM amended JOIN results r USING (id),
				LATERAL (VALUES (r.upload_id, r.attempt), ($1::integer, amended.attempt)) AS given
			WHERE NOT r.withdrawn
			ON CONFLICT DO NOTHING
		)
		UPDATE results SET attempt = amended.attempt, upload_id = amended.upload_id, withdrawn = false
		FROM amended WHERE results.id = amended.id`,
		u.id,
		column(rows, func(r *resultRow) int64 { return r.ID }),
		column(rows, func(r *resultRow) int { return r.Attempt }),
		column(rows, func(r *resultRow) int64 { return r.Upload }))
}

func (u *uploader) settleCurves(ctx context.Context) error {
	curves := column(u.batches, func(b *batch) *ingest.Curve { return u.newCurve(b.key, slices.Concat(b.stored, b.fresh)) })
	var movedRuns []int32
	for _, c := range u.claims {
		if c.moved {
			movedRuns = append(movedRuns, c.run.id)
		}
	}
	curves, err := u.updateCurves(ctx, curves, movedRuns...)
	u.warnOfNarrowing(curves)
	return err
}

func (u *uploader) finish(ctx context.Context) error {
	return u.exec(ctx, "record the upload", `UPDATE uploads SET added = $2, unchanged = $3 WHERE id = $1`,
		u.id, u.receipt.Added, u.receipt.Unchanged)
}
