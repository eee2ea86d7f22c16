package main

import (
	"context"
	"time"

	"paretoboard/cmd/paretoboard/internal/client"
)

// healthCommand is a probe, so it takes no token, and by default gives up at once.
type healthCommand struct {
	Server  string        `default:"http://127.0.0.1:8080" placeholder:"URL" help:"The dashboard's address, with any path (default ${default})."`
	Retries uint16        `env:"PARETOBOARD_HEALTH_RETRIES" help:"How often to try again, to wait for a server that is starting."`
	Timeout time.Duration `env:"PARETOBOARD_HEALTH_TIMEOUT" default:"5s" help:"How long to wait for an answer."`
}

func (h *healthCommand) Run(ctx context.Context, c *console) error {
	api, err := remote{Server: h.Server, Retries: h.Retries, Timeout: h.Timeout}.connect(c)
	if err != nil {
		return err
	}
	if _, err := api.Text(ctx, client.Request{Path: "/healthz"}); err != nil {
		return err
	}
	c.printf("%s is healthy.", api.URL("/"))
	return nil
}
