// Package store keeps everything in Postgres, and holds all the SQL outside the migrations.
//
// The schema is centred on the curve. For each series and run, the table curves names the results that stand once that
// run is published, so reading a chart at any date never looks at history, and a write looks only as far as its effect
// reaches.
//
// Writes are serialised: each is one transaction that first locks the database's revision. That is what makes concurrent
// uploads simple to get right, and it costs little, as files are read and checked before the lock. Reads never wait for them:
// [Store.Read] gives them one consistent [Snapshot].
package store

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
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
	// LockTimeout is how long a write waits for that of another server, or for any other holder of the lock. Zero means 20 s.
	LockTimeout time.Duration
	// Now tells the time. Nil means time.Now.
	Now func() time.Time
	// Logger logs the progress of an upgrade. Nil means slog's default.
	Logger *slog.Logger
}

// Store is a Paretoboard database. It is safe for concurrent use, and any number of stores can share one database.
type Store struct {
	primary *pgxpool.Pool
	replica *pgxpool.Pool // the primary, where there is no replica
	now     func() time.Time
	// writing is held during a write, so that writes waiting for the revision's lock don't hold all the connections.
	writing chan struct{}
	// lockedOut, which writing guards, is true if the last write timed out waiting for that lock.
	lockedOut   bool
	lockTimeout time.Duration
	// reading is held during a read. It has room for fewer than the pool, so that writes, sign-ins and probes get a connection.
	reading   chan struct{}
	reference atomic.Pointer[Reference]
}

// Open connects to a database, migrates it, rebuilds its derived tables if their rules have changed, and adds the new
// built-in names to its catalog.
func Open(ctx context.Context, options Options) (*Store, error) {
	primary, err := connect(ctx, options.URL)
	if err != nil {
		return nil, err
	}
	s := newStore(primary)
	s.lockTimeout = cmp.Or(options.LockTimeout, defaultLockTimeout)
	if options.Now != nil {
		s.now = options.Now
	}
	if err := s.prepare(ctx, options); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func newStore(primary *pgxpool.Pool) *Store {
	const reserved = 3
	connections := int(primary.Stat().MaxConns())
	readers := max(connections-reserved, (connections+1)/2)
	return &Store{primary: primary, replica: primary, now: time.Now, writing: make(chan struct{}, 1), reading: make(chan struct{}, readers)}
}

func (s *Store) prepare(ctx context.Context, options Options) error {
	if err := migrate(ctx, s.primary.Config().ConnConfig); err != nil {
		return err
	}
	if err := s.rebuildIfOutdated(ctx, cmp.Or(options.Logger, slog.Default())); err != nil {
		return err
	}
	if err := s.seedCatalog(ctx); err != nil {
		return err
	}
	if options.ReadURL != "" {
		replica, err := connect(ctx, options.ReadURL)
		if err != nil {
			return fmt.Errorf("read replica: %w", err)
		}
		s.replica = replica
	}
	return nil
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
