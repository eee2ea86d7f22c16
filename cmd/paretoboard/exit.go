package main

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/alecthomas/kong"

	"paretoboard/cmd/paretoboard/internal/client"
	"paretoboard/internal/model"
)

// The exit codes. Scripts depend on them, and docs/commands.md lists them.
const (
	exitFailure     = 1
	exitUsage       = 2
	exitBadData     = 3
	exitBadToken    = 4
	exitUnavailable = 5
	exitConflict    = 6
	exitNotFound    = 7
	// exitVerdict is a comparison that has a fault listed in --fail-on.
	exitVerdict = 8
	// exitInterrupted is what shells report for Ctrl-C.
	exitInterrupted = 130
)

// usageError is a mistake in the command line that shows only after it is parsed.
type usageError struct{ error }

// exitCode sorts an error by what the user must do about it. An error with an ExitCode method chooses for itself.
func exitCode(err error) int {
	if refusal, ok := errors.AsType[*client.RefusedError](err); ok {
		switch refusal.Status {
		case http.StatusUnauthorized, http.StatusForbidden:
			return exitBadToken
		case http.StatusConflict:
			return exitConflict
		case http.StatusNotFound:
			return exitNotFound
		default:
			return exitBadData
		}
	}
	if mistake, ok := errors.AsType[*model.Error](err); ok {
		return cmp.Or(map[model.ErrorKind]int{model.NotFound: exitNotFound, model.Conflict: exitConflict}[mistake.Kind], exitBadData)
	}
	var chooser kong.ExitCoder
	switch {
	case isA[usageError](err):
		return exitUsage
	case isA[*client.UnavailableError](err):
		return exitUnavailable
	case isA[*model.FileError](err):
		return exitBadData
	case errors.As(err, &chooser):
		return chooser.ExitCode()
	default:
		return exitFailure
	}
}

func isA[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
