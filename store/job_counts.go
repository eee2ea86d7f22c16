package store

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
)

// JobCounts returns the counts that aren't withdrawn, of the filter's hardware and up to its time, oldest first.
func (s *Snapshot) JobCounts(ctx context.Context, filter model.Filter) ([]model.JobCount, error) {
	counts, err := s.queryJobCounts(ctx, `($1::timestamptz IS NULL OR date <= $1)`, nullable(filter.AsOf))
	ofHardware := model.Filter{Hardware: filter.Hardware}
	counts = slices.DeleteFunc(counts, func(c model.JobCount) bool { return !ofHardware.Matches(model.Series{Hardware: c.Hardware}) })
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
			keys[c.Hardware] = r.Catalog.Key(catalog.Hardware, c.Hardware)
		}
		c.Hardware, c.Date = keys[c.Hardware], c.Date.UTC().Truncate(time.Microsecond)
	}
}
