// Package store keeps everything in Postgres, and holds all the SQL outside the migrations.
//
// The schema is centred on the curve. For each series and run, the table curves names the results that stand once that
// run is published, so reading a chart at any date never looks at history, and a write looks only as far as its effect
// reaches.
//
// Writes take turns: each is one transaction that first locks the database's revision. That is what makes concurrent
// uploads simple to get right, and it costs little, as files are read and checked before their turn. Reads never wait:
// [Store.Read] gives them one consistent [Snapshot].
package store

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
)

// Options configure a store.
type Options struct {
	// URL is the database's connection string.
	URL string
	// ReadURL is that of a replica which serves snapshots. Empty means URL.
	ReadURL string
	// Now tells the time. Nil means time.Now.
	Now func() time.Time
}

// Store is a Paretoboard database. It is safe for concurrent use, and any number of stores can share one database.
type Store struct {
	primary *pgxpool.Pool
	replica *pgxpool.Pool // the primary, where there is no replica
	now     func() time.Time
	// turn is held during a write, so that writes waiting for the revision's lock don't hold all the connections.
	turn      chan struct{}
	reference atomic.Pointer[Reference]
}

// Open connects to a database, migrates it, and adds what its catalog lacks of the seed.
func Open(ctx context.Context, options Options) (*Store, error) {
	primary, err := connect(ctx, options.URL)
	if err != nil {
		return nil, err
	}
	s := &Store{primary: primary, replica: primary, now: time.Now, turn: make(chan struct{}, 1)}
	if options.Now != nil {
		s.now = options.Now
	}
	if err := s.prepare(ctx, options.ReadURL); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Store) prepare(ctx context.Context, readURL string) error {
	if err := migrate(ctx, s.primary.Config().ConnConfig); err != nil {
		return err
	}
	if readURL != "" {
		replica, err := connect(ctx, readURL)
		if err != nil {
			return fmt.Errorf("read replica: %w", err)
		}
		s.replica = replica
	}
	return s.seedCatalog(ctx)
}

// Connections says how busy a store's connections to Postgres are.
type Connections struct {
	InUse, Max int
	// Waited is all the time that callers have spent waiting for one.
	Waited time.Duration
}

// Connections adds up those to the primary and to the replica.
func (s *Store) Connections() Connections {
	var sum Connections
	for _, pool := range slices.Compact([]*pgxpool.Pool{s.primary, s.replica}) {
		stat := pool.Stat()
		sum.InUse += int(stat.AcquiredConns())
		sum.Max += int(stat.MaxConns())
		sum.Waited += stat.EmptyAcquireWaitTime()
	}
	return sum
}

// Close waits for the queries under way, then closes the connections.
func (s *Store) Close() {
	s.replica.Close()
	s.primary.Close()
}

// Ping checks that the database answers, and the replica too.
func (s *Store) Ping(ctx context.Context) error {
	if s.replica != s.primary {
		if err := s.replica.Ping(ctx); err != nil {
			return fmt.Errorf("ping the read replica: %w", err)
		}
	}
	if err := s.primary.Ping(ctx); err != nil {
		return fmt.Errorf("ping the database: %w", err)
	}
	return nil
}
