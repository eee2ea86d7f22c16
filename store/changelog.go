package store

import (
	"context"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"paretoboard/internal/model"
)

// Changelog returns the entries that were uploaded for some runs, and all those that name no run.
func (s *Snapshot) Changelog(ctx context.Context, runs ...string) ([]model.ChangelogEntry, error) {
	return collect(ctx, s.tx, "the changelog", func(row pgx.CollectableRow) (entry model.ChangelogEntry, err error) {
		var encoded []byte
		if err := row.Scan(&entry.Run, &encoded); err != nil {
			return entry, err
		}
		err = json.Unmarshal(encoded, &entry)
		return entry, err
	}, `
		SELECT run, entry FROM changelog JOIN uploads ON uploads.id = upload_id
		WHERE run = ANY($1) AND withdrawn_at IS NULL`, append([]string{""}, runs...))
}

// placeChangelog decides which run each entry of the upload is for, and adds that run to those that the upload claims.
func (u *uploader) placeChangelog(ctx context.Context) error {
	changelog := u.upload.Changelog
	run, own, shared := changelog.Run, changelog.Own, changelog.Shared
	if run == nil && len(own) > 0 && len(u.upload.Runs) == 1 {
		run = u.upload.Runs[0] // an archive whose rows name their run
	}
	if run == nil {
		own, shared = nil, slices.Concat(own, shared)
	}
	if !u.by.Scope.Includes(model.ScopePublish) && len(shared) > 0 {
		if run == nil {
			return model.Errorf(model.Forbidden, "changelog entries with no run would show on published ones, which this token can't change: "+
				"name a candidate run, or use a token of scope publish")
		}
		ofRun := slices.DeleteFunc(slices.Clone(shared), func(e model.ChangelogEntry) bool { return !e.BelongsTo(run) })
		if others := len(shared) - len(ofRun); others > 0 {
			u.warn("changelog_left_out", "%d entries of the changelog were left out, as this token can add only those of its run's pull request: "+
				"give pr, and upload the whole changelog with a token of scope publish", others)
		}
		own, shared = slices.Concat(own, ofRun), nil
	}
	u.entries = slices.Concat(shared, own)
	if len(own) == 0 {
		return nil
	}
	for i := len(shared); i < len(u.entries); i++ {
		u.entries[i].Run = run.ID
	}
	return u.claimForChangelog(ctx, *run)
}

// claimForChangelog treats the entries' run as results would theirs, except that a changelog which doesn't state a status
// has no say in it: else one that came before a candidate's results would publish their run.
func (u *uploader) claimForChangelog(ctx context.Context, stated model.Run) error {
	if slices.ContainsFunc(u.upload.Runs, func(r *model.Run) bool { return r.ID == stated.ID }) {
		return nil
	}
	if stated.Status == "" && u.by.Scope.Includes(model.ScopePublish) {
		found, err := u.queryRuns(ctx, `WHERE name = $1`, stated.ID)
		if err != nil {
			return err
		}
		if len(found) == 0 {
			u.warn("changelog_without_run", "there is no run %q yet: its changelog will show once it has results, "+
				"so give its date and other parameters with those", stated.ID)
			return nil
		}
		stated.Status = found[0].Status
	}
	upload := *u.upload // the caller's may be stored again after a rehearsal
	upload.Runs = append(slices.Clone(upload.Runs), &stated)
	u.upload = &upload
	return nil
}

// saveChangelog stores the entries that are new.
func (u *uploader) saveChangelog(ctx context.Context) error {
	if len(u.entries) == 0 {
		return nil
	}
	encoded, _, err := encodeAll(u.entries)
	if err != nil {
		return err
	}
	runs, err := collect(ctx, u.tx, "new changelog entries", pgx.RowTo[string], `
		INSERT INTO changelog (upload_id, run, entry)
		SELECT $1, * FROM (
			SELECT run, entry::jsonb FROM unnest($2::text[], $3::text[]) AS incoming (run, entry)
			EXCEPT
			SELECT run, entry FROM changelog JOIN uploads ON uploads.id = upload_id WHERE run = ANY($2) AND withdrawn_at IS NULL
		) AS fresh
		RETURNING run`, u.id, column(u.entries, func(e model.ChangelogEntry) string { return e.Run }), encoded)
	if err != nil {
		return err
	}
	for _, run := range runs {
		if c := u.claims[run]; c != nil {
			c.adds = true
		}
	}
	r := u.receipt
	r.Changelog, r.Added, r.Unchanged = len(u.entries), r.Added+len(runs), r.Unchanged+len(u.entries)-len(runs)
	return nil
}
