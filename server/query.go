package server

import (
	"maps"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
)

// query reads a request's parameters, and gathers what is wrong with them. A blank parameter counts as absent, as a
// form sends one for each empty input.
type query struct {
	checks
	values url.Values
	asked  []string
	// strict makes a parameter that nothing asked for an error. The API is strict, and pages are not.
	strict bool
}

func newQuery(c echo.Context) *query {
	values, err := url.ParseQuery(c.Request().URL.RawQuery)
	q := &query{values: values, strict: strings.Contains(c.Path(), api)}
	if err != nil {
		q.fail("the query", "%v: percent-encode its values", err)
	}
	return q
}

// raw returns all the values of a parameter, blank ones too.
func (q *query) raw(name string) []string {
	q.asked = append(q.asked, name)
	values := q.values[name]
	if slices.ContainsFunc(values, func(v string) bool { return !isText(v) }) {
		q.fail(name, "is not UTF-8 text")
		return nil
	}
	return values
}

// list returns the distinct values of a parameter that can be repeated.
func (q *query) list(name string) []string {
	var values []string
	seen := map[string]bool{"": true}
	for _, value := range q.raw(name) {
		if value = strings.TrimSpace(value); !seen[value] {
			seen[value], values = true, append(values, value)
		}
	}
	return values
}

// text returns the one value of a parameter, or "".
func (q *query) text(name string) string {
	values := q.list(name)
	if len(values) == 0 {
		return ""
	}
	if len(values) > 1 {
		q.fail(name, "is given %d different values: give one", len(values))
	}
	return values[0]
}

// choice returns one of some words, or the first of them where the parameter is absent.
func (q *query) choice(name string, choices ...string) string {
	value := strings.ToLower(q.text(name))
	if value == "" {
		return choices[0]
	}
	oneOf(&q.checks, name, value, choices)
	return value
}

// flag returns a true or false parameter, which is false where it is absent.
func (q *query) flag(name string) bool {
	text := q.text(name)
	return text != "" && q.parseBool(name, text)
}

func (q *query) parseBool(name, text string) bool {
	value, err := strconv.ParseBool(strings.ToLower(text))
	if err != nil {
		q.fail(name, "%q is neither true nor false", text)
	}
	return value
}

// count returns a whole number from 1 to most, or fallback where the parameter is absent.
func (q *query) count(name string, fallback, most int) int {
	text := q.text(name)
	if text == "" {
		return fallback
	}
	value, err := strconv.Atoi(text)
	if err != nil || value < 1 || value > most {
		q.fail(name, "%q is not a whole number from 1 to %d", text, most)
		return fallback
	}
	return value
}

// positive returns a number above 0, or fallback where the parameter is absent.
func (q *query) positive(name string, fallback float64) float64 {
	text := q.text(name)
	if text == "" {
		return fallback
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || !(value > 0) || math.IsInf(value, 0) {
		q.fail(name, "%q is not a number above 0, such as 2.5", text)
		return fallback
	}
	return value
}

// err reports all that was wrong with the parameters asked for, and any that nothing asked for.
func (q *query) err() error {
	if q.strict {
		for _, name := range slices.Sorted(maps.Keys(q.values)) {
			switch {
			case slices.Contains(q.asked, name):
			case len(q.asked) == 0:
				q.fail(name, "is not a parameter of this route, which takes none")
			default:
				q.fail(name, "is not a parameter of this route, which takes %s", strings.Join(q.asked, ", "))
			}
			if len(q.problems) >= model.MaxProblems {
				break
			}
		}
	}
	return q.checks.err()
}

// pathParam returns a decoded parameter of the path.
func pathParam(c echo.Context, name string) (string, error) {
	value := c.Param(name)
	var err error
	if c.Request().URL.RawPath != "" { // only then does echo route by the escaped path
		value, err = url.PathUnescape(value)
	}
	if err != nil || !isText(value) {
		return "", model.Errorf(model.Invalid, "the %s in the path is not UTF-8 text: percent-encode it", name)
	}
	return value, nil
}

// pathID returns the numeric id in the path. what names the thing that it is the id of.
func pathID(c echo.Context, what string, bits int) (int64, error) {
	id, err := strconv.ParseInt(c.Param("id"), 10, bits)
	if err != nil {
		return 0, model.Errorf(model.NotFound, "there is no %s %q: its id is a whole number", what, c.Param("id"))
	}
	return id, nil
}
