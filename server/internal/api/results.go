package api

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/export"
	"paretoboard/internal/model"
	"paretoboard/internal/reader"
	"paretoboard/internal/report"
	"paretoboard/server/internal/params"
	"paretoboard/server/internal/transport"
	"paretoboard/server/internal/upload"
)

// Upload stores the results in a request's body.
func (h *Handlers) Upload(c echo.Context) error {
	q := params.FromURL(c)
	options := reader.Options{
		Params: url.Values{}, ContentType: c.Request().Header.Get(echo.HeaderContentType), Now: h.Site.Now(), SkipInvalid: q.Flag("skip_invalid"),
	}
	dryRun := q.Flag("dry_run")
	for _, parameter := range reader.Parameters {
		if values := q.Raw(parameter.Name); len(values) > 0 {
			options.Params[parameter.Name] = values
		}
	}
	if err := q.Err(); err != nil {
		return err
	}

	var receipt *model.Receipt
	err := h.Uploads.Receive(c.Request(), func(body *upload.Body) (err error) {
		_, receipt, err = h.Uploads.Store(c.Request().Context(), transport.Actor(c), body.Reader(), options, dryRun)
		return err
	})
	return reply(c, receipt, err)
}

// Withdraw takes an upload back.
func (h *Handlers) Withdraw(c echo.Context) error {
	id, err := params.FromURL(c).ID("upload", 32)
	if err != nil {
		return err
	}
	withdrawn, err := h.Store.Withdraw(c.Request().Context(), transport.Actor(c), id)
	return reply(c, object{"upload": c.Param("id"), "withdrawn": withdrawn}, err)
}

// ListResults streams a page of results as JSON.
func (*Handlers) ListResults(c echo.Context, src report.Source) error {
	q := params.FromURL(c)
	list, page := params.Decode[report.ResultListParams](q, src), params.Decode[report.ResultPage](q, src)
	if err := q.Err(); err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderContentType, export.JSON.ContentType)
	out := &prefixedWriter{Writer: c.Response(), prefix: `{"results":`}
	last, err := report.WriteResults(c.Request().Context(), src, list, page, out, export.JSON)
	if err != nil {
		return err
	}
	next := "null"
	if last != 0 {
		next = strconv.Quote(strconv.FormatInt(last, 10))
	}
	_, err = fmt.Fprintf(out, ",\"next\":%s}\n", next)
	return err
}

// ExportResults streams a whole list of results as a file.
func (h *Handlers) ExportResults(format export.Format) echo.HandlerFunc {
	write := func(c echo.Context, src report.Source) error {
		q := params.FromURL(c)
		list := params.Decode[report.ResultListParams](q, src)
		if err := q.Err(); err != nil {
			return err
		}
		h.Site.Attach(c, "results", format)
		if c.Request().Method == http.MethodHead {
			return c.NoContent(http.StatusOK)
		}
		_, err := report.WriteResults(c.Request().Context(), src, list, report.ResultPage{}, c.Response(), format)
		return err
	}
	return func(c echo.Context) error {
		if q := params.FromURL(c); q.Choice("scope", "current", "all") == "all" && q.Text("run") == "" {
			return h.Reader.Streamed(h.Reader.FullExports, write)(c)
		}
		return h.Reader.Streamed(h.Reader.Exports, write)(c)
	}
}

// prefixedWriter holds back the start of a reply until more follows, so that an error before then still gets its status.
type prefixedWriter struct {
	io.Writer
	prefix string
}

func (w *prefixedWriter) Write(p []byte) (int, error) {
	if w.prefix != "" {
		if _, err := io.WriteString(w.Writer, w.prefix); err != nil {
			return 0, err
		}
		w.prefix = ""
	}
	return w.Writer.Write(p)
}
