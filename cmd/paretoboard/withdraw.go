package main

import (
	"context"
	"net/http"

	"paretoboard/cmd/paretoboard/internal/client"
	"paretoboard/internal/number"
)

type withdrawCommand struct {
	Upload string `arg:"" help:"The upload's id, from its receipt or from 'paretoboard uploads'."`
	format
	remote
}

func (w *withdrawCommand) Run(ctx context.Context, c *console) error {
	api, err := w.connect(c)
	if err != nil {
		return err
	}
	var outcome struct {
		Withdrawn int `json:"withdrawn"`
	}
	reply, err := api.Call(ctx, client.Request{Method: http.MethodPost, Path: client.API("uploads", w.Upload, "withdraw")}, &outcome)
	switch {
	case err != nil:
		return err
	case w.JSON:
		return c.json(reply.JSON)
	case outcome.Withdrawn > 0: // The count takes in evals, job counts and changelog entries.
		c.printf("Withdrew upload %s, with %s. Uploading the same again would undo this.", w.Upload, number.Count(outcome.Withdrawn, "row"))
	case reply.Repeated:
		c.printf("Upload %s is withdrawn.", w.Upload)
	default:
		c.printf("Upload %s is withdrawn, but no row stopped counting: other uploads sent the same, or it was withdrawn before. See `paretoboard uploads`.", w.Upload)
	}
	return nil
}
