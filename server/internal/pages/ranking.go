package pages

import (
	"github.com/labstack/echo/v4"

	"paretoboard/internal/report"
	"paretoboard/server/internal/params"
	"paretoboard/web"
)

// Ranking is the page that says what is cheapest at a target.
func (h *Handlers) Ranking(c echo.Context, src report.Source) error {
	page, err := h.ranking(c, src)
	if err != nil {
		return err
	}
	return render(c, pageStatus(page.Selection, len(page.Rankings) > 0), page.Page())
}

// RankingImage is the ranking's bars as an SVG file.
func (h *Handlers) RankingImage(c echo.Context, src report.Source) error {
	page, err := h.ranking(c, src)
	if err != nil {
		return err
	}
	if len(page.Rankings) == 0 {
		return errNoImage
	}
	return renderImage(c, page.Image())
}

func (h *Handlers) ranking(c echo.Context, src report.Source) (web.Ranking, error) {
	q := params.FromURL(c)
	selection, err := h.selectionWithDefaults(c, q, src)
	if err != nil {
		return web.Ranking{}, err
	}
	r, err := params.Run(q, src, report.GetRanking)
	return web.Ranking{TargetPage: targetPage(selection, r.TargetParams, src), Sizing: r.Sizing(), Rankings: r.Groups, Accuracy: r.Accuracy}, err
}
