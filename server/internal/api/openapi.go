package api

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/export"
	"paretoboard/internal/model"
	"paretoboard/internal/report"
	"paretoboard/server/internal/transport"
)

type object = map[string]any

// WithOpenAPI adds to some routes the one that describes them all.
func (h *Handlers) WithOpenAPI(routes []Route) []Route {
	routes = slices.Concat(routes, Action("getOpenAPI", "GET /openapi.json", model.ScopeRead, func(echo.Context, report.NoParams) (object, error) {
		return h.openAPI(routes), nil
	}, "This document."))
	return routes
}

// echoParameter matches a parameter in a route's path.
var echoParameter = regexp.MustCompile(`:(\w+)`)

func (h *Handlers) openAPI(routes []Route) object {
	paths, schemas := map[string]object{}, export.Schemas{}
	for _, r := range routes {
		path := echoParameter.ReplaceAllString(r.Path, "{$1}")
		if paths[path] == nil {
			paths[path] = object{}
		}
		paths[path][strings.ToLower(r.Method)] = r.describe(schemas)
	}
	problem := content{"application/problem+json", export.SchemaFor[transport.ProblemDetails]}
	return object{
		"openapi": "3.0.3", "servers": []any{object{"url": h.Site.Prefix() + transport.API}}, "paths": paths,
		"info": object{
			"title": "Paretoboard", "version": "1",
			"description": "Results of LLM inference benchmarks, and their Pareto frontiers. Reading needs no token unless the server is private. " +
				"A parameter that is unknown or malformed is a 400 that names it. Later releases may add fields, and never remove one. " +
				"In CSV, the fields of a nested object have its name as a prefix.",
		},
		"security": []any{object{}, object{"token": []any{}}},
		"components": object{
			"schemas": schemas, "securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}},
			"responses": object{"Problem": object{
				"description": "What went wrong, and what to do about it (RFC 9457). A 429 or 503 has a Retry-After header.",
				"content":     problem.describe(schemas),
			}},
		},
	}
}

func (r Route) describe(schemas export.Schemas) object {
	responses := object{"default": object{"$ref": "#/components/responses/Problem"}}
	if r.response == nil {
		responses["204"] = object{"description": http.StatusText(http.StatusNoContent)}
	} else {
		responses["200"] = object{"description": http.StatusText(http.StatusOK), "content": r.response.describe(schemas)}
	}
	summary, description, _ := strings.Cut(r.doc, ". ")
	operation := object{
		"operationId": r.id, "summary": strings.TrimSuffix(summary, "."), "description": description, "parameters": r.parameters, "responses": responses,
	}
	if r.Scope != model.ScopeRead {
		operation["security"] = []any{object{"token": []any{}}}
		operation["description"] = strings.TrimSpace(description + " Needs the scope " + string(r.Scope) + ".")
	}
	if r.request != nil {
		operation["requestBody"] = object{"required": true, "content": r.request.describe(schemas)}
	}
	return operation
}

func (c content) describe(schemas export.Schemas) object {
	if c.schema == nil {
		return object{c.mediaType: object{}}
	}
	return object{c.mediaType: object{"schema": c.schema(schemas)}}
}
