// Command paretoboard serves a database and dashboard of LLM inference benchmarks, and is a client of such a server.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
)

// version is set by the release script.
var version string

type commands struct {
	Serve serveCommand `cmd:"" help:"Run the server."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // so that a second signal ends the program at once
	command := kong.Parse(&commands{},
		kong.Name("paretoboard"),
		kong.Description("A database and dashboard of LLM inference benchmarks."),
		kong.DefaultEnvars("PARETOBOARD"),
		kong.BindTo(ctx, (*context.Context)(nil)))
	command.FatalIfErrorf(command.Run())
}
