package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/model"
)

// JobCounts returns the counts that aren't withdrawn, of the filter's hardware and up to its time, oldest first.
func (s *Snapshot) JobCounts(ctx context.Context, filter model.Filter) ([]model.JobCount, error) {
	counts, err := s.queryJobCounts(ctx, `($1::timestamptz IS NULL OR date <= $1)`, model.OrNil(filter.AsOf))
	ofHardware := model.Filter{Hardware: filter.Hardware}
	counts = slices.DeleteFunc(counts, func(c model.JobCount) bool { return !ofHardware.Matches(&model.Series{Hardware: c.Hardware}) })
	slices.SortFunc(counts, func(a, b model.JobCount) int {
		return cmp.Or(a.Date.Compare(b.Date), cmp.Compare(a.Hardware, b.Hardware), cmp.Compare(a.Total, b.Total), cmp.Compare(a.Succeeded, b.Succeeded))
	})
	return counts, err
}

func (s *Snapshot) queryJobCounts(ctx context.Context, condition string, args ...any) ([]model.JobCount, error) {
	counts, err := collect(ctx, s.tx, "job counts", pgx.RowToStructByPos[model.JobCount], `
		SELECT hardware, date, succeeded, total FROM job_counts JOIN uploads ON uploads.id = upload_id
		WHERE withdrawn_at IS NULL AND `+condition, args...)
	s.normalizeJobCounts(counts)
	return counts, err
}

// normalizeJobCounts makes equal counts compare equal.
func (r *Reference) normalizeJobCounts(counts []model.JobCount) {
	keys := map[string]string{}
	for i := range counts {
		c := &counts[i]
		if keys[c.Hardware] == "" {
			keys[c.Hardware] = r.Catalog.Key(model.DimHardware, c.Hardware)
		}
		c.Hardware, c.Date = keys[c.Hardware], c.Date.UTC().Truncate(time.Microsecond)
	}
}

// saveJobCounts stores the counts that are new. The nth of a file's equal rows is new if fewer than n are stored.
func (u *uploader) saveJobCounts(ctx context.Context) error {
	all := slices.Concat(u.upload.JobCounts...)
	if len(all) == 0 {
		return nil
	}
	stored, err := u.queryJobCounts(ctx, `date IN (SELECT unnest($1::timestamptz[]))`, column(all, func(c model.JobCount) time.Time { return c.Date }))
	if err != nil {
		return err
	}
	known := map[model.JobCount]int{}
	for _, count := range stored {
		known[count]++
	}
	var fresh []model.JobCount
	for _, file := range u.upload.JobCounts {
		normalized, seen := slices.Clone(file), map[model.JobCount]int{}
		u.normalizeJobCounts(normalized)
		for i, count := range normalized {
			if seen[count]++; seen[count] > known[count] {
				known[count], fresh = seen[count], append(fresh, file[i])
			}
		}
	}
	if len(fresh) > 0 && !u.by.Scope.Includes(model.ScopePublish) {
		return model.Errorf(model.Forbidden,
			"job counts belong to no run and are published at once, which this token can't do: leave them out, or use a token of scope publish")
	}

	r := u.receipt
	r.JobCounts, r.Added, r.Unchanged = len(all), r.Added+len(fresh), r.Unchanged+len(all)-len(fresh)
	_, err = u.tx.CopyFrom(ctx, pgx.Identifier{"job_counts"}, []string{"date", "upload_id", "succeeded", "total", "hardware"},
		pgx.CopyFromSlice(len(fresh), func(i int) ([]any, error) {
			return []any{fresh[i].Date, u.id, fresh[i].Succeeded, fresh[i].Total, fresh[i].Hardware}, nil
		}))
	if err != nil {
		return fmt.Errorf("store job counts: %w", err)
	}
	return nil
}
