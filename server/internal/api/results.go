package api

import (
	"fmt"
	"io"
	"net/http"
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

// UploadParams are the parameters of [Handlers.Upload].
type UploadParams struct {
	SkipInvalid bool `query:"skip_invalid" doc:"Store the good rows and list the rest."`
	DryRun      bool `query:"dry_run" doc:"Give the receipt and store nothing."`
	Notify      bool `query:"notify" default:"true" doc:"With false, no webhook is told of the upload. That is for importing history."`
	Options     reader.Options
}

// MediaType implements [params.FileBody].
func (UploadParams) MediaType() string { return "*/*" }

// Upload stores the results in a request's body.
func (h *Handlers) Upload(c echo.Context, p UploadParams) (receipt *model.Receipt, err error) {
	p.Options.ContentType, p.Options.Now, p.Options.SkipInvalid = c.Request().Header.Get(echo.HeaderContentType), h.Site.Now(), p.SkipInvalid
	p.Options.Silent = !p.Notify
	err = h.Uploads.Receive(c.Request(), func(body *upload.Body) (err error) {
		_, receipt, err = h.Uploads.Store(c.Request().Context(), transport.Actor(c), body.Reader(), p.Options, p.DryRun)
		return err
	})
	return receipt, err
}

// Withdraw takes an upload back.
func (h *Handlers) Withdraw(c echo.Context, _ IDParams) (model.Withdrawal, error) {
	id, err := params.FromURL(c).ID("upload", 32)
	if err != nil {
		return model.Withdrawal{}, err
	}
	return h.Store.WithdrawUpload(c.Request().Context(), transport.Actor(c), id)
}

type resultPageParams struct {
	report.ResultListParams
	report.ResultPage
}

// ResultPages declares the route that streams a page of results as JSON.
func (h *Handlers) ResultPages(id, path, doc string) []Route {
	routes := Download[resultPageParams](id, path, export.JSON, h.Reader.Streamed(h.Reader.Exports, listResults), doc)
	routes[0].response.schema = func(schemas export.Schemas) export.Schema {
		result := export.Results(nil).Schema()
		result["description"] = "What is missing is null. Numeric fields that the registry doesn't know follow under their own names."
		result["additionalProperties"], schemas["Result"] = object{"type": "number", "nullable": true}, result
		return export.Schema{"type": "object", "required": []string{"results", "next"}, "properties": object{
			"results": object{"type": "array", "items": object{"$ref": "#/components/schemas/Result"}},
			"next":    object{"type": "string", "nullable": true, "description": "The after of the next page, or null on the last."},
		}}
	}
	return routes
}

func listResults(c echo.Context, src report.Source) error {
	q := params.FromURL(c)
	p := params.Decode[resultPageParams](q, src)
	if err := q.Err(); err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderContentType, export.JSON.ContentType)
	out := &prefixedWriter{Writer: c.Response(), prefix: `{"results":`}
	last, err := report.WriteResults(c.Request().Context(), src, p.ResultListParams, p.ResultPage, out, export.JSON)
	if err != nil {
		return err
	}
	return endPage(out, last)
}

// endPage closes the JSON object of a page. last is the id that the next page follows, or 0 if there is none.
func endPage(out io.Writer, last int64) error {
	next := "null"
	if last != 0 {
		next = strconv.Quote(strconv.FormatInt(last, 10))
	}
	_, err := fmt.Fprintf(out, ",\"next\":%s}\n", next)
	return err
}

type resultFileParams struct {
	report.ResultListParams
	export.Options
}

// ResultFile declares the route that streams a whole list of results as a file.
func (h *Handlers) ResultFile(id string, format export.Format, doc string) []Route {
	write := func(c echo.Context, src report.Source) error {
		q := params.FromURL(c)
		p := params.Decode[resultFileParams](q, src)
		if err := q.Err(); err != nil {
			return err
		}
		h.Site.Attach(c, "results", format)
		if c.Request().Method == http.MethodHead {
			return c.NoContent(http.StatusOK)
		}
		return p.Write(c.Response(), format, func(w io.Writer, format export.Format) error {
			_, err := report.WriteResults(c.Request().Context(), src, p.ResultListParams, report.ResultPage{}, w, format)
			return err
		})
	}
	return Download[resultFileParams](id, "/results."+format.Extension, format, func(c echo.Context) error {
		if q := params.FromURL(c); q.Choice("scope", "current", "all") == "all" && q.Text("run") == "" {
			return h.Reader.Streamed(h.Reader.FullExports, write)(c)
		}
		return h.Reader.Streamed(h.Reader.Exports, write)(c)
	}, doc)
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
