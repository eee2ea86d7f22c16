package server

import (
	"cmp"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/store"
	"paretoboard/web"
)

const (
	runsOnAPage = 50
	// basesOffered is how many runs a run's page offers to compare it with. Its parameter base takes any.
	basesOffered = 30
)

func (s *Server) getRunsPage(c echo.Context, snapshot *store.Snapshot) error {
	q := newQuery(c)
	view := web.RunsView{Selection: s.selection(c, q, snapshot)}
	listing := q.runListing(view.Filter, runsOnAPage)
	err := q.err()
	if err != nil {
		return err
	}
	view.Statuses = listing.Statuses
	if view.Runs, view.More, err = snapshot.Runs(c.Request().Context(), listing); err != nil {
		return err
	}
	return render(c, http.StatusOK, view.Page())
}

func (s *Server) getFeed(c echo.Context, snapshot *store.Snapshot) error {
	ctx, q := c.Request().Context(), newQuery(c)
	selection := s.selection(c, q, snapshot)
	if err := q.err(); err != nil {
		return err
	}
	runs, _, err := snapshot.Runs(ctx, store.RunListing{Filter: selection.Filter, Statuses: []model.Status{model.Published}, Limit: runsOnAPage})
	if err != nil {
		return err
	}
	verdicts, err := snapshot.Verdicts(ctx, runs, selection.Filter)
	if err != nil {
		return err
	}
	feed, err := web.Feed(selection, runs, verdicts)
	if err != nil {
		return err
	}
	return c.Blob(http.StatusOK, "application/atom+xml; charset=utf-8", feed)
}

func (s *Server) comparisonView(c echo.Context, q *query, snapshot *store.Snapshot, compare comparer) (view web.ComparisonView, err error) {
	view.Selection = s.selection(c, q, snapshot)
	view.Comparison, err = compare(c, q, snapshot, view.Filter)
	return view, err
}

func (s *Server) getRunPage(c echo.Context, snapshot *store.Snapshot) error {
	ctx := c.Request().Context()
	comparison, err := s.comparisonView(c, newQuery(c), snapshot, s.compareRun)
	if err != nil {
		return err
	}
	record, err := s.runRecord(ctx, snapshot, comparison.Comparison.Run.ID)
	if err != nil {
		return err
	}
	view := web.RunView{ComparisonView: comparison, Run: record.RunSummary, Changelog: record.Changelog, Uploads: record.Uploads, Events: record.Events}
	if view.Lacks, err = snapshot.Lacks(ctx, record.ID); err != nil {
		return err
	}
	rivals := store.RunListing{Filter: model.Filter{Models: record.Models, Hardware: record.Hardware}, Limit: basesOffered}
	if view.Rivals, _, err = snapshot.Runs(ctx, rivals); err != nil {
		return err
	}
	return render(c, http.StatusOK, view.Page())
}

func (s *Server) getDatesPage(c echo.Context, snapshot *store.Snapshot) error {
	ctx, q := c.Request().Context(), newQuery(c)
	if q.text("from") == "" {
		// The month before the latest run has something to show, however long ago that was.
		latest := store.RunListing{Filter: s.selection(c, q, snapshot).Filter, Statuses: []model.Status{model.Published}, Limit: 1}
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

// runForm makes the handler of a form on a run's page. It goes back to that page, unless there are warnings to show.
func (s *Server) runForm(change func(c echo.Context, form *query) (*model.RunChange, error)) echo.HandlerFunc {
	return func(c echo.Context) error {
		form := newForm(c)
		if err := form.err(); err != nil {
			return err
		}
		changed, err := change(c, form)
		if err != nil {
			return err
		}
		page := "/runs/" + url.PathEscape(changed.Run.ID)
		if len(changed.Warnings) == 0 {
			return s.seeOther(c, page, nil)
		}
		frame := s.bareFrame(c)
		frame.Path = page
		return render(c, http.StatusOK, web.RunChangedPage(frame, changed))
	}
}

func (s *Server) publishByForm(c echo.Context, form *query) (*model.RunChange, error) {
	return s.publish(c, form.flag("force"))
}

func (s *Server) retractByForm(c echo.Context, form *query) (*model.RunChange, error) {
	return s.retract(c, form.text("reason"))
}

func (s *Server) restoreByForm(c echo.Context, _ *query) (*model.RunChange, error) {
	return s.restore(c)
}

func (s *Server) setModeByForm(c echo.Context, form *query) (*model.RunChange, error) {
	return s.setMode(c, model.Mode(form.text("mode")))
}
