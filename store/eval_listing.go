package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/model"
	"paretoboard/internal/quality"
)

// evalsAtOnce is about how many evals a listing holds in memory, however long it is.
const evalsAtOnce = 1000

// EvalListing picks evals. Withdrawn ones are never listed, and as evals have no workload, the filter's are ignored.
type EvalListing struct {
	Filter model.Filter
	// All adds the evals of candidate and retracted runs, and superseded attempts.
	All bool
	// Run, if set, lists all the evals of that run.
	Run string
	// After, if set, starts the listing after the eval of that id.
	After int64
	// NewestFirst lists by date before all else.
	NewestFirst bool
}

// Evals returns the matching evals of runs of any status.
//
// Deprecated: Use [Snapshot.VisitEvals], which doesn't hold them all in memory.
func (s *Snapshot) Evals(ctx context.Context, filter model.Filter) (evals []*model.Eval, err error) {
	err = s.VisitEvals(ctx, EvalListing{Filter: filter, All: true}, func(e *model.Eval) error {
		evals = append(evals, e)
		return nil
	})
	return evals, err
}

// VisitEvals visits the listing's evals in the order of [model.Eval.Compare]. It stops at the first error, which it returns.
//
// Reports are merged and attempts superseded within a run's evals of a series and task, so those are loaded together.
// Postgres sorts these groups by their first place in the listing, and an eval is held until no later group can precede it.
func (s *Snapshot) VisitEvals(ctx context.Context, listing EvalListing, visit func(*model.Eval) error) error {
	l := &evalLister{Snapshot: s, EvalListing: listing, visit: visit}
	series := s.evaluatedSeries(listing.Filter)
	if listing.Run != "" {
		run, err := s.runNamed(ctx, listing.Run)
		if err != nil {
			return err
		}
		l.All, l.onlyRun = true, &run.Key
	}
	if listing.After != 0 {
		if err := l.findAfter(ctx); err != nil {
			return err
		}
	}
	if listing.NewestFirst {
		return l.list(ctx, series)
	}
	series = slices.DeleteFunc(series, func(s model.Series) bool { return l.after != nil && s.Compare(l.after.Series) < 0 })
	for some := range slices.Chunk(series, seriesAtOnce) {
		if err := l.list(ctx, some); err != nil {
			return err
		}
	}
	return nil
}

type evalLister struct {
	*Snapshot
	EvalListing
	visit   func(*model.Eval) error
	onlyRun *int32
	after   *model.Eval // the last eval of the page before, or nil
	held    []*model.Eval
}

// findAfter loads the eval that the listing follows, even if it has since been withdrawn.
func (l *evalLister) findAfter(ctx context.Context) error {
	reports, err := l.queryReports(ctx, `
		evals.id = $1 OR withdrawn_at IS NULL AND (run_id, task) = (SELECT run_id, task FROM evals WHERE id = $1)`, l.After)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(reports, func(e *model.Eval) bool { return e.ID == l.After })
	if at < 0 {
		return model.Errorf(model.Invalid, "after: %d is no eval: pass the \"next\" of the page before", l.After)
	}
	key := reports[at].Key()
	l.after = mergeReports(slices.DeleteFunc(reports, func(e *model.Eval) bool { return e.Key() != key }))[0]
	return nil
}

// evalGroup is a run's evals of a series and task, and the first and the last date at which the listing can have them.
type evalGroup struct {
	accuracyKey
	evals    int
	from, to time.Time
}

// list visits the evals of some series, which are in order.
func (l *evalLister) list(ctx context.Context, series []model.Series) error {
	if err := l.openGroups(ctx, series); err != nil {
		return err
	}
	defer l.tx.Exec(ctx, `CLOSE eval_groups`) //nolint:errcheck // it closes with the transaction anyway

	var keys []accuracyKey
	for evals := 0; ; {
		groups, err := l.nextGroups(ctx)
		if err != nil {
			return err
		}
		if len(groups) == 0 {
			return l.visitBefore(ctx, keys, nil)
		}
		for _, g := range groups {
			if l.after != nil && l.comparePlaces(l.placeOf(g, g.to), l.after) < 0 {
				continue
			}
			if evals >= evalsAtOnce {
				if err := l.visitBefore(ctx, keys, l.placeOf(g, g.from)); err != nil {
					return err
				}
				keys, evals = keys[:0], 0
			}
			keys, evals = append(keys, g.accuracyKey), evals+g.evals
		}
	}
}

func (l *evalLister) openGroups(ctx context.Context, series []model.Series) error {
	var ranks, spellingIDs []int32
	for rank, s := range series {
		for _, id := range l.evalSpellingsOf[s] {
			ranks, spellingIDs = append(ranks, int32(rank)), append(spellingIDs, id)
		}
	}
	order := `rank, task COLLATE "C", earliest`
	if l.NewestFirst {
		order = `latest DESC, rank, task COLLATE "C"`
	}
	_, err := l.tx.Exec(ctx, `
		DECLARE eval_groups NO SCROLL CURSOR FOR
		SELECT min(spelling_id), task, run_id, count(*),
			min(coalesce(evals.date, runs.date)) AS earliest, max(coalesce(evals.date, runs.date)) AS latest
		FROM unnest($1::integer[], $2::integer[]) AS listed (rank, spelling_id) JOIN evals USING (spelling_id) JOIN runs ON runs.id = run_id
		WHERE ($3 OR status = 'published') AND ($4::integer IS NULL OR run_id = $4)
		GROUP BY rank, task, run_id ORDER BY `+order, ranks, spellingIDs, l.All, l.onlyRun)
	if err != nil {
		return fmt.Errorf("list evals: %w", err)
	}
	return nil
}

func (l *evalLister) nextGroups(ctx context.Context) ([]evalGroup, error) {
	return collect(ctx, l.tx, "the runs of evals", func(row pgx.CollectableRow) (g evalGroup, err error) {
		if err = row.Scan(&g.Spelling, &g.Task, &g.Run, &g.evals, &g.from, &g.to); l.NewestFirst {
			g.from, g.to = g.to, g.from
		}
		g.accuracyKey = l.byFirstSpelling(g.accuracyKey)
		return g, err
	}, fmt.Sprint(`FETCH `, evalsAtOnce, ` FROM eval_groups`))
}

// visitBefore loads more evals, and visits all those that precede a place, or all if that is nil.
func (l *evalLister) visitBefore(ctx context.Context, keys []accuracyKey, end *model.Eval) error {
	if len(l.runs)+len(l.layouts) > maxCachedRows {
		l.clearCache()
	}
	groups, err := l.evalsOf(ctx, keys, l.Filter.AsOf)
	if err != nil {
		return err
	}
	for _, evals := range groups {
		if !l.All {
			evals = quality.LastAttempts(evals)
		}
		l.held = append(l.held, evals...)
	}
	slices.SortFunc(l.held, l.compare)
	visited := 0
	for _, e := range l.held {
		if end != nil && l.comparePlaces(e, end) >= 0 {
			break
		}
		if visited++; l.after == nil || l.compare(e, l.after) > 0 {
			if err := l.visit(e); err != nil {
				return err
			}
		}
	}
	l.held = slices.Delete(l.held, 0, visited)
	return nil
}

// placeOf is an eval with no more than [evalLister.comparePlaces] looks at.
func (l *evalLister) placeOf(g evalGroup, date time.Time) *model.Eval {
	return &model.Eval{Series: l.evaluated[g.Spelling], Task: g.Task, Date: date}
}

// comparePlaces is as much of the listing's order as the groups are sorted by.
func (l *evalLister) comparePlaces(a, b *model.Eval) int {
	if l.NewestFirst && !a.Date.Equal(b.Date) {
		return b.Date.Compare(a.Date)
	}
	return cmp.Or(a.Series.Compare(b.Series), cmp.Compare(a.Task, b.Task), a.Date.Compare(b.Date))
}

func (l *evalLister) compare(a, b *model.Eval) int {
	if order := l.comparePlaces(a, b); order != 0 {
		return order
	}
	return a.Compare(b)
}
