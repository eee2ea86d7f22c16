package server

import (
	"net/http"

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
	view.Statuses, listing.SkipEmpty = listing.Statuses, true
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
	published := store.RunListing{Filter: selection.Filter, Statuses: []model.Status{model.Published}, SkipEmpty: true, Limit: runsOnAPage}
	runs, _, err := snapshot.Runs(ctx, published)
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
	members := store.RunListing{Filter: model.Filter{Models: record.Models, Hardware: record.Hardware}, Limit: basesOffered}
	if view.Rivals, _, err = snapshot.Runs(ctx, members); err != nil {
		return err
	}
	return render(c, http.StatusOK, view.Page())
}
