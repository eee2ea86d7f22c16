package pages

import (
	"context"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/server/internal/params"
	"paretoboard/server/internal/transport"
	"paretoboard/web"
)

// PublishRun takes the form that publishes a run.
func (h *Handlers) PublishRun(c echo.Context) error {
	form := params.FromForm(c)
	force := form.Flag("force")
	return h.changeRun(c, form, func(ctx context.Context, by model.Actor, id string) (*model.RunChange, error) {
		return h.Store.Publish(ctx, by, id, force)
	})
}

// RetractRun takes the form that retracts a run.
func (h *Handlers) RetractRun(c echo.Context) error {
	form := params.FromForm(c)
	reason := form.CheckReason(form.Text("reason"))
	return h.changeRun(c, form, func(ctx context.Context, by model.Actor, id string) (*model.RunChange, error) {
		return h.Store.Retract(ctx, by, id, reason)
	})
}

// RestoreRun takes the form that restores a retracted run.
func (h *Handlers) RestoreRun(c echo.Context) error {
	return h.changeRun(c, params.FromForm(c), h.Store.Unretract)
}

// SetRunMode takes the form that corrects a run's mode.
func (h *Handlers) SetRunMode(c echo.Context) error {
	form := params.FromForm(c)
	mode := form.CheckMode(model.Mode(form.Text("mode")))
	return h.changeRun(c, form, func(ctx context.Context, by model.Actor, id string) (*model.RunChange, error) {
		return h.Store.SetMode(ctx, by, id, mode)
	})
}

// changeRun changes the run in the path, and goes back to its page unless there are warnings to show.
func (h *Handlers) changeRun(c echo.Context, form *params.Query, change func(context.Context, model.Actor, string) (*model.RunChange, error)) error {
	id := form.Path("id")
	if err := form.Err(); err != nil {
		return err
	}
	changed, err := change(c.Request().Context(), transport.Actor(c), id)
	if err != nil {
		return err
	}
	frame := h.bareFrame(c)
	if frame.Path = "/runs/" + url.PathEscape(id); len(changed.Warnings) == 0 {
		return h.Site.Redirect(c, frame.Path, nil)
	}
	return render(c, http.StatusOK, web.RunChangedPage(frame, changed))
}
