package server

import (
	"context"
	"slices"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/analysis"
	"paretoboard/internal/model"
	"paretoboard/store"
	"paretoboard/web"
)

func (s *Server) getHistoryPage(c echo.Context, snapshot *store.Snapshot) error {
	view, err := s.historyView(c, snapshot)
	if err != nil {
		return err
	}
	if view.Notes, err = notesOf(c.Request().Context(), snapshot, view.Groups); err != nil {
		return err
	}
	return render(c, pageStatus(view.Selection, len(view.Groups) > 0), view.Page())
}

func (s *Server) getHistoryImage(c echo.Context, snapshot *store.Snapshot) error {
	view, err := s.historyView(c, snapshot)
	if err != nil {
		return err
	}
	if len(view.Groups) == 0 {
		return errNoImage
	}
	return renderSheet(c, view.Image())
}

func (s *Server) historyView(c echo.Context, snapshot *store.Snapshot) (web.History, error) {
	q := newQuery(c)
	selection, err := s.focusedSelection(c, q, snapshot)
	if err != nil {
		return web.History{}, err
	}
	view := web.History{Scale: q.scale("yscale"), Show: q.choice("show", web.ShowAuto, web.ShowAll, web.ShowBest)}
	view.Metric, _ = model.LookupMetric(q.choice("y", web.HistoryMetrics...))
	history, err := s.history(c.Request().Context(), q, snapshot, selection.Filter)
	view.Inquiry, view.Groups = inquiryOf(selection, history.Terms, snapshot), analysis.GroupHistories(history.Histories)
	return view, err
}

// notesOf gathers what was written of the runs and series of some histories.
func notesOf(ctx context.Context, snapshot *store.Snapshot, groups []analysis.HistoryGroup) ([]analysis.RunNotes, error) {
	var histories []analysis.History
	var runs []string
	for _, group := range groups {
		histories = append(histories, group.Histories...)
	}
	for _, history := range histories {
		for _, step := range history.Steps {
			runs = append(runs, step.Run.ID)
		}
	}
	slices.Sort(runs)
	changelog, err := snapshot.Changelog(ctx, slices.Compact(runs)...)
	if err != nil {
		return nil, err
	}
	return analysis.Annotate(histories, changelog, snapshot.Catalog), nil
}
