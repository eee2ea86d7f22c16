package api

import (
	"embed"
	"fmt"
	"io/fs"
	"regexp"

	"github.com/labstack/echo/v4"
	"go.yaml.in/yaml/v4"

	"paretoboard/internal/export"
	"paretoboard/internal/model"
	"paretoboard/internal/reader"
	"paretoboard/server/internal/params"
	"paretoboard/server/internal/transport"
)

// openAPIFiles holds the written parts of the OpenAPI document: the routes that aren't reports, and the records that they take.
//
//go:embed openapi/*.yaml
var openAPIFiles embed.FS

type object = map[string]any

// GetOpenAPI gives the document that describes the API.
func (h *Handlers) GetOpenAPI(c echo.Context) error {
	if err := params.FromURL(c).Err(); err != nil {
		return err
	}
	document := object{"servers": []any{object{"url": h.Site.Prefix() + transport.API}}}
	names, err := fs.Glob(openAPIFiles, "openapi/*.yaml")
	if err != nil {
		return fmt.Errorf("list the parts of the OpenAPI document: %w", err)
	}
	for _, name := range names {
		var part object
		text, err := openAPIFiles.ReadFile(name)
		if err == nil {
			err = yaml.Unmarshal(text, &part)
		}
		if err != nil {
			return fmt.Errorf("read %s: %w", name, err)
		}
		merge(document, part)
	}
	components, _ := document["components"].(object)
	schemas, _ := components["schemas"].(object)
	merge(document, h.generated(schemas))
	expandParameters(document)
	return transport.JSON(c, document)
}

// merge adds a part to a document: objects by their keys, and arrays end to end. Any other value that is there stays.
func merge(document, part object) {
	for key, value := range part {
		switch have := document[key].(type) {
		case object:
			more, _ := value.(object)
			merge(have, more)
		case []any:
			more, _ := value.([]any)
			document[key] = append(have, more...)
		case nil:
			document[key] = value
		}
	}
}

// expandParameters turns each bare name in a list of parameters into a reference to the shared parameter of that name.
// "filter" stands for all those of the filter.
func expandParameters(node object) {
	for key, value := range node {
		if child, ok := value.(object); ok {
			expandParameters(child)
		} else if list, ok := value.([]any); ok && key == "parameters" {
			node[key] = expandNames(list)
		}
	}
}

func expandNames(list []any) (expanded []any) {
	for _, item := range list {
		name, isName := item.(string)
		switch {
		case !isName:
			expanded = append(expanded, item)
		case name == "filter":
			for _, field := range model.SeriesFields {
				expanded = append(expanded, expandNames([]any{string(field.Name)})...)
			}
			expanded = append(expanded, expandNames([]any{"as_of"})...)
		default:
			expanded = append(expanded, object{"$ref": "#/components/parameters/" + name})
		}
	}
	return expanded
}

// echoParameter matches a parameter in a route's path.
var echoParameter = regexp.MustCompile(`:(\w+)`)

// generated is the part of the document that the code knows already: the reports, the filter, a result's fields, the
// metrics that can be axes, and the parameters of an upload. schemas holds the written schemas, and gains the reports'.
func (h *Handlers) generated(schemas export.Schemas) object {
	var axes, uploadParameters []any
	for _, metric := range model.Registry {
		if metric.Better != model.Neither {
			axes = append(axes, metric.Name)
		}
	}
	for _, parameter := range reader.Parameters {
		uploadParameters = append(uploadParameters, queryParameter(parameter.Name, parameter.Help, object{"type": "string"}))
	}
	filter := object{}
	for _, field := range model.SeriesFields {
		item := object{"type": "string"}
		if field.Flag != nil {
			item["type"] = "boolean"
		}
		filter[string(field.Name)] = queryParameter(string(field.Name), field.Help, object{"type": "array", "items": item})
	}
	paths := object{"/results": object{"post": object{"parameters": uploadParameters}}}
	for _, r := range h.Reports {
		merge(paths, r.describe(schemas))
	}
	export.SchemaFor[model.Series](schemas) // which the written parts refer to
	return object{
		"paths": paths,
		"components": object{
			"parameters": filter,
			"schemas":    object{"AxisMetric": object{"enum": axes}, "Result": object(export.Results(nil).Schema())},
		},
	}
}

func queryParameter(name, description string, schema object) object {
	return object{"name": name, "in": "query", "description": description, "schema": schema}
}
