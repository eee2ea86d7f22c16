package server

import (
	"math"
	"net/http"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/store"
	"paretoboard/web"
)

// eventsShown is the length of the page of events.
const eventsShown = 100

// listEvents reads where a page starts, which must be the query's last parameter, and lists that page.
func listEvents(c echo.Context, q *query, snapshot *store.Snapshot, listing store.EventListing) (events []model.Event, next string, err error) {
	length := listing.Limit
	listing.Below, listing.Limit = q.count("after", 0, math.MaxInt), length+1
	if err := q.err(); err != nil {
		return nil, "", err
	}
	events, err = snapshot.Events(c.Request().Context(), listing)
	events, next = cutPage(events, length, func(e model.Event) string { return e.ID })
	return events, next, err
}

func (s *Server) getEvents(c echo.Context, snapshot *store.Snapshot) error {
	q := newQuery(c)
	listing := store.EventListing{Limit: q.count("limit", defaultListLength, maxListLength), Noun: q.text("noun"), Subject: q.text("subject")}
	events, next, err := listEvents(c, q, snapshot, listing)
	if err != nil {
		return err
	}
	return sendJSON(c, struct {
		Events []model.Event `json:"events"`
		Next   *string       `json:"next"`
	}{events, model.OrNil(next)})
}

func (s *Server) getEventsPage(c echo.Context, snapshot *store.Snapshot) error {
	events, next, err := listEvents(c, newQuery(c), snapshot, store.EventListing{Limit: eventsShown})
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, web.EventsPage(s.bareFrame(c), events, next))
}
