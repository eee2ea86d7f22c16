package params

import (
	"net/url"
	"reflect"
	"strconv"
	"strings"

	"paretoboard/internal/curve"
	"paretoboard/internal/model"
)

// Describe lists the OpenAPI parameters of a struct that [Decode] fills. A string names a shared parameter.
func Describe[P any]() (parameters []any) {
	for _, field := range fieldsOf(reflect.TypeFor[P]()) {
		switch reflect.Zero(field.Type).Interface().(type) {
		case model.Filter:
			if only := field.Tag.Get("only"); only != "" {
				parameters = append(parameters, only, "as_of")
			} else {
				parameters = append(parameters, "filter")
			}
		case model.Pricing:
			parameters = append(parameters, "prices")
		case curve.Axes:
			parameters = append(parameters, "x", "y")
		case url.Values:
		default:
			if parameter := describeField(field); parameter != nil {
				parameters = append(parameters, parameter)
			}
		}
	}
	return parameters
}

// describeField returns nil for a field that is no parameter.
func describeField(field reflect.StructField) map[string]any {
	for _, in := range []string{"query", "path"} {
		if name := field.Tag.Get(in); name != "" {
			return map[string]any{
				"name": name, "in": in, "required": in == "path" || field.Tag.Get("required") != "",
				"description": field.Tag.Get("doc"), "schema": schemaOf(field.Type, field.Tag),
			}
		}
	}
	return nil
}

func schemaOf(t reflect.Type, tag reflect.StructTag) map[string]any {
	schema := map[string]any{"type": "string"}
	var fallback any = tag.Get("default")
	switch t.Kind() {
	case reflect.Slice:
		return map[string]any{"type": "array", "items": schemaOf(t.Elem(), tag)}
	case reflect.Bool:
		schema["type"], fallback = "boolean", fallback == "true"
	case reflect.Int:
		schema["type"], schema["minimum"] = "integer", 1
		fallback, _ = strconv.Atoi(tag.Get("default"))
	case reflect.Float64:
		schema["type"], schema["minimum"], schema["exclusiveMinimum"] = "number", 0, t == reflect.TypeFor[float64]()
		fallback, _ = strconv.ParseFloat(tag.Get("default"), 64)
	}
	if tag.Get("default") != "" {
		schema["default"] = fallback
	}
	if tag.Get("max") != "" {
		schema["maximum"] = maxOf(tag)
	}
	if tag.Get("enum") != "" {
		schema["enum"] = strings.Split(tag.Get("enum"), ",")
	}
	return schema
}
