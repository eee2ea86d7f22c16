package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"paretoboard/cmd/paretoboard/internal/client"
	"paretoboard/internal/number"
	"paretoboard/internal/webhook"
)

type webhookCommand struct {
	Add        webhookAddCommand        `cmd:"" help:"Add a webhook, and print the secret of its signatures, which can't be had again."`
	List       webhookListCommand       `cmd:"" help:"List the webhooks, without their URLs and secrets."`
	Test       webhookTestCommand       `cmd:"" help:"Send a webhook a test message."`
	Deliveries webhookDeliveriesCommand `cmd:"" help:"List the latest deliveries of a webhook."`
	Remove     webhookRemoveCommand     `cmd:"" help:"Remove a webhook, with whatever it has yet to be sent."`
}

type webhookAddCommand struct {
	URL    string         `arg:"" optional:"" env:"PARETOBOARD_WEBHOOK_URL" help:"Where to post. Prefer the variable: other users can see an argument."`
	Name   string         `env:"PARETOBOARD_WEBHOOK_NAME" help:"What to call it in lists."`
	Format webhook.Format `env:"PARETOBOARD_WEBHOOK_FORMAT" default:"json" enum:"json,slack" placeholder:"FORMAT" help:"One of ${enum} (default ${default})."`
	Events []string       `env:"PARETOBOARD_WEBHOOK_EVENTS" placeholder:"EVENT" help:"run.published, or change.suspected, .confirmed or .recovered (default all)."`
	Kind   []string       `env:"PARETOBOARD_WEBHOOK_KIND" placeholder:"KIND" help:"Only changes of these kinds: slower, faster, latency or accuracy."`
	Series seriesFilter   `embed:"" group:"Which series" envprefix:"PARETOBOARD_WEBHOOK_"`
	format
	remote
}

func (w *webhookAddCommand) Run(ctx context.Context, c *console) error {
	if w.URL == "" {
		return usageError{errors.New("give the webhook's URL, as the argument or in PARETOBOARD_WEBHOOK_URL")}
	}
	api, err := w.connect(c)
	if err != nil {
		return err
	}
	var added struct {
		webhook.Webhook
		SigningSecret string `json:"secret"`
	}
	body := map[string]any{"url": w.URL, "name": w.Name, "format": w.Format, "events": w.Events, "filter": w.Series.add(url.Values{"kind": w.Kind})}
	reply, err := api.Call(ctx, client.Request{Method: http.MethodPost, Path: client.API("webhooks"), JSON: body, Once: true}, &added)
	if err != nil {
		return err
	}
	if w.JSON {
		return c.json(reply.JSON)
	}
	c.notef("Added webhook %s, which matches %s today. Try it with `paretoboard webhook test %[1]s`.", added.ID, number.Count(added.MatchingSeries, "series"))
	if added.Format == webhook.JSON {
		c.notef("The secret of its signatures is shown only this once.")
		_, err = fmt.Fprintln(c.out, added.SigningSecret)
	}
	return err
}

type webhookListCommand struct{ lister }

func (w *webhookListCommand) Run(ctx context.Context, c *console) error {
	var listing struct {
		Webhooks []webhook.Webhook `json:"webhooks"`
	}
	return w.list(ctx, c, "webhooks", nil, &listing, func() error {
		var rows [][]string
		for _, h := range listing.Webhooks {
			rows = append(rows, []string{h.ID, h.Name, h.Host, string(h.Format), strings.Trim(fmt.Sprint(h.Events), "[]"), h.Filter.String()})
		}
		return c.list("There are no webhooks.", []string{"ID", "NAME", "HOST", "FORMAT", "EVENTS", "FILTER"}, rows)
	})
}

// oneWebhook is the argument and the flags of a command about one webhook.
type oneWebhook struct {
	ID int `arg:"" help:"The webhook's id."`
	remote
}

func (w oneWebhook) call(ctx context.Context, c *console, method string, value any, below ...string) (client.Reply, error) {
	api, err := w.connect(c)
	if err != nil {
		return client.Reply{}, err
	}
	return api.Call(ctx, client.Request{Method: method, Path: client.API(append([]string{"webhooks", strconv.Itoa(w.ID)}, below...)...)}, value)
}

type webhookTestCommand struct{ oneWebhook }

func (w *webhookTestCommand) Run(ctx context.Context, c *console) error {
	var d webhook.Delivery
	if _, err := w.call(ctx, c, http.MethodPost, &d, "test"); err != nil {
		return err
	}
	if d.State != webhook.Delivered {
		return fmt.Errorf("the test was not delivered: %s", d.Error)
	}
	c.printf("The test was delivered.")
	return nil
}

type webhookDeliveriesCommand struct {
	oneWebhook
	format
}

func (w *webhookDeliveriesCommand) Run(ctx context.Context, c *console) error {
	var listing struct {
		Deliveries []webhook.Delivery `json:"deliveries"`
	}
	reply, err := w.call(ctx, c, http.MethodGet, &listing, "deliveries")
	if err != nil {
		return err
	}
	if w.JSON {
		return c.json(reply.JSON)
	}
	const shown = 50
	var rows [][]string
	for _, d := range listing.Deliveries[:min(shown, len(listing.Deliveries))] {
		rows = append(rows, []string{d.CreatedAt.Format(time.DateTime), string(d.Type), string(d.State), strconv.Itoa(d.Attempts), cmp.Or(d.Error, d.Text)})
	}
	return c.list("Nothing has been sent yet.", []string{"QUEUED (UTC)", "EVENT", "STATE", "ATTEMPTS", "ERROR OR MESSAGE"}, rows)
}

type webhookRemoveCommand struct{ oneWebhook }

func (w *webhookRemoveCommand) Run(ctx context.Context, c *console) error {
	if _, err := w.call(ctx, c, http.MethodDelete, nil); err != nil {
		return err
	}
	c.printf("Removed webhook %d.", w.ID)
	return nil
}
