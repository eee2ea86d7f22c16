package server

import (
	"github.com/labstack/echo/v4"

	"paretoboard/internal/analysis"
	"paretoboard/internal/export"
	"paretoboard/internal/model"
	"paretoboard/store"
	"paretoboard/web"
)

var errNoImage = model.Errorf(model.NotFound, "no results match this filter: the page with the same parameters shows what there is")

func inquiryOf(selection web.Selection, terms export.Terms, snapshot *store.Snapshot) web.Inquiry {
	return web.Inquiry{Selection: selection, Target: terms.Target, Pricing: terms.Pricing, Books: snapshot.PriceBooks}
}

func (s *Server) getRankingPage(c echo.Context, snapshot *store.Snapshot) error {
	view, err := s.rankingView(c, snapshot)
	if err != nil {
		return err
	}
	return render(c, pageStatus(view.Selection, len(view.Rankings) > 0), view.Page())
}

func (s *Server) getRankingImage(c echo.Context, snapshot *store.Snapshot) error {
	view, err := s.rankingView(c, snapshot)
	if err != nil {
		return err
	}
	if len(view.Rankings) == 0 {
		return errNoImage
	}
	return renderSheet(c, view.Image())
}

func (s *Server) rankingView(c echo.Context, snapshot *store.Snapshot) (web.Ranking, error) {
	q := newQuery(c)
	selection, err := s.focusedSelection(c, q, snapshot)
	if err != nil {
		return web.Ranking{}, err
	}
	ranking, err := s.ranking(c.Request().Context(), q, snapshot, selection.Filter)
	return web.Ranking{
		Inquiry: inquiryOf(selection, ranking.Terms, snapshot), Question: ranking.Question, Rankings: ranking.Rankings, Accuracy: ranking.Accuracy,
	}, err
}

func (s *Server) getHistoryPage(c echo.Context, snapshot *store.Snapshot) error {
	view, err := s.historyView(c, snapshot)
	if err != nil {
		return err
	}
	if view.Notes, err = notesOf(c.Request().Context(), snapshot, view.Races); err != nil {
		return err
	}
	return render(c, pageStatus(view.Selection, len(view.Races) > 0), view.Page())
}

func (s *Server) getHistoryImage(c echo.Context, snapshot *store.Snapshot) error {
	view, err := s.historyView(c, snapshot)
	if err != nil {
		return err
	}
	if len(view.Races) == 0 {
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
	view.Inquiry, view.Races = inquiryOf(selection, history.Terms, snapshot), analysis.Races(history.Histories)
	return view, err
}
