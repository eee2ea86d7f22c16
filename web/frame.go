// Package web renders the pages. It is given plain values, and never queries.
//
// Every page is a templ component inside [Page], and makes every link through its [Frame]. Pages work without script:
// all their state is in the URL. The script only makes the same forms and links update in place.
package web

import (
	"net/url"
	"slices"
	"strconv"
	"time"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
)

// Frame is what every page knows of its request and its server.
type Frame struct {
	// Origin is the scheme and host by which the visitor reaches the server, for commands that they can copy.
	Origin string
	// Base is the path prefix under which the server lives, with no final slash. It is empty at the root.
	Base string
	// Path is the page's escaped path without Base, and Query its parameters.
	Path  string
	Query url.Values
	// Synthetic is true where all the data is made up.
	Synthetic bool
	// Seen marks the present data, for links that must go on showing it.
	Seen model.Seen
	// Token is the token that is signed in, or nil.
	Token *model.Token
	// SignInEnd is when that sign-in ends, or zero.
	SignInEnd time.Time
	// OpenRegressions counts those of all the series, for the navigation.
	OpenRegressions int
	// Catalog and Palette may be empty on a page that names no series, such as an error.
	Catalog *catalog.Catalog
	Palette Palette
}

// SyntheticNotice is what every page and chart of made-up data says.
const SyntheticNotice = "Synthetic demo data: invented models and simulated numbers, not measurements."

// Link makes the URL of a path of this server. Every link, form and asset goes through it.
func (f Frame) Link(path string, query url.Values) string {
	if len(query) == 0 {
		return f.Base + path
	}
	return f.Base + path + "?" + query.Encode()
}

// With returns the frame with a parameter set to some values, or removed if there are none.
func (f Frame) With(name string, values ...string) Frame {
	f = f.Without(name)
	if len(values) > 0 {
		f.Query[name] = values
	}
	return f
}

// Without returns the frame with some parameters removed.
func (f Frame) Without(names ...string) Frame {
	return f.keep(func(name string) bool { return !slices.Contains(names, name) })
}

// Only returns the frame with all but some parameters removed.
func (f Frame) Only(names ...string) Frame {
	return f.keep(func(name string) bool { return slices.Contains(names, name) })
}

func (f Frame) keep(wanted func(name string) bool) Frame {
	kept := make(url.Values, len(f.Query)+1)
	for name, values := range f.Query {
		if wanted(name) {
			kept[name] = values
		}
	}
	f.Query = kept
	return f
}

// Here links to this page with the frame's parameters, as in f.With("y", name).Here().
func (f Frame) Here() string { return f.To(f.Path) }

// To links to another path with the frame's parameters, as in f.To("/chart.svg").
func (f Frame) To(path string) string { return f.Link(path, f.Query) }

// RunLink links to the page of a run.
func (f Frame) RunLink(id string) string { return f.Link("/runs/"+url.PathEscape(id), nil) }

// ResultLink links to the permanent page of a result, at the frame's prices.
func (f Frame) ResultLink(id int64) string {
	return f.keep(isPricing).To("/results/" + strconv.FormatInt(id, 10))
}

// ChartLink links to the chart of a model, with the frame's settings. The workload may be empty, for the default one.
func (f Frame) ChartLink(modelKey, workload string) string {
	f = f.keep(isCarried).With("model", modelKey)
	if workload != "" {
		f = f.With("workload", workload)
	}
	return f.To("/")
}

// onlySeries has the parameters of a chart of one series alone, which a crowded chart might otherwise leave out.
func (f Frame) onlySeries(s model.Series) Frame {
	return f.keep(isPricing).With("model", s.Model).With("workload", s.Workload).With("only", SeriesID(s))
}

// Can reports whether the visitor is signed in with a token that has a scope.
func (f Frame) Can(scope model.Scope) bool { return f.Token != nil && f.Token.Scope.Includes(scope) }
