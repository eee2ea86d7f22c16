package api

import (
	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/server/internal/params"
	"paretoboard/server/internal/transport"
)

// PublishRun puts a candidate on the charts.
func (h *Handlers) PublishRun(c echo.Context) error {
	q := params.FromURL(c)
	id, force := q.Path("id"), q.Flag("force")
	if err := q.Err(); err != nil {
		return err
	}
	change, err := h.Store.Publish(c.Request().Context(), transport.Actor(c), id, force)
	return reply(c, change, err)
}

// RetractRun takes a run off the charts.
func (h *Handlers) RetractRun(c echo.Context) error {
	var body struct {
		Reason string `json:"reason"`
	}
	q, err := params.FromJSON(c, &body, `{"reason": "The wrong image was served"}`)
	if err != nil {
		return err
	}
	id, reason := q.Path("id"), q.CheckReason(body.Reason)
	if err := q.Err(); err != nil {
		return err
	}
	change, err := h.Store.Retract(c.Request().Context(), transport.Actor(c), id, reason)
	return reply(c, change, err)
}

// RestoreRun gives a retracted run the status that it had.
func (h *Handlers) RestoreRun(c echo.Context) error {
	q := params.FromURL(c)
	id := q.Path("id")
	if err := q.Err(); err != nil {
		return err
	}
	change, err := h.Store.Unretract(c.Request().Context(), transport.Actor(c), id)
	return reply(c, change, err)
}

// SetRunMode corrects a run's mode.
func (h *Handlers) SetRunMode(c echo.Context) error {
	var body struct {
		Mode model.Mode `json:"mode"`
	}
	q, err := params.FromJSON(c, &body, `{"mode": "append"}`)
	if err != nil {
		return err
	}
	id, mode := q.Path("id"), q.CheckMode(body.Mode)
	if err := q.Err(); err != nil {
		return err
	}
	change, err := h.Store.SetMode(c.Request().Context(), transport.Actor(c), id, mode)
	return reply(c, change, err)
}
