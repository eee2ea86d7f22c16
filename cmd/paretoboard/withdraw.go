package main

import (
	"context"
	"net/http"
	"strings"

	"paretoboard/cmd/paretoboard/internal/client"
	"paretoboard/internal/model"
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
	var outcome model.Withdrawal
	reply, err := api.Call(ctx, client.Request{Method: http.MethodPost, Path: client.API("uploads", w.Upload, "withdraw")}, &outcome)
	switch {
	case err != nil:
		return err
	case w.JSON:
		return c.json(reply.JSON)
	case outcome.Withdrawn > 0: // The count takes in evals, job counts and changelog entries.
		c.printf("Withdrew upload %s, with %s. Uploading the same again would undo this.", w.Upload, number.Count(outcome.Withdrawn, "row"))
	case reply.Repeated || outcome.Kept > 0:
		c.printf("Upload %s is withdrawn.", w.Upload)
	default:
		c.printf("Upload %s is withdrawn, but nothing changed: it added nothing, or was withdrawn before. See `paretoboard uploads`.", w.Upload)
	}
	if outcome.Kept > 0 {
		c.printf("Still counting, as also sent by upload %s: %s.", strings.Join(outcome.KeptBy, ", "), number.Count(outcome.Kept, "row"))
	}
	return nil
}
