package main

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"paretoboard/cmd/paretoboard/internal/client"
	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
	"paretoboard/internal/present"
)

type aliasCommand struct {
	Add    aliasAddCommand    `cmd:"" help:"Make a name mean another, in earlier results too."`
	Remove aliasRemoveCommand `cmd:"" help:"Undo an alias: its results go back to the name they were uploaded under."`
	List   aliasListCommand   `cmd:"" help:"List the aliases."`
}

type aliasName struct {
	Kind  model.Dimension `arg:"" enum:"${dimensions}" help:"One of ${enum}."`
	Alias string          `arg:"" help:"The other spelling, or the typo."`
}

type aliasAddCommand struct {
	aliasName
	Key    string `arg:"" help:"The name to chart its results under."`
	DryRun bool   `env:"PARETOBOARD_ALIAS_DRY_RUN" help:"Say what it would move and narrow, and change nothing."`
	remote
}

func (a *aliasAddCommand) Run(ctx context.Context, c *console) error {
	api, err := a.connect(c)
	if err != nil {
		return err
	}
	body := map[string]any{"kind": a.Kind, "alias": a.Alias, "key": a.Key}
	if a.DryRun {
		var preview model.AliasPreview
		if _, err := api.Call(ctx, client.Request{Method: http.MethodPost, Path: client.API("aliases", "preview"), JSON: body}, &preview); err != nil {
			return err
		}
		return printAliasPreview(c, preview)
	}
	var entry catalog.Entry
	if _, err := api.Call(ctx, client.Request{Method: http.MethodPost, Path: client.API("aliases"), JSON: body}, &entry); err != nil {
		return err
	}
	c.printf("The %s %q now means %q, in earlier results too.", a.Kind, catalog.Tidy(a.Kind, a.Alias), entry.Key)
	return nil
}

func printAliasPreview(c *console, preview model.AliasPreview) error {
	c.print(strings.Join(present.AliasPreview(preview), "\n"))
	var rows [][]string
	for _, move := range preview.Moves {
		points := fmt.Sprintf("%d and %d become %d", move.FromPoints, move.IntoPoints, move.Points)
		if move.Narrowed {
			points += "; narrowed: " + move.Loss
		}
		rows = append(rows, []string{move.From.String(), strconv.Itoa(move.Results), points})
	}
	return c.list("No series would change.", []string{"SERIES", "RESULTS", "POINTS ON THE CHART"}, rows)
}

type aliasRemoveCommand struct {
	aliasName
	remote
}

func (a *aliasRemoveCommand) Run(ctx context.Context, c *console) error {
	api, err := a.connect(c)
	if err != nil {
		return err
	}
	query := url.Values{"kind": {string(a.Kind)}, "alias": {a.Alias}}
	if _, err := api.Call(ctx, client.Request{Method: http.MethodDelete, Path: client.API("aliases"), Query: query}, nil); err != nil {
		return err
	}
	c.printf("The %s %q is no longer an alias.", a.Kind, catalog.Tidy(a.Kind, a.Alias))
	return nil
}

type aliasListCommand struct{ lister }

func (a *aliasListCommand) Run(ctx context.Context, c *console) error {
	var listing struct {
		Entries []catalog.Entry `json:"entries"`
	}
	return a.list(ctx, c, "catalog", nil, &listing, func() error {
		var rows [][]string
		for _, entry := range listing.Entries {
			if len(entry.Aliases) > 0 {
				rows = append(rows, []string{string(entry.Kind), entry.Key, strings.Join(entry.Aliases, ", ")})
			}
		}
		return c.list("There are no aliases.", []string{"KIND", "KEY", "ALIASES"}, rows)
	})
}
