package server

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/catalog"
	"paretoboard/internal/curve"
	"paretoboard/internal/export"
	"paretoboard/internal/model"
	"paretoboard/store"
	"paretoboard/web"
)

// Pages, JSON, CSV and SVG all read their parameters here, so that they can't disagree.

// maxPrice is far above any $ per GPU-hour, and keeps what is computed from a price finite.
const maxPrice = 1e6

// filter reads which series to look at, and at what time.
func (q *query) filter(names *catalog.Catalog) model.Filter {
	var filter model.Filter
	for _, field := range model.SeriesFields {
		name, wanted := string(field.Name), field.Wanted(&filter)
		if field.Text != nil && !field.InCatalog {
			*wanted = q.raw(name) // a blank variant picks the series that have none
			continue
		}
		for _, value := range q.list(name) {
			if field.InCatalog {
				value = names.Key(field.Name, value)
			} else {
				value = strconv.FormatBool(q.parseBool(name, value))
			}
			if !slices.Contains(*wanted, value) {
				*wanted = append(*wanted, value)
			}
		}
	}
	filter.AsOf = q.asOf("as_of")
	return filter
}

// asOf reads a date up to which runs count, which is zero where the parameter is absent.
func (q *query) asOf(name string) time.Time {
	text := q.text(name)
	if text == "" {
		return time.Time{}
	}
	date, err := model.ParseAsOf(text)
	if err != nil {
		q.fail(name, "%v", err)
	}
	return date
}

// axes reads the metrics x and y.
func (q *query) axes() curve.Axes { return curve.Axes{X: q.metric("x"), Y: q.metric("y")} }

// metric reads a metric that has a better direction, which is nil where the parameter is absent.
func (q *query) metric(name string) *model.Metric {
	text := q.text(name)
	metric, known := model.LookupMetric(strings.ToLower(text))
	switch {
	case text == "":
	case !known:
		q.fail(name, "%q is not a metric: %s/metrics lists them", text, api)
	case metric.Better == model.Neither:
		q.fail(name, "%s is neither better high nor better low, so it has no frontier: pick another metric", text)
	default:
		return metric
	}
	return nil
}

// pricing reads the price book, and the overrides of single GPUs.
func (q *query) pricing(reference *store.Reference) model.Pricing {
	pricing := model.Pricing{Overrides: map[string]float64{}, KW: reference.Catalog.KW()}
	name := cmp.Or(strings.ToLower(q.text("prices")), model.DefaultPriceBook)
	var books []string
	for _, book := range reference.PriceBooks {
		if books = append(books, book.Name); book.Name == name {
			pricing.Book = book
		}
	}
	oneOf(&q.checks, "prices", name, books)

	for _, parameter := range slices.Sorted(maps.Keys(q.values)) {
		spelling, isOverride := strings.CutPrefix(parameter, web.OverridePrefix)
		if !isOverride {
			continue
		}
		hardware, price := reference.Catalog.Key(model.DimHardware, spelling), q.positive(parameter, 0)
		switch {
		case price == 0:
		case price > maxPrice:
			q.fail(parameter, "is not a price in $ per GPU-hour")
		case !reference.Knows(model.DimHardware, hardware):
			q.fail(parameter, "%q is no hardware here: check its spelling", spelling)
		case pricing.Overrides[hardware] != 0 && pricing.Overrides[hardware] != price:
			q.fail(parameter, "is %s, which is also given the price %v: give it one", hardware, pricing.Overrides[hardware])
		default:
			pricing.Overrides[hardware] = price
		}
	}
	return pricing
}

// view reads all that decides how results are shown.
func (s *Server) view(q *query, snapshot *store.Snapshot) export.View {
	return export.View{
		Axes: q.axes(), Pricing: q.pricing(snapshot.Reference), Deprecations: snapshot.Deprecations, Synthetic: s.config.Synthetic,
	}
}

// onlyFilter reads the parameters of a route that takes the filter and nothing else.
func onlyFilter(c echo.Context, snapshot *store.Snapshot) (model.Filter, error) {
	q := newQuery(c)
	filter := q.filter(snapshot.Catalog)
	return filter, q.err()
}
