//go:build !unix

package postgres

import (
	"errors"
	"os"
	"runtime"
	"syscall"
)

var errUnsupported = errors.New("there is no private Postgres on " + runtime.GOOS + ": install Postgres and give --database-url")

func accountFor(string) (account, error) { return account{}, errUnsupported }

func (account) processAttributes() *syscall.SysProcAttr { return nil }

func lockFile(string) (*os.File, error) { return nil, errUnsupported }
