package server

import (
	"cmp"
	"net/http"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/store"
	"paretoboard/web"
)

func (s *Server) comparisonView(c echo.Context, q *query, snapshot *store.Snapshot, compare comparer) (view web.ComparisonView, err error) {
	view.Selection = s.selection(c, q, snapshot)
	view.Comparison, err = compare(c, q, snapshot, view.Filter)
	return view, err
}

func (s *Server) getDatesPage(c echo.Context, snapshot *store.Snapshot) error {
	ctx, q := c.Request().Context(), newQuery(c)
	if q.text("from") == "" {
		// The month before the latest run has something to show, however long ago that was.
		latest := store.RunListing{Filter: s.selection(c, q, snapshot).Filter, Statuses: []model.Status{model.Published}, SkipEmpty: true, Limit: 1}
		if to := q.asOf("to"); !to.IsZero() {
			latest.Filter.AsOf = to
		}
		runs, _, err := snapshot.Runs(ctx, latest)
		if err != nil {
			return err
		}
		end := cmp.Or(latest.Filter.AsOf, s.config.Now())
		if len(runs) > 0 {
			end = runs[0].Date
		}
		q = newQuery(c) // whatever is wrong with the filter is about to be found again
		q.values.Set("from", string(model.DayOf(end.AddDate(0, -1, 0))))
	}
	view, err := s.comparisonView(c, q, snapshot, s.compareDates)
	if err != nil {
		return err
	}
	view.Frame = view.With("from", q.text("from"))
	return render(c, http.StatusOK, view.DatesPage())
}

// comparisonAsImage draws one series of a comparison.
func (s *Server) comparisonAsImage(compare comparer) readHandler {
	return func(c echo.Context, snapshot *store.Snapshot) error {
		view, err := s.comparisonView(c, newQuery(c), snapshot, compare)
		if err != nil {
			return err
		}
		series := view.Focused()
		if series == nil || series.Head == nil {
			return model.Errorf(model.NotFound, "an image shows one series that has a frontier: narrow the filter to one, "+
				"or take the SVG link beside its chart on the comparison's page")
		}
		return renderSheet(c, view.Image(series))
	}
}
