package server

import (
	"embed"
	"fmt"
	"io/fs"

	"github.com/labstack/echo/v4"
	"go.yaml.in/yaml/v4"

	"paretoboard/internal/export"
	"paretoboard/internal/model"
	"paretoboard/internal/reader"
)

// openAPIFiles holds the OpenAPI document in parts, a file for each resource.
//
//go:embed openapi/*.yaml
var openAPIFiles embed.FS

type object = map[string]any

func (s *Server) getOpenAPI(c echo.Context) error {
	if err := newQuery(c).err(); err != nil {
		return err
	}
	document := object{"servers": []any{object{"url": s.prefix + api}}}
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
	merge(document, generatedOpenAPI())
	expandParameters(document)
	return sendJSON(c, document)
}

// merge adds a part to a document: objects by their keys, and arrays end to end.
func merge(document, part object) {
	for key, value := range part {
		switch have := document[key].(type) {
		case object:
			more, _ := value.(object)
			merge(have, more)
		case []any:
			more, _ := value.([]any)
			document[key] = append(have, more...)
		default:
			document[key] = value
		}
	}
}

// filterParameters are those that the word "filter" stands for in a list of parameters.
var filterParameters = []any{"model", "workload", "hardware", "framework", "precision", "spec", "disagg", "variant", "as_of"}

// expandParameters turns each bare name in a list of parameters into a reference to the shared parameter of that name.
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
			expanded = append(expanded, expandNames(filterParameters)...)
		default:
			expanded = append(expanded, object{"$ref": "#/components/parameters/" + name})
		}
	}
	return expanded
}

// generatedOpenAPI is the part of the document that the code knows already: a result's fields, the metrics that can be
// axes, and the parameters of an upload.
func generatedOpenAPI() object {
	var axes, parameters []any
	for _, metric := range model.Registry {
		if metric.Better != model.Neither {
			axes = append(axes, metric.Name)
		}
	}
	for _, parameter := range reader.Parameters {
		parameters = append(parameters, object{
			"name": parameter.Name, "in": "query", "description": parameter.Help, "schema": object{"type": "string"},
		})
	}
	return object{
		"paths": object{"/results": object{"post": object{"parameters": parameters}}},
		"components": object{"schemas": object{
			"AxisMetric": object{"enum": axes},
			"Result":     schemaOf(export.Results(nil).Fields()),
		}},
	}
}

func schemaOf(fields []export.Field) object {
	types := map[export.Kind]string{
		export.Text: "string", export.Integer: "integer", export.Number: "number", export.Boolean: "boolean", export.Timestamp: "string",
	}
	properties, required := object{}, []any{}
	for _, field := range fields {
		property := object{"type": types[field.Kind], "nullable": true}
		if metric, ok := model.LookupMetric(field.Name); ok {
			property["description"] = metric.Label + ", in " + metric.Unit
		}
		if field.Kind == export.Timestamp {
			property["format"] = "date-time"
		}
		properties[field.Name], required = property, append(required, field.Name)
	}
	return object{"properties": properties, "required": required}
}
