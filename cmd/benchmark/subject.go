package main

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/demo"
	"paretoboard/internal/model"
	"paretoboard/internal/postgres"
	"paretoboard/store"
)

// subject is a database of synthetic results, with a server on it and a direct connection for the floors.
type subject struct {
	*process
	db *pgx.Conn
	// models are the keys of its models, and first and last bound the dates at which all of them have results.
	models      []string
	first, last time.Time
	// uploaded is the id of the run that was uploaded last.
	uploaded string
}

func openSubject(ctx context.Context, cluster *postgres.Cluster, binary string, results int) (*subject, error) {
	name := fmt.Sprintf("results_%d", results)
	if err := cluster.EnsureDatabase(ctx, name); err != nil {
		return nil, err
	}
	s := &subject{process: &process{binary: binary, databaseURL: cluster.URL(name)}}
	var err error
	if s.db, err = pgx.Connect(ctx, s.databaseURL); err != nil {
		return nil, err
	}
	if err := s.fill(ctx, results); err != nil {
		return nil, fmt.Errorf("fill %s: %w", name, err)
	}
	err = s.db.QueryRow(ctx, `
		SELECT array_agg(model ORDER BY model), max(first), min(last)
		FROM (SELECT model, min(date) AS first, max(date) FILTER (WHERE name NOT LIKE 'upload-%') AS last
			FROM series JOIN curves ON series_id = series.id JOIN runs ON runs.id = run_id GROUP BY model) AS models`).
		Scan(&s.models, &s.first, &s.last)
	if err != nil {
		return nil, err
	}
	return s, s.start(ctx)
}

// fill stores the results through the store, as uploads would, unless an earlier benchmark did.
func (s *subject) fill(ctx context.Context, results int) error {
	st, err := store.Open(ctx, store.Options{URL: s.databaseURL})
	if err != nil {
		return err
	}
	defer st.Close()
	var stored int
	if err := s.db.QueryRow(ctx, `SELECT count(*) FROM results`).Scan(&stored); err != nil || stored >= results {
		return err
	}

	log.Printf("storing %d results", results)
	for upload := range demo.Bulk(results) {
		if _, err := st.Upload(ctx, model.Token{Name: "benchmark", Scope: model.ScopePublish}, upload, false); err != nil {
			return err
		}
	}
	// Autovacuum, the first reader and the checkpointer would do this soon, in the middle of some measurement.
	// The schema keeps autovacuum from vacuuming results for inserts alone.
	for _, statement := range []string{`ANALYZE`, `VACUUM curves, series, runs`, `SELECT count(metrics) FROM results`, `CHECKPOINT`} {
		if _, err := s.db.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

func (s *subject) close() {
	s.stop()
	_ = s.db.Close(context.Background()) // Postgres is about to stop
}

// view is the chart that a round asks for. Successive rounds cover every model and workload, and all of history.
type view struct {
	model, workload string
	asOf            time.Time
}

func (s *subject) view(round int) view {
	const dates = 17
	workloads := []string{"1k1k", "8k1k", "1k8k"}
	asOf := s.first.Add(s.last.Sub(s.first) / (dates - 1) * time.Duration(round%dates))
	return view{s.models[round%len(s.models)], workloads[round%len(workloads)], asOf}
}
