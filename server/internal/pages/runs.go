package pages

import (
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/internal/report"
	"paretoboard/server/internal/params"
	"paretoboard/web"
)

// Runs is the list of runs.
func (h *Handlers) Runs(c echo.Context, src report.Source) error {
	const pageLength = 50
	q := params.FromURL(c)
	selection, p := h.selection(c, q, src), params.Decode[report.RunListParams](q, src)
	if p.SkipEmpty = true; q.Text("limit") == "" {
		p.Limit = pageLength
	}
	if err := q.Err(); err != nil {
		return err
	}
	list, err := report.GetRuns(c.Request().Context(), src, p)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, web.RunsView{Selection: selection, Runs: list.Runs, Statuses: p.Statuses, Verdicts: p.Verdicts, More: list.Next != nil}.Page())
}

// Feed is the published runs as an Atom feed.
func (h *Handlers) Feed(c echo.Context, src report.Source) error {
	q := params.FromURL(c)
	selection := h.selection(c, q, src)
	feed, err := params.Run(q, src, report.GetFeed)
	if err != nil {
		return err
	}
	body, err := web.Feed(selection, feed.Runs, feed.Verdicts)
	if err != nil {
		return err
	}
	return c.Blob(http.StatusOK, "application/atom+xml; charset=utf-8", body)
}

// Run is the page of a run.
func (h *Handlers) Run(c echo.Context, src report.Source) (err error) {
	const basesOffered = 30 // the parameter base takes any run
	ctx := c.Request().Context()
	var page web.RunView
	if page.ComparisonView, err = comparisonView(h, c, src, report.CompareRun); err != nil {
		return err
	}
	if page.Run, err = report.GetRun(ctx, src, report.RunParams{ID: page.Comparison.Run.ID}); err != nil {
		return err
	}
	if page.Missing, err = src.MissingPoints(ctx, page.Run.ID); err != nil {
		return err
	}
	others, err := report.GetRuns(ctx, src, report.RunListParams{Filter: model.Filter{Models: page.Run.Models, Hardware: page.Run.Hardware}, Limit: basesOffered})
	if err != nil {
		return err
	}
	page.OtherRuns = others.Runs
	if page.Comparison.Evals > 0 && !page.Comparison.HasAccuracy() {
		scores, err := report.GetAccuracy(ctx, src, report.AccuracyParams{Run: page.Run.ID, Filter: page.Filter})
		if err != nil {
			return err
		}
		page.Scores = scores.Board
	}
	return render(c, http.StatusOK, page.Page())
}

// RunForm makes a page's form of an action of the API that changes a run. It goes back to the run's page, unless there
// are warnings to show.
func RunForm[P any](h *Handlers, act func(echo.Context, P) (*model.RunChange, error)) echo.HandlerFunc {
	return func(c echo.Context) error {
		p, err := params.ReadForm[P](c)
		if err != nil {
			return err
		}
		change, err := act(c, p)
		if err != nil {
			return err
		}
		frame := h.bareFrame(c)
		if frame.Path = "/runs/" + url.PathEscape(change.Run.ID); len(change.Warnings) == 0 {
			return h.Site.Redirect(c, frame.Path, nil)
		}
		return render(c, http.StatusOK, web.RunChangedPage(frame, change))
	}
}
