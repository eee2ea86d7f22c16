package main

import (
	"context"
	"net/url"
	"strconv"
	"time"

	"paretoboard/cmd/paretoboard/internal/client"
	"paretoboard/internal/model"
)

type uploadsCommand struct {
	Limit int `env:"PARETOBOARD_UPLOADS_LIMIT" default:"20" help:"How many to list."`
	format
	remote
}

func (u *uploadsCommand) Run(ctx context.Context, c *console) error {
	api, err := u.connect(c)
	if err != nil {
		return err
	}
	var listing struct{ Uploads []model.UploadRecord }
	reply, err := api.Call(ctx, client.Request{Path: client.API("uploads"), Query: url.Values{"limit": {strconv.Itoa(u.Limit)}}}, &listing)
	if err != nil {
		return err
	}
	if u.JSON {
		return c.json(reply.JSON)
	}
	var rows [][]string
	for _, upload := range listing.Uploads {
		added := strconv.Itoa(upload.Added)
		if upload.Withdrawn {
			added += ", withdrawn"
		}
		rows = append(rows, []string{
			upload.ID, upload.CreatedAt.Format(time.DateTime), upload.Token, added, strconv.Itoa(upload.Unchanged),
			firstFew(upload.Runs, 2), upload.Filename,
		})
	}
	return c.list("Nothing has been uploaded.", []string{"ID", "TIME (UTC)", "TOKEN", "ADDED", "UNCHANGED", "RUNS", "FILE"}, rows)
}
