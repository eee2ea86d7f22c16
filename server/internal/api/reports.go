// Package api holds the handlers of the API, and its OpenAPI document. A route that reads is a [Report]. Those that
// write or stream have a handler here, and are described in openapi/.
package api

import (
	"net/http"
	"path"
	"strings"
	"unicode"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/export"
	"paretoboard/internal/model"
	"paretoboard/internal/report"
	"paretoboard/server/internal/params"
	"paretoboard/server/internal/transport"
	"paretoboard/server/internal/upload"
	"paretoboard/store"
)

// Handlers are those of the API.
type Handlers struct {
	Site    transport.Site
	Store   *store.Store
	Reader  *transport.Reader
	Uploads *upload.Receiver
	Reports []Report
}

// Report is a function of package report as routes of the API.
type Report struct {
	// Scope is the least that a token needs.
	Scope model.Scope
	// ReadsAllHistory makes the report count among the exports of all history, of which few run at once.
	ReadsAllHistory bool

	id, path, doc string
	parameters    []any
	formats       []reportFormat
	run           func(echo.Context, report.Source) (any, error)
	schema        func(export.Schemas) export.Schema
}

// reportFormat is one form of a report's value.
type reportFormat struct {
	extension, mediaType, description string
}

var (
	jsonFormat     = reportFormat{"", echo.MIMEApplicationJSON, "The report."}
	csvFormat      = reportFormat{".csv", "text/csv", "The report as a table. The fields of a nested object have its name as a prefix."}
	markdownFormat = reportFormat{".md", "text/markdown", "The report as GitHub's Markdown."}
)

// NewReport declares a report. It is served as JSON at the path, and with ".csv" or ".md" added where its value has
// those. id is its operationId in OpenAPI, a verb and a noun. The first sentence of doc is its summary.
func NewReport[P, V any](id, path string, get report.Func[P, V], doc string) Report {
	r := Report{
		Scope: model.ScopeRead, id: id, path: path, doc: doc, parameters: params.Describe[P](),
		formats: []reportFormat{jsonFormat}, schema: export.SchemaFor[V],
		run: func(c echo.Context, src report.Source) (any, error) { return params.Run(params.FromURL(c), src, get) },
	}
	var zero V
	if value, ok := any(zero).(report.Documenter); ok {
		r.schema = value.Document().Schema
	}
	if tableOf(zero) != nil {
		r.formats = append(r.formats, csvFormat)
	}
	if _, ok := any(zero).(report.Markdowner); ok {
		r.formats = append(r.formats, markdownFormat)
	}
	return r
}

// ForAdmins returns the report with the scope admin.
func (r Report) ForAdmins() Report {
	r.Scope = model.ScopeAdmin
	return r
}

// OfAllHistory returns the report with ReadsAllHistory set.
func (r Report) OfAllHistory() Report {
	r.ReadsAllHistory = true
	return r
}

// tableOf returns the method that makes a table of a value, or nil.
func tableOf(value any) func() export.Document {
	switch value := value.(type) {
	case report.Tabler:
		return value.Table
	case report.Documenter:
		return value.Document
	default:
		return nil
	}
}

// Routes returns the handlers of a report, by their paths.
func (h *Handlers) Routes(r Report) map[string]echo.HandlerFunc {
	routes := map[string]echo.HandlerFunc{}
	for _, format := range r.formats {
		handle := func(c echo.Context, src report.Source) error {
			value, err := r.run(c, src)
			if err != nil {
				return err
			}
			return h.send(c, path.Base(r.path), format, value)
		}
		if routes[r.path+format.extension] = h.Reader.Cached(handle); r.ReadsAllHistory {
			routes[r.path+format.extension] = h.Reader.Streamed(h.Reader.FullExports, handle)
		}
	}
	return routes
}

// send writes a report's value. name is that of a download.
func (h *Handlers) send(c echo.Context, name string, format reportFormat, value any) error {
	if format == csvFormat {
		h.Site.Attach(c, name, export.CSV)
		return tableOf(value)().Write(c.Response(), export.CSV)
	}
	if text, ok := value.(report.Markdowner); ok && format == markdownFormat {
		return c.Blob(http.StatusOK, "text/markdown; charset=utf-8", []byte(text.Markdown()))
	}
	if documenter, ok := value.(report.Documenter); ok {
		value = documenter.Document()
	}
	return transport.JSON(c, value)
}

// describe returns the report's part of the OpenAPI document's paths.
func (r Report) describe(schemas export.Schemas) object {
	summary, description, _ := strings.Cut(r.doc, ". ")
	ids := map[reportFormat]string{
		jsonFormat: r.id, csvFormat: "export" + strings.TrimLeftFunc(r.id, unicode.IsLower), markdownFormat: r.id + "AsMarkdown",
	}
	paths := object{}
	for _, format := range r.formats {
		content := object{}
		if format == jsonFormat {
			content["schema"] = r.schema(schemas)
		}
		operation := object{
			"operationId": ids[format], "summary": strings.TrimSuffix(summary, "."), "description": description, "parameters": r.parameters,
			"responses": object{
				"200":     object{"description": format.description, "content": object{format.mediaType: content}},
				"default": object{"$ref": "#/components/responses/Problem"},
			},
		}
		if r.Scope != model.ScopeRead {
			operation["security"] = []any{object{"token": []any{}}}
		}
		paths[echoParameter.ReplaceAllString(r.path, "{$1}")+format.extension] = object{"get": operation}
	}
	return paths
}

// reply sends a value, unless there is an error.
func reply(c echo.Context, value any, err error) error {
	if err != nil {
		return err
	}
	return transport.JSON(c, value)
}

// done replies with no content, unless there is an error.
func done(c echo.Context, err error) error {
	if err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}
