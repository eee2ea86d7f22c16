package main

import (
	"fmt"
	"maps"
	"net/url"
	"reflect"
	"strconv"
	"strings"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
)

// seriesFilter has a flag for each of [model.SeriesFields]. A command embeds it under a prefix for its variables.
type seriesFilter struct {
	Flags any `embed:""`
}

func newSeriesFilter() seriesFilter {
	fields := make([]reflect.StructField, len(model.SeriesFields))
	for i, f := range model.SeriesFields {
		name, placeholder, separator := string(f.Name), "NAME", ","
		if f.Flag != nil {
			placeholder = "true|false"
		} else if !f.InCatalog {
			placeholder, separator = "LABEL", "none" // a free label may hold a comma
		}
		tag := fmt.Sprintf(`name:%q env:%q help:%q placeholder:%q sep:%q`, flagName(name), strings.ToUpper(name), f.Help, placeholder, separator)
		fields[i] = reflect.StructField{Name: strings.ToUpper(name), Type: reflect.TypeFor[[]string](), Tag: reflect.StructTag(tag)}
	}
	return seriesFilter{Flags: reflect.New(reflect.StructOf(fields)).Interface()}
}

// values returns the flags that were given, as parameters.
func (s seriesFilter) values() url.Values {
	values := url.Values{}
	for i, f := range model.SeriesFields {
		for _, value := range reflect.ValueOf(s.Flags).Elem().Field(i).Interface().([]string) {
			if value != "" || f.Name == model.DimVariant { // The empty variant is one that can be asked for.
				values.Add(string(f.Name), value)
			}
		}
	}
	return values
}

// add returns the stated parameters of a query together with the filter's.
func (s seriesFilter) add(query url.Values) url.Values {
	all := s.values()
	maps.Copy(all, withoutEmpty(query))
	return all
}

// resolve returns the filter in a catalog's keys, for a command that has no server.
func (s seriesFilter) resolve(names *catalog.Catalog) (filter model.Filter) {
	values := s.values()
	for _, f := range model.SeriesFields {
		for _, name := range values[string(f.Name)] {
			if f.InCatalog {
				name = names.Key(f.Name, name)
			} else if on, err := strconv.ParseBool(strings.ToLower(name)); f.Flag != nil && err == nil {
				name = strconv.FormatBool(on)
			}
			*f.Wanted(&filter) = append(*f.Wanted(&filter), name)
		}
	}
	return filter
}
