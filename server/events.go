package server

import (
	"math"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/store"
)

func (s *Server) getEvents(c echo.Context, snapshot *store.Snapshot) error {
	q := newQuery(c)
	limit := q.count("limit", 100, 1000)
	listing := store.EventListing{Noun: q.text("noun"), Subject: q.text("subject"), Below: q.count("after", 0, math.MaxInt), Limit: limit + 1}
	if err := q.err(); err != nil {
		return err
	}
	events, err := snapshot.Events(c.Request().Context(), listing)
	if err != nil {
		return err
	}
	var next *string
	if len(events) > limit {
		events, next = events[:limit], &events[limit-1].ID
	}
	return sendJSON(c, struct {
		Events []model.Event `json:"events"`
		Next   *string       `json:"next"`
	}{events, next})
}
