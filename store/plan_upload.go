package store

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"

	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/internal/plan"
)

// SavePlan stores a version of a plan. One with no date is dated now, unless it is the same file as the version in force.
//
// Versions are told apart by name, date and whether they are archives, so they may come in any order. Another file under
// the same three replaces the first, which is how a mistake is corrected.
func (s *Store) SavePlan(ctx context.Context, by model.Actor, upload plan.Upload) (plan.Receipt, error) {
	parsed, err := plan.Parse(upload.File)
	if err != nil {
		return plan.Receipt{}, err
	}
	receipt := plan.Receipt{Warnings: parsed.Warnings}
	err = s.write(ctx, by, func(w *writer) error {
		date := cmp.Or(upload.Date, w.now)
		stored, err := w.storedPlan(ctx, upload, date)
		if err != nil {
			return err
		}
		unchanged, warnings := stored.Check(upload, date)
		if receipt.Warnings, upload.Date = append(receipt.Warnings, warnings...), date; unchanged {
			receipt.Version, receipt.Unchanged, w.discard = *stored.Previous, true, true
			return w.warnOfSharedSeries(ctx, &receipt, parsed.Recipes)
		}
		if receipt.Version, err = w.insertPlan(ctx, upload, parsed.Recipes); err != nil {
			return err
		}
		if err := w.warnOfSharedSeries(ctx, &receipt, parsed.Recipes); err != nil {
			return err
		}
		return w.planChanged(ctx, model.PlanSaved, receipt.Version)
	})
	return receipt, err
}

// DeletePlanVersion removes a version that was uploaded by mistake. The one before it comes back into force.
func (s *Store) DeletePlanVersion(ctx context.Context, by model.Actor, id int64) error {
	return s.write(ctx, by, func(w *writer) error {
		version, err := w.PlanVersion(ctx, id)
		if err != nil {
			return err
		}
		if err := w.exec(ctx, "delete the plan", `DELETE FROM plan_versions WHERE id = $1`, id); err != nil {
			return err
		}
		return w.planChanged(ctx, model.PlanDeleted, version)
	})
}

// storedPlan loads what is stored under the name of an upload, whose date is given or stands in.
func (w *writer) storedPlan(ctx context.Context, upload plan.Upload, date time.Time) (stored ingest.StoredPlan, err error) {
	current, err := w.queryVersions(ctx, date, `WHERE v.name = $2 AND NOT v.archived AND v.date < $1 AND `+inForce, upload.Name)
	if err != nil {
		return stored, err
	}
	stored.HasCurrent = len(current) > 0
	found, err := w.queryVersions(ctx, w.now, `WHERE v.name = $2 AND v.archived = $3 AND coalesce(v.date = $4, `+inForce+`)`,
		upload.Name, upload.Archived, model.OrNil(upload.Date))
	if err != nil || len(found) == 0 {
		return stored, err
	}
	previous, err := w.PlanVersion(ctx, found[0].ID)
	if err != nil {
		return stored, err
	}
	stored.Previous = &previous
	stored.Source, err = w.PlanSource(ctx, previous)
	return stored, err
}

func (w *writer) insertPlan(ctx context.Context, upload plan.Upload, recipes []plan.Recipe) (plan.Version, error) {
	err := w.exec(ctx, "replace the plan", `DELETE FROM plan_versions WHERE name = $1 AND date = $2 AND archived = $3`,
		upload.Name, upload.Date, upload.Archived)
	if err != nil {
		return plan.Version{}, err
	}
	var id int64
	counts := plan.Count(recipes...)
	err = w.tx.QueryRow(ctx, `
		INSERT INTO plan_versions (name, date, archived, recipes, jobs, points, source) VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING id`,
		upload.Name, upload.Date, upload.Archived, counts.Recipes, counts.Jobs, counts.Points, upload.File.Source).Scan(&id)
	if err != nil {
		return plan.Version{}, fmt.Errorf("store the plan: %w", err)
	}
	encoded, err := json.Marshal(recipes, json.Deterministic(true))
	if err != nil {
		return plan.Version{}, fmt.Errorf("encode the plan: %w", err)
	}
	err = w.exec(ctx, "store the plan's recipes", `
		INSERT INTO plan_recipes (version_id, key, model, workloads, recipe)
		SELECT $1, recipe->>'key', recipe->>'model',
			ARRAY(SELECT DISTINCT scenario->>'workload' FROM json_array_elements(recipe->'scenarios') AS scenario
			      WHERE json_array_length(scenario->'entries') > 0),
			recipe
		FROM json_array_elements($2::text::json) AS recipe`, id, string(encoded))
	if err != nil {
		return plan.Version{}, err
	}
	return w.PlanVersion(ctx, id)
}

// updatePlanScopes recomputes what the versions in force measure.
func (w *writer) updatePlanScopes(ctx context.Context) error {
	if err := w.exec(ctx, "clear the scopes of plans", `DELETE FROM plan_scopes`); err != nil {
		return err
	}
	return w.exec(ctx, "find the scopes of plans", `INSERT INTO plan_scopes (model, workload, archived_on)`+scopesInForce, nil)
}

// planChanged follows a change to the plans, and records it.
func (w *writer) planChanged(ctx context.Context, action model.Action, version plan.Version) error {
	if err := w.updatePlanScopes(ctx); err != nil {
		return err
	}
	kind := "version"
	if version.Archived {
		kind = "archive"
	}
	return w.record(ctx, action, version.Name,
		fmt.Sprintf("the %s of %s UTC, with %s", kind, version.Date.Format(time.DateTime), number.Count(version.Recipes, "recipe")))
}

// warnOfSharedSeries looks at the other current plans too, whose recipes may land in the same series.
func (w *writer) warnOfSharedSeries(ctx context.Context, receipt *plan.Receipt, recipes []plan.Recipe) error {
	if receipt.Archived {
		return nil
	}
	sweeps, _, err := w.Sweeps(ctx, nil, receipt.Date)
	receipt.Warnings = append(receipt.Warnings, plan.SharedSeries(sweeps, plan.Sweeps(recipes, w.Catalog))...)
	return err
}
