package server

import (
	"context"
	"strings"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/analysis"
	"paretoboard/internal/model"
	"paretoboard/store"
)

// maxRunRecords is how many of its latest uploads and events come with a run.
const maxRunRecords = 200

// runListing reads which runs to list.
func (q *query) runListing(filter model.Filter, pageSize int) store.RunListing {
	listing := store.RunListing{Filter: filter, After: q.text("after"), Limit: q.count("limit", pageSize, maxListLength)}
	for _, text := range q.list("status") {
		status := model.Status(strings.ToLower(text))
		oneOf(&q.checks, "status", status, model.Statuses)
		listing.Statuses = append(listing.Statuses, status)
	}
	return listing
}

func (s *Server) getRuns(c echo.Context, snapshot *store.Snapshot) error {
	q := newQuery(c)
	listing := q.runListing(q.filter(snapshot.Catalog), defaultListLength)
	if err := q.err(); err != nil {
		return err
	}
	runs, more, err := snapshot.Runs(c.Request().Context(), listing)
	if err != nil {
		return err
	}
	var next *string
	if more {
		next = &runs[len(runs)-1].ID
	}
	return sendJSON(c, struct {
		Synthetic bool                  `json:"synthetic"`
		Runs      []analysis.RunSummary `json:"runs"`
		Next      *string               `json:"next"`
	}{s.config.Synthetic, runs, next})
}

// runRecord is all that is kept of a run beside its results.
type runRecord struct {
	analysis.RunSummary
	Synthetic bool                   `json:"synthetic"`
	Changelog []model.ChangelogEntry `json:"changelog"`
	Uploads   []model.UploadRecord   `json:"uploads"`
	Events    []model.Event          `json:"events"`
}

func (s *Server) runRecord(ctx context.Context, snapshot *store.Snapshot, id string) (record runRecord, err error) {
	record.Synthetic = s.config.Synthetic
	if record.RunSummary, err = snapshot.RunSummary(ctx, id); err != nil {
		return record, err
	}
	changelog, err := snapshot.Changelog(ctx, id)
	if err != nil {
		return record, err
	}
	record.Changelog = analysis.EntriesOf(record.Run, changelog)
	if record.Uploads, err = snapshot.UploadsOf(ctx, id, maxRunRecords); err != nil {
		return record, err
	}
	record.Events, err = snapshot.Events(ctx, store.EventListing{Noun: "run", Subject: id, Limit: maxRunRecords})
	return record, err
}

func (s *Server) getRun(c echo.Context, snapshot *store.Snapshot) error {
	id, err := pathParam(c, "id")
	if err != nil {
		return err
	}
	if err := newQuery(c).err(); err != nil {
		return err
	}
	record, err := s.runRecord(c.Request().Context(), snapshot, id)
	if err != nil {
		return err
	}
	return sendJSON(c, record)
}
