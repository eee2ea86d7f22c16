package api

import (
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

// NextJobs declares [report.GetNextJobs], whose plan is the body of a POST.
func (h *Handlers) NextJobs(id, path string, scope model.Scope, doc string) []Route {
	return []Route{{
		Method: http.MethodPost, Path: path, Scope: scope, Handler: h.nextJobs, id: id, doc: doc, parameters: params.Describe[report.NextJobParams](),
		request: &content{mediaType: PlanFile.ContentType}, response: &content{echo.MIMEApplicationJSON, export.SchemaFor[report.NextJobs]},
	}}
}

func (h *Handlers) nextJobs(c echo.Context) error {
	var next report.NextJobs
	err := h.Uploads.Receive(c.Request(), func(body *upload.Body) error {
		file, err := plan.Read("the plan", body.Reader())
		if err != nil {
			return fmt.Errorf("read the plan: %w", err)
		}
		parsed, err := plan.Parse(file)
		if err != nil {
			return err
		}
		return h.Reader.Read(c, func(c echo.Context, src report.Source) error {
			q := params.FromURL(c)
			p := params.Decode[report.NextJobParams](q, src)
			if err := q.Err(); err != nil {
				return err
			}
			p.Plan = parsed
			next, err = report.GetNextJobs(c.Request().Context(), src, p)
			return err
		})
	})
	if err != nil {
		return err
	}
	return transport.JSON(c, next)
}
