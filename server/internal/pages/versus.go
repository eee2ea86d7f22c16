package pages

import (
	"maps"
	"slices"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/analysis"
	"paretoboard/internal/model"
	"paretoboard/internal/report"
	"paretoboard/server/internal/params"
	"paretoboard/web"
)

// Versus is the page that sets two filters against each other.
func (h *Handlers) Versus(c echo.Context, src report.Source) error {
	page, err := h.versus(c, src)
	if err != nil {
		return err
	}
	return render(c, pageStatus(page.Selection, page.Words.Headline != nil), page.Page())
}

// VersusImage is the page's figures as an SVG file.
func (h *Handlers) VersusImage(c echo.Context, src report.Source) error {
	page, err := h.versus(c, src)
	if err != nil {
		return err
	}
	if page.Words.Headline == nil {
		return errNoImage
	}
	return renderImage(c, page.Image())
}

func (h *Handlers) versus(c echo.Context, src report.Source) (web.Versus, error) {
	q := params.FromURL(c)
	selection := h.selection(c, q, src).ForVersus(q.Side("a", model.Filter{}, src.Catalog).Filter)
	q.SetFilter(selection.Filter)
	maps.Copy(q.Values, selection.Sides())
	p := params.Decode[report.VersusParams](q, src)
	if err := q.Err(); err != nil {
		return web.Versus{}, err
	}
	// With no sides given, the page opens on the two that lead the ranking.
	if !selection.HasSides() {
		target := report.TargetParams{Filter: p.Filter, ReadParams: p.ReadParams, Target: append(slices.Clone(p.Targets), analysis.DefaultTarget)[0]}
		ranking, err := report.GetRanking(c.Request().Context(), src, report.RankingParams{TargetParams: target})
		if err != nil {
			return web.Versus{}, err
		}
		selection.Frame = selection.WithLeadingSides(analysis.Entries(ranking.Groups))
		maps.Copy(q.Values, selection.Sides())
	}
	versus, err := params.Run(q, src, report.GetVersus)
	page := targetPage(selection, report.TargetParams{ReadParams: versus.ReadParams}, src)
	return web.Versus{TargetPage: page, Targets: versus.Targets, Words: versus.Words}, err
}
