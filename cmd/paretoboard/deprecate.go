package main

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"paretoboard/cmd/paretoboard/internal/client"
	"paretoboard/internal/model"
)

type deprecateCommand struct {
	Add  deprecateAddCommand  `cmd:"" default:"withargs" help:"Mark a model or workload as retired. This hides nothing. The word add may be left out."`
	List deprecateListCommand `cmd:"" help:"List the deprecations."`
	Undo deprecateUndoCommand `cmd:"" help:"Remove the deprecation of exactly this scope."`
}

// deprecationScope has variables of its own, so that those set for uploads can't narrow it unseen.
type deprecationScope struct {
	Model     string `arg:"" optional:"" help:"The model. Leave it out to mean a workload of every model."`
	Workload  string `env:"PARETOBOARD_DEPRECATE_WORKLOAD" placeholder:"NAME" help:"Only this workload."`
	Precision string `env:"PARETOBOARD_DEPRECATE_PRECISION" placeholder:"NAME" help:"Only this precision of the model."`
}

// Validate is called by the parser.
func (s deprecationScope) Validate() error {
	if s.Model == "" && s.Workload == "" {
		return errors.New("name a model, or give --workload")
	}
	return nil
}

func describeScope(modelName, workload, precision string) string {
	if modelName == "" {
		return workload + " of every model"
	}
	return strings.Join(strings.Fields(modelName+" "+workload+" "+precision), " ")
}

type deprecateAddCommand struct {
	deprecationScope
	Reason    string `env:"PARETOBOARD_DEPRECATE_REASON" required:"" placeholder:"TEXT" help:"Why, as pages will show it."`
	Date      string `env:"PARETOBOARD_DEPRECATE_DATE" placeholder:"YYYY-MM-DD" help:"Since when. The default is today, in UTC."`
	Successor string `env:"PARETOBOARD_DEPRECATE_SUCCESSOR" placeholder:"MODEL" help:"The model to look at instead."`
	format
	remote
}

func (d *deprecateAddCommand) Run(ctx context.Context, c *console) error {
	api, err := d.connect(c)
	if err != nil {
		return err
	}
	var stored model.Deprecation
	reply, err := api.Call(ctx, client.Request{Method: http.MethodPost, Path: client.API("deprecations"), JSON: map[string]string{
		"model": d.Model, "workload": d.Workload, "precision": d.Precision,
		"date": d.Date, "reason": d.Reason, "successor": d.Successor,
	}}, &stored)
	if err != nil {
		return err
	}
	if d.JSON {
		return c.json(reply.JSON)
	}
	c.printf("Deprecated %s as of %s. Its results stay in every chart and export, marked.",
		describeScope(stored.Model, stored.Workload, stored.Precision), stored.Date)
	warnOfUnknownModels(ctx, c, api, stored.Model, stored.Successor)
	return nil
}

// warnOfUnknownModels points out a likely typo, which the server accepts because results may come later.
func warnOfUnknownModels(ctx context.Context, c *console, api *client.Client, keys ...string) {
	var listing struct {
		Models []struct {
			Model string `json:"model"`
		} `json:"models"`
	}
	if _, err := api.Call(ctx, client.Request{Path: client.API("models")}, &listing); err != nil {
		c.notef("The names were not checked against the server's models: %v", err)
		return
	}
	known := map[string]bool{"": true}
	for _, entry := range listing.Models {
		known[entry.Model] = true
	}
	for _, key := range keys {
		if !known[key] {
			c.notef("Warning: the server has no published results of %q. Is that the right name?", key)
		}
	}
}

type deprecateListCommand struct{ lister }

func (d *deprecateListCommand) Run(ctx context.Context, c *console) error {
	var listing struct {
		Deprecations model.Deprecations `json:"deprecations"`
	}
	return d.list(ctx, c, "deprecations", nil, &listing, func() error {
		var rows [][]string
		for _, entry := range listing.Deprecations {
			rows = append(rows, []string{describeScope(entry.Model, entry.Workload, entry.Precision), string(entry.Date), entry.Successor, entry.Reason})
		}
		return c.list("Nothing is deprecated.", []string{"SCOPE", "SINCE", "SUCCESSOR", "REASON"}, rows)
	})
}

type deprecateUndoCommand struct {
	deprecationScope
	remote
}

func (d *deprecateUndoCommand) Run(ctx context.Context, c *console) error {
	api, err := d.connect(c)
	if err != nil {
		return err
	}
	query := withoutEmpty(url.Values{"model": {d.Model}, "workload": {d.Workload}, "precision": {d.Precision}})
	if _, err := api.Call(ctx, client.Request{Method: http.MethodDelete, Path: client.API("deprecations"), Query: query}, nil); err != nil {
		return err
	}
	c.printf("Removed the deprecation of %s.", describeScope(d.Model, d.Workload, d.Precision))
	return nil
}
