package postgres

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// superuser is the cluster's one role.
const superuser = "paretoboard"

// settings suit a million results on a solid-state disk. They go into
// postgresql.conf, not on the command line, so that an operator can change them.
const settings = `
# Paretoboard's settings. Changes take effect at its next start.
shared_buffers = 256MB
work_mem = 32MB
maintenance_work_mem = 256MB
max_wal_size = 2GB
random_page_cost = 1.1
jit = off  # compiling takes longer than the queries do
timezone = 'UTC'
log_timezone = 'UTC'
log_checkpoints = off
`

const disposableSettings = `
fsync = off
full_page_writes = off
shared_buffers = 64MB
max_connections = 300
`

// initialize creates the cluster. It builds it under another name and renames
// it, so that a kill midway leaves nothing that passes for a cluster.
func (c *Cluster) initialize(ctx context.Context, disposable bool) error {
	const draftPrefix = "postgres.unfinished-"
	entries, err := os.ReadDir(string(c.dir))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), draftPrefix) {
			// Its initdb may still be writing. What stays only takes up room.
			_ = os.RemoveAll(filepath.Join(string(c.dir), entry.Name()))
		}
	}

	draft, err := c.account.makeTempDir(string(c.dir), draftPrefix)
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)

	// The C locale sorts the same under every C library, so no system upgrade can spoil an index.
	args := []string{
		"--pgdata", draft, "--username", superuser, "--encoding=UTF8", "--locale=C",
		"--auth-local=trust", "--auth-host=reject", "--data-checksums",
	}
	conf := settings
	if disposable {
		args = append(args, "--no-sync")
		conf += disposableSettings
	}
	if err := c.runInitdb(ctx, args); err != nil {
		return err
	}
	if err := appendFile(filepath.Join(draft, "postgresql.conf"), conf); err != nil {
		return err
	}
	if err := os.Rename(draft, c.dir.cluster()); err != nil {
		return err
	}
	return syncDir(string(c.dir))
}

func (c *Cluster) runInitdb(ctx context.Context, args []string) error {
	initdb, err := startProcess(ctx, c.account, c.dir.log(), filepath.Join(c.binDir, "initdb"), args...)
	if err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		_ = initdb.stop() // it fails, having been interrupted
		return ctx.Err()
	case <-initdb.exited:
	}
	if initdb.err != nil {
		return fmt.Errorf("create the private Postgres in %s: %w\n%s", c.dir, initdb.err, initdb.lastOutput())
	}
	return nil
}

func appendFile(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Sync(), file.Close())
}

// syncDir makes a rename within dir survive a power cut.
func syncDir(dir string) error {
	file, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
