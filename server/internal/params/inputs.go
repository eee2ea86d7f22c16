package params

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
	"paretoboard/internal/report"
)

// These are what requests write. The API reads them from JSON where they are a [JSONBody], and pages from their forms.

// Retraction says why a run is taken off the charts.
type Retraction struct {
	report.RunParams
	Reason string `json:"reason"`
}

// Example implements [JSONBody].
func (Retraction) Example() string { return `{"reason": "The wrong image was served"}` }

// Check implements [Checker].
func (p *Retraction) Check(checks *model.Checks) {
	checks.Required("reason", p.Reason)
	checks.Prose("reason", p.Reason)
	p.Reason = strings.TrimSpace(p.Reason)
}

// RunMode is the corrected mode of a run.
type RunMode struct {
	report.RunParams
	Mode model.Mode `json:"mode" doc:"replace or append."`
}

// Example implements [JSONBody].
func (RunMode) Example() string { return `{"mode": "append"}` }

// Check implements [Checker].
func (p *RunMode) Check(checks *model.Checks) {
	model.OneOf(checks, "mode", p.Mode, []model.Mode{model.Replace, model.Append})
}

// CatalogEntry is what an admin can set of a key.
type CatalogEntry struct{ catalog.Edit }

// Example implements [JSONBody].
func (CatalogEntry) Example() string {
	return `{"kind": "hardware", "key": "rtx-5090", "name": "RTX 5090", "vendor": "NVIDIA", "kw": 0.9}`
}

// Check implements [Checker].
func (p *CatalogEntry) Check(checks *model.Checks) {
	const maxKW = 50 // far above the all-in power of any GPU, and far below that power given in watts by mistake
	model.OneOf(checks, "kind", p.Kind, model.CatalogDimensions)
	checks.Required("key", p.Key)
	checks.Name("key", p.Key)
	checks.Name("name", *cmp.Or(p.Name, new("")))
	checks.Name("vendor", *cmp.Or(p.Vendor, new("")))
	if p.KW != nil && (*p.KW < 0 || *p.KW > maxKW) {
		checks.Fail("kw", "must be the all-in kilowatts of one GPU, such as 1.71")
	}
}

// CatalogKey names an entry of the catalog.
type CatalogKey struct {
	Kind model.Dimension `query:"kind"`
	Key  string          `query:"key" required:"give one"`
}

// Check implements [Checker].
func (p *CatalogKey) Check(checks *model.Checks) {
	model.OneOf(checks, "kind", p.Kind, model.CatalogDimensions)
}

// NewAlias makes a name mean a key.
type NewAlias struct {
	Kind  model.Dimension `json:"kind"`
	Alias string          `json:"alias"`
	Key   string          `json:"key"`
}

// Example implements [JSONBody].
func (NewAlias) Example() string { return `{"kind": "framework", "alias": "vlm", "key": "vllm"}` }

// Check implements [Checker].
func (p *NewAlias) Check(checks *model.Checks) {
	model.OneOf(checks, "kind", p.Kind, model.CatalogDimensions)
	checks.Required("alias", p.Alias)
	checks.Name("alias", p.Alias)
	checks.Required("key", p.Key)
	checks.Name("key", p.Key)
}

// Alias names an alias.
type Alias struct {
	Kind  model.Dimension `query:"kind"`
	Alias string          `query:"alias" required:"give one"`
}

// Check implements [Checker].
func (p *Alias) Check(checks *model.Checks) {
	model.OneOf(checks, "kind", p.Kind, model.CatalogDimensions)
}

// NewDeprecation is a deprecation as a user states it.
type NewDeprecation struct{ model.Deprecation }

// Example implements [JSONBody].
func (NewDeprecation) Example() string {
	return `{"model": "llama70b", "date": "2026-06-20", "reason": "Superseded"}`
}

// Check implements [Checker].
func (p *NewDeprecation) Check(checks *model.Checks) {
	checks.Name("model", p.Model)
	checks.Name("workload", p.Workload)
	checks.Name("precision", p.Precision)
	checks.Name("successor", p.Successor)
	checks.Prose("reason", p.Reason)
	p.Date, p.Archived = checks.Day("date", string(p.Date)), false
}

// Dated returns the deprecation, which takes effect today if it has no date.
func (p *NewDeprecation) Dated(today model.Day) model.Deprecation {
	p.Date = cmp.Or(p.Date, today)
	return p.Deprecation
}

// DeprecationScope names a deprecation.
type DeprecationScope struct {
	Model     string `query:"model"`
	Workload  string `query:"workload"`
	Precision string `query:"precision"`
}

// Scope returns a deprecation that has nothing but this scope.
func (p DeprecationScope) Scope() model.Deprecation {
	return model.Deprecation{Model: p.Model, Workload: p.Workload, Precision: p.Precision}
}

// NewPriceBook is a price book as a user states it.
type NewPriceBook struct{ model.PriceBook }

// Example implements [JSONBody].
func (NewPriceBook) Example() string {
	return `{"name": "ours-2026-10", "date": "2026-10-01", "source": "Our contract", "prices": {"b200": 2.10}}`
}

// DefaultPriceBook names the book to use where a request names none.
type DefaultPriceBook struct {
	Name string `json:"name"`
}

// Example implements [JSONBody].
func (DefaultPriceBook) Example() string { return `{"name": "rental-2026-07"}` }

// Check implements [Checker].
func (p *DefaultPriceBook) Check(checks *model.Checks) {
	checks.Required("name", p.Name)
	p.Name = strings.ToLower(strings.TrimSpace(p.Name))
}

// plainName keeps the names of price books and SLOs plain, as they are typed into URLs.
var plainName = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]*$`)

// Check implements [Checker].
func (p *NewPriceBook) Check(checks *model.Checks) {
	p.Name, p.Source = strings.ToLower(strings.TrimSpace(p.Name)), strings.TrimSpace(p.Source)
	switch {
	case !plainName.MatchString(p.Name) || len(p.Name) > model.MaxNameLength:
		checks.Fail("name", "must be 1 to %d letters, digits, dots, hyphens or underscores, such as ours-2026-10", model.MaxNameLength)
	case p.Name == model.PriceOverride:
		checks.Fail("name", "%q is what exports call a price that comes from no book: pick another", p.Name)
	}
	// The date has no default, or the same request would state another book tomorrow.
	checks.Required("date", string(p.Date))
	p.Date = checks.Day("date", string(p.Date))
	checks.Prose("source", p.Source)
	if len(p.Prices) == 0 {
		checks.Fail("prices", "is empty: give the $ per GPU-hour of at least one GPU")
	}
	for _, hardware := range slices.Sorted(maps.Keys(p.Prices)) {
		if price := p.Prices[hardware]; price <= 0 || price > maxPrice {
			checks.Fail("prices", "that of %q is not a price in $ per GPU-hour: give a number above 0, or leave the GPU out", hardware)
		}
	}
}
