package store

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
)

// Deprecate stores a deprecation in place of any of the same scope, and returns it under the catalog's names.
func (s *Store) Deprecate(ctx context.Context, by model.Actor, d model.Deprecation) (model.Deprecation, error) {
	err := s.write(ctx, by, func(w *writer) error {
		d = normalizeDeprecation(d, w.Catalog)
		switch {
		case d.Model == "" && (d.Workload == "" || d.Precision != ""):
			return model.Errorf(model.Invalid, "a deprecation needs a scope: give a model, a workload, or a model with a workload or precision")
		case d.Successor != "" && d.Successor == d.Model && d.Workload+d.Precision == "":
			return model.Errorf(model.Invalid, "successor: %q is the deprecated model itself: name another, or none", d.Successor)
		}
		if _, err := w.deleteDeprecations(ctx, d); err != nil {
			return err
		}
		err := w.exec(ctx, "store the deprecation", `
			INSERT INTO deprecations (model, workload, precision, date, reason, successor) VALUES ($1, $2, $3, $4, $5, $6)`,
			d.Model, d.Workload, d.Precision, d.Date.Start(), d.Reason, d.Successor)
		if err != nil {
			return err
		}
		return w.record(ctx, model.DeprecationAdded, scopeOf(d), fmt.Sprintf("as of %s: %s", d.Date, d.Reason))
	})
	return d, err
}

// Undeprecate removes the stated deprecation of a scope.
func (s *Store) Undeprecate(ctx context.Context, by model.Actor, scope model.Deprecation) error {
	return s.write(ctx, by, func(w *writer) error {
		scope = normalizeDeprecation(scope, w.Catalog)
		removed, err := w.deleteDeprecations(ctx, scope)
		if err != nil {
			return err
		}
		if removed == 0 {
			return model.Errorf(model.NotFound, "no deprecation was stated for %q: give the same model, workload and precision "+
				"as in the list of deprecations; one that follows from archived recipes ends when a current plan has the model again",
				scopeOf(scope))
		}
		return w.record(ctx, model.DeprecationRemoved, scopeOf(scope), "")
	})
}

// deleteDeprecations deletes those whose scope, under the catalog's present names, is that of d.
func (w *writer) deleteDeprecations(ctx context.Context, d model.Deprecation) (int, error) {
	stated, err := statedDeprecations(ctx, w.tx)
	if err != nil {
		return 0, err
	}
	var models, workloads, precisions []string
	for _, old := range stated {
		if now := normalizeDeprecation(old, w.Catalog); now.Model == d.Model && now.Workload == d.Workload && now.Precision == d.Precision {
			models, workloads, precisions = append(models, old.Model), append(workloads, old.Workload), append(precisions, old.Precision)
		}
	}
	return w.count(ctx, "remove the deprecation", `
		DELETE FROM deprecations WHERE (model, workload, precision) IN (SELECT * FROM unnest($1::text[], $2::text[], $3::text[]))`,
		models, workloads, precisions)
}

// loadDeprecations returns the stated deprecations under the catalog's present names, then those that follow from plans.
func loadDeprecations(ctx context.Context, tx pgx.Tx, names *catalog.Catalog) (model.Deprecations, error) {
	stated, err := statedDeprecations(ctx, tx)
	if err != nil {
		return nil, err
	}
	for i, d := range stated {
		stated[i] = normalizeDeprecation(d, names)
	}
	archived, err := archivedDeprecations(ctx, tx, names)
	return append(stated, archived...), err
}

func statedDeprecations(ctx context.Context, tx pgx.Tx) (model.Deprecations, error) {
	return collect(ctx, tx, "deprecations", pgx.RowToStructByPos[model.Deprecation], `
		SELECT model, workload, precision, to_char(date, 'YYYY-MM-DD'), reason, successor, false
		FROM deprecations ORDER BY model, workload, precision`)
}

func normalizeDeprecation(d model.Deprecation, names *catalog.Catalog) model.Deprecation {
	d.Model, d.Successor = names.Key(model.DimModel, d.Model), names.Key(model.DimModel, d.Successor)
	d.Workload, d.Precision = names.Key(model.DimWorkload, d.Workload), names.Key(model.DimPrecision, d.Precision)
	return d
}

// scopeOf names the scope of a deprecation, such as "llama70b" or "dsr1 1k8k".
func scopeOf(d model.Deprecation) string {
	return strings.Join(strings.Fields(d.Model+" "+d.Workload+" "+d.Precision), " ")
}
