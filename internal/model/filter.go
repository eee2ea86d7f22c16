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
	Disagg     []bool
	Variants   []string
	// AsOf is the latest date of the runs that count. Zero means all runs.
	AsOf time.Time
}

// Matches reports whether the filter lets a series through.
func (f Filter) Matches(s Series) bool {
	return allows(f.Models, s.Model) &&
		allows(f.Workloads, s.Workload) &&
		allows(f.Hardware, s.Hardware) &&
		allows(f.Frameworks, s.Framework) &&
		allows(f.Precisions, s.Precision) &&
		allows(f.Specs, s.Spec) &&
		(len(f.Disagg) == 0 || slices.Contains(f.Disagg, s.Disagg)) &&
		allows(f.Variants, s.Variant)
}

func allows(wanted []string, name string) bool {
	return len(wanted) == 0 || slices.ContainsFunc(wanted, func(w string) bool { return strings.EqualFold(w, name) })
}
