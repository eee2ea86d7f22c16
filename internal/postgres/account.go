package postgres

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// An account is the user that Postgres runs as: the server's own, unless that
// is root, whom Postgres refuses.
type account struct {
	name     string
	uid, gid int // set only when the server is root
}

// command prepares a program to run as the account.
func (a account) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.SysProcAttr = a.processAttributes()
	cmd.Dir = "/" // the working directory may be closed to the account
	// Variables meant for another Postgres must not steer this one, and the server's secrets are not its business.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "PG") || strings.HasPrefix(variable, "PARETOBOARD_")
	})
	cmd.Env = append(cmd.Env, "LC_ALL=C")
	return cmd
}

// makeTempDir creates a directory that only the account can enter.
func (a account) makeTempDir(parent, prefix string) (string, error) {
	dir, err := os.MkdirTemp(parent, prefix)
	if err != nil || !isRoot() {
		return dir, err
	}
	if err := os.Chown(dir, a.uid, a.gid); err != nil {
		return "", errors.Join(err, os.Remove(dir))
	}
	return dir, nil
}
