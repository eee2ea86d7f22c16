package webhook

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
)

// Filter holds the wanted values of some dimensions of a series, as they were given, so that a later alias applies to
// them. Under "kind" it holds the wanted kinds of change.
type Filter map[string][]string

const kindParameter = "kind"

// ParseFilter reads a filter that is written as the query of a page, such as "model=dsr1&hardware=b200".
func ParseFilter(query string) (Filter, error) {
	values, err := url.ParseQuery(strings.TrimPrefix(strings.TrimSpace(query), "?"))
	if err != nil {
		return nil, model.Errorf(model.Invalid, "filter: write it like model=dsr1&hardware=b200")
	}
	return Filter(values), nil
}

// String writes the filter as [ParseFilter] reads it.
func (f Filter) String() string { return url.Values(f).Encode() }

// UnmarshalJSON reads a query, or an object whose fields each have one value or a list.
func (f *Filter) UnmarshalJSON(data []byte) (err error) {
	var query string
	if json.Unmarshal(data, &query) == nil {
		*f, err = ParseFilter(query)
		return err
	}
	var fields map[string]any
	if err := json.Unmarshal(data, &fields); err != nil {
		return errors.New("a filter is an object or a query")
	}
	*f = Filter{}
	for name, field := range fields {
		values, isList := field.([]any)
		if !isList {
			values = []any{field}
		}
		for _, value := range values {
			switch value.(type) {
			case string, bool:
				(*f)[name] = append((*f)[name], fmt.Sprint(value))
			default:
				return errors.New("a filter's values are text")
			}
		}
	}
	return nil
}

func (f Filter) check(checks *model.Checks) {
	var names []string
	for _, field := range model.SeriesFields {
		names = append(names, string(field.Name))
	}
	for _, name := range slices.Sorted(maps.Keys(f)) {
		model.OneOf(checks, "filter", name, append(names, kindParameter))
		for _, value := range f[name] {
			switch field := "filter." + name; name {
			case kindParameter:
				model.OneOf(checks, field, model.ChangeKind(value), []model.ChangeKind{model.Slower, model.Faster, model.Latency, model.Accuracy})
			case string(model.DimDisagg):
				model.OneOf(checks, field, value, []string{"true", "false"})
			case string(model.DimVariant): // a blank one picks the series that have none
				checks.Name(field, value)
			default:
				checks.Required(field, value)
				checks.Name(field, value)
			}
		}
	}
}

// Resolve returns the filter of series under the catalog's present names.
func (f Filter) Resolve(names *catalog.Catalog) (filter model.Filter) {
	for _, field := range model.SeriesFields {
		for _, value := range f[string(field.Name)] {
			if field.InCatalog {
				value = names.Key(field.Name, value)
			}
			*field.Wanted(&filter) = append(*field.Wanted(&filter), strings.TrimSpace(value))
		}
	}
	return filter
}
