package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"paretoboard/internal/number"
	"paretoboard/store"
)

type backupCommand struct {
	File  string `arg:"" help:"File to write, such as paretoboard.backup.gz, or - for standard output."`
	Force bool   `env:"PARETOBOARD_BACKUP_FORCE" help:"Replace the file if it exists."`
	databaseFlags
}

func (b *backupCommand) Run(ctx context.Context, c *console) error {
	if b.File == "-" && isTerminal(c.out) {
		return usageError{errors.New("a backup is not text for a terminal: name a file, or pipe it on")}
	}
	// Someone who meant to restore would otherwise lose their backup to that of an empty database.
	if existing, err := os.Stat(b.File); err == nil && existing.Mode().IsRegular() && !b.Force {
		return usageError{fmt.Errorf("%s exists: name another file, or replace it with --force", b.File)}
	}
	if err := b.requireExisting(); err != nil {
		return err
	}
	file, err := newAtomicFile(b.File, c.out)
	if err != nil {
		return err
	}
	defer file.discard()
	_ = file.temp.Chmod(0o600) // A backup of a private server is private too, where the file system has such a thing.

	return b.withDatabase(ctx, commandLogger(c), func(url string) error {
		summary, err := store.Backup(ctx, url, file.temp)
		if err != nil {
			return err
		}
		size, err := file.commit()
		if err == nil {
			c.notef("Backed up %s (%s).", describeBackup(summary), byteSize(size))
		}
		return err
	})
}

type restoreCommand struct {
	File string `arg:"" help:"File that backup wrote, or - for standard input."`
	databaseFlags
}

func (r *restoreCommand) Run(ctx context.Context, c *console) error {
	in := c.in
	if r.File != "-" {
		file, err := os.Open(r.File)
		if err != nil {
			return fmt.Errorf("read the backup: %w", err)
		}
		defer file.Close()
		in = file
	}
	return r.withDatabase(ctx, commandLogger(c), func(url string) error {
		summary, err := store.Restore(ctx, url, in)
		if err == nil {
			c.notef("Restored %s. The tokens of that time work here, and no others.", describeBackup(summary))
		}
		return err
	})
}

func describeBackup(s *store.BackupSummary) string {
	return fmt.Sprintf("the database as of %s, with %s in %s",
		s.Taken.Format(time.RFC3339), number.Count(int(s.Rows["results"]), "result"), number.Count(int(s.Rows["runs"]), "run"))
}

// commandLogger is the logger of a command that is not the server.
func commandLogger(c *console) *slog.Logger { return slog.New(slog.NewTextHandler(c.err, nil)) }
