package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
	"paretoboard/internal/plan"
)

// inForce is true for a version v that is in force at the time $1, or with NULL, after all versions.
// Any later version of its name ends a current plan. Only a later archive ends an archive, so that a plan and its
// retired recipes can go by one name.
const inForce = `(v.date <= coalesce($1::timestamptz, 'infinity') AND NOT EXISTS (
	SELECT FROM plan_versions later
	WHERE later.name = v.name AND later.date > v.date AND later.date <= coalesce($1::timestamptz, 'infinity')
	  AND (later.archived OR NOT v.archived)))`

// archivedOn is the day of the first archive that held the recipe r. An archive grows, and is uploaded again.
const archivedOn = `(
	SELECT min(first.date AT TIME ZONE 'UTC')::date
	FROM plan_recipes same JOIN plan_versions first ON first.id = same.version_id
	WHERE same.key = r.key AND first.archived)`

const versionColumns = `v.id, v.name, v.date, v.archived, ` + inForce + `, v.date > coalesce($1::timestamptz, 'infinity'), v.recipes, v.jobs, v.points`

func versionTargets(v *plan.Version) []any {
	return []any{&v.ID, &v.Name, &v.Date, &v.Archived, &v.InForce, &v.Upcoming, &v.Recipes, &v.Jobs, &v.Points}
}

// queryVersions selects the versions v that some clauses pick, whose parameters count from $2.
func (s *Snapshot) queryVersions(ctx context.Context, asOf time.Time, clauses string, args ...any) ([]plan.Version, error) {
	return collect(ctx, s.tx, "plans", func(row pgx.CollectableRow) (v plan.Version, err error) {
		err = row.Scan(versionTargets(&v)...)
		v.Date = v.Date.UTC()
		return v, err
	}, `SELECT `+versionColumns+` FROM plan_versions v `+clauses, append([]any{s.orToday(asOf)}, args...)...)
}

// orToday returns a time, or for zero, the end of today. A reply may be cached for the rest of its day, so nothing can
// come into force in the middle of one.
func (s *Snapshot) orToday(asOf time.Time) time.Time { return cmp.Or(asOf, s.today.End()) }

// PlanVersions lists every version of every plan: by name, then newest first.
func (s *Snapshot) PlanVersions(ctx context.Context) ([]plan.Version, error) {
	return s.queryVersions(ctx, time.Time{}, `ORDER BY v.name COLLATE "C", v.date DESC, v.archived`)
}

// PlansInForce lists by name the versions that are in force at a time. Zero means today.
func (s *Snapshot) PlansInForce(ctx context.Context, asOf time.Time) ([]plan.Version, error) {
	return s.queryVersions(ctx, asOf, `WHERE `+inForce+` ORDER BY v.name COLLATE "C", v.archived`)
}

// PlanVersion returns one version of a plan.
func (s *Snapshot) PlanVersion(ctx context.Context, id int64) (plan.Version, error) {
	found, err := s.queryVersions(ctx, time.Time{}, `WHERE v.id = $2`, id)
	if err != nil {
		return plan.Version{}, err
	}
	if len(found) == 0 {
		return plan.Version{}, model.Errorf(model.NotFound, "there is no plan version %d: check its id against the list of plans", id)
	}
	return found[0], nil
}

// PlanSource returns the file that a version was uploaded as.
func (s *Snapshot) PlanSource(ctx context.Context, version plan.Version) (source []byte, err error) {
	if err := s.tx.QueryRow(ctx, `SELECT source FROM plan_versions WHERE id = $1`, version.ID).Scan(&source); err != nil {
		return nil, fmt.Errorf("read the plan: %w", err)
	}
	return source, nil
}

// planRecipes returns the recipes of versions that serve one of some models, or with none, all of them.
func (s *Snapshot) planRecipes(ctx context.Context, models []string, versions ...plan.Version) ([]plan.Recipe, error) {
	planNames, err := s.modelNamesInPlans(ctx, models)
	if err != nil {
		return nil, err
	}
	return collect(ctx, s.tx, "the recipes of plans", func(row pgx.CollectableRow) (recipe plan.Recipe, err error) {
		var encoded []byte
		if err := row.Scan(&encoded); err != nil {
			return recipe, err
		}
		err = json.Unmarshal(encoded, &recipe)
		return recipe, err
	}, `
		SELECT r.recipe FROM plan_recipes r JOIN plan_versions v ON v.id = r.version_id
		WHERE v.id = ANY($1) AND ($2::text[] IS NULL OR r.model = ANY($2))
		ORDER BY r.key COLLATE "C", v.name COLLATE "C"`,
		column(versions, func(v plan.Version) int64 { return v.ID }), planNames)
}

// modelNamesInPlans lists the names that plans give to some models. It is nil where there are no models.
func (s *Snapshot) modelNamesInPlans(ctx context.Context, models []string) ([]string, error) {
	if len(models) == 0 {
		return nil, nil
	}
	names, err := collect(ctx, s.tx, "the models of plans", pgx.RowTo[string], `SELECT DISTINCT model FROM plan_recipes`)
	planNames := []string{}
	for _, name := range names {
		if slices.Contains(models, s.Catalog.Key(model.DimModel, name)) {
			planNames = append(planNames, name)
		}
	}
	return planNames, err
}

// Sweeps returns what the current plans ask for at a time, of some models or of all. planned is false where there was
// no plan by then.
func (s *Snapshot) Sweeps(ctx context.Context, models []string, asOf time.Time) (sweeps []plan.Sweep, planned bool, err error) {
	versions, err := s.PlansInForce(ctx, asOf)
	if err != nil || len(versions) == 0 {
		return nil, false, err
	}
	recipes, err := s.planRecipes(ctx, models, slices.DeleteFunc(versions, func(v plan.Version) bool { return v.Archived })...)
	return plan.Sweeps(recipes, s.Catalog), true, err
}

// ArchivedRecipes lists by key the retired recipes of a model.
func (s *Snapshot) ArchivedRecipes(ctx context.Context, name string) ([]plan.Archived, error) {
	planNames, err := s.modelNamesInPlans(ctx, []string{name})
	if err != nil {
		return nil, err
	}
	return collect(ctx, s.tx, "archived recipes", func(row pgx.CollectableRow) (archived plan.Archived, err error) {
		var encoded []byte
		if err := row.Scan(append(versionTargets(&archived.Version), &archived.On, &encoded)...); err != nil {
			return archived, err
		}
		err = json.Unmarshal(encoded, &archived.Recipe)
		return archived, err
	}, `
		SELECT `+versionColumns+`, to_char(`+archivedOn+`, 'YYYY-MM-DD'), r.recipe
		FROM plan_versions v JOIN plan_recipes r ON r.version_id = v.id
		WHERE v.archived AND `+inForce+` AND r.model = ANY($2)
		ORDER BY r.key COLLATE "C", v.name COLLATE "C"`, s.today.End(), planNames)
}

// plannedModels finds the models that any version of a plan had by a time.
func (s *Snapshot) plannedModels(ctx context.Context, asOf time.Time) (map[string]bool, error) {
	names, err := collect(ctx, s.tx, "the models of plans", pgx.RowTo[string], `
		SELECT DISTINCT r.model FROM plan_recipes r JOIN plan_versions v ON v.id = r.version_id WHERE v.date <= $1`, s.orToday(asOf))
	models := map[string]bool{}
	for _, name := range names {
		models[s.Catalog.Key(model.DimModel, name)] = true
	}
	return models, err
}

// scopesInForce selects what the versions measure that are in force at the time $1. The table plan_scopes holds its
// rows for the time after all versions.
const scopesInForce = `
	SELECT r.model, workload, max(CASE WHEN v.archived THEN ` + archivedOn + ` END) AS archived_on
	FROM plan_versions v JOIN plan_recipes r ON r.version_id = v.id, unnest(r.workloads) AS workload
	WHERE ` + inForce + `
	GROUP BY r.model, workload, v.archived`

// archivedDeprecations are those that follow from the plans in force at a time. Zero means after all versions.
func archivedDeprecations(ctx context.Context, tx pgx.Tx, names *catalog.Catalog, asOf time.Time) (model.Deprecations, error) {
	from, args := `plan_scopes`, []any{}
	if !asOf.IsZero() {
		from, args = `(`+scopesInForce+`) AS scopes`, []any{asOf}
	}
	scopes, err := collect(ctx, tx, "the scopes of plans", pgx.RowToStructByPos[plan.Scope],
		`SELECT model, workload, coalesce(to_char(archived_on, 'YYYY-MM-DD'), '') FROM `+from, args...)
	return plan.Deprecations(scopes, names), err
}
