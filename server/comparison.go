package server

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/analysis"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
	"paretoboard/internal/present"
	"paretoboard/store"
)

// comparer makes the comparison that a request asks for, under a filter that has been read from q already.
type comparer func(c echo.Context, q *query, snapshot *store.Snapshot, filter model.Filter) (*analysis.Comparison, error)

// compareRun compares the run in the path with its base.
func (s *Server) compareRun(c echo.Context, q *query, snapshot *store.Snapshot, filter model.Filter) (*analysis.Comparison, error) {
	ctx := c.Request().Context()
	id, err := pathParam(c, "id")
	if err != nil {
		return nil, err
	}
	base := q.text("base")
	if base != "" && !filter.AsOf.IsZero() {
		q.fail("base", "and as_of each name a base: give one of them")
	}
	comparison := s.newComparison(c, q, "/runs/"+url.PathEscape(id))
	comparison.Base, comparison.From = model.OrNil(base), model.OrNil(filter.AsOf)
	if err := q.err(); err != nil {
		return nil, err
	}
	if comparison.Run, err = snapshot.Run(ctx, id); err != nil {
		return nil, err
	}
	pairs, err := snapshot.RunPairs(ctx, id, base, filter)
	if err != nil {
		return nil, err
	}
	comparison.Compare(pairs)
	return comparison, addAccuracy(ctx, snapshot, comparison, filter)
}

// compareDates compares the charts as of two dates. As everywhere, as_of can name the later one.
func (s *Server) compareDates(c echo.Context, q *query, snapshot *store.Snapshot, filter model.Filter) (*analysis.Comparison, error) {
	ctx := c.Request().Context()
	from, to := q.asOf("from"), q.asOf("to")
	if to.IsZero() {
		to = filter.AsOf
	}
	switch {
	case strings.TrimSpace(q.values.Get("from")) == "":
		q.fail("from", "is missing: give the earlier date, such as from=2026-06-02")
	case !filter.AsOf.IsZero() && !to.Equal(filter.AsOf):
		q.fail("to", "and as_of each name the later date: give one of them")
	case !to.IsZero() && from.After(to):
		q.fail("from", "is after to: swap them")
	}
	comparison := s.newComparison(c, q, "/comparison")
	comparison.From, comparison.To, filter.AsOf = &from, model.OrNil(to), to
	if err := q.err(); err != nil {
		return nil, err
	}
	pairs, untouched, err := snapshot.DatePairs(ctx, from, filter)
	if err != nil {
		return nil, err
	}
	comparison.Untouched = untouched
	comparison.Compare(pairs)
	return comparison, addAccuracy(ctx, snapshot, comparison, filter)
}

// newComparison reads what all comparisons take. page is the escaped path of the comparison's page.
func (s *Server) newComparison(c echo.Context, q *query, page string) *analysis.Comparison {
	comparison := &analysis.Comparison{
		Threshold: frontier.DefaultThreshold, Synthetic: s.config.Synthetic, URL: s.address(c) + page,
	}
	if text := q.text("threshold"); text != "" {
		var err error
		if comparison.Threshold, err = strconv.ParseFloat(text, 64); err != nil || !(comparison.Threshold >= 0 && comparison.Threshold < 1) {
			q.fail("threshold", "%q is not a fraction below 1: write 0.05 for 5%%", text)
		}
	}
	if len(q.values) > 0 {
		comparison.URL += "?" + q.values.Encode()
	}
	return comparison
}

// ofRequest makes the comparison of a route of the API.
func (compare comparer) ofRequest(c echo.Context, snapshot *store.Snapshot) (*analysis.Comparison, error) {
	q := newQuery(c)
	return compare(c, q, snapshot, q.filter(snapshot.Catalog))
}

func comparisonAsJSON(compare comparer) readHandler {
	return func(c echo.Context, snapshot *store.Snapshot) error {
		comparison, err := compare.ofRequest(c, snapshot)
		if err != nil {
			return err
		}
		return sendJSON(c, comparison)
	}
}

func comparisonAsMarkdown(compare comparer) readHandler {
	return func(c echo.Context, snapshot *store.Snapshot) error {
		comparison, err := compare.ofRequest(c, snapshot)
		if err != nil {
			return err
		}
		return c.Blob(http.StatusOK, "text/markdown; charset=utf-8", []byte(present.ComparisonMarkdown(comparison)))
	}
}
