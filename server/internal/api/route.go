// Package api holds the routes of the API. Each is declared with the types of its parameters and its reply, from which
// its checks and its part of the OpenAPI document follow.
package api

import (
	"cmp"
	"net/http"
	"path"
	"strings"
	"unicode"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/export"
	"paretoboard/internal/model"
	"paretoboard/internal/report"
	"paretoboard/server/internal/delivery"
	"paretoboard/server/internal/params"
	"paretoboard/server/internal/transport"
	"paretoboard/server/internal/upload"
	"paretoboard/store"
)

// Handlers are those of the API.
type Handlers struct {
	Site       transport.Site
	Store      *store.Store
	Reader     *transport.Reader
	Uploads    *upload.Receiver
	Deliveries *delivery.Worker
}

// Route is one operation of the API.
type Route struct {
	Method, Path string
	// Scope is the least that a token needs.
	Scope   model.Scope
	Handler echo.HandlerFunc

	// id is the operationId, a verb and a noun. The first sentence of doc is the summary.
	id, doc    string
	parameters []any
	// request is nil for a route that takes no body, and response for one that gives none.
	request, response *content
}

// content is the body of a request or a response. Its schema is nil for a file.
type content struct {
	mediaType string
	schema    func(export.Schemas) export.Schema
}

// Report declares a function of package report. It is served as JSON at the path, and with ".csv" or ".md" added where
// its value has those. Replies are cached.
func Report[P, V any](h *Handlers, id, path string, scope model.Scope, get report.Func[P, V], doc string) []Route {
	return reportRoutes(h, Route{Path: path, Scope: scope, id: id, doc: doc}, h.Reader.Cached, get)
}

// SlowReport declares a report that reads all history, so that only a few run at once.
func SlowReport[P, V any](h *Handlers, id, path string, scope model.Scope, get report.Func[P, V], doc string) []Route {
	limited := func(handle transport.ReadHandler) echo.HandlerFunc {
		return h.Reader.Streamed(h.Reader.FullExports, handle)
	}
	return reportRoutes(h, Route{Path: path, Scope: scope, id: id, doc: doc}, limited, get)
}

// releasedCSV holds the operationIds of CSV routes that were released under other ids than they would get now.
var releasedCSV = map[string]string{
	"getAccuracy": "exportAccuracyCSV", "getJobSuccess": "exportJobSuccessCSV", "listJobCounts": "exportJobCountsCSV",
}

func reportRoutes[P, V any](h *Handlers, base Route, serve func(transport.ReadHandler) echo.HandlerFunc, get report.Func[P, V]) (routes []Route) {
	add := func(id, extension string, response content, send func(echo.Context, V, export.Options) error) {
		r := base
		r.Method, r.Path, r.id, r.parameters, r.response = http.MethodGet, r.Path+extension, id, params.Describe[P](), &response
		isTable := extension == ".csv"
		if isTable {
			r.parameters = append(r.parameters, params.Describe[export.Options]()...)
		}
		r.Handler = serve(func(c echo.Context, src report.Source) error {
			q, options := params.FromURL(c), export.Options{}
			if isTable {
				options = params.Decode[export.Options](q, src)
			}
			value, err := params.Run(q, src, get)
			if err != nil {
				return err
			}
			return send(c, value, options)
		})
		routes = append(routes, r)
	}

	var zero V
	if documenter, ok := any(zero).(report.Documenter); ok {
		add(base.id, "", content{echo.MIMEApplicationJSON, documenter.Document().Schema}, func(c echo.Context, value V, _ export.Options) error {
			return transport.JSON(c, any(value).(report.Documenter).Document())
		})
	} else {
		add(base.id, "", content{echo.MIMEApplicationJSON, export.SchemaFor[V]}, func(c echo.Context, value V, _ export.Options) error {
			return transport.JSON(c, value)
		})
	}
	if tableOf(zero) != nil {
		id := cmp.Or(releasedCSV[base.id], "export"+strings.TrimLeftFunc(base.id, unicode.IsLower))
		add(id, ".csv", content{mediaType: "text/csv"}, func(c echo.Context, value V, options export.Options) error {
			h.Site.Attach(c, path.Base(base.Path), export.CSV)
			return options.Write(c.Response(), export.CSV, tableOf(value)().Write)
		})
	}
	if _, ok := any(zero).(report.Markdowner); ok {
		add(base.id+"AsMarkdown", ".md", content{mediaType: "text/markdown"}, func(c echo.Context, value V, _ export.Options) error {
			return c.Blob(http.StatusOK, "text/markdown; charset=utf-8", []byte(any(value).(report.Markdowner).Markdown()))
		})
	}
	return routes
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

// NoContent is the reply of an action that has none.
type NoContent struct{}

// Action declares a route that isn't answered from a snapshot, as all that write aren't. pattern is a method and a path.
// [params.Read] fills P.
func Action[P, V any](id, pattern string, scope model.Scope, act func(echo.Context, P) (V, error), doc string) []Route {
	r := Route{Scope: scope, id: id, doc: doc, parameters: params.Describe[P]()}
	r.Method, r.Path, _ = strings.Cut(pattern, " ")
	if _, ok := any(new(P)).(params.JSONBody); ok {
		r.request = &content{echo.MIMEApplicationJSON, export.InputSchemaFor[P]}
	} else if file, ok := any(new(P)).(params.FileBody); ok {
		r.request = &content{mediaType: file.MediaType()}
	}
	if _, empty := any(new(V)).(*NoContent); !empty {
		r.response = &content{echo.MIMEApplicationJSON, export.SchemaFor[V]}
	}
	r.Handler = func(c echo.Context) error {
		p, err := params.Read[P](c)
		if err != nil {
			return err
		}
		switch value, err := act(c, p); {
		case err != nil:
			return err
		case r.response == nil:
			return c.NoContent(http.StatusNoContent)
		default:
			return transport.JSON(c, value)
		}
	}
	return []Route{r}
}

// Download declares a route whose handler writes a file itself, and reads the parameters of P.
func Download[P any](id, path string, format export.Format, handler echo.HandlerFunc, doc string) []Route {
	mediaType, _, _ := strings.Cut(format.ContentType, ";")
	return []Route{{http.MethodGet, path, model.ScopeRead, handler, id, doc, params.Describe[P](), nil, &content{mediaType: mediaType}}}
}

// IDParams are those of a route whose path holds a numeric id, which [params.Query.ID] reads.
type IDParams struct {
	ID string `path:"id"`
}
