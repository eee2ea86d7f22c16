// Command paretoboard serves a database and dashboard of LLM inference benchmarks, and is a client of such a server.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"paretoboard/internal/model"

	"github.com/alecthomas/kong"
)

// variablePrefix starts the name of each flag's variable.
const variablePrefix = "PARETOBOARD"

type commands struct {
	Serve     serveCommand     `cmd:"" help:"Run the server."`
	Upload    uploadCommand    `cmd:"" help:"Upload result files."`
	Import    importCommand    `cmd:"" help:"Copy the results of another service."`
	Uploads   uploadsCommand   `cmd:"" help:"List the latest uploads."`
	Withdraw  withdrawCommand  `cmd:"" help:"Take back the results that one upload added."`
	Run       runCommand       `cmd:"" help:"List, publish, retract and restore runs."`
	Compare   compareCommand   `cmd:"" help:"Say whether a run moved the frontiers, and why."`
	Changes   changesCommand   `cmd:"" help:"List and accept the shifts in published history."`
	Export    exportCommand    `cmd:"" help:"Download results as CSV, JSON Lines, XLSX or Parquet."`
	Plan      planCommand      `cmd:"" help:"Expand, compare and store sweep plans."`
	Alias     aliasCommand     `cmd:"" help:"Merge two names of one model, GPU or framework."`
	Deprecate deprecateCommand `cmd:"" help:"Mark models and workloads as retired."`
	Token     tokenCommand     `cmd:"" help:"Give and end access to the server."`
	Webhook   webhookCommand   `cmd:"" help:"Tell Slack or your own service of runs and changes."`
	Backup    backupCommand    `cmd:"" help:"Save the whole database to a file, even while it is being served."`
	Restore   restoreCommand   `cmd:"" help:"Fill an empty database from a backup."`
	Health    healthCommand    `cmd:"" help:"Exit with 0 if the server can serve."`
	Version   versionCommand   `cmd:"" help:"Print this program's version."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // so that a second signal ends the program at once
	os.Exit(execute(ctx, os.Args[1:], newConsole(os.Stdin, os.Stdout, os.Stderr)))
}

// execute carries out a command line, and returns the exit code.
func execute(ctx context.Context, args []string, c *console) int {
	unsetEmptyVariables()
	parsed, err := newParser(ctx, c).Parse(normalizeArgs(args))
	if err == nil {
		err = parsed.Run()
	} else {
		err = usageError{fmt.Errorf("%w (--help tells more)", err)}
	}
	if err == nil {
		return 0
	}
	prefix := "paretoboard: "
	for line := range strings.SplitSeq(err.Error(), "\n") {
		c.notef("%s%s", prefix, hideTokens(line))
		prefix = ""
	}
	if ctx.Err() != nil {
		return exitInterrupted
	}
	return exitCode(err)
}

// newParser returns the parser of command lines. A command's Run may take the context and the console.
func newParser(ctx context.Context, c *console) *kong.Kong {
	var all commands
	all.Upload.Parameters = newParameterFlags()
	for _, filter := range []*seriesFilter{
		&all.Run.List.Series, &all.Compare.Series, &all.Changes.List.Series, &all.Export.Results.Series, &all.Plan.Expand.Series, &all.Plan.Suggest.Series,
	} {
		*filter = newSeriesFilter()
	}
	all.Webhook.Add.Series = newSeriesFilter()
	var dimensions []string
	for _, d := range model.CatalogDimensions {
		dimensions = append(dimensions, string(d))
	}
	return kong.Must(&all,
		kong.Vars{"dimensions": strings.Join(dimensions, ",")},
		kong.Name("paretoboard"),
		kong.Description("A database and dashboard of LLM inference benchmarks."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
		kong.DefaultEnvars(variablePrefix),
		kong.Writers(c.out, c.err),
		kong.Bind(c),
		kong.BindTo(ctx, (*context.Context)(nil)))
}

// normalizeArgs accepts the other ways in which people ask for help or for the version.
func normalizeArgs(args []string) []string {
	switch {
	case len(args) == 0:
		return []string{"--help"}
	case args[0] == "help":
		return slices.Concat(args[1:], []string{"--help"})
	case args[0] == "--version":
		return slices.Concat([]string{"version"}, args[1:])
	default:
		return args
	}
}

// unsetEmptyVariables makes an empty variable count as none, since that is what CI makes of a setting that it lacks.
func unsetEmptyVariables() {
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); value == "" && strings.HasPrefix(name, variablePrefix+"_") {
			_ = os.Unsetenv(name) // It fails only for a name that can't be set.
		}
	}
}
