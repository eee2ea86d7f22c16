package api

import (
	"cmp"
	"fmt"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/export"
	"paretoboard/internal/model"
	"paretoboard/internal/plan"
	"paretoboard/internal/report"
	"paretoboard/server/internal/params"
	"paretoboard/server/internal/transport"
	"paretoboard/server/internal/upload"
)

// PlanParams are the parameters of [Handlers.UploadPlan].
type PlanParams struct {
	Name     string `query:"name" required:"give one" doc:"The plan that this is a version of."`
	Archived bool   `query:"archived" doc:"Whether the recipes are retired."`
	Date     string `query:"date" doc:"A day or an RFC 3339 timestamp. By default now."`
	Filename string `query:"filename" doc:"Names the file in problems and warnings."`

	date time.Time
}

// MediaType implements [params.FileBody].
func (PlanParams) MediaType() string { return PlanFile.ContentType }

// Check implements [params.Checker].
func (p *PlanParams) Check(checks *model.Checks) {
	checks.Name("name", p.Name)
	var err error
	if p.date, _, err = model.ParseDate(p.Date); err != nil && p.Date != "" {
		checks.Fail("date", "%v", err)
	}
	checks.Name("filename", p.Filename)
}

// UploadPlan stores a version of a plan.
func (h *Handlers) UploadPlan(c echo.Context, p PlanParams) (receipt plan.Receipt, err error) {
	err = h.Uploads.Receive(c.Request(), func(body *upload.Body) error {
		file, err := plan.Read(cmp.Or(p.Filename, p.Name), body.Reader())
		if err != nil {
			return fmt.Errorf("read the plan: %w", err)
		}
		receipt, err = h.Store.SavePlan(c.Request().Context(), transport.Actor(c), plan.Upload{Name: p.Name, Archived: p.Archived, Date: p.date, File: file})
		return err
	})
	return receipt, err
}

// PlanFile is a plan as it was uploaded. It names no character set, as YAML may be in UTF-16.
var PlanFile = export.Format{Extension: "yaml", ContentType: "application/yaml"}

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
	h.Site.Attach(c, fmt.Sprintf("plan-%d-%s", version.ID, model.DayOf(version.Date)), PlanFile)
	return c.Blob(http.StatusOK, PlanFile.ContentType, source)
}

// DeletePlanVersion removes a version.
func (h *Handlers) DeletePlanVersion(c echo.Context, _ IDParams) (NoContent, error) {
	id, err := params.FromURL(c).ID("plan version", 64)
	if err == nil {
		err = h.Store.DeletePlanVersion(c.Request().Context(), transport.Actor(c), id)
	}
	return NoContent{}, err
}
