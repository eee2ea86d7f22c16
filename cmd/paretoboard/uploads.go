package main

import (
	"context"
	"net/url"
	"strconv"
	"time"

	"paretoboard/internal/model"
	"paretoboard/internal/number"
)

type uploadsCommand struct {
	Limit int `env:"PARETOBOARD_UPLOADS_LIMIT" default:"20" help:"How many to list."`
	lister
}

func (u *uploadsCommand) Run(ctx context.Context, c *console) error {
	var listing struct {
		Uploads []model.UploadRecord `json:"uploads"`
	}
	return u.list(ctx, c, "uploads", url.Values{"limit": {strconv.Itoa(u.Limit)}}, &listing, func() error {
		var rows [][]string
		for _, upload := range listing.Uploads {
			added := strconv.Itoa(upload.Added)
			if upload.Withdrawn {
				added += ", withdrawn"
			}
			rows = append(rows, []string{
				upload.ID, upload.CreatedAt.Format(time.DateTime), upload.Token, added, strconv.Itoa(upload.Unchanged),
				number.AtMost(upload.Runs, 2), upload.Filename,
			})
		}
		return c.list("Nothing has been uploaded.", []string{"ID", "TIME (UTC)", "TOKEN", "ADDED", "UNCHANGED", "RUNS", "FILE"}, rows)
	})
}
