package main

import (
	"context"
	"errors"
	"net/url"
	"os"
	"time"

	"paretoboard/cmd/paretoboard/internal/client"
	"paretoboard/internal/model"
)

// remote is the flags of every command that calls a server. Such a command embeds it.
type remote struct {
	Server  string        `group:"Server" default:"http://127.0.0.1:8080" placeholder:"URL" help:"The dashboard's address, with any path (default ${default})."`
	Token   string        `group:"Server" placeholder:"TOKEN" help:"Prefer the variable: other users of a machine can see a flag."`
	Retries uint16        `group:"Server" default:"6" help:"How often to try again after a network error, a 429 or a 5xx."`
	Timeout time.Duration `group:"Server" default:"5m" help:"End a try when nothing has been sent or received for so long."`
}

// connect returns a client that tells the console of its retries.
func (r remote) connect(c *console) (*client.Client, error) {
	if r.Timeout < 0 {
		return nil, usageError{errors.New("--timeout can't be negative: give 0 to wait for ever")}
	}
	api, err := client.New(r.clientOptions(c))
	if err != nil {
		return nil, usageError{err}
	}
	return api, nil
}

func (r remote) clientOptions(c *console) client.Options {
	return client.Options{
		Server: r.Server, Token: r.Token, Retries: int(r.Retries), Timeout: r.Timeout,
		OnRetry: func(cause error, wait time.Duration) {
			c.notef("%v; trying again in %s", cause, wait.Round(time.Second))
		},
	}
}

// hideTokens takes secrets out of an error, which may quote one that was typed in the wrong place.
func hideTokens(text string) string {
	return model.HideTokens(text, os.Getenv("PARETOBOARD_TOKEN"), os.Getenv("PARETOBOARD_ADMIN_TOKEN"))
}

// format is the flag of a command whose output is for people unless a program asks.
type format struct {
	JSON bool `name:"json" help:"Print the server's reply as JSON."`
}

// lister is the flags of a command that lists something.
type lister struct {
	format
	remote
}

// list gets a resource of the API and prints it: as it came under --json, or else by decoding it into value and calling show.
func (l lister) list(ctx context.Context, c *console, resource string, query url.Values, value any, show func() error) error {
	api, err := l.connect(c)
	if err != nil {
		return err
	}
	reply, err := api.Call(ctx, client.Request{Path: client.API(resource), Query: query}, value)
	switch {
	case err != nil:
		return err
	case l.JSON:
		return c.json(reply.JSON)
	default:
		return show()
	}
}

// withoutEmpty drops the empty values of a query, which are those of flags that weren't given.
func withoutEmpty(query url.Values) url.Values {
	kept := url.Values{}
	for name, values := range query {
		for _, value := range values {
			if value != "" {
				kept.Add(name, value)
			}
		}
	}
	return kept
}
