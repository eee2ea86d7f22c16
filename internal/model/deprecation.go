package model

import "slices"

// Deprecation marks series as retired. It hides and deletes nothing.
type Deprecation struct {
	// Model, Workload and Precision are its scope. An empty one matches anything.
	Model     string `json:"model"`
	Workload  string `json:"workload"`
	Precision string `json:"precision"`
	Date      Day    `json:"date"`
	Reason    string `json:"reason"`
	// Successor is the model to look at instead, if there is one.
	Successor string `json:"successor"`
	// Archived is true where nobody stated the deprecation, and it follows from recipes being archived.
	Archived bool `json:"archived"`
}

// Covers reports whether a series is in the deprecation's scope.
func (d Deprecation) Covers(s Series) bool {
	return (d.Model == "" || d.Model == s.Model) &&
		(d.Workload == "" || d.Workload == s.Workload) &&
		(d.Precision == "" || d.Precision == s.Precision)
}

// Deprecations is a list of deprecations.
type Deprecations []Deprecation

// InForce leaves out those that are dated after a day.
func (all Deprecations) InForce(day Day) Deprecations {
	return slices.DeleteFunc(slices.Clone(all), func(d Deprecation) bool { return d.Date > day })
}

// For returns the deprecation of a series, or nil. Of several, a stated one beats an archived one, then the earliest wins.
func (all Deprecations) For(s Series) *Deprecation {
	var found *Deprecation
	for i := range all {
		d := &all[i]
		if d.Covers(s) && (found == nil || d.outranks(found)) {
			found = d
		}
	}
	return found
}

// DateFor returns the day on which a series was deprecated, or no day.
func (all Deprecations) DateFor(s Series) Day {
	if d := all.For(s); d != nil {
		return d.Date
	}
	return ""
}

// ForModel returns the deprecation of a whole model, or nil.
func (all Deprecations) ForModel(name string) *Deprecation { return all.For(Series{Model: name}) }

func (d Deprecation) outranks(other *Deprecation) bool {
	if d.Archived != other.Archived {
		return other.Archived
	}
	return d.Date < other.Date
}
