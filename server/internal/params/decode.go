package params

import (
	"cmp"
	"encoding"
	"math"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"time"

	"paretoboard/internal/analysis"
	"paretoboard/internal/curve"
	"paretoboard/internal/model"
	"paretoboard/internal/reader"
	"paretoboard/internal/report"
)

// Run reads the parameters of a report from a query, and computes it.
func Run[P, V any](q *Query, src report.Source, get report.Func[P, V]) (value V, err error) {
	p := Decode[P](q, src)
	if err := q.Err(); err != nil {
		return value, err
	}
	return get(q.c.Request().Context(), src, p)
}

// Decode fills a struct of parameters, and leaves what is wrong with them in q.
//
// A field of the type [model.Filter], [model.SLO], [model.Pricing] or [curve.Axes] takes the parameters that all routes
// share for it, one of [reader.Options] those of an upload, and one of [url.Values] the whole query. An embedded struct is filled
// in turn. Other fields have tags:
//
//	query:"NAME"     is a parameter of the query, and path:"NAME" one of the path
//	default:"VALUE"  stands in for one that is absent
//	required:"ADVICE"  refuses one that is absent, and says what to give
//	enum:"a,b"       lists the values of a string, or of a slice of strings
//	max:"N"          bounds an int
//	only:"hardware"  limits a filter to one dimension
//	side:"a"         gives an [analysis.SideChoice] the prefix of its parameters
//	doc:"TEXT"       describes it in OpenAPI
//
// Numbers must be above 0, a [time.Time] is read as as_of is, and an [encoding.TextUnmarshaler] reads itself.
// A [Checker] runs last.
func Decode[P any](q *Query, src report.Source) (p P) {
	q.decodeFields(src, &p, "query")
	q.check(&p)
	return p
}

// Checker is a struct of parameters with checks that tags can't state. Check may also tidy the fields.
type Checker interface{ Check(*model.Checks) }

func (q *Query) check(p any) {
	if checker, ok := p.(Checker); ok {
		checker.Check(&q.Checks)
	}
}

// decodeFields fills the struct that p points to. tags are those that name a parameter.
func (q *Query) decodeFields(src report.Source, p any, tags ...string) {
	value := reflect.ValueOf(p).Elem()
	for _, field := range fieldsOf(value.Type()) {
		q.decodeField(src, field, value.FieldByIndex(field.Index), tags)
	}
}

// fieldsOf lists the fields of a struct, with those of an embedded struct in its place.
func fieldsOf(t reflect.Type) (fields []reflect.StructField) {
	for _, field := range reflect.VisibleFields(t) {
		if !field.Anonymous && field.IsExported() {
			fields = append(fields, field)
		}
	}
	return fields
}

func (q *Query) decodeField(src report.Source, field reflect.StructField, into reflect.Value, tags []string) {
	switch target := into.Addr().Interface().(type) {
	case *model.Filter:
		*target = q.Filter(src.Catalog)
		q.limitFilter(field.Tag.Get("only"))
	case *model.Pricing:
		*target = q.Pricing(src.Reference)
	case *analysis.SideChoice:
		*target = q.Side(field.Tag.Get("side"), q.Filter(src.Catalog), src.Catalog)
	case *model.SLO:
		*target = q.SLO(src.SLOs)
	case *model.Seen:
		*target = q.Seen()
		src.Rewind(*target)
	case *curve.Axes:
		*target = curve.Axes{X: q.metric("x"), Y: q.metric("y")}
	case *reader.Options:
		target.Params = url.Values{}
		for _, parameter := range reader.Parameters {
			if values := q.Raw(parameter.Name); len(values) > 0 {
				target.Params[parameter.Name] = values
			}
		}
	case *url.Values:
		*target = q.Values
	default:
		if name := field.Tag.Get("path"); name != "" {
			into.SetString(q.Path(name))
			return
		}
		for _, tag := range tags {
			if name, _, _ := strings.Cut(field.Tag.Get(tag), ","); name != "" && name != "-" && into.Kind() != reflect.Map {
				q.decodeParameter(name, field.Tag, into)
			}
		}
	}
}

func (q *Query) decodeParameter(name string, tag reflect.StructTag, into reflect.Value) {
	if into.Kind() == reflect.Slice {
		for _, text := range q.List(name) {
			item := reflect.New(into.Type().Elem()).Elem()
			q.parse(name, text, tag, item)
			into.Set(reflect.Append(into, item))
		}
	} else if text := cmp.Or(q.Text(name), tag.Get("default")); text != "" {
		q.parse(name, text, tag, into)
	} else if advice := tag.Get("required"); advice != "" {
		q.Fail(name, "is missing: %s", advice)
	}
}

func (q *Query) parse(name, text string, tag reflect.StructTag, into reflect.Value) {
	switch target := into.Addr().Interface().(type) {
	case *time.Time:
		*target = q.parseAsOf(name, text)
	case encoding.TextUnmarshaler:
		if err := target.UnmarshalText([]byte(text)); err != nil {
			q.Fail(name, "%v", err)
		}
	case *bool:
		*target = q.parseBool(name, text)
	case *float64:
		*target = q.parsePositive(name, text)
	case *int:
		*target = q.parseCount(name, text, maxOf(tag))
	default:
		if choices := tag.Get("enum"); choices != "" {
			text = strings.ToLower(text)
			model.OneOf(&q.Checks, name, text, strings.Split(choices, ","))
		}
		into.SetString(text)
	}
}

func maxOf(tag reflect.StructTag) int {
	if most, err := strconv.Atoi(tag.Get("max")); err == nil {
		return most
	}
	return math.MaxInt
}
