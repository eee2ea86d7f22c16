package main

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"

	"paretoboard/cmd/paretoboard/internal/client"
	"paretoboard/internal/analysis"
	"paretoboard/internal/model"
	"paretoboard/internal/present"
)

type changesCommand struct {
	List   changesListCommand   `cmd:"" default:"withargs" help:"List the open changes. The word list may be left out."`
	Accept changesAcceptCommand `cmd:"" help:"Say that a change is intended."`
	Reopen changesReopenCommand `cmd:"" help:"Undo the acceptance of a change."`
}

// changesListCommand has variables of its own, so that those set for uploads or for compare can't hide a change from the gate.
type changesListCommand struct {
	State  string       `env:"PARETOBOARD_CHANGES_STATE" default:"open" enum:"open,all,suspected,confirmed,accepted,recovered" help:"Which to list: ${enum}."`
	FailOn []string     `env:"PARETOBOARD_CHANGES_FAIL_ON" sep:"none" placeholder:"LIST" help:"Exit with 8 on an open change of these kinds."`
	Series seriesFilter `embed:"" group:"Which series" envprefix:"PARETOBOARD_CHANGES_"`
	lister
}

// Help adds to the command's --help.
func (*changesListCommand) Help() string {
	return "--fail-on takes kinds, such as slower,latency,accuracy,stale. Add confirmed to wait for a second run. " +
		"Alone, suspected and confirmed mean any regression."
}

func (l *changesListCommand) Run(ctx context.Context, c *console) error {
	known := []string{string(model.Suspected), string(model.Confirmed)}
	for _, kind := range model.ChangeKinds {
		known = append(known, string(kind))
	}
	faults, err := readFailOn(l.FailOn, known)
	if err != nil {
		return usageError{err}
	}
	if len(faults) > 0 && (l.State == string(model.Accepted) || l.State == string(model.Recovered)) {
		return usageError{errors.New("--fail-on looks at open changes, which this --state leaves out: drop one of the two")}
	}
	var listing struct {
		Changes   []*analysis.ExplainedChange `json:"changes"`
		Synthetic bool                        `json:"synthetic"`
	}
	err = l.list(ctx, c, "changes", l.Series.add(url.Values{"state": {l.State}}), &listing, func() error {
		if listing.Synthetic {
			c.notef("This server's data is synthetic.")
		}
		slices.SortStableFunc(listing.Changes, func(a, b *analysis.ExplainedChange) int { return analysis.Urgency(a.Kind) - analysis.Urgency(b.Kind) })
		var rows [][]string
		for _, change := range listing.Changes {
			rows = append(rows, []string{
				change.ID, string(model.DayOf(change.Date)), change.Run, string(change.State), present.SeriesName(change.Series), present.Change(change.Change),
			})
		}
		return c.list("No change matches.", []string{"ID", "DATE", "RUN", "STATE", "SERIES", "CHANGE"}, rows)
	})
	var failing []string
	for _, change := range listing.Changes {
		if len(faults) > 0 && failsOn(change.Change, faults) {
			failing = append(failing, change.Summary)
		}
	}
	if err != nil || failing == nil {
		return err
	}
	return failOnError{"the history", failing}
}

// failsOn reports whether an open change is of a listed kind, or with none listed a regression, and is as sure as they ask.
func failsOn(c *model.Change, faults []string) bool {
	listed := func(kind model.ChangeKind) bool { return slices.Contains(faults, string(kind)) }
	waits := slices.Contains(faults, string(model.Confirmed)) && !slices.Contains(faults, string(model.Suspected))
	if !c.State.IsOpen() || waits && c.State != model.Confirmed {
		return false
	}
	return listed(c.Kind) || c.Kind.IsRegression() && !slices.ContainsFunc(model.ChangeKinds, listed)
}

type changeEdit struct {
	ID string `arg:"" help:"The change's id, as the list gives it."`
	format
	remote
}

type changesAcceptCommand struct {
	changeEdit
	Reason string `required:"" placeholder:"TEXT" help:"Why it is intended. It is shown with the change."`
}

func (a *changesAcceptCommand) Run(ctx context.Context, c *console) error {
	return a.send(ctx, c, "accept", client.Request{JSON: map[string]string{"reason": a.Reason}})
}

type changesReopenCommand struct{ changeEdit }

func (r *changesReopenCommand) Run(ctx context.Context, c *console) error {
	return r.send(ctx, c, "reopen", client.Request{})
}

func (e *changeEdit) send(ctx context.Context, c *console, action string, request client.Request) error {
	if e.ID == "" {
		return usageError{errors.New("the change's id is empty: check the variable that should hold it")}
	}
	api, err := e.connect(c)
	if err != nil {
		return err
	}
	request.Method, request.Path = http.MethodPost, client.API("changes", e.ID, action)
	var change model.Change
	reply, err := api.Call(ctx, request, &change)
	switch {
	case err != nil:
		return err
	case e.JSON:
		return c.json(reply.JSON)
	case change.ID == "":
		return api.WrongServer("its reply names no change")
	}
	c.printf("%s", present.ChangeSentence(&change))
	return nil
}
