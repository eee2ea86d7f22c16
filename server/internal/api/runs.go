package api

import (
	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/internal/report"
	"paretoboard/server/internal/params"
	"paretoboard/server/internal/transport"
)

// PublishParams are the parameters of [Handlers.PublishRun].
type PublishParams struct {
	report.RunParams
	Force bool `query:"force" doc:"Publishes even a run that narrows a curve."`
}

// PublishRun puts a candidate on the charts.
func (h *Handlers) PublishRun(c echo.Context, p PublishParams) (*model.RunChange, error) {
	return h.Store.Publish(c.Request().Context(), transport.Actor(c), p.ID, p.Force)
}

// RetractRun takes a run off the charts.
func (h *Handlers) RetractRun(c echo.Context, p params.Retraction) (*model.RunChange, error) {
	return h.Store.Retract(c.Request().Context(), transport.Actor(c), p.ID, p.Reason)
}

// RestoreRun gives a retracted run the status that it had.
func (h *Handlers) RestoreRun(c echo.Context, p report.RunParams) (*model.RunChange, error) {
	return h.Store.Unretract(c.Request().Context(), transport.Actor(c), p.ID)
}

// SetRunMode corrects a run's mode.
func (h *Handlers) SetRunMode(c echo.Context, p params.RunMode) (*model.RunChange, error) {
	return h.Store.SetMode(c.Request().Context(), transport.Actor(c), p.ID, p.Mode)
}
