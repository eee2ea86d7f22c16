package params

import (
	"reflect"
	"strconv"
	"strings"

	"paretoboard/internal/analysis"
	"paretoboard/internal/curve"
	"paretoboard/internal/model"
	"paretoboard/internal/reader"
	"paretoboard/internal/report"
)

type object = map[string]any

// Describe lists the OpenAPI parameters of a struct that [Decode] fills.
func Describe[P any]() (parameters []any) {
	add := func(name, description string, schema object) {
		parameters = append(parameters, object{"name": name, "in": "query", "description": description, "schema": schema})
	}
	text := object{"type": "string"}
	for _, field := range fieldsOf(reflect.TypeFor[P]()) {
		switch reflect.Zero(field.Type).Interface().(type) {
		case model.Filter:
			for _, f := range model.SeriesFields {
				if only := field.Tag.Get("only"); only == "" || only == string(f.Name) {
					add(string(f.Name), f.Help, object{"type": "array", "items": text})
				}
			}
			add("as_of", "Counts only the runs up to the end of this day (UTC), or up to this RFC 3339 timestamp.", text)
		case model.Pricing:
			add("prices", "The price book. A parameter such as price.b200=2.10 overrides the $ per GPU-hour of one GPU.", text)
		case analysis.SideChoice:
			side := field.Tag.Get("side")
			for _, f := range model.SeriesFields {
				add(side+"."+string(f.Name), "Takes the place of "+string(f.Name)+" on this side.", object{"type": "array", "items": text})
			}
			add(side+".as_of", "Takes the place of as_of on this side.", text)
			add(side+".run", "Takes this run's curves, whatever its status, in place of the published ones.", text)
		case model.SLO:
			add("slo", "The name of a saved SLO, whose bounds and target apply unless the request gives its own. Parameters such as max.tpot_p99_s=0.05 "+
				"and min.interactivity_p99=20 bound any metric, and max.error_rate the share of failed requests. Points that miss a bound, "+
				"or lack its metric, are left out before the frontier is taken, and counted.", text)
			add(ttftCap, "The same as max.ttft_p99_s.", object{"type": "number", "minimum": 0, "exclusiveMinimum": true})
		case curve.Axes:
			add("x", "A metric of /metrics. By default interactivity_median, or interactivity_p90 for agentic.", text)
			add("y", "A metric of /metrics. By default total_tok_s_per_gpu.", text)
		case reader.Options:
			for _, parameter := range reader.Parameters {
				add(parameter.Name, parameter.Help, text)
			}
		default:
			if parameter := describeField(field); parameter != nil {
				parameters = append(parameters, parameter)
			}
		}
	}
	return parameters
}

// describeField returns nil for a field that is no parameter.
func describeField(field reflect.StructField) object {
	for _, in := range []string{"query", "path"} {
		if name := field.Tag.Get(in); name != "" {
			return object{
				"name": name, "in": in, "required": in == "path" || field.Tag.Get("required") != "",
				"description": field.Tag.Get("doc"), "schema": schemaOf(field.Type, field.Tag),
			}
		}
	}
	return nil
}

func schemaOf(t reflect.Type, tag reflect.StructTag) object {
	schema := object{"type": "string"}
	if t == reflect.TypeFor[report.Threshold]() {
		return object{"type": "number", "minimum": 0}
	}
	var fallback any = tag.Get("default")
	switch t.Kind() {
	case reflect.Slice:
		return object{"type": "array", "items": schemaOf(t.Elem(), tag)}
	case reflect.Bool:
		schema["type"], fallback = "boolean", fallback == "true"
	case reflect.Int:
		schema["type"], schema["minimum"] = "integer", 1
		fallback, _ = strconv.Atoi(tag.Get("default"))
	case reflect.Float64:
		schema["type"], schema["minimum"], schema["exclusiveMinimum"] = "number", 0, true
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
