package store

import (
	"context"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"paretoboard/internal/model"
)

// SaveSLO stores an SLO in place of any of the same name.
func (s *Store) SaveSLO(ctx context.Context, by model.Actor, slo model.SLO) error {
	fields := slo.Fields()
	bounds, err := json.Marshal(fields.Bounds, json.Deterministic(true))
	if err != nil {
		return fmt.Errorf("encode the bounds: %w", err)
	}
	return s.write(ctx, by, func(w *writer) error {
		err := w.exec(ctx, "store the SLO", `
			INSERT INTO slos (name, interactivity, bounds) VALUES ($1, $2, $3::text::jsonb)
			ON CONFLICT (name) DO UPDATE SET interactivity = excluded.interactivity, bounds = excluded.bounds`,
			fields.Name, fields.Interactivity, string(bounds))
		if err != nil {
			return err
		}
		detail := string(bounds)
		if slo.Interactivity > 0 {
			detail += fmt.Sprintf(" at %v tok/s per user", slo.Interactivity)
		}
		return w.record(ctx, model.SLOSaved, slo.Name, detail)
	})
}

// RemoveSLO deletes a saved SLO.
func (s *Store) RemoveSLO(ctx context.Context, by model.Actor, name string) error {
	return s.write(ctx, by, func(w *writer) error {
		if !slices.ContainsFunc(w.SLOs, func(slo model.SLO) bool { return slo.Name == name }) {
			return model.Errorf(model.NotFound, "there is no SLO %q: /api/v1/slos lists them", name)
		}
		if err := w.exec(ctx, "remove the SLO", `DELETE FROM slos WHERE name = $1`, name); err != nil {
			return err
		}
		return w.record(ctx, model.SLORemoved, name, "")
	})
}

func loadSLOs(ctx context.Context, tx pgx.Tx) ([]model.SLO, error) {
	return collect(ctx, tx, "SLOs", func(row pgx.CollectableRow) (slo model.SLO, err error) {
		var limits map[string]float64
		if err := row.Scan(&slo.Name, &slo.Interactivity, &limits); err != nil {
			return slo, err
		}
		for name, limit := range limits {
			bound, err := model.NewBound(name, limit)
			if err != nil {
				return slo, fmt.Errorf("%s of %s %w", name, slo.Name, err)
			}
			slo.Bounds = slo.Bounds.With(bound)
		}
		return slo, nil
	}, `SELECT name, coalesce(interactivity, 0), bounds FROM slos ORDER BY name`)
}
