// Package postgres runs a private Postgres, so that the server needs no
// database to be set up for it.
//
// It supervises real binaries: installed ones where it finds them, else a
// build that it downloads and checks against a pinned digest. The cluster
// listens on a Unix socket in a directory that only its owner can enter, and
// never on TCP, which is why it needs no password. A data directory holds:
//
//	lock          held for as long as a server uses the directory
//	postgres/     the cluster; its postgresql.conf is the operator's to edit
//	postgres.log  what Postgres prints
package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/jackc/pgx/v5"
)

// ErrInUse reports that another process has started the data directory's cluster.
var ErrInUse = errors.New("another paretoboard is using it: stop that one, or choose another --data-dir")

// Options says where a cluster lives and what runs it.
type Options struct {
	// DataDir is created if need be. It is required; see [DefaultDataDir].
	DataDir string
	// BinDir holds the programs postgres and initdb. If it is empty they are
	// looked for in the usual places, and downloaded as a last resort.
	BinDir string
	// Disposable gives up durability for speed. It is for tests.
	Disposable bool
	// Logger reports downloads, crashes and restarts. It defaults to [slog.Default].
	Logger *slog.Logger
}

// A Cluster is a running private Postgres. It is restarted if it dies, and
// stops when this process ends, however that happens.
type Cluster struct {
	dir       dataDir
	account   account
	binDir    string
	socketDir string
	logger    *slog.Logger
	lock      *os.File

	stop    context.CancelFunc
	stopped chan struct{}
	stopErr error // set before stopped is closed
}

// Start runs the cluster of a data directory, creating it on first use, and
// returns once it accepts connections. The context bounds the start alone:
// the cluster then runs until [Cluster.Stop].
func Start(ctx context.Context, options Options) (*Cluster, error) {
	return start(ctx, options, systemFinder())
}

func start(ctx context.Context, options Options, binaries finder) (*Cluster, error) {
	dir, err := newDataDir(options.DataDir)
	if err != nil {
		return nil, err
	}
	c := &Cluster{dir: dir, logger: cmp.Or(options.Logger, slog.Default()), stopped: make(chan struct{})}
	if err := c.prepare(ctx, options, binaries); err != nil {
		return nil, errors.Join(err, c.release())
	}
	postmaster, err := c.launch(ctx)
	if err != nil {
		return nil, errors.Join(err, c.release())
	}

	ctx, c.stop = context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		defer close(c.stopped)
		c.stopErr = errors.Join(c.supervise(ctx, postmaster), c.release())
	}()
	return c, nil
}

// prepare locks the data directory and leaves a cluster in it, ready to launch.
func (c *Cluster) prepare(ctx context.Context, options Options, binaries finder) (err error) {
	if c.account, err = accountFor(c.dir.cluster()); err != nil {
		return err
	}
	if err := c.dir.create(ctx, c.account); err != nil {
		return err
	}
	if c.lock, err = lockFile(c.dir.lock()); err != nil {
		return fmt.Errorf("data directory %s: %w", c.dir, err)
	}
	major, err := c.dir.major()
	if err != nil {
		return err
	}
	if options.BinDir != "" {
		c.binDir, err = checkBinDir(ctx, c.account, options.BinDir, major)
	} else {
		c.binDir, err = binaries.find(ctx, c.account, major, c.logger)
	}
	if err != nil {
		return err
	}
	if major == anyMajor {
		if err := c.initialize(ctx, options.Disposable); err != nil {
			return err
		}
	}
	c.socketDir, err = makeSocketDir(c.dir, c.account)
	return err
}

// release undoes prepare, as far as that got.
func (c *Cluster) release() error {
	var err error
	if c.socketDir != "" && c.socketDir != c.dir.cluster() {
		err = os.RemoveAll(c.socketDir)
	}
	if c.lock != nil {
		err = errors.Join(err, c.lock.Close())
	}
	return err
}

// supervise replaces the postmaster whenever it dies, and shuts it down when
// ctx ends.
func (c *Cluster) supervise(ctx context.Context, postmaster *process) error {
	for {
		select {
		case <-ctx.Done():
			if err := postmaster.stop(); err != nil {
				return fmt.Errorf("the private Postgres did not stop cleanly (see %s): %w", c.dir.log(), err)
			}
			return nil
		case <-postmaster.exited:
			c.logger.Warn("the private Postgres stopped; restarting it", "cause", postmaster.err, "log", c.dir.log())
		}
		if postmaster = c.relaunch(ctx); postmaster == nil {
			return nil
		}
	}
}

// relaunch tries until it succeeds, since causes such as a full disk pass.
// It returns nil if ctx ends first.
func (c *Cluster) relaunch(ctx context.Context) *process {
	const longestPause = 5 * time.Second
	for pause := retryInterval; sleep(ctx, pause) == nil; pause = min(2*pause, longestPause) {
		postmaster, err := c.launch(ctx)
		if err == nil {
			c.logger.Info("the private Postgres is running again")
			return postmaster
		}
		if ctx.Err() == nil {
			c.logger.Error("restarting the private Postgres failed; trying again", "error", err)
		}
	}
	return nil
}

// Stop shuts Postgres down, ending open sessions, and frees the data
// directory. It may be called more than once.
func (c *Cluster) Stop() error {
	c.stop()
	<-c.stopped
	return c.stopErr
}

// URL returns the connection string of one of the cluster's databases, for
// pgx or psql. It stays valid across restarts of Postgres, and holds no secret.
func (c *Cluster) URL(database string) string {
	return socketURL(c.socketDir, database)
}

// EnsureDatabase creates an empty database unless one of that name exists.
func (c *Cluster) EnsureDatabase(ctx context.Context, name string) error {
	conn, err := pgx.Connect(ctx, c.URL("postgres"))
	if err != nil {
		return fmt.Errorf("connect to the private Postgres: %w", err)
	}
	defer conn.Close(ctx)

	var exists bool
	err = conn.QueryRow(ctx, "SELECT EXISTS (SELECT FROM pg_database WHERE datname = $1)", name).Scan(&exists)
	if err == nil && !exists {
		_, err = conn.Exec(ctx, "CREATE DATABASE "+pgx.Identifier{name}.Sanitize())
	}
	if err != nil {
		return fmt.Errorf("create database %s: %w", name, err)
	}
	return nil
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
