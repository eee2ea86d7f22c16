package web

import (
	"maps"
	"slices"
	"strings"
	"time"

	"paretoboard/internal/model"
	"paretoboard/internal/number"
)

// dateCaption says how recent a view is, given the date of its newest run.
func (s Selection) dateCaption(newest time.Time) string {
	if s.Filter.AsOf.IsZero() {
		return "latest run " + Date(newest)
	}
	if endsDay(s.Filter.AsOf) {
		return "as of " + Date(s.Filter.AsOf)
	}
	return "as of " + minute(s.Filter.AsOf) + " UTC"
}

// endsDay reports whether a time is what as_of makes of a bare day.
func endsDay(t time.Time) bool { return t.Equal(model.DayOf(t).End()) }

// fileName names a download of the selection. what says which page it is from.
func (s Selection) fileName(what string) string {
	const longest = 100
	name := strings.Map(func(r rune) rune {
		if r == '.' || r >= 'a' && r <= 'z' || r >= '0' && r <= '9' {
			return r
		}
		return '-'
	}, strings.Join(slices.Concat([]string{what}, s.Filter.Models, s.Filter.Workloads), "-"))
	return name[:min(len(name), longest)]
}

// imageName names the PNG of a page. what says which page.
func (s Selection) imageName(what string) string {
	name := "paretoboard-"
	if s.Synthetic {
		name += "synthetic-"
	}
	return name + s.fileName(what)
}

// deprecationNotes are the [DeprecationNotices] of a standalone image.
func (s Selection) deprecationNotes(series []model.Series) []string {
	var notes []string
	for _, d := range covering(s.Deprecations, series) {
		notes = append(notes, s.scope(d)+" was deprecated on "+string(d.Date)+". "+sentence(d.Reason))
	}
	return notes
}

// tokensNote says which tokens a throughput or a cost counts, and spells out a workload that is named for its lengths.
func (s Selection) tokensNote() string {
	note := "Total tokens are input plus output"
	if len(s.Filter.Workloads) == 1 {
		if isl, osl, ok := model.Lengths(s.Filter.Workloads[0]); ok {
			note += ": nominally " + number.Fixed(float64(isl), 0) + " and " + number.Fixed(float64(osl), 0) + " a request"
		}
	}
	return note + "."
}

// PricesNote says which prices costs are computed from, and credits them.
func PricesNote(f Frame, pricing model.Pricing) string {
	note := "Costs are at the prices of " + pricing.Book.Name
	var overrides []string
	for _, hardware := range slices.Sorted(maps.Keys(pricing.Overrides)) {
		overrides = append(overrides, f.Names(model.DimHardware, hardware)+" at "+number.WithUnit(pricing.Overrides[hardware], "$"))
	}
	if len(overrides) > 0 {
		note += ", but with " + strings.Join(overrides, ", ") + " a GPU-hour"
	}
	if pricing.Book.Source == "" {
		return note + "."
	}
	return note + ". Source of the prices: " + sentence(pricing.Book.Source)
}
