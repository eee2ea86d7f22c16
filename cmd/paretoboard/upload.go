package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"paretoboard/cmd/paretoboard/internal/bundle"
	"paretoboard/cmd/paretoboard/internal/ci"
	"paretoboard/cmd/paretoboard/internal/client"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/internal/reader/unpack"
)

type uploadCommand struct {
	Paths       []string `arg:"" name:"path" help:"Result files, folders or archives, or - for standard input."`
	NoNotify    bool     `help:"Tell no webhook of this upload."`
	DryRun      bool     `help:"Check the files and print the receipt, but store nothing."`
	SkipInvalid bool     `help:"Store the good rows and list the others, instead of storing nothing."`
	NoCI        bool     `name:"no-ci" help:"Take nothing from the variables of GitHub Actions, GitLab CI or Buildkite."`
	format
	remote
	// Parameters is set by newParser.
	Parameters any `embed:""`
}

// Help adds to the command's --help.
func (*uploadCommand) Help() string {
	return "All the paths go as one upload, which is stored whole or not at all. A flag supplies what a row lacks, and never overrules what it states."
}

func (u *uploadCommand) Run(ctx context.Context, c *console, parsed *kong.Context) error {
	query, err := parameterValues(u.Parameters, parsed)
	if err != nil {
		return usageError{err}
	}
	api, err := u.connect(c)
	if err != nil {
		return err
	}
	if build, ok := ci.Detect(os.Getenv); ok && !u.NoCI {
		if taken := fillFromBuild(query, build); len(taken) > 0 {
			c.notef("From %s: %s", build.System, strings.Join(taken, ", "))
		}
	}
	if u.NoNotify {
		query.Set("notify", "false")
	}
	for name, on := range map[string]bool{"dry_run": u.DryRun, "skip_invalid": u.SkipInvalid} {
		if on {
			query.Set(name, "true")
		}
	}

	body, err := u.pack(ctx, c)
	if err != nil {
		return err
	}
	defer body.Close()
	if !query.Has("filename") {
		query.Set("filename", body.Name)
	}

	receipt, reply, err := postResults(ctx, api, query, body.Body, c.status)
	c.status("")
	switch {
	case err != nil:
		return u.explain(c, err, body.Files)
	case reply.Repeated && receipt.Unchanged > 0 && !u.DryRun:
		defer c.notef("An earlier try got no clear answer, and may be what stored the unchanged results. " +
			"If so it has an id of its own, which `paretoboard uploads` shows: to undo this command, withdraw both.")
	}
	if u.JSON {
		return c.json(reply.JSON)
	}
	return printReceipt(c, api, receipt)
}

// postResults sends a file of results, and gives showProgress a line of text as it goes.
func postResults(
	ctx context.Context, api *client.Client, query url.Values, file *io.SectionReader, showProgress func(string),
) (*model.Receipt, client.Reply, error) {
	// Without a count of its own, the reply of some other service would pass for the receipt of an empty upload.
	receipt := &model.Receipt{Added: -1}
	reply, err := api.Call(ctx, client.Request{
		Method: http.MethodPost, Path: client.API("results"), Query: query, File: file,
		Progress: func(sent int64) { showProgress(progress(sent, file.Size())) },
	}, receipt)
	if err == nil && receipt.Added < 0 {
		err = api.WrongServer("the reply is no receipt")
	}
	return receipt, reply, err
}

// fillFromBuild supplies the parameters that weren't given from a CI build, and describes those that it supplied.
func fillFromBuild(query url.Values, build ci.Build) (taken []string) {
	fill := func(name, value string) {
		if value != "" && !query.Has(name) {
			query.Set(name, value)
			taken = append(taken, name+" "+value)
		}
	}
	// The build's attempt would make the results of another run supersede ones that they shouldn't.
	if fill("run", build.Run); query.Get("run") == build.Run {
		fill("attempt", build.Attempt)
		fill("branch", build.Branch)
		fill("commit", build.Commit)
		fill("run_url", build.URL)
	}
	fill("pr", build.PullRequest)
	// A token that may publish is no reason to let unreviewed numbers replace a chart.
	if build.Unmerged {
		fill("status", string(model.Candidate))
	}
	return taken
}

func (u *uploadCommand) pack(ctx context.Context, c *console) (*bundle.Bundle, error) {
	if slices.Contains(u.Paths, "") {
		return nil, usageError{errors.New("a path is empty: check the variable that it comes from")}
	}
	if slices.Contains(u.Paths, bundle.Stdin) && isTerminal(c.in) {
		c.notef("Reading results from the terminal, until the end of input.")
	} else {
		c.status("Packing…")
	}
	defer c.status("")
	body, err := bundle.Pack(ctx, u.Paths, c.in, bundle.Limits{Files: unpack.MaxFiles, Bytes: unpack.MaxBytes})
	if err == nil && len(body.Hidden) > 0 {
		c.notef("Left out, as hidden: %s", number.AtMost(body.Hidden, 4))
	}
	return body, err
}

func progress(sent, size int64) string {
	if sent == size {
		return fmt.Sprintf("Sent %s; the server is checking and storing it…", byteSize(size))
	}
	const width = 24
	done := int(width * sent / size)
	return fmt.Sprintf("Sending [%s%s] %d%% of %s", strings.Repeat("#", done), strings.Repeat("-", width-done), 100*sent/size, byteSize(size))
}

// explain lists what is wrong with a refused upload, and returns the error that sums it up.
func (u *uploadCommand) explain(c *console, err error, files int) error {
	if failure, ok := errors.AsType[*client.UnavailableError](err); ok && failure.MayHaveSucceeded {
		return fmt.Errorf("%w. It is safe to upload the same again: nothing is stored twice", err)
	}
	refusal, ok := errors.AsType[*client.RefusedError](err)
	if !ok {
		return err
	}
	if u.JSON && refusal.JSON != nil {
		if err := c.json(refusal.JSON); err != nil {
			return err
		}
	}
	for _, problem := range refusal.Problems {
		if strings.Contains(problem.Field, ", ") || strings.HasPrefix(problem.Message, problem.Field+" is missing") {
			problem.Field = "" // The message names what is missing.
		}
		c.notef("%s", problem)
	}
	// The server's own summary repeats the first problem, but it alone has the count of a list that was cut short.
	if count := len(refusal.Problems); count > 0 && count < model.MaxProblems {
		refusal.Detail = "nothing was stored, because of " + number.Count(count, "problem")
	}
	if len(refusal.Missing) > 0 {
		refusal.Detail += "\nSupply what the files lack with --" + flagName(strings.Join(refusal.Missing, ", --")) + "."
		if files > 1 {
			refusal.Detail += " A flag applies to every file: take what differs between them from their paths, with --pattern."
		}
	}
	return refusal
}
