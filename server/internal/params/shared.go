package params

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"paretoboard/internal/analysis"
	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
	"paretoboard/server/internal/transport"
	"paretoboard/store"
	"paretoboard/web"
)

// maxPrice is far above any $ per GPU-hour, and keeps what is computed from a price finite.
const maxPrice = 1e6

// SetFilter makes [Query.Filter] return a filter that a page has adjusted.
func (q *Query) SetFilter(filter model.Filter) { q.filter = &filter }

// limitFilter refuses every dimension but one, unless that is "".
func (q *Query) limitFilter(only string) {
	for _, field := range model.SeriesFields {
		if name := string(field.Name); only != "" && name != only && q.Values.Get(name) != "" {
			q.Fail(name, "doesn't apply, as this report is filtered by %s alone: leave it out", only)
		}
	}
}

// Filter reads which series to look at, and at what time.
func (q *Query) Filter(names *catalog.Catalog) model.Filter {
	if q.filter != nil {
		return *q.filter
	}
	var filter model.Filter
	for _, field := range model.SeriesFields {
		if field.Text != nil && !field.InCatalog {
			*field.Wanted(&filter) = q.Raw(string(field.Name)) // a blank variant picks the series that have none
		} else {
			*field.Wanted(&filter) = q.keys(string(field.Name), field, names)
		}
	}
	filter.AsOf = q.AsOf("as_of")
	return filter
}

// keys reads the distinct values of a parameter that picks series by a field.
func (q *Query) keys(name string, field model.SeriesField, names *catalog.Catalog) (keys []string) {
	for _, value := range q.List(name) {
		switch {
		case field.InCatalog:
			value = names.Key(field.Name, value)
		case field.Flag != nil:
			value = strconv.FormatBool(q.parseBool(name, value))
		case value == web.NoVariant:
			value = ""
		}
		if !slices.Contains(keys, value) {
			keys = append(keys, value)
		}
	}
	return keys
}

// Side reads one side of a comparison: the shared filter, with whatever parameters such as a.hardware put in its place.
func (q *Query) Side(side string, shared model.Filter, names *catalog.Catalog) analysis.SideChoice {
	choice := analysis.SideChoice{Filter: shared, Run: q.Text(side + ".run")}
	for _, field := range model.SeriesFields {
		if keys := q.keys(side+"."+string(field.Name), field, names); keys != nil {
			*field.Wanted(&choice.Filter) = keys
		}
	}
	if asOf := q.AsOf(side + ".as_of"); !asOf.IsZero() {
		if choice.Filter.AsOf = asOf; choice.Run != "" {
			q.Fail(side+".run", "names the curves, and so does %s.as_of: give one", side)
		}
	}
	return choice
}

// Seen reads the moment whose data a copied link shows, which is zero where the parameter is absent.
func (q *Query) Seen() model.Seen { return model.Seen(q.Count(web.SeenParameter, math.MaxInt)) }

// metric reads a metric that has a better direction, which is nil where the parameter is absent.
func (q *Query) metric(name string) *model.Metric {
	text := q.Text(name)
	metric, known := model.LookupMetric(strings.ToLower(text))
	switch {
	case text == "":
	case !known:
		q.Fail(name, "%q is not a metric: %s/metrics lists them", text, transport.API)
	case metric.Better == model.Neither:
		q.Fail(name, "%s is neither better high nor better low, so it has no frontier: pick another metric", text)
	default:
		return metric
	}
	return nil
}

// Pricing reads the price book, and the overrides of single GPUs.
func (q *Query) Pricing(reference *store.Reference) model.Pricing {
	pricing := model.Pricing{Overrides: map[string]float64{}, KW: reference.Catalog.KW()}
	name := cmp.Or(strings.ToLower(q.Text("prices")), model.DefaultPriceBook(reference.PriceBooks))
	var books []string
	for _, book := range reference.PriceBooks {
		if books = append(books, book.Name); book.Name == name {
			pricing.Book = book
		}
	}
	model.OneOf(&q.Checks, "prices", name, books)

	for _, parameter := range slices.Sorted(maps.Keys(q.Values)) {
		spelling, isOverride := strings.CutPrefix(parameter, web.OverridePrefix)
		if !isOverride {
			continue
		}
		hardware, price := reference.Catalog.Key(model.DimHardware, spelling), q.Positive(parameter)
		switch {
		case price == 0:
		case price > maxPrice:
			q.Fail(parameter, "is not a price in $ per GPU-hour")
		case !reference.Knows(model.DimHardware, hardware):
			q.Fail(parameter, "%q is no hardware here: check its spelling", spelling)
		case pricing.Overrides[hardware] != 0 && pricing.Overrides[hardware] != price:
			q.Fail(parameter, "is %s, which is also given the price %v: give it one", hardware, pricing.Overrides[hardware])
		default:
			pricing.Overrides[hardware] = price
		}
	}
	return pricing
}
