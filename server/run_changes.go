package server

import (
	"strings"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
)

// The API and the run's page change a run through the same four functions, which take its id from the path.

func (s *Server) publish(c echo.Context, force bool) (*model.RunChange, error) {
	id, err := pathParam(c, "id")
	if err != nil {
		return nil, err
	}
	return s.store.Publish(c.Request().Context(), tokenOf(c), id, force)
}

func (s *Server) retract(c echo.Context, reason string) (*model.RunChange, error) {
	id, err := pathParam(c, "id")
	if err != nil {
		return nil, err
	}
	var ch checks
	ch.required("reason", reason)
	ch.prose("reason", reason)
	if err := ch.err(); err != nil {
		return nil, err
	}
	return s.store.Retract(c.Request().Context(), tokenOf(c), id, strings.TrimSpace(reason))
}

func (s *Server) restore(c echo.Context) (*model.RunChange, error) {
	id, err := pathParam(c, "id")
	if err != nil {
		return nil, err
	}
	return s.store.Restore(c.Request().Context(), tokenOf(c), id)
}

func (s *Server) setMode(c echo.Context, mode model.Mode) (*model.RunChange, error) {
	id, err := pathParam(c, "id")
	if err != nil {
		return nil, err
	}
	var ch checks
	oneOf(&ch, "mode", mode, []model.Mode{model.Replace, model.Append})
	if err := ch.err(); err != nil {
		return nil, err
	}
	return s.store.SetMode(c.Request().Context(), tokenOf(c), id, mode)
}

func (s *Server) postPublication(c echo.Context) error {
	q := newQuery(c)
	force := q.flag("force")
	if err := q.err(); err != nil {
		return err
	}
	change, err := s.publish(c, force)
	if err != nil {
		return err
	}
	return sendJSON(c, change)
}

func (s *Server) postRetraction(c echo.Context) error {
	var body struct {
		Reason string `json:"reason"`
	}
	if err := readJSON(c, &body, `{"reason": "The wrong image was served"}`); err != nil {
		return err
	}
	change, err := s.retract(c, body.Reason)
	if err != nil {
		return err
	}
	return sendJSON(c, change)
}

func (s *Server) postRestoration(c echo.Context) error {
	if err := newQuery(c).err(); err != nil {
		return err
	}
	change, err := s.restore(c)
	if err != nil {
		return err
	}
	return sendJSON(c, change)
}

func (s *Server) postMode(c echo.Context) error {
	var body struct {
		Mode model.Mode `json:"mode"`
	}
	if err := readJSON(c, &body, `{"mode": "append"}`); err != nil {
		return err
	}
	change, err := s.setMode(c, body.Mode)
	if err != nil {
		return err
	}
	return sendJSON(c, change)
}
