package pages

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/report"
	"paretoboard/server/internal/params"
	"paretoboard/server/internal/transport"
	"paretoboard/web"
)

// SLOs is the page of saved SLOs. Its parameters fill in the form that saves one.
func (h *Handlers) SLOs(c echo.Context, src report.Source) error {
	frame := h.frame(c, src)
	return render(c, http.StatusOK, web.SLOs{Frame: frame.Only(), Saved: src.SLOs, Form: frame.Query}.Page())
}

// SaveSLO takes the form that saves an SLO.
func (h *Handlers) SaveSLO(c echo.Context) error {
	form := params.FromForm(c)
	slo := form.SLOForm()
	if err := form.Err(); err != nil {
		return err
	}
	if err := h.Store.SaveSLO(c.Request().Context(), transport.Actor(c), slo); err != nil {
		return err
	}
	return h.Site.Redirect(c, "/slos", nil)
}

// RemoveSLO takes the form that deletes a saved SLO.
func (h *Handlers) RemoveSLO(c echo.Context) error {
	form := params.FromForm(c)
	name := form.Path("name")
	if err := form.Err(); err != nil {
		return err
	}
	if err := h.Store.RemoveSLO(c.Request().Context(), transport.Actor(c), name); err != nil {
		return err
	}
	return h.Site.Redirect(c, "/slos", nil)
}
