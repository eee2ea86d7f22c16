package store

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
)

// Nothing is stored for a link. Results never change, each names its upload, and the events put uploads and edits of
// runs in order, so the curves of any earlier moment can be derived again.

// past is how the database differed at an earlier moment.
type past struct {
	seen model.Seen
	// nextUpload is the id of the first upload since, and withdrawn lists the earlier ones that have been withdrawn since.
	nextUpload int64
	withdrawn  []int64
	// runs holds the runs that have been edited or uploaded to since: Before as they were, and After as they are.
	runs map[int32]ingest.RunUpdate
	// newRuns are those that had no upload yet.
	newRuns []int32
}

func (p *past) touchedRuns() []int32 {
	return slices.AppendSeq(slices.Clone(p.newRuns), maps.Keys(p.runs))
}

// Rewind makes the snapshot's curves and history those of an earlier moment, less what has been withdrawn since.
// Names, prices, deprecations and accuracy stay those of today.
func (s *Snapshot) Rewind(seen model.Seen) { s.seen = seen }

// loadPast reads how the database differed at a moment. The snapshot's runs are then as they were.
func (s *Snapshot) loadPast(ctx context.Context, seen model.Seen) (*past, error) {
	if s.past != nil && s.past.seen == seen {
		return s.past, nil
	}
	p := &past{seen: seen, runs: map[int32]ingest.RunUpdate{}}
	err := s.tx.QueryRow(ctx, `
		SELECT coalesce((SELECT subject::bigint FROM events WHERE id >= $1 AND action = $2 ORDER BY id LIMIT 1), $4),
			ARRAY(SELECT subject::bigint FROM events WHERE id >= $1 AND action = $3)`,
		seen, model.UploadAdded, model.UploadWithdrawn, math.MaxInt32).Scan(&p.nextUpload, &p.withdrawn)
	if err != nil {
		return nil, fmt.Errorf("read the later uploads: %w", err)
	}
	p.withdrawn = slices.DeleteFunc(p.withdrawn, func(id int64) bool { return id >= p.nextUpload })

	type touched struct {
		Run int32
		// Uploads counts its live uploads until then.
		Uploads int
	}
	all, err := collect(ctx, s.tx, "the runs that have changed", pgx.RowToStructByPos[touched], `
		SELECT run_id, count(*) FILTER (WHERE upload_id < $2 AND withdrawn_at IS NULL)
		FROM upload_runs JOIN uploads ON uploads.id = upload_id
		WHERE run_id IN (
			SELECT run_id FROM upload_runs WHERE upload_id >= $2
			UNION SELECT runs.id FROM events JOIN runs ON runs.name = subject WHERE events.id >= $1 AND action LIKE 'run.%')
		GROUP BY run_id`, seen, p.nextUpload)
	if err != nil {
		return nil, err
	}
	uploads := map[int32]int{}
	for _, t := range all {
		if t.Uploads == 0 {
			p.newRuns = append(p.newRuns, t.Run)
		} else {
			uploads[t.Run] = t.Uploads
		}
	}
	s.past = p
	return p, s.rewindRuns(ctx, p, uploads)
}

// rewindRuns fills the runs of a past, given how many of its live uploads each had then.
func (s *Snapshot) rewindRuns(ctx context.Context, p *past, uploads map[int32]int) error {
	if len(uploads) == 0 {
		return nil
	}
	runs, err := s.queryRuns(ctx, `WHERE id = ANY($1)`, slices.Collect(maps.Keys(uploads)))
	if err != nil {
		return err
	}
	statements, err := s.statements(ctx, runs)
	if err != nil {
		return err
	}
	before, since := map[string][]model.Event{}, map[string][]model.Event{}
	_, err = collect(ctx, s.tx, "the edits of runs", func(row pgx.CollectableRow) (e model.Event, err error) {
		var isLater bool
		if err = row.Scan(&e.Subject, &e.Action, &e.Detail, &isLater); isLater {
			since[e.Subject] = append(since[e.Subject], e)
		} else {
			before[e.Subject] = append(before[e.Subject], e)
		}
		return e, err
	}, `SELECT subject, action, detail, id >= $2 FROM events WHERE subject = ANY($1) AND action LIKE 'run.%' ORDER BY id`,
		column(runs, func(r *ingest.Run) string { return r.ID }), p.seen)
	for _, run := range runs {
		then := run.Rewind(statements[run.ID][:uploads[run.Key]], before[run.ID], since[run.ID])
		p.runs[run.Key], s.runs[run.Key] = ingest.RunUpdate{Before: then, After: *run}, &then
	}
	return err
}

// pastHistory returns the charted curves that some series had before a position, at the moment that the snapshot is
// rewound to. They are by series, then oldest first, and a partial one has only its own marks.
func (s *Snapshot) pastHistory(ctx context.Context, seriesIDs []int32, position []byte) ([]*ingest.Curve, error) {
	p, err := s.loadPast(ctx, s.seen)
	if err != nil {
		return nil, err
	}
	rows, err := s.queryCurveRows(ctx, `
		SELECT `+curveColumns+` FROM curves c
		WHERE c.series_id = ANY($1) AND (c.charted OR c.run_id = ANY($2)) AND c.run_id <> ALL(coalesce($3::integer[], '{}'))`,
		seriesIDs, slices.Collect(maps.Keys(p.runs)), p.newRuns)
	if err != nil {
		return nil, err
	}
	changed := func(run int32) bool { return p.runs[run].Before.Key != 0 }
	var keys []ingest.CurveKey
	for _, row := range rows {
		if changed(row.Run) {
			keys = append(keys, row.CurveKey)
		}
	}
	results, err := s.resultsOf(ctx, keys)
	if err != nil {
		return nil, err
	}
	for i, row := range rows {
		if changed(row.Run) {
			rows[i] = s.newCurve(row.CurveKey, slices.DeleteFunc(results[row.CurveKey], func(r *resultRow) bool { return r.Upload >= p.nextUpload }))
			rows[i].SetRun(&s.runs[row.Run].Run)
		}
	}
	rows = ingest.Rechain(slices.DeleteFunc(rows, func(c *ingest.Curve) bool { return bytes.Compare(c.Position, position) >= 0 }), changed)
	s.sortCurves(rows)
	return rows, nil
}

// pastCurvesBefore is [Snapshot.curvesBefore] for a snapshot that is rewound. It reads the history of those series
// alone in which something has happened since.
func (s *Snapshot) pastCurvesBefore(ctx context.Context, seriesIDs []int32, position []byte) ([]*ingest.Curve, error) {
	p, err := s.loadPast(ctx, s.seen)
	if err != nil {
		return nil, err
	}
	touched, err := collect(ctx, s.tx, "the series that have changed", pgx.RowTo[int32],
		`SELECT DISTINCT series_id FROM curves WHERE run_id = ANY($1) AND series_id = ANY($2) ORDER BY 1`, p.touchedRuns(), seriesIDs)
	if err != nil {
		return nil, err
	}
	rows, err := s.storedCurvesBefore(ctx, slices.DeleteFunc(slices.Clone(seriesIDs), func(id int32) bool {
		_, found := slices.BinarySearch(touched, id)
		return found
	}), position)
	if err != nil {
		return nil, err
	}
	const seriesAtOnce = 50
	for some := range slices.Chunk(touched, seriesAtOnce) {
		history, err := s.pastHistory(ctx, some, position)
		if err != nil {
			return nil, err
		}
		for i, c := range history {
			if i == len(history)-1 || history[i+1].Series != c.Series {
				c.Marks, rows = ingest.WholeMarks(history[:i+1]), append(rows, c)
			}
		}
	}
	s.sortCurves(rows)
	return rows, nil
}

// ChangesSince says what has happened since a moment to the matching series, up to the filter's time.
func (s *Snapshot) ChangesSince(ctx context.Context, seen model.Seen, filter model.Filter) (changes model.ChangesSince, err error) {
	p, err := s.loadPast(ctx, seen)
	if err != nil {
		return changes, err
	}
	var moved, retracted []int32
	for key, run := range p.runs {
		switch was, is := run.Before.Status == model.Published, run.After.Status == model.Published; {
		case was && !is:
			retracted = append(retracted, key)
		case is && run.Moves():
			moved = append(moved, key)
		}
	}
	err = s.tx.QueryRow(ctx, `
		WITH matching AS NOT MATERIALIZED (SELECT * FROM curves WHERE series_id = ANY($1) AND position < $2)
		SELECT
			EXISTS (SELECT FROM matching c WHERE run_id = ANY($3) AND charted AND (run_id = ANY($4) OR EXISTS (
				SELECT FROM results r WHERE (r.series_id, r.run_id) = (c.series_id, c.run_id) AND upload_id >= $5 AND NOT (r.withdrawn OR r.failed)))),
			ARRAY(SELECT name FROM runs WHERE id IN (SELECT run_id FROM matching WHERE run_id = ANY($6) AND own > 0) ORDER BY position),
			EXISTS (
				SELECT FROM upload_runs u JOIN runs ON runs.id = u.run_id JOIN matching c USING (run_id)
				JOIN results r ON (r.series_id, r.run_id, r.upload_id) = (c.series_id, c.run_id, u.upload_id)
				WHERE u.upload_id = ANY($7) AND r.withdrawn AND runs.status <> 'candidate')`,
		s.seriesIDs(filter), positionAfter(filter.AsOf), p.touchedRuns(), moved, p.nextUpload, retracted, p.withdrawn).
		Scan(&changes.Newer, &changes.Retracted, &changes.Withdrawn)
	if err != nil {
		return changes, fmt.Errorf("look for newer data: %w", err)
	}
	return changes, nil
}
