package pages

import (
	"github.com/labstack/echo/v4"

	"paretoboard/internal/analysis"
	"paretoboard/internal/report"
	"paretoboard/server/internal/params"
	"paretoboard/web"
)

// History is the page of series at a target over time.
func (h *Handlers) History(c echo.Context, src report.Source) error {
	page, history, err := h.history(c, src)
	if err != nil {
		return err
	}
	if page.Notes, err = report.GetHistoryNotes(c.Request().Context(), src, history); err != nil {
		return err
	}
	return render(c, pageStatus(page.Selection, len(page.Groups) > 0), page.Page())
}

// HistoryImage is the history's chart as an SVG file.
func (h *Handlers) HistoryImage(c echo.Context, src report.Source) error {
	page, _, err := h.history(c, src)
	if err != nil {
		return err
	}
	if len(page.Groups) == 0 {
		return errNoImage
	}
	return renderImage(c, page.Image())
}

func (h *Handlers) history(c echo.Context, src report.Source) (page web.History, history report.History, err error) {
	q := params.FromURL(c)
	selection, err := h.selectionWithDefaults(c, q, src)
	if err != nil {
		return page, history, err
	}
	page = web.History{Scale: scale(q, "yscale"), Show: q.Choice("show", web.ShowAuto, web.ShowAll, web.ShowBest)}
	if q.Text("group") == "" && page.Show == web.ShowAuto && selection.Crowded() {
		q.Values.Set("group", report.ByHardware)
	}
	if history, err = params.Run(q, src, report.GetHistory); err != nil {
		return page, history, err
	}
	page.Changes, err = report.GetMeasuredChanges(c.Request().Context(), src, selection.Filter)
	page.TargetPage, page.Groups = targetPage(selection, history.TargetParams, src), analysis.GroupHistories(history.Lines)
	page.Metric, page.From, page.ByGPU = history.Metric(), history.Start(), history.Group == report.ByHardware
	return page, history, err
}
