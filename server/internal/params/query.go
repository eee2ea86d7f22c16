// Package params reads what a request gives, in its query, path, form or JSON body, and checks it. Pages, JSON, CSV
// and SVG all read their parameters here, so that they can't disagree.
package params

import (
	"cmp"
	"maps"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/server/internal/transport"
)

// Query reads a request's parameters, and gathers what is wrong with them. A blank parameter counts as absent, as a
// form sends one for each empty input.
type Query struct {
	model.Checks
	Values url.Values

	c echo.Context
	// read names the parameters that have been read.
	read []string
	// strict makes any other parameter an error. The API is strict, and pages are not.
	strict bool
	filter *model.Filter
	// failure is an error of the server, which comes before any of the parameters.
	failure error
}

// FromURL returns the query of a request's URL.
func FromURL(c echo.Context) *Query {
	values, err := url.ParseQuery(c.Request().URL.RawQuery)
	q := &Query{c: c, Values: values, strict: strings.Contains(c.Path(), transport.API)}
	if err != nil {
		q.Fail("the query", "%v: percent-encode its values", err)
	}
	return q
}

// Strict makes a query outside the API refuse unknown parameters too.
func (q *Query) Strict() *Query {
	q.strict = true
	return q
}

// Raw returns all the values of a parameter, blank ones too.
func (q *Query) Raw(name string) []string {
	q.read = append(q.read, name)
	values := q.Values[name]
	if slices.ContainsFunc(values, func(v string) bool { return !model.IsText(v) }) {
		q.Fail(name, "is not UTF-8 text")
		return nil
	}
	return values
}

// List returns the distinct values of a parameter that can be repeated.
func (q *Query) List(name string) []string {
	var values []string
	seen := map[string]bool{"": true}
	for _, value := range q.Raw(name) {
		if value = strings.TrimSpace(value); !seen[value] {
			seen[value], values = true, append(values, value)
		}
	}
	return values
}

// Text returns the one value of a parameter, or "".
func (q *Query) Text(name string) string {
	values := q.List(name)
	if len(values) == 0 {
		return ""
	}
	if len(values) > 1 {
		q.Fail(name, "is given %d different values: give one", len(values))
	}
	return values[0]
}

// Choice returns one of some words, or the first of them where the parameter is absent.
func (q *Query) Choice(name string, choices ...string) string {
	value := strings.ToLower(q.Text(name))
	if value == "" {
		return choices[0]
	}
	model.OneOf(&q.Checks, name, value, choices)
	return value
}

// OptionalChoice is [Query.Choice], but gives "" where the parameter is absent.
func (q *Query) OptionalChoice(name string, choices ...string) string {
	return optional(q, name, func(name, _ string) string { return q.Choice(name, choices...) })
}

// Flag returns a true or false parameter, which is false where it is absent.
func (q *Query) Flag(name string) bool { return optional(q, name, q.parseBool) }

// Count returns a whole number from 1 to most, or 0 where the parameter is absent.
func (q *Query) Count(name string, most int) int {
	return optional(q, name, func(name, text string) int { return q.parseCount(name, text, most) })
}

// Positive returns a number above 0, or 0 where the parameter is absent.
func (q *Query) Positive(name string) float64 { return optional(q, name, q.parsePositive) }

// AsOf returns a date up to which runs count, which is zero where the parameter is absent.
func (q *Query) AsOf(name string) time.Time { return optional(q, name, q.parseAsOf) }

func optional[T any](q *Query, name string, parse func(name, text string) T) (value T) {
	if text := q.Text(name); text != "" {
		return parse(name, text)
	}
	return value
}

func (q *Query) parseBool(name, text string) bool {
	value, err := strconv.ParseBool(strings.ToLower(text))
	if err != nil {
		q.Fail(name, "%q is neither true nor false", text)
	}
	return value
}

func (q *Query) parseCount(name, text string, most int) int {
	value, err := strconv.Atoi(text)
	if err != nil || value < 1 || value > most {
		q.Fail(name, "%q is not a whole number from 1 to %d", text, most)
		return 0
	}
	return value
}

func (q *Query) parsePositive(name, text string) float64 {
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || !(value > 0) || math.IsInf(value, 0) {
		q.Fail(name, "%q is not a number above 0, such as 2.5", text)
		return 0
	}
	return value
}

func (q *Query) parseAsOf(name, text string) time.Time {
	date, err := model.ParseAsOf(text)
	if err != nil {
		q.Fail(name, "%v", err)
	}
	return date
}

// Path returns a decoded parameter of the path.
func (q *Query) Path(name string) string {
	value := q.c.Param(name)
	var err error
	if q.c.Request().URL.RawPath != "" { // only then does echo route by the escaped path
		value, err = url.PathUnescape(value)
	}
	if err != nil || !model.IsText(value) {
		q.Fail("the "+name+" in the path", "is not UTF-8 text: percent-encode it")
	}
	return value
}

// ID returns the numeric id in the path, and must be the last to read from q, as it ends with [Query.Err].
// what names the thing that it is the id of.
func (q *Query) ID(what string, bits int) (int64, error) {
	id, err := strconv.ParseInt(q.c.Param("id"), 10, bits)
	if err != nil {
		return 0, model.Errorf(model.NotFound, "there is no %s %q: its id is a whole number", what, q.c.Param("id"))
	}
	return id, q.Err()
}

// Abort makes [Query.Err] report an error that came up while the parameters were read, unless it is nil.
func (q *Query) Abort(err error) { q.failure = cmp.Or(q.failure, err) }

// Err reports all that is wrong with the parameters that have been read. On the API it also names any others.
func (q *Query) Err() error {
	if q.failure != nil {
		return q.failure
	}
	for _, name := range slices.Sorted(maps.Keys(q.Values)) {
		switch {
		case !q.strict || q.Full() || slices.Contains(q.read, name):
		case len(q.read) == 0:
			q.Fail(name, "is not a parameter of this route, which takes none")
		default:
			q.Fail(name, "is not a parameter of this route, which takes %s", strings.Join(q.read, ", "))
		}
	}
	return q.Checks.Err()
}
