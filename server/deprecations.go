package server

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/store"
)

func (s *Server) getDeprecations(c echo.Context, snapshot *store.Snapshot) error {
	if err := newQuery(c).err(); err != nil {
		return err
	}
	return sendJSON(c, map[string]any{"deprecations": snapshot.Deprecations})
}

func (s *Server) postDeprecation(c echo.Context) error {
	var stated model.Deprecation
	if err := readJSON(c, &stated, `{"model": "llama70b", "date": "2026-06-20", "reason": "Superseded"}`); err != nil {
		return err
	}
	stored, err := s.deprecate(c, stated)
	if err != nil {
		return err
	}
	return sendJSON(c, stored)
}

// deprecate checks a deprecation as the user stated it, and stores it. With no date it takes effect today.
func (s *Server) deprecate(c echo.Context, d model.Deprecation) (model.Deprecation, error) {
	var ch checks
	ch.name("model", d.Model)
	ch.name("workload", d.Workload)
	ch.name("precision", d.Precision)
	ch.name("successor", d.Successor)
	ch.prose("reason", d.Reason)
	d.Date, d.Archived = ch.day("date", string(d.Date), model.DayOf(s.config.Now())), false
	if err := ch.err(); err != nil {
		return d, err
	}
	return s.store.Deprecate(c.Request().Context(), tokenOf(c), d)
}

func (s *Server) deleteDeprecation(c echo.Context) error {
	q := newQuery(c)
	scope := model.Deprecation{Model: q.text("model"), Workload: q.text("workload"), Precision: q.text("precision")}
	if err := q.err(); err != nil {
		return err
	}
	if err := s.store.Undeprecate(c.Request().Context(), tokenOf(c), scope); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}
