package store

import (
	"cmp"
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/curve"
	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
	"paretoboard/internal/parallel"
)

// A listing holds this much in memory, however long it is.
const (
	seriesAtOnce  = 32
	resultsAtOnce = 2000
	// maxCachedRows is how many runs, layouts and recipes a listing caches before it clears the cache.
	maxCachedRows = 20_000
)

// Listing picks results.
type Listing struct {
	Filter model.Filter
	// All lists every stored result, whatever its status, instead of those that stand for the current curves.
	All bool
	// Run, if set, lists all the results of that run.
	Run string
	// After, if set, starts the listing after the result of that id.
	After int64
}

// Visit receives some results of one series, and the series' current curve, which may be nil.
type Visit func(results []*model.Result, current *curve.Curve) error

// Results visits the listing's results by series, then by run, oldest first, then by id.
// It stops at the first error, which it returns. It reads on during a visit, which therefore must not query the snapshot.
func (s *Snapshot) Results(ctx context.Context, listing Listing, visit Visit) error {
	type part struct {
		results []*model.Result
		current *curve.Curve
	}
	return parallel.Pipe(func(send func(part) error) error {
		l := &lister{Snapshot: s, until: positionAfter(listing.Filter.AsOf)}
		l.visit = func(results []*model.Result, current *curve.Curve) error { return send(part{results, current}) }
		return l.list(ctx, listing)
	}, func(p part) error { return visit(p.results, p.current) })
}

type lister struct {
	*Snapshot
	visit Visit
	until []byte
	run   *ingest.Run // the only run to list, or nil
	after *resultRow  // the last result of the page before, or nil
}

func (l *lister) list(ctx context.Context, listing Listing) error {
	ids, err := l.start(ctx, listing)
	if err != nil {
		return err
	}
	for some := range slices.Chunk(ids, seriesAtOnce) {
		current, err := l.currentCurves(ctx, some)
		if err != nil {
			return err
		}
		for _, id := range some {
			if listing.All || l.run != nil {
				err = l.visitStored(ctx, id, current[id])
			} else {
				err = l.visitStanding(current[id])
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// start looks up what the listing names, and returns the series that are left to list.
func (l *lister) start(ctx context.Context, listing Listing) (seriesIDs []int32, err error) {
	seriesIDs = l.seriesIDs(listing.Filter)
	if listing.Run != "" {
		if l.run, err = l.runNamed(ctx, listing.Run); err != nil {
			return nil, err
		}
		inRun, err := collect(ctx, l.tx, "the run's series", pgx.RowTo[int32],
			`SELECT series_id FROM curves WHERE run_id = $1 ORDER BY series_id`, l.run.Key)
		if err != nil {
			return nil, err
		}
		seriesIDs = slices.DeleteFunc(seriesIDs, func(id int32) bool {
			_, found := slices.BinarySearch(inRun, id)
			return !found
		})
	}
	if listing.After != 0 {
		found, err := l.resultsByID(ctx, []int64{listing.After})
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, model.Errorf(model.Invalid, "after: %d is no result: pass the \"next\" of the page before", listing.After)
		}
		l.after = found[0]
		seriesIDs = slices.DeleteFunc(seriesIDs, func(id int32) bool { return l.seriesByID[id].Compare(l.after.Series) < 0 })
	}
	return seriesIDs, nil
}

func (l *lister) currentCurves(ctx context.Context, seriesIDs []int32) (map[int32]*curve.Curve, error) {
	rows, err := l.curvesBefore(ctx, seriesIDs, l.until)
	if err != nil {
		return nil, err
	}
	curves, err := l.withResults(ctx, rows)
	if err != nil {
		return nil, err
	}
	var results []*model.Result
	bySeries := make(map[int32]*curve.Curve, len(curves))
	for i, c := range curves {
		bySeries[rows[i].Series] = c
		for _, point := range c.Points {
			results = append(results, point.Result)
		}
	}
	return bySeries, l.LoadExtras(ctx, results)
}

func (l *lister) visitStanding(current *curve.Curve) error {
	if current == nil {
		return nil
	}
	results := column(current.Points, func(p curve.Standing) *model.Result { return p.Result })
	slices.SortFunc(results, compareListed)
	return l.emit(results, current)
}

// visitStored lists the results of a series a few runs at a time.
func (l *lister) visitStored(ctx context.Context, seriesID int32, current *curve.Curve) error {
	from := []byte{}
	if l.after != nil && l.after.key.Series == seriesID {
		from = model.PositionAt(l.after.Run.Date)
	}
	var onlyRun *int32
	if l.run != nil {
		onlyRun = &l.run.Key
	}
	type size struct {
		Run     int32
		Results int
	}
	sizes, err := collect(ctx, l.tx, "the series' runs", pgx.RowToStructByPos[size], `
		SELECT run_id, results FROM curves
		WHERE series_id = $1 AND position >= $2 AND position < $3 AND ($4::integer IS NULL OR run_id = $4)
		ORDER BY position`, seriesID, from, l.until, onlyRun)
	if err != nil {
		return err
	}

	var keys []ingest.CurveKey
	pending := 0
	for i, size := range sizes {
		// A curve whose results are all withdrawn doesn't tell how many they are.
		keys, pending = append(keys, ingest.CurveKey{Series: seriesID, Run: size.Run}), pending+cmp.Or(size.Results, resultsAtOnce)
		if pending >= resultsAtOnce || i == len(sizes)-1 {
			if err := l.visitCurves(ctx, keys, current); err != nil {
				return err
			}
			keys, pending = keys[:0], 0
		}
	}
	return nil
}

func (l *lister) visitCurves(ctx context.Context, keys []ingest.CurveKey, current *curve.Curve) error {
	if len(l.runs)+len(l.layouts)+len(l.recipes) > maxCachedRows {
		l.clearCache()
	}
	byCurve, err := l.resultsOf(ctx, keys)
	if err != nil {
		return err
	}
	var results []*model.Result
	for _, key := range keys {
		results = append(results, curve.WithoutRedundant(resultsIn(byCurve[key]))...)
	}
	return l.emit(results, current)
}

func (l *lister) emit(results []*model.Result, current *curve.Curve) error {
	if l.after != nil {
		results = slices.DeleteFunc(results, func(r *model.Result) bool { return compareListed(r, l.after.Result) <= 0 })
	}
	if len(results) == 0 {
		return nil
	}
	return l.visit(results, current)
}

func compareListed(a, b *model.Result) int {
	return cmp.Or(a.Series.Compare(b.Series), a.Run.Compare(b.Run), cmp.Compare(a.ID, b.ID))
}
