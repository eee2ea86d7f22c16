package server

import (
	"github.com/labstack/echo/v4"

	"paretoboard/store"
	"paretoboard/web"
)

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
