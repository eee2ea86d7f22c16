// Package report has a plain function for each question that Paretoboard answers. Pages, the API and background work
// all call these, so they can't disagree.
//
// A report is declared once, in a file of its own:
//
//   - a struct of parameters, whose tags name and describe them (server/internal/params lists the tags);
//   - a [Func] from those to a value;
//   - the value's fields. Either its struct tags give them, for JSON alone, or it is a [Documenter], for CSV too.
//
// The API's routes, their checks of parameters and their OpenAPI description all follow from that.
package report

import (
	"context"
	"time"

	"paretoboard/internal/export"
	"paretoboard/internal/model"
	"paretoboard/store"
)

// Source is what reports are computed from: a snapshot of the database, and a few facts about the server.
type Source struct {
	*store.Snapshot
	// Synthetic is true where all the data is made up.
	Synthetic bool
	// URL is the server's address, for links. It has no final slash.
	URL string
	Now time.Time
}

// Func computes a report.
type Func[Params, Value any] func(context.Context, Source, Params) (Value, error)

// Documenter is a value that has both JSON and CSV. Document is also called on the zero value, for its schema.
type Documenter interface{ Document() export.Document }

// Tabler is a value whose CSV isn't just its JSON made flat.
type Tabler interface{ Table() export.Document }

// Markdowner is a value that has Markdown.
type Markdowner interface{ Markdown() string }

// FilterParams are those of a report that takes the filter and nothing else.
type FilterParams struct{ Filter model.Filter }

func (s Source) view(pricing model.Pricing) export.View {
	return export.View{Pricing: pricing, Deprecations: s.Deprecations, Synthetic: s.Synthetic}
}

func syntheticColumn[Row any](synthetic bool) export.Column[Row] {
	return export.BoolColumn("synthetic", func(Row) bool { return synthetic })
}

func optionalNumberColumn[Row any](name string, value func(Row) *float64) export.Column[Row] {
	return export.NumberColumn(name, func(row Row) (float64, bool) {
		if v := value(row); v != nil {
			return *v, true
		}
		return 0, false
	})
}

func optionalTextColumn[Row any](name string, value func(Row) *string) export.Column[Row] {
	return export.TextColumn(name, func(row Row) string {
		if v := value(row); v != nil {
			return *v
		}
		return ""
	})
}
