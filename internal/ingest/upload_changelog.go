package ingest

import (
	"fmt"
	"slices"

	"paretoboard/internal/model"
)

type placedChangelog struct {
	// entries each name their run, if they have one.
	entries []model.ChangelogEntry
	// extraRuns holds that run, if the upload has no results or evals in it.
	extraRuns []*model.Run
	warnings  []model.Warning
}

// placeChangelog decides which run each entry of an upload is for.
func placeChangelog(u Upload, stored Stored) (p placedChangelog, err error) {
	run, own, shared := u.Changelog.Run, u.Changelog.Own, u.Changelog.Shared
	if run == nil && len(own) > 0 && len(u.Runs) == 1 {
		run = u.Runs[0] // an archive whose rows name their run
	}
	if run == nil {
		own, shared = nil, slices.Concat(own, shared)
	}
	if !mayPublish(u.By) && len(shared) > 0 {
		if run == nil {
			return p, model.Errorf(model.Forbidden, "changelog entries with no run would show on published ones, which this token can't change: "+
				"name a candidate run, or use a token of scope publish")
		}
		ofRun := slices.DeleteFunc(slices.Clone(shared), func(e model.ChangelogEntry) bool { return !e.BelongsTo(run) })
		if others := len(shared) - len(ofRun); others > 0 {
			p.warnings = append(p.warnings, warning("changelog_left_out", "%d entries of the changelog were left out, as this token can add only "+
				"those of its run's pull request: give pr, and upload the whole changelog with a token of scope publish", others))
		}
		own, shared = slices.Concat(own, ofRun), nil
	}
	p.entries = slices.Concat(shared, own)
	for i := len(shared); i < len(p.entries); i++ {
		p.entries[i].Run = run.ID
	}
	if len(own) == 0 || slices.Contains(idsOf(u.Runs), run.ID) {
		return p, nil
	}

	// A changelog that doesn't state a status leaves it as it is. Otherwise one that came before a candidate's results would
	// publish their run.
	stated := *run
	if stated.Status == "" && mayPublish(u.By) {
		if stated.Status = stored.Runs[run.ID].Status; len(stored.Statements[run.ID]) == 0 {
			p.warnings = append(p.warnings, warning("changelog_without_run", "there is no run %q yet: its changelog will show once it has results, "+
				"so give its date and other parameters with those", run.ID))
			return p, nil
		}
	}
	p.extraRuns = []*model.Run{&stated}
	return p, nil
}

// matchChangelog returns, once each, the sent entries that are new, and the ids of the stored ones of accepted runs.
func matchChangelog(
	sent []model.ChangelogEntry, stored []Row[model.ChangelogEntry], accepted func(run string) bool,
) (fresh []model.ChangelogEntry, resent []int64) {
	ids := map[string]int64{}
	for _, row := range stored {
		ids[fmt.Sprintf("%q", row.Value)] = row.ID
	}
	for _, entry := range sent {
		key := fmt.Sprintf("%q", entry)
		if id, known := ids[key]; !known {
			fresh = append(fresh, entry)
		} else if id != 0 && accepted(entry.Run) {
			resent = append(resent, id)
		}
		ids[key] = 0 // a duplicate needs nothing more
	}
	return fresh, resent
}
