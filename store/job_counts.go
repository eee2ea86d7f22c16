package store

import (
	"cmp"
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
)

// JobCounts returns the counts that aren't withdrawn, of the filter's hardware and up to its time, oldest first.
func (s *Snapshot) JobCounts(ctx context.Context, filter model.Filter) ([]model.JobCount, error) {
	rows, err := s.queryJobCounts(ctx, `($1::timestamptz IS NULL OR date <= $1)`, model.OrNil(filter.AsOf))
	ofHardware := model.Filter{Hardware: filter.Hardware}
	counts := column(rows, func(row ingest.Row[model.JobCount]) model.JobCount { return row.Value })
	counts = slices.DeleteFunc(counts, func(c model.JobCount) bool { return !ofHardware.Matches(&model.Series{Hardware: c.Hardware}) })
	slices.SortFunc(counts, func(a, b model.JobCount) int {
		return cmp.Or(a.Date.Compare(b.Date), cmp.Compare(a.Hardware, b.Hardware), cmp.Compare(a.Total, b.Total), cmp.Compare(a.Succeeded, b.Succeeded))
	})
	return counts, err
}

func (s *Snapshot) queryJobCounts(ctx context.Context, condition string, args ...any) ([]ingest.Row[model.JobCount], error) {
	return collect(ctx, s.tx, "job counts", func(row pgx.CollectableRow) (r ingest.Row[model.JobCount], err error) {
		c := &r.Value
		err = row.Scan(&r.ID, &c.Hardware, &c.Date, &c.Succeeded, &c.Total)
		c.Hardware, c.Date = s.Catalog.Key(model.DimHardware, c.Hardware), c.Date.UTC()
		return r, err
	}, `
		SELECT job_counts.id, hardware, date, succeeded, total FROM job_counts JOIN uploads ON uploads.id = upload_id
		WHERE withdrawn_at IS NULL AND `+condition+` ORDER BY job_counts.id`, args...)
}

func (w *writer) insertJobCounts(ctx context.Context, uploadID int64, counts []model.JobCount) error {
	return copyRows(ctx, w, "job_counts", "date upload_id succeeded total hardware", counts, func(_ int, c model.JobCount) []any {
		return []any{c.Date, uploadID, c.Succeeded, c.Total, c.Hardware}
	})
}
