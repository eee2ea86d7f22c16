package model

import (
	"slices"
	"strings"
	"time"
)

// Filter picks series, and the time at which to look at them. An empty list lets everything through.
// Its names are the catalog's keys.
type Filter struct {
	Models     []string
	Workloads  []string
	Hardware   []string
	Frameworks []string
	Precisions []string
	Specs      []string
	// Disagg holds "true", "false" or both.
	Disagg   []string
	Variants []string
	// AsOf is the latest date of the runs that count. Zero means all runs.
	AsOf time.Time
}

// FilterOf returns the filter that picks one series.
func FilterOf(s Series) Filter {
	var f Filter
	for _, field := range SeriesFields {
		*field.Wanted(&f) = []string{field.Of(&s)}
	}
	return f
}

// Matches reports whether the filter lets a series through. It takes pointers because the table's functions would
// move copies to the heap, once for every series of a database.
func (f *Filter) Matches(s *Series) bool {
	for i := range SeriesFields {
		field := &SeriesFields[i]
		wanted := *field.Wanted(f)
		if len(wanted) > 0 && !slices.ContainsFunc(wanted, func(w string) bool { return strings.EqualFold(w, field.Of(s)) }) {
			return false
		}
	}
	return true
}
