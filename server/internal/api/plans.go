package api

import (
	"cmp"
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/export"
	"paretoboard/internal/model"
	"paretoboard/internal/plan"
	"paretoboard/internal/report"
	"paretoboard/server/internal/params"
	"paretoboard/server/internal/transport"
	"paretoboard/server/internal/upload"
)

// UploadPlan stores a version of a plan.
func (h *Handlers) UploadPlan(c echo.Context) error {
	q := params.FromURL(c)
	version := plan.Upload{Name: q.Text("name"), Archived: q.Flag("archived")}
	q.Required("name", version.Name)
	q.Name("name", version.Name)
	if text := q.Text("date"); text != "" {
		var err error
		if version.Date, _, err = model.ParseDate(text); err != nil {
			q.Fail("date", "%v", err)
		}
	}
	filename := cmp.Or(q.Text("filename"), version.Name)
	q.Name("filename", filename)
	if err := q.Err(); err != nil {
		return err
	}

	var receipt plan.Receipt
	err := h.Uploads.Receive(c.Request(), func(body *upload.Body) (err error) {
		if version.File, err = plan.Read(filename, body.Reader()); err != nil {
			return fmt.Errorf("read the plan: %w", err)
		}
		receipt, err = h.Store.SavePlan(c.Request().Context(), transport.Actor(c), version)
		return err
	})
	return reply(c, receipt, err)
}

// planFile is a plan as it was uploaded. It names no character set, as YAML may be in UTF-16.
var planFile = export.Format{Extension: "yaml", ContentType: "application/yaml"}

// GetPlanSource gives the file that a version was uploaded as.
func (h *Handlers) GetPlanSource(c echo.Context, src report.Source) error {
	id, err := params.FromURL(c).ID("plan version", 64)
	if err != nil {
		return err
	}
	version, err := src.PlanVersion(c.Request().Context(), id)
	if err != nil {
		return err
	}
	source, err := src.PlanSource(c.Request().Context(), version)
	if err != nil {
		return err
	}
	h.Site.Attach(c, fmt.Sprintf("plan-%d-%s", version.ID, model.DayOf(version.Date)), planFile)
	return c.Blob(http.StatusOK, planFile.ContentType, source)
}

// DeletePlanVersion removes a version.
func (h *Handlers) DeletePlanVersion(c echo.Context) error {
	id, err := params.FromURL(c).ID("plan version", 64)
	if err != nil {
		return err
	}
	return done(c, h.Store.DeletePlanVersion(c.Request().Context(), transport.Actor(c), id))
}
