package store

import (
	"context"
	"fmt"
	"slices"
	"sort"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
)

// Deprecate stores a deprecation in place of any of the same scope, and returns it under the catalog's names.
func (s *Store) Deprecate(ctx context.Context, by model.Actor, d model.Deprecation) (model.Deprecation, error) {
	err := s.write(ctx, by, func(w *writer) error {
		stored, err := statedDeprecations(ctx, w.tx)
		if err != nil {
			return err
		}
		var replaced model.Deprecations
		if d, replaced, err = ingest.PlanDeprecation(w.Catalog, stored, d); err != nil {
			return err
		}
		if err := w.deleteDeprecations(ctx, replaced); err != nil {
			return err
		}
		err = w.exec(ctx, "store the deprecation", `
			INSERT INTO deprecations (model, workload, precision, date, reason, successor) VALUES ($1, $2, $3, $4, $5, $6)`,
			d.Model, d.Workload, d.Precision, d.Date.Start(), d.Reason, d.Successor)
		if err != nil {
			return err
		}
		return w.record(ctx, model.DeprecationAdded, ingest.ScopeOf(d), fmt.Sprintf("as of %s: %s", d.Date, d.Reason))
	})
	return d, err
}

// Undeprecate removes the stated deprecation of a scope.
func (s *Store) Undeprecate(ctx context.Context, by model.Actor, scope model.Deprecation) error {
	return s.write(ctx, by, func(w *writer) error {
		stored, err := statedDeprecations(ctx, w.tx)
		if err != nil {
			return err
		}
		scope, found, err := ingest.PlanUndeprecation(w.Catalog, stored, scope)
		if err != nil {
			return err
		}
		if err := w.deleteDeprecations(ctx, found); err != nil {
			return err
		}
		return w.record(ctx, model.DeprecationRemoved, ingest.ScopeOf(scope), "")
	})
}

func (w *writer) deleteDeprecations(ctx context.Context, stored model.Deprecations) error {
	return w.exec(ctx, "remove the deprecation", `
		DELETE FROM deprecations WHERE (model, workload, precision) IN (SELECT * FROM unnest($1::text[], $2::text[], $3::text[]))`,
		column(stored, func(d model.Deprecation) string { return d.Model }),
		column(stored, func(d model.Deprecation) string { return d.Workload }),
		column(stored, func(d model.Deprecation) string { return d.Precision }))
}

// loadDeprecations reads the stated deprecations under the catalog's present names, then those that follow from plans.
func (r *Reference) loadDeprecations(ctx context.Context, tx pgx.Tx) error {
	stated, err := statedDeprecations(ctx, tx)
	if err != nil {
		return err
	}
	for i, d := range stated {
		stated[i] = ingest.NormalizeDeprecation(r.Catalog, d)
	}
	archived, err := archivedDeprecations(ctx, tx, r.Catalog, time.Time{})
	if err != nil {
		return err
	}
	r.Deprecations = slices.Concat(stated, archived)
	r.archives.dates, err = collect(ctx, tx, "the dates of plans", pgx.RowTo[time.Time], `
		SELECT DISTINCT date FROM plan_versions WHERE date >= (SELECT min(date) FROM plan_versions WHERE archived) ORDER BY date`)
	return err
}

// archiveHistory remembers the deprecations that followed from plans at earlier times.
type archiveHistory struct {
	// dates are those of the versions of plans, from the first archive on.
	dates []time.Time
	// byPeriod holds model.Deprecations, by the number of the dates that have passed.
	byPeriod sync.Map
}

// SetDate makes the snapshot's Deprecations those that are in force at a time. Zero means today.
func (s *Snapshot) SetDate(ctx context.Context, asOf time.Time) error {
	asOf = s.orToday(asOf)
	all, dates := s.Reference.Deprecations, s.archives.dates
	if period := sort.Search(len(dates), func(i int) bool { return dates[i].After(asOf) }); period < len(dates) {
		cached, _ := s.archives.byPeriod.Load(period)
		archived, ok := cached.(model.Deprecations)
		if !ok {
			var err error
			if archived, err = archivedDeprecations(ctx, s.tx, s.Catalog, asOf); err != nil {
				return err
			}
			s.archives.byPeriod.Store(period, archived)
		}
		all = append(slices.DeleteFunc(slices.Clone(all), func(d model.Deprecation) bool { return d.Archived }), archived...)
	}
	s.Deprecations = all.InForce(model.DayOf(asOf))
	return nil
}

func statedDeprecations(ctx context.Context, tx pgx.Tx) (model.Deprecations, error) {
	return collect(ctx, tx, "deprecations", pgx.RowToStructByPos[model.Deprecation], `
		SELECT model, workload, precision, to_char(date, 'YYYY-MM-DD'), reason, successor, false
		FROM deprecations ORDER BY model, workload, precision`)
}
