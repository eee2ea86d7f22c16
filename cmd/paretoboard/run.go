package main

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"paretoboard/cmd/paretoboard/internal/client"
	"paretoboard/internal/analysis"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/internal/present"
)

type runCommand struct {
	List    runListCommand    `cmd:"" help:"List the latest runs with their verdicts."`
	Publish runPublishCommand `cmd:"" help:"Put a candidate on the charts."`
	Retract runRetractCommand `cmd:"" help:"Take a run off the charts, so that the earlier curves return."`
	Restore runRestoreCommand `cmd:"" help:"Give a retracted run the status that it had."`
	Mode    runModeCommand    `cmd:"" help:"Correct whether a run replaces the curves before it or appends to them."`
}

// runListCommand has variables of its own, so that those set for uploads can't filter the list unseen.
type runListCommand struct {
	Status  []string     `env:"PARETOBOARD_RUN_LIST_STATUS" placeholder:"STATUS" help:"Only published, candidate or retracted runs."`
	Verdict []string     `env:"PARETOBOARD_RUN_LIST_VERDICT" placeholder:"VERDICT" help:"Only runs in which a series has this verdict, such as regressed."`
	Limit   int          `env:"PARETOBOARD_RUN_LIST_LIMIT" default:"20" help:"How many to list."`
	Series  seriesFilter `embed:"" group:"Which series" envprefix:"PARETOBOARD_RUN_LIST_"`
	lister
}

func (l *runListCommand) Run(ctx context.Context, c *console) error {
	var listing struct {
		Runs      []analysis.RunSummary `json:"runs"`
		Synthetic bool                  `json:"synthetic"`
	}
	query := l.Series.add(url.Values{"status": l.Status, "verdict": l.Verdict, "limit": {strconv.Itoa(l.Limit)}})
	return l.list(ctx, c, "runs", query, &listing, func() error {
		if listing.Synthetic {
			c.notef("This server's data is synthetic.")
		}
		var rows [][]string
		for _, run := range listing.Runs {
			rows = append(rows, []string{
				run.ID, string(model.DayOf(run.Date)), string(run.Status), string(run.Mode), strconv.Itoa(run.Results),
				number.AtMost(run.Models, 2), present.Verdicts(run.Verdicts),
			})
		}
		return c.list("No run matches.", []string{"ID", "DATE", "STATUS", "MODE", "RESULTS", "MODELS", "VERDICTS"}, rows)
	})
}

// runChange is what the commands that change a run share.
type runChange struct {
	ID string `arg:"" name:"run" help:"The run's id."`
	format
	remote
}

type runPublishCommand struct {
	runChange
	Force bool `help:"Publish even if that narrows a curve."`
}

func (p *runPublishCommand) Run(ctx context.Context, c *console) error {
	return p.send(ctx, c, "publish", client.Request{Query: url.Values{"force": {strconv.FormatBool(p.Force)}}})
}

type runRetractCommand struct {
	runChange
	Reason string `required:"" placeholder:"TEXT" help:"Why. It is shown wherever the run is."`
}

func (r *runRetractCommand) Run(ctx context.Context, c *console) error {
	return r.send(ctx, c, "retract", client.Request{JSON: map[string]string{"reason": r.Reason}})
}

type runRestoreCommand struct{ runChange }

func (r *runRestoreCommand) Run(ctx context.Context, c *console) error {
	return r.send(ctx, c, "restore", client.Request{})
}

type runModeCommand struct {
	runChange
	Mode string `arg:"" enum:"replace,append" help:"replace or append."`
}

func (m *runModeCommand) Run(ctx context.Context, c *console) error {
	return m.send(ctx, c, "mode", client.Request{JSON: map[string]string{"mode": m.Mode}})
}

// send posts a request to one of the run's actions, and says what the charts then show.
func (r *runChange) send(ctx context.Context, c *console, action string, request client.Request) error {
	if r.ID == "" {
		return usageError{errEmptyRun}
	}
	api, err := r.connect(c)
	if err != nil {
		return err
	}
	request.Method, request.Path = http.MethodPost, client.API("runs", r.ID, action)
	var change model.RunChange
	reply, err := api.Call(ctx, request, &change)
	switch {
	case err != nil:
		return err
	case r.JSON:
		return c.json(reply.JSON)
	case change.Run == nil:
		return api.WrongServer("its reply names no run")
	}

	verb := "is now"
	if !change.Changed && !reply.Repeated {
		verb = "was already"
	}
	c.printf("Run %s %s %s, in mode %s. %s", change.Run.ID, verb, change.Run.Status, change.Run.Mode, describeCharted(&change))
	c.warn(change.Warnings)
	return nil
}

// describeCharted says how much of a run today's charts show.
func describeCharted(change *model.RunChange) string {
	charted := 0
	for _, series := range change.Series {
		if series.Charted > 0 {
			charted++
		}
	}
	switch charted {
	case 0:
		return "Today's charts show none of it."
	case len(change.Series):
		return "Today's charts show its " + number.Count(charted, "series") + "."
	default:
		return fmt.Sprintf("Today's charts show %d of its %s.", charted, number.Count(len(change.Series), "series"))
	}
}
