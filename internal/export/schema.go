package export

import (
	"path"
	"reflect"
	"slices"
	"strings"
	"time"
)

// Schema is a schema object of OpenAPI 3.0.
type Schema map[string]any

// with sets a keyword, unless its value is zero.
func (s Schema) with(keyword string, value any) Schema {
	if reflect.ValueOf(value).IsZero() {
		return s
	}
	if s["$ref"] != nil { // OpenAPI 3.0 ignores any keyword beside a reference
		s = Schema{"allOf": []any{s}}
	}
	s[keyword] = value
	return s
}

// Schemas holds the named schemas of an OpenAPI document.
type Schemas map[string]any

var schemaTypes = map[Type]string{Text: "string", Integer: "integer", Number: "number", Boolean: "boolean", Timestamp: "string"}

// Schema describes a row of the table as a JSON object.
func (t Table[Row]) Schema() Schema { return Object(t).schema(nil) }

func (s Shape[Row]) schema(schemas Schemas) Schema {
	properties, required := map[string]any{}, []any{}
	for _, column := range s.columns {
		property := Schema{"type": schemaTypes[column.Type]}.with("nullable", !column.notNull).with("description", column.doc)
		if column.Type == Timestamp {
			property["format"] = "date-time"
		}
		if values := anySlice(column.enum); values != nil && column.notNull {
			property["enum"] = values
		} else if values != nil {
			property["enum"] = append(values, nil)
		}
		properties[column.Name], required = property, append(required, column.Name)
	}
	for _, member := range s.members {
		properties[member.name], required = member.schema(schemas), append(required, member.name)
	}
	return Schema{"type": "object", "properties": properties, "required": required}
}

// SchemaFor describes the JSON of a Go type. It reads the struct tags json, doc and enum, whose values commas separate.
// A struct is added to schemas under the name of its type, such as model.Run.
func SchemaFor[T any](schemas Schemas) Schema { return schemas.of(indirect(reflect.TypeFor[T]())) }

// InputSchemaFor is [SchemaFor] for the body of a request, which may leave fields out.
func InputSchemaFor[T any](schemas Schemas) Schema {
	schema := schemas.ofStruct(reflect.TypeFor[T]())
	delete(schema, "required")
	return schema
}

func (schemas Schemas) of(t reflect.Type) Schema {
	switch value := reflect.Zero(t); {
	case t == reflect.TypeFor[time.Time]():
		return Schema{"type": "string", "format": "date-time"}
	case t.Kind() == reflect.Pointer:
		return schemas.of(t.Elem()).with("nullable", true)
	case t.Kind() == reflect.Struct:
		name := path.Base(t.PkgPath()) + "." + t.Name()
		if schemas[name] == nil {
			schemas[name] = schemas.ofStruct(t)
		}
		return Schema{"$ref": "#/components/schemas/" + name}
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Array:
		return Schema{"type": "array", "items": schemas.of(indirect(t.Elem()))}
	case t.Kind() == reflect.Map:
		return Schema{"type": "object", "additionalProperties": schemas.of(t.Elem())}
	case t.Kind() == reflect.Interface:
		return Schema{}
	case t.Kind() == reflect.Bool:
		return Schema{"type": "boolean"}
	case value.CanInt():
		return Schema{"type": "integer"}
	case value.CanFloat():
		return Schema{"type": "number"}
	default:
		return Schema{"type": "string"}
	}
}

func (schemas Schemas) ofStruct(t reflect.Type) Schema {
	properties, required := map[string]any{}, []any{}
	for _, field := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue // embedded, so its own fields follow, or not written
		}
		property := schemas.of(field.Type).with("description", field.Tag.Get("doc"))
		if values, ok := field.Tag.Lookup("enum"); ok {
			property["enum"] = anySlice(strings.Split(values, ","))
		}
		if properties[name] = property; !strings.Contains(options, "omit") && !slices.Contains(required, any(name)) {
			required = append(required, name)
		}
	}
	return Schema{"type": "object", "properties": properties, "required": required}
}

func indirect(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

func anySlice(texts []string) (values []any) {
	for _, text := range texts {
		values = append(values, text)
	}
	return values
}
