package api

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/export"
	"paretoboard/internal/report"
	"paretoboard/server/internal/params"
	"paretoboard/server/internal/transport"
)

type evalPageParams struct {
	report.EvalParams
	report.EvalPage
}

// Evals declares the routes that stream evals, as JSON and as CSV.
func (h *Handlers) Evals(doc string) []Route {
	routes := slices.Concat(
		Download[evalPageParams]("listEvals", "/evals", export.JSON, h.streamEvals(listEvals), doc),
		Download[report.EvalParams]("exportEvalsCSV", "/evals.csv", export.CSV, h.streamEvals(h.exportEvals), doc),
	)
	routes[0].response.schema = func(export.Schemas) export.Schema {
		return export.Schema{"type": "object", "required": []string{"evals"}, "properties": object{
			"evals": object{"type": "array", "items": report.EvalColumns(false).Schema()},
			"next":  object{"type": "string", "nullable": true, "description": "Given with a limit: the after of the next page, or null on the last."},
		}}
	}
	return routes
}

func (h *Handlers) streamEvals(handle transport.ReadHandler) echo.HandlerFunc {
	return func(c echo.Context) error {
		if q := params.FromURL(c); q.Choice("scope", "published", "all") == "all" && q.Text("run") == "" && q.Text("limit") == "" {
			return h.Reader.Streamed(h.Reader.FullExports, handle)(c)
		}
		return h.Reader.Streamed(h.Reader.Exports, handle)(c)
	}
}

func listEvals(c echo.Context, src report.Source) error {
	q := params.FromURL(c)
	p := params.Decode[evalPageParams](q, src)
	if err := q.Err(); err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderContentType, export.JSON.ContentType)
	out := &prefixedWriter{Writer: c.Response(), prefix: `{"evals":`}
	last, err := report.WriteEvals(c.Request().Context(), src, p.EvalParams, p.EvalPage, out, export.JSON)
	switch {
	case err != nil:
	case p.Limit == 0:
		_, err = fmt.Fprintln(out, "}")
	default:
		err = endPage(out, last)
	}
	return err
}

func (h *Handlers) exportEvals(c echo.Context, src report.Source) error {
	q := params.FromURL(c)
	p := params.Decode[report.EvalParams](q, src)
	if err := q.Err(); err != nil {
		return err
	}
	h.Site.Attach(c, "evals", export.CSV)
	if c.Request().Method == http.MethodHead {
		return c.NoContent(http.StatusOK)
	}
	_, err := report.WriteEvals(c.Request().Context(), src, p, report.EvalPage{}, c.Response(), export.CSV)
	return err
}
