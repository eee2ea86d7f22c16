package params

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
)

// The API and the forms of pages check what they write with the same methods. Each leaves its problems in the query,
// and returns the value to store.

// CheckReason checks the reason for a change.
func (q *Query) CheckReason(reason string) string {
	q.Required("reason", reason)
	q.Prose("reason", reason)
	return strings.TrimSpace(reason)
}

// CheckMode checks the mode of a run.
func (q *Query) CheckMode(mode model.Mode) model.Mode {
	model.OneOf(&q.Checks, "mode", mode, []model.Mode{model.Replace, model.Append})
	return mode
}

// CheckCatalogEntry checks an entry of the catalog.
func (q *Query) CheckCatalogEntry(entry catalog.Entry) catalog.Entry {
	const maxKW = 50 // far above the all-in power of any GPU, and far below that power given in watts by mistake
	model.OneOf(&q.Checks, "kind", entry.Kind, model.CatalogDimensions)
	q.Required("key", entry.Key)
	q.Name("key", entry.Key)
	q.Name("name", entry.Name)
	q.Name("vendor", entry.Vendor)
	if entry.KW < 0 || entry.KW > maxKW {
		q.Fail("kw", "must be the all-in kilowatts of one GPU, such as 1.71")
	}
	return entry
}

// CheckAlias checks the fields of a new alias.
func (q *Query) CheckAlias(kind model.Dimension, alias, key string) {
	model.OneOf(&q.Checks, "kind", kind, model.CatalogDimensions)
	q.Required("alias", alias)
	q.Name("alias", alias)
	q.Required("key", key)
	q.Name("key", key)
}

// Alias reads the parameters that name an alias.
func (q *Query) Alias() (kind model.Dimension, alias string) {
	kind, alias = model.Dimension(q.Text("kind")), q.Text("alias")
	model.OneOf(&q.Checks, "kind", kind, model.CatalogDimensions)
	q.Required("alias", alias)
	return kind, alias
}

// CheckDeprecation checks a deprecation. One with no date takes effect today.
func (q *Query) CheckDeprecation(d model.Deprecation, today model.Day) model.Deprecation {
	q.Name("model", d.Model)
	q.Name("workload", d.Workload)
	q.Name("precision", d.Precision)
	q.Name("successor", d.Successor)
	q.Prose("reason", d.Reason)
	d.Date, d.Archived = q.Day("date", string(d.Date), today), false
	return d
}

// DeprecationScope reads the parameters that name a deprecation.
func (q *Query) DeprecationScope() model.Deprecation {
	return model.Deprecation{Model: q.Text("model"), Workload: q.Text("workload"), Precision: q.Text("precision")}
}

// bookName keeps the names of price books plain, as they are typed into URLs.
var bookName = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]*$`)

// CheckPriceBook checks a new price book.
func (q *Query) CheckPriceBook(book model.PriceBook) model.PriceBook {
	book.Name, book.Source = strings.ToLower(strings.TrimSpace(book.Name)), strings.TrimSpace(book.Source)
	switch {
	case !bookName.MatchString(book.Name) || len(book.Name) > model.MaxNameLength:
		q.Fail("name", "must be 1 to %d letters, digits, dots, hyphens or underscores, such as ours-2026-10", model.MaxNameLength)
	case book.Name == model.PriceOverride:
		q.Fail("name", "%q is what exports call a price that comes from no book: pick another", book.Name)
	}
	// The date has no default, or the same request would state another book tomorrow.
	q.Required("date", string(book.Date))
	book.Date = q.Day("date", string(book.Date), "")
	q.Prose("source", book.Source)
	if len(book.Prices) == 0 {
		q.Fail("prices", "is empty: give the $ per GPU-hour of at least one GPU")
	}
	for _, hardware := range slices.Sorted(maps.Keys(book.Prices)) {
		if price := book.Prices[hardware]; price <= 0 || price > maxPrice {
			q.Fail("prices", "that of %q is not a price in $ per GPU-hour: give a number above 0, or leave the GPU out", hardware)
		}
	}
	return book
}
