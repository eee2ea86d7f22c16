package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype/zeronull"

	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
)

// statements returns, by the id of each of some runs, what its live uploads say of it, oldest first.
func (s *Snapshot) statements(ctx context.Context, runs []*ingest.Run) (map[string][]ingest.Statement, error) {
	byRun := map[string][]ingest.Statement{}
	if len(runs) == 0 {
		return byRun, nil
	}
	all, err := collect(ctx, s.tx, "the uploads of runs", func(row pgx.CollectableRow) (st ingest.Statement, err error) {
		var run int32
		err = row.Scan(&run, (*zeronull.Timestamptz)(&st.Date), &st.DefaultDate, &st.HasResults,
			&st.Mode, &st.Branch, &st.Commit, &st.URL, &st.PullRequest, &st.Note)
		if err == nil {
			st.ID = s.runs[run].ID
		}
		return st, err
	}, `
		SELECT run_id, date, default_date, has_results, mode, branch, commit_id, url, pull_request, note
		FROM upload_runs JOIN uploads ON uploads.id = upload_id
		WHERE run_id = ANY($1) AND withdrawn_at IS NULL ORDER BY upload_id`, column(runs, runKey))
	for _, st := range all {
		byRun[st.ID] = append(byRun[st.ID], st)
	}
	return byRun, err
}

func (w *writer) insertStatements(ctx context.Context, uploadID int64, statements []ingest.Statement, runKeys map[string]int32) error {
	columns := "upload_id run_id date default_date has_results mode branch commit_id url pull_request note"
	return copyRows(ctx, w, "upload_runs", columns, statements, func(_ int, s ingest.Statement) []any {
		return []any{
			uploadID, runKeys[s.ID], model.OrNil(s.Date.Truncate(time.Microsecond)), s.DefaultDate, s.HasResults,
			s.Mode, s.Branch, s.Commit, s.URL, s.PullRequest, s.Note,
		}
	})
}
