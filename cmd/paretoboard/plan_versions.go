package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"paretoboard/cmd/paretoboard/internal/client"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/internal/plan"
)

// archiveFolder is where InferenceX's layout keeps retired recipes.
const archiveFolder = "deprecated"

type planUploadCommand struct {
	Files    []string `arg:"" name:"file" help:"Master configs, each a plan of its own. - is standard input."`
	Name     string   `env:"PARETOBOARD_PLAN_NAME" placeholder:"NAME" help:"The plan that this is a version of. By default, the file's name less its extension."`
	Date     string   `env:"PARETOBOARD_PLAN_DATE" placeholder:"DATE" help:"Since when the version holds. The default is now."`
	Archived *bool    `env:"PARETOBOARD_PLAN_ARCHIVED" negatable:"" help:"The recipes are retired. This is the default for files in a folder named deprecated."`
	format
	remote
}

// Validate is called by the parser.
func (u *planUploadCommand) Validate() error {
	if u.Name == "" && slices.Contains(u.Files, "-") {
		return errors.New("give --name for a plan on standard input")
	}
	seen := map[string]string{}
	for _, file := range u.Files {
		name, _ := u.identify(file)
		if other, taken := seen[name]; taken {
			return fmt.Errorf("%s and %s would both be the plan %q: upload them one at a time, each with a --name of its own", other, file, name)
		}
		seen[name] = file
	}
	return nil
}

// identify gives the name of a file's plan, and whether it is an archive.
func (u *planUploadCommand) identify(file string) (name string, archived bool) {
	if absolute, err := filepath.Abs(file); err == nil && file != "-" {
		archived = filepath.Base(filepath.Dir(absolute)) == archiveFolder
	}
	name = strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
	if archived {
		name = archiveFolder + "/" + name
	}
	if u.Name != "" {
		name = u.Name
	}
	if u.Archived != nil {
		archived = *u.Archived
	}
	return name, archived
}

func (u *planUploadCommand) Run(ctx context.Context, c *console) error {
	api, err := u.connect(c)
	if err != nil {
		return err
	}
	files, err := readPlanFiles(c, u.Files)
	if err != nil {
		return err
	}
	// All are checked first, so that a mistake in one doesn't leave half of them stored.
	for _, file := range files {
		if _, err := parsePlan(file); err != nil {
			return err
		}
	}
	for i, file := range files {
		name, archived := u.identify(u.Files[i])
		var receipt plan.Receipt
		reply, err := api.Call(ctx, client.Request{
			Method: http.MethodPost, Path: client.API("plans"), ContentType: "application/yaml",
			Query: withoutEmpty(url.Values{"name": {name}, "date": {u.Date}, "archived": {strconv.FormatBool(archived)}, "filename": {filepath.Base(file.Name)}}),
			File:  client.Bytes(file.Source),
		}, &receipt)
		if err != nil {
			return fmt.Errorf("%s: %w", file.Name, err)
		}
		if !u.JSON {
			printPlanReceipt(c, receipt)
		} else if err := c.json(reply.JSON); err != nil {
			return err
		}
	}
	return nil
}

func printPlanReceipt(c *console, r plan.Receipt) {
	verb := "Stored"
	if r.Unchanged {
		verb = "The server already has"
	}
	c.printf("%s the %s %s of %s: %s, %s, %s.", verb, planKind(r.Version), r.Name, model.DayOf(r.Date),
		number.Count(r.Recipes, "recipe"), number.Count(r.Jobs, "job"), number.Count(r.Points, "point"))
	if r.Upcoming {
		c.notef("It comes into force on that day.")
	} else if !r.InForce {
		c.notef("A later version of it is in force.")
	}
	c.warn(r.Warnings)
}

func planKind(v plan.Version) string {
	if v.Archived {
		return "archive"
	}
	return "plan"
}

type planListCommand struct{ lister }

func (l *planListCommand) Run(ctx context.Context, c *console) error {
	var listing struct {
		Plans []plan.Version `json:"plans"`
	}
	return l.list(ctx, c, "plans", nil, &listing, func() error {
		var rows [][]string
		for _, v := range listing.Plans {
			state := "replaced"
			if v.InForce {
				state = "in force"
			} else if v.Upcoming {
				state = "upcoming"
			}
			rows = append(rows, []string{
				strconv.FormatInt(v.ID, 10), v.Name, string(model.DayOf(v.Date)), planKind(v), state,
				strconv.Itoa(v.Recipes), strconv.Itoa(v.Jobs), strconv.Itoa(v.Points),
			})
		}
		return c.list("No plan has been uploaded.", []string{"ID", "NAME", "DATE", "KIND", "STATE", "RECIPES", "JOBS", "POINTS"}, rows)
	})
}

type planRemoveCommand struct {
	ID uint64 `arg:"" help:"The version's id, from 'paretoboard plan list'."`
	remote
}

func (r *planRemoveCommand) Run(ctx context.Context, c *console) error {
	api, err := r.connect(c)
	if err != nil {
		return err
	}
	if _, err := api.Call(ctx, client.Request{Method: http.MethodDelete, Path: client.API("plans", strconv.FormatUint(r.ID, 10))}, nil); err != nil {
		return err
	}
	c.printf("Removed version %d. Coverage and deprecations now follow the versions that are left.", r.ID)
	return nil
}
